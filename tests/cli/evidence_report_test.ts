// What every format says of a record's coverage.

import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { benchTest, OK, SKIPPED, suite, workspaceTest } from "../support/evidence.ts";
import { eachRow } from "../support/table.ts";

benchTest("every format shows what was covered, however many findings there are", async (bench) => {
  for (const name of ["arm", "nav", "gripper"]) bench.addPackage(`src/${name}`);
  bench.write("ws/build/gripper/r.xml", suite(OK));
  const failing = '<testcase name="t"><failure message="speed is 500"/></testcase>';
  await bench.cycle("rec", { preset: "ros", exclude: ["*.bag"], testResults: ["build"] }, {
    "build/arm/r.xml": suite(failing.repeat(40), SKIPPED),
  });
  bench.write("ws/src/nav/new.py", "");

  const verify = ["text", "markdown", "sarif", "html"].map((
    format,
  ) => ["verify", "rec", `--format=${format}`]);
  await eachRow([["evidence", "tests", "rec", "--format=text"], ...verify], async (args) => {
    const { stdout } = await bench.run([...args], { exit: 2 });
    const text = stdout.replace(/<[^>]*>/g, "");
    for (
      const expected of [
        bench.path("ws"),
        "make test",
        "speed is 500",
        "*.bag",
        "own files unchanged; dependencies not judged",
      ]
    ) {
      ok(text.includes(expected), expected);
    }
    match(text, /arm\W+40 ran/);
    match(text, /nav \(?1 change/);
    match(text, /gripper:? only stale results|only stale results\W+_?\W*gripper/);
    match(text, /skipped\W+_?\W*hw/);
    ok(!text.includes(".mypy_cache"));
  });
});

benchTest("a partial verdict names what it left aside", async (bench) => {
  await bench.cycle("rec", { produced: ["install"] }, { "install/node": "built" });
  const args = [
    "evidence",
    "inspect",
    "rec",
    "--only=produced",
    "--map=install=ws/install",
    "--format=text",
  ];
  const { stdout } = await bench.run(args, { exit: 0 });
  match(stdout, /^consistent: rec matches in what was judged/);
  match(stdout, /only install at \/.*\/ws\/install: 1 file\n +not judged +files, environment/);
});

workspaceTest(
  "a usage error is an incomplete report too",
  (ws) =>
    eachRow(
      [["finish", "rec", "--exit-code=nope"], ["inspect", "rec", "--only=all"], ["begun"]],
      async (args) => {
        const report = await ws.json(["evidence", ...args], { exit: 2 });
        deepEqual([report.record_status, report.error.code], ["incomplete", "usage"]);
        equal(report.observed.reasons.length, 1);
      },
    ),
);
