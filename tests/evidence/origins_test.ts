// Records that a named run or a hook makes.

import { changedSinceBegin } from "../../lib/evidence/since_begin.ts";
import { createScanner } from "../../lib/evidence/snapshot/scan.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import { BAD, benchTable, benchTest, noteCodes, OK, reasons, suite } from "../support/evidence.ts";

const NO_RESULT = { exitCode: undefined, log: undefined };

benchTest("a hook's record is judged by its files, and says so", async (bench) => {
  bench.variables.ROS_DISTRO = "jazzy";
  await bench.open("rec", {}, "hook");
  await bench.close("rec", { log: undefined }, { logText: "ran\n" });
  equal(bench.read("rec/command.log"), "ran\n");
  bench.variables.ROS_DISTRO = "rolling";
  for (const only of [undefined, ["files", "environment"]]) {
    const { record_status, observed } = await bench.judge("rec", { only });
    deepEqual([record_status, observed.not_judged], ["consistent", ["environment"]]);
  }
  match(reasons(await bench.judge("rec", { only: ["environment"] })), /a hook made it/);
});

benchTable("with an unknown exit code, only test results can hold", [
  [undefined, "incomplete", "inconclusive"],
  ["", "consistent", "inconclusive"],
  [OK, "consistent", "no-failures"],
  [BAD, "consistent", "failures"],
], async (bench, [test, ...expected]) => {
  await bench.open("rec", { testResults: test === undefined ? [] : ["build"] }, "hook");
  bench.write("ws/build/a/r.xml", suite(test));
  await bench.close("rec", NO_RESULT, { exitUnknown: true });
  const { record_status, tests_status, declared } = await bench.judge();
  deepEqual([record_status, tests_status, declared.exit_code], [...expected, null]);
});

benchTable("a run can follow a build that ran while it was open", [
  [0, []],
  [2, ["stale-build"]],
], async (bench, [exitCode, notes]) => {
  await bench.open("built", { produced: ["install"] }, "hook");
  await bench.open("rec", {}, "hook");
  bench.write("ws/install/node", "built");
  await bench.close("built", { exitCode });
  deepEqual(noteCodes(await bench.close("rec", {}, { follows: bench.path("built") })), notes);
  bench.write("ws/install/node", "other");
  deepEqual((await bench.judge()).observed.changes, ["since-finish:produced:install/node"]);
});

benchTest("a project's store is never watched", async (bench) => {
  for (const name of ["ws/.waybill/runs/a", "ws/.waybill/runs/b"]) {
    await bench.open(name, { watch: ["."] }, "run");
    equal((await bench.close(name)).record_status, "consistent");
  }
  equal((await bench.judge("ws/.waybill/runs/a")).record_status, "consistent");
  // evidence.py would count the store, so it must refuse the record.
  await bench.open("rec", { watch: ["."] });
  deepEqual(bench.load("rec/manifest.json").options.exclude, [".waybill"]);
});

benchTest("an open record tells what has changed since it began", async (bench) => {
  await bench.open();
  bench.write("ws/src/arm/node.py", "");
  const changed = await changedSinceBegin(
    bench.host,
    { record: bench.path("rec") },
    createScanner(bench.host),
  );
  deepEqual(changed.map(({ name }) => name), ["src/arm/node.py"]);
});
