// What each test runner writes, and what it means by it.

import { deepEqual, equal, match, ok } from "../../support/assert.ts";
import { testOutcomes } from "../../../lib/evidence/results/summary.ts";
import {
  BAD,
  benchTable,
  benchTest,
  noteCodes,
  OK,
  SKIPPED,
  suite,
} from "../../support/evidence.ts";
import { REPOSITORY } from "../../support/scratch.ts";

const RESULTS = { testResults: ["build"] };
const inBuild = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`build/${path}`, content]));

const junit = (counts, ...cases) => ({
  "a/r.xml": `<testsuite ${counts}>${cases.join("")}</testsuite>`,
});
const notRun = (why) => `<testcase name="t" status="notrun"><skipped message="${why}"/></testcase>`;
/** Written by Catch2 2.13.10, for a good test and the one in question. */
const catch2 = (name) => ({
  "a/r.xml": Deno.readTextFileSync(`${REPOSITORY}/fixtures/evidence/catch2/${name}.xml`),
});

const entry = (status, completion = "Completed", command = "/bin/true") =>
  `<Test Status="${status}"><Name>t</Name><FullCommandLine>${command}</FullCommandLine><Results>
   <NamedMeasurement name="Completion Status"><Value>${completion}</Value></NamedMeasurement>
   <Measurement><Value>its output</Value></Measurement></Results></Test>`;
const ctest = (...entries) => ({
  "a/Testing/TAG": "run-2\nExperimental\n",
  "a/Testing/run-1/Test.xml": `<Site><Testing>${entry("failed")}</Testing></Site>`,
  "a/Testing/run-2/Test.xml": `<Site><Testing><TestList><Test>./t</Test></TestList>${
    entries.join("")
  }</Testing></Site>`,
});
const ctestJunit = (status) => junit("", `<testcase name="t" classname="t" status="${status}"/>`);
const gtestSkip = (message) => ({
  "a/r.xml": Uint8Array.from(
    `<testsuites tests="2" name="AllTests"><testsuite>${OK}<testcase name="t" result="skipped">
     <skipped message="${message}"/></testcase></testsuite></testsuites>`,
    (letter) => letter.charCodeAt(0),
  ),
});
const RUNNER = 'run_test.py "/moved/build/a/test_results/a/t.xml" "--package-name" "a"';
const ament = (status, ...cases) => ({
  ...ctest(entry(status, "Completed", RUNNER)),
  "a/test_results/a/t.xml": suite(...cases),
});
const colcon = (result) => ({ "a/r.xml": suite(OK), "b/colcon_test.rc": `${result}\n` });

const GOOD = "no-failures", FAILED = "failures", OPEN = "inconclusive";

/** The files under `build`, the verdict, and the total, failed and skipped tests. */
const CASES = [
  ["good tests", { "a/r.xml": suite(OK, SKIPPED), "a/package.xml": "<package><" }, GOOD, "2 0 1"],
  ["a failure", junit("", OK, BAD), FAILED, "2 1 0"],
  ["no result", { "a/Makefile": "" }, OPEN, "0 0 0"],
  ["only skips", junit("", SKIPPED), OPEN, "1 0 1"],
  ["a hidden folder", { "a/.cache/x.xml": suite(BAD), "a/x.xml": suite(OK) }, GOOD, "1 0 0"],
  ["a cut file", { "a/x.xml": suite(BAD), "b/x.xml": suite(OK).slice(0, -3) }, OPEN, "1 1 0"],
  ["an empty file", { "a/x.xml": suite(OK), "b/x.xml": "" }, OPEN, "1 0 0"],
  ["an unknown status", junit("", OK, '<testcase name="t" status="aborted"/>'), OPEN, "1 0 0"],
  ["an unknown result", junit("", OK, '<testcase name="t" result="interrupted"/>'), OPEN, "1 0 0"],

  ["pytest, interrupted", junit('tests="1"', OK, '<testcase time="0"/>'), OPEN, "1 0 0"],
  [
    "gtest 1.10's skip",
    junit("", '<testcase name="t" status="run" result="skipped"/>'),
    OPEN,
    "1 0 1",
  ],
  [
    "gtest, disabled",
    junit("", OK, '<testcase name="t" status="notrun" result="suppressed"/>'),
    GOOD,
    "2 0 1",
  ],
  [
    "gtest, a failed set-up",
    junit("", OK, '<testcase name=""><failure/></testcase>'),
    FAILED,
    "2 1 0",
  ],
  [
    "gtest, disabled and run anyway",
    junit('tests="1" disabled="1"', '<testcase name="t" status="run" result="completed"/>'),
    GOOD,
    "1 0 0",
  ],
  ["gtest, a message that is not UTF-8", gtestSkip("caf\xe9"), GOOD, "2 0 1"],
  ["CTest in both formats", { ...ctest(entry("passed")), ...ctestJunit("run") }, GOOD, "1 0 0"],
  ["CTest, two runs", { ...ctest(entry("failed")), ...ctestJunit("run") }, FAILED, "2 1 0"],
  [
    "gtest, a listing",
    junit('tests="1"', '<testcase name="t" file="t.cpp" line="2"/>'),
    OPEN,
    "1 0 1",
  ],
  ["pytest, a plan", junit('tests="0" skipped="0"', OK), OPEN, "1 0 1"],
  ["ament's linters", junit("", '<testcase name="a.py" status="No errors"/>'), GOOD, "1 0 0"],
  ["Catch2, two failed checks in a test", catch2("failing"), FAILED, "2 1 0"],
  ["Catch2, an exception", catch2("throws"), FAILED, "2 1 0"],
  ["Catch2, a crash", catch2("crash"), FAILED, "2 1 0"],
  ["Catch2, a failure that is allowed", catch2("mayfail"), GOOD, "2 0 1"],
  ["Catch2, the same in a section", catch2("mayfail-in-a-section"), GOOD, "3 0 1"],
  ["Catch2, the same by an exception", catch2("mayfail-throws"), GOOD, "2 0 1"],
  ["Catch2, a failure that is due", catch2("shouldfail"), GOOD, "2 0 1"],
  ["Catch2, one that does not come", catch2("shouldfail-but-passes"), FAILED, "3 1 0"],
  ["a class and no name", junit("", OK, '<testcase classname="arm"/>'), OPEN, "1 0 0"],
  [
    "a failure beside a skip",
    junit("", '<testcase name="t"><skipped/><error/></testcase>'),
    FAILED,
    "1 1 0",
  ],

  ["failures only in the counts", junit('failures="2" errors="1"', OK), FAILED, "4 3 0"],
  ["an error under the suite", junit('errors="1"', OK, "<error>boom</error>"), FAILED, "2 1 0"],
  ["counts that deny a failure", junit('failures="0" errors="0"', BAD), FAILED, "1 1 0"],
  ["counts that skip all", junit('tests="1" skipped="1"', OK), OPEN, "1 0 1"],
  ["counts without tests", junit('tests="5" failures="0"'), OPEN, "0 0 0"],
  [
    "the same count at two levels",
    {
      "a/r.xml": `<testsuites failures="1"><testsuite failures="1">${OK}</testsuite></testsuites>`,
    },
    FAILED,
    "2 1 0",
  ],

  [
    "CTest's JUnit, a missing file",
    junit("", OK, notRun("Required Files Missing")),
    FAILED,
    "2 1 0",
  ],
  ["CTest's JUnit, a skip", junit("", OK, notRun("SKIP_RETURN_CODE=77")), GOOD, "2 0 1"],
  ["CTest's JUnit, disabled", junit("", '<testcase name="t" status="disabled"/>'), OPEN, "1 0 1"],
  ["CTest's latest run", ctest(entry("passed"), entry("notrun", "Disabled")), GOOD, "2 0 1"],
  ["CTest, never built", ctest(entry("notrun", "Unable to find executable")), FAILED, "1 1 0"],
  ["CTest, a failed fixture", ctest(entry("notrun", "Fixture dependency failed")), FAILED, "1 1 0"],
  ["CTest, an unknown status", ctest(entry("passed"), entry("paused")), OPEN, "1 0 0"],
  ["CTest, killed", { "a/Testing/TAG": "run-1\n", "b/x.xml": suite(OK) }, OPEN, "1 0 0"],
  ["ament, counted once", ament("failed", OK, BAD), FAILED, "2 1 0"],
  ["ament, crashing after its report", ament("failed", OK), FAILED, "2 1 0"],
  ["ament, all skipped", ament("passed", SKIPPED), OPEN, "1 0 1"],

  ["colcon, content", colcon(0), GOOD, "1 0 0"],
  ["colcon, a runner without XML", colcon(1), OPEN, "1 0 0"],
  ["colcon, interrupted", colcon("SIGINT"), OPEN, "1 0 0"],
  ["colcon, failures that no XML shows", colcon("test failures"), FAILED, "2 1 0"],
  [
    "colcon, failures that XML shows",
    { ...colcon("test failures"), "b/r.xml": suite(BAD) },
    FAILED,
    "2 1 0",
  ],
];

benchTable("each producer's own verdict wins", CASES, async (bench, [, files, status, counts]) => {
  const finished = await bench.cycle("rec", RESULTS, inBuild(files));
  const { tests_status, observed: { tests } } = await bench.judge();
  deepEqual([tests_status, `${tests.total} ${tests.failed} ${tests.skipped}`], [status, counts]);
  deepEqual(tests, finished.observed.tests);
});

benchTable("a failed command never has no failures", [
  [124, OK, OPEN],
  [1, OK, OPEN],
  [1, BAD, FAILED],
], async (bench, [exitCode, test, status]) => {
  await bench.open("rec", RESULTS);
  bench.write("ws/build/a/r.xml", suite(test));
  await bench.close("rec", { exitCode });
  equal((await bench.judge()).tests_status, status);
});

benchTable("a declared 0 gets a note where the results say otherwise", [
  [OK, []],
  [BAD, ["exit-code-contradicts-tests"]],
  [SKIPPED, ["exit-code-contradicts-tests"]],
], async (bench, [test, notes]) => {
  deepEqual(noteCodes(await bench.cycle("rec", RESULTS, inBuild(junit("", test)))), notes);
});

benchTable("a failure keeps its message", [
  [
    junit("", '<testcase name="t"><failure message="a != b">at x.py:3</failure></testcase>'),
    "a != b\nat x.py:3",
  ],
  [
    junit("", '<testcase name="t"><failure message="a != b">a != b\nin x</failure></testcase>'),
    "a != b\nin x",
  ],
  [
    junit("", '<testcase name="t" status="fail"><system-out>gave up</system-out></testcase>'),
    "gave up",
  ],
  [junit("", `<testcase name="t"><error>${"x".repeat(5000)}</error></testcase>`), "x".repeat(1000)],
  [ctest(entry("notrun", "Required Files Missing")), "Required Files Missing\nits output"],
], async (bench, [files, message]) => {
  await bench.cycle("rec", RESULTS, inBuild(files));
  deepEqual((await bench.judge()).observed.tests.messages, [message]);
});

benchTest("a record names every test", async (bench) => {
  await bench.cycle("rec", RESULTS, inBuild(junit("", OK, BAD, SKIPPED)));
  deepEqual(testOutcomes(bench.load("rec/manifest.json").waybill.tests), {
    complete: true,
    tests: [
      { package: "a", name: "arm.bad", outcome: "failed" },
      { package: "a", name: "hw", outcome: "skipped" },
      { package: "a", name: "arm.ok", outcome: "ok" },
    ],
  });
});

benchTest(
  "past the room for names, tests are still counted and the record still fits",
  async (bench) => {
    const name = "é".repeat(500),
      failing = `<testcase name="${name}"><failure>${name}</failure></testcase>`;
    const cases = `<testcase name="${name}"/>${failing}`.repeat(4000);
    await bench.cycle("rec", RESULTS, inBuild(junit("", cases)));
    const { tests_status, observed: { tests } } = await bench.judge();
    deepEqual([tests_status, tests.total, tests.failed], [FAILED, 8000, 4000]);
    ok(tests.failures.length < 4000);
    match(tests.messages[0], /^é+$/);
    equal(testOutcomes(bench.load("rec/manifest.json").waybill.tests).complete, false);
  },
);
