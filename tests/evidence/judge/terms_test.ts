// Produced paths, and judging a part of a record with `only` and `map`.

import { cpSync } from "node:fs";
import { deepEqual, equal, match } from "../../support/assert.ts";
import {
  benchTable,
  benchTest,
  changes,
  noteCodes,
  OK,
  reasons,
  suite,
} from "../../support/evidence.ts";
import { eachRow } from "../../support/table.ts";

const BUILD = { preset: "ros", produced: ["install"] };
const INSTALLED = {
  "install/arm/limits.yaml": "speed: 1\n",
  "install/arm/arm.egg-info/entry_points.txt": "",
};
const following = (bench) => ({
  preset: "ros",
  follows: bench.path("built"),
  testResults: ["build"],
});

benchTest("each section is judged unless it is left aside, and then it is named", async (bench) => {
  equal((await bench.cycle("rec", BUILD, INSTALLED)).record_status, "consistent");
  bench.write("ws/src/arm/node.py", "");
  bench.write("ws/install/arm/arm.egg-info/entry_points.txt", "other");
  bench.variables.ROS_DOMAIN_ID = "42";
  await eachRow([
    [undefined, ["files", "environment", "produced"], []],
    [["produced", "files"], ["files", "produced"], ["environment"]],
    [["environment"], ["environment"], ["files", "produced"]],
  ], async ([only, judged, aside]) => {
    const { observed } = await bench.judge("rec", { only });
    deepEqual([observed.details.map(({ section }) => section), observed.judged], [judged, judged]);
    deepEqual(observed.not_judged, aside);
  });
});

benchTest("settings that changed during the run are left aside too", async (bench) => {
  await bench.open();
  bench.variables.AMENT_PREFIX_PATH = "/ws/install";
  equal((await bench.close()).record_status, "changed");
  equal((await bench.judge("rec", { only: ["files"] })).record_status, "consistent");
});

benchTest("an output below a watched path is no change to the sources", async (bench) => {
  const report = await bench.cycle("rec", { watch: ["."], produced: ["install"] }, INSTALLED);
  equal(report.record_status, "consistent");
  bench.write("ws/install/arm/limits.yaml", "");
  deepEqual((await bench.judge()).observed.changes, [
    "since-finish:produced:install/arm/limits.yaml",
  ]);
});

benchTest("an output that was never written does not hold", async (bench) => {
  match(reasons(await bench.cycle("typo", { produced: ["instal"] })), /"instal" held no file/);
  await bench.open("failed", BUILD);
  equal((await bench.close("failed", { exitCode: 2 })).record_status, "consistent");
  equal((await bench.judge("failed", { only: ["produced"] })).record_status, "incomplete");
});

benchTable("a run answers for the outputs of its build", [
  ["never", [], []],
  ["before", [], ["stale-build"]],
  ["during", ["between-snapshots:produced:install/arm/limits.yaml"], []],
  ["after", ["since-finish:produced:install/arm/limits.yaml"], []],
], async (bench, [when, expected, notes]) => {
  const tamper = (now) => now === when && bench.write("ws/install/arm/limits.yaml", "speed: 9\n");
  await bench.cycle("built", BUILD, INSTALLED);
  tamper("before");
  await bench.open("rec", following(bench));
  tamper("during");
  bench.write("ws/build/arm/r.xml", suite(OK));
  await bench.close();
  tamper("after");
  const report = await bench.judge();
  deepEqual([report.observed.changes, noteCodes(report)], [expected, notes]);
  equal(report.tests_status, when === "never" ? "no-failures" : "inconclusive");
});

benchTest("a robot without the workspace judges the build that was tested", async (bench) => {
  bench.link("ws/install/current.yaml", bench.path("ws/install/arm/limits.yaml"));
  await bench.cycle("built", BUILD, INSTALLED);
  await bench.cycle("rec", following(bench), { "build/arm/r.xml": suite(OK) });
  Deno.renameSync(bench.path("ws/install"), bench.path("opt"));
  bench.remove("opt/current.yaml");
  bench.link("opt/current.yaml", bench.path("opt/arm/limits.yaml"));
  bench.remove("ws");
  bench.variables.ROS_DOMAIN_ID = "42";

  const map = [`install/=${bench.path("opt")}`];
  const { tests_status, observed } = await bench.judge("rec", { map });
  deepEqual([tests_status, observed.workspace, observed.not_judged], ["no-failures", undefined, [
    "files",
    "environment",
  ]]);
  deepEqual(observed.map, [{ from: "install", to: bench.path("opt") }]);
  bench.write("opt/arm/extra.py", "");
  deepEqual(changes(await bench.judge("rec", { map, only: ["produced"] })), [
    "added install/arm/extra.py",
  ]);
});

benchTest("one repository is judged alone, with the record's excludes", async (bench) => {
  bench.write("ws/src/arm-b/x", "");
  await bench.cycle("rec", { exclude: ["/src/arm/out"] });
  cpSync(bench.path("ws/src/arm"), bench.path("clone"), { recursive: true });
  for (const name of ["clone/out/x", "clone/.git/HEAD", "ws/src/other"]) bench.write(name, "");
  const map = [`src/arm=${bench.path("clone")}`];
  equal((await bench.judge("rec", { map })).record_status, "consistent");

  bench.remove("clone/node.py");
  bench.write("ws/src/arm-b/x", "new");
  const both = [...map, `src/arm-b=${bench.path("ws/src/arm-b")}`];
  deepEqual(changes(await bench.judge("rec", { map: both })), [
    "content src/arm-b/x",
    "removed src/arm/node.py",
  ]);
});

benchTest("terms under which nothing would be judged are refused", async (bench) => {
  await bench.cycle("rec");
  const here = bench.path("ws/src");
  await eachRow([
    [{ only: ["produced"] }, /no section "produced"/],
    [{ only: ["files", "produced"] }, /no section "produced"/],
    [{ map: ["src"] }, /not of the form FROM=TO/],
    [{ map: ["src=/no/such"] }, /not a directory/],
    [{ map: [`install=${here}`] }, /"install", which is not judged/],
    [{ map: [`../src=${here}`] }, /which is not judged/],
    [{ map: [`src=${here}`], only: ["environment"] }, /which is not judged/],
    [{ map: [`src/ram=${here}`] }, /no file in the folder "src\/ram"/],
    [{ map: [`src/arm/node.py=${here}`] }, /no file in the folder/],
    [{ map: [`src=${here}`, `src/arm=${here}`] }, /names both/],
  ], async ([terms, expected]) => {
    const report = await bench.judge("rec", terms);
    equal(report.record_status, "incomplete");
    match(reasons(report), expected);
  });
});
