// Which result files are this run's, whatever the clock does.

import { deepEqual, equal } from "../../support/assert.ts";
import { BAD, benchTable, benchTest, noteCodes, OK, suite } from "../../support/evidence.ts";

const HOUR = 3600, DAY = 24 * HOUR;
const BOOTED_IN_1970 = 300_000 - Date.now();
const GOOD = "no-failures", FAILED = "failures", OPEN = "inconclusive";

/** A result of the package `name`, dated so many seconds from now, or else not dated by hand. */
const result = (name, test, seconds = undefined) => ({ name, test, seconds });

/**
 * `before` and `during` are results written before and after `begin`, and `clock` has waybill's
 * clock error at `begin` and at `finish`. `begin` lists `build` unasked, and `out` only if `told`.
 */
const CASES = [
  ["an old failure", { before: [result("a", BAD)], during: [result("b", OK)] }, GOOD],
  ["an old result alone", { before: [result("a", OK)] }, OPEN],
  ["an old result from the future", { before: [result("a", OK, DAY)] }, OPEN],
  ["the same bytes again", { before: [result("a", OK, -5)], during: [result("a", OK)] }, GOOD],
  [
    "1970 at begin, and no run",
    { before: [result("a", OK, -3 * DAY)], clock: [BOOTED_IN_1970, 0] },
    OPEN,
  ],
  ["1970 at begin, and a run", {
    before: [result("a", BAD, -DAY)],
    during: [result("b", OK)],
    clock: [BOOTED_IN_1970, 0],
  }, GOOD],
  ["1970 at finish", { during: [result("a", OK)], clock: [0, BOOTED_IN_1970] }, GOOD],
  [
    "a clock that is still behind",
    { during: [result("a", OK, -HOUR)], clock: [0, -1000 * HOUR] },
    GOOD,
  ],
  ["a failure dated back", { during: [result("a", OK), result("b", BAD, -20)] }, FAILED],
  ["a failure dated to 1970", {
    during: [result("a", OK), result("b", BAD, BOOTED_IN_1970 / 1000)],
  }, FAILED],
  ["a good result copied in", { during: [result("a", OK, -DAY)] }, OPEN],

  ["told of another folder", {
    folder: "out",
    told: true,
    before: [result("a", BAD)],
    during: [result("b", OK)],
  }, GOOD],
  ["not told, and a run", {
    folder: "out",
    before: [result("a", BAD, -2 * DAY)],
    during: [result("b", OK)],
  }, GOOD],
  ["not told, and a failure dated back", {
    folder: "out",
    during: [result("a", OK), result("b", BAD, -20)],
  }, OPEN],
  ["not told, and a failure dated to 1970", {
    folder: "out",
    during: [result("a", OK), result("b", BAD, BOOTED_IN_1970 / 1000)],
  }, OPEN],
  ["not told, and 1970 at begin", {
    folder: "out",
    before: [result("a", OK, -HOUR)],
    clock: [BOOTED_IN_1970, 0],
  }, OPEN],
  ["not told, and 1970 at finish", {
    folder: "out",
    during: [result("a", OK)],
    clock: [0, BOOTED_IN_1970],
  }, OPEN],
  ["not told, and from the future", { folder: "out", before: [result("a", OK, DAY)] }, OPEN],
];

benchTable("a result's age does not rest on the clock", CASES, async (bench, [, run, status]) => {
  const { folder = "build", told, before = [], during = [], clock = [0, 0] } = run;
  const plant = ({ name, test, seconds }) => {
    bench.write(`ws/${folder}/${name}/r.xml`, suite(test));
    if (seconds) bench.date(`ws/${folder}/${name}/r.xml`, seconds);
  };
  before.forEach(plant);
  bench.clockError = clock[0];
  await bench.open("rec", told ? { testResults: [folder] } : {});
  during.forEach(plant);
  bench.clockError = clock[1];
  await bench.close("rec", { testResults: [folder] });
  const report = await bench.judge();
  deepEqual([report.record_status, report.tests_status], ["consistent", status]);
});

benchTest("an old result stays old by whichever link it is reached", async (bench) => {
  bench.write("ws/reports/a/r.xml", suite(OK));
  bench.link("ws/build/a/test_results", "../../reports/a");
  bench.clockError = BOOTED_IN_1970;
  await bench.open();
  bench.clockError = 0;
  await bench.close("rec", { testResults: ["reports"] });
  deepEqual((await bench.judge()).observed.tests.stale, ["reports/a/r.xml"]);
});

benchTest("a record that was written in 1970 cannot date a recent result", async (bench) => {
  bench.write("ws/out/a/r.xml", suite(OK));
  bench.date("ws/out/a/r.xml", -HOUR);
  bench.clockError = BOOTED_IN_1970;
  await bench.open();
  bench.date("rec/COLCON_IGNORE", BOOTED_IN_1970 / 1000);
  bench.clockError = 0;
  await bench.close("rec", { testResults: ["out"] });
  equal((await bench.judge()).tests_status, OPEN);
});

benchTest("a record that another tool began goes by dates, and says so", async (bench) => {
  bench.write("ws/build/a/r.xml", suite(BAD));
  bench.date("ws/build/a/r.xml", -2 * DAY);
  await bench.open();
  bench.editManifest((manifest) => delete manifest.waybill);
  bench.write("ws/build/b/r.xml", suite(OK));
  await bench.close("rec", { testResults: ["build"] });
  const report = await bench.judge();
  deepEqual([report.tests_status, noteCodes(report)], [GOOD, ["results-by-date"]]);
  deepEqual(report.observed.tests.stale_packages, ["a"]);
});

benchTest("a file dated back is not of a CTest run that does not name it", async (bench) => {
  await bench.open("rec", { testResults: ["build"] });
  bench.write("ws/build/a/Testing/TAG", "run\n");
  bench.write(
    "ws/build/a/Testing/run/Test.xml",
    '<Site><Testing><Test Status="passed"/></Testing></Site>',
  );
  bench.write("ws/build/a/test_results/a/renamed.xml", suite(BAD));
  bench.date("ws/build/a/test_results/a/renamed.xml", -DAY);
  await bench.close();
  const report = await bench.judge();
  deepEqual([report.tests_status, noteCodes(report)], [GOOD, ["backdated-results"]]);
});

benchTest("CTest's tag of the same minute does not revive its last result", async (bench) => {
  bench.write(
    "ws/build/a/Testing/run/Test.xml",
    '<Site><Testing><Test Status="passed"/></Testing></Site>',
  );
  const files = { "build/a/Testing/TAG": "run\n", "build/b/r.xml": suite(OK) };
  await bench.cycle("rec", { testResults: ["build"] }, files);
  const { tests_status, observed: { tests } } = await bench.judge();
  deepEqual([tests_status, tests.total, tests.unsettled.length], [OPEN, 1, 1]);
});

benchTest("colcon's word on an earlier run is not held against this one", async (bench) => {
  bench.write("ws/build/b/colcon_test.rc", "test failures\n");
  await bench.cycle("rec", { testResults: ["build"] }, { "build/a/r.xml": suite(OK) });
  equal((await bench.judge()).tests_status, GOOD);
});

benchTest("a results folder that the run never made holds no test", async (bench) => {
  equal((await bench.cycle("rec", { testResults: ["build"] })).record_status, "consistent");
  deepEqual((await bench.judge()).tests_reasons, ["No test ran."]);
});
