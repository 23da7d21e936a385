// Whether tests really ran.

import { deepEqual, match } from "../support/assert.ts";
import { BAD, OK, suite, workspaceTest } from "../support/evidence.ts";

async function runTests(ws, files, more = ["--test-results", "ws/build"]) {
  await ws.begin();
  for (const [name, content] of Object.entries(files)) ws.write(`ws/build/${name}`, content);
  return await ws.finish(more);
}

workspaceTest("results from before begin are set apart, and none is counted twice", async (ws) => {
  ws.write("ws/build/a/old.xml", suite(BAD));
  ws.link("ws/build/a/sources", "../../src");
  ws.link("ws/build/a/again.xml", "new.xml");
  ws.write("ws/src/arm/sample.xml", suite(BAD));
  const more = ["--test-results=build", "--test-results=ws/build/a"];
  const { tests } = (await runTests(ws, { "a/new.xml": suite(OK) }, more)).observed;
  deepEqual([tests.stale, tests.packages], [["build/a/old.xml"], {
    a: { total: 1, failed: 0, skipped: 0 },
  }]);
});

workspaceTest(
  "named packages must each have run, and a failure in any other still counts",
  async (ws) => {
    await runTests(ws, {
      "a/x.xml": suite(OK),
      "__proto__/x.xml": suite(OK),
      "c/x.xml": suite(BAD),
    });
    const judge = (exit, ...names) =>
      ws.json(["evidence", "tests", "rec", "--packages", ...names], { exit });
    deepEqual((await judge(1, "a", "__proto__")).observed.tests.failures, ["arm.bad"]);
    deepEqual((await judge(2, "c", "constructor")).tests_reasons, [
      'No test ran in the package "constructor".',
    ]);
  },
);

workspaceTest("good results do not hold for a changed tree or a stale build", async (ws) => {
  await ws.begin([], { record: "built" });
  await ws.finish([], { record: "built" });
  match(
    (await ws.json(["evidence", "tests", "built"], { exit: 2 })).tests_reasons[0],
    /--test-results/,
  );
  await runTests(ws, { "a/x.xml": suite(OK) });
  ws.write("ws/src/arm/node.py", "RATE = 20\n");
  const { stdout } = await ws.run(["evidence", "tests", "rec", "--format=text"], { exit: 2 });
  match(stdout, /^inconclusive: 1 ran, 0 failed, 0 skipped\n +The record is changed/);

  await ws.begin(["--follows=built"], { record: "late" });
  ws.write("ws/build/a/x.xml", suite(OK));
  await ws.finish(["--test-results=ws/build"], { record: "late" });
  match(
    (await ws.json(["evidence", "tests", "late"], { exit: 2 })).tests_reasons[0],
    /other sources/,
  );
});

workspaceTest(
  "a result that is linked, missing or from the future is not overlooked",
  async (ws) => {
    const later = new Date(Date.now() + 3_600_000);
    Deno.utimeSync(ws.write("ws/build/a/future.xml", suite(OK)), later, later);
    await ws.begin(["--exclude=results"]);
    ws.write("ws/src/arm/results/r.xml", suite(BAD));
    ws.link("ws/build/a/test_results", "../../src/arm/results");
    ws.link("ws/build/a/gone.xml", "nowhere");
    ws.link("ws/build/b/Testing/TAG", "nowhere");
    const { tests } = (await ws.finish(["--test-results=ws/build"])).observed;
    deepEqual([tests.total, tests.failed, tests.stale], [1, 1, ["build/a/future.xml"]]);
    deepEqual(tests.unreadable.sort(), [
      "build/a/gone.xml",
      "build/b/Testing/TAG",
    ]);
  },
);
