// Whether tests really ran.

import { deepEqual, match } from "../support/assert.ts";
import { noteCodes, workspaceTest } from "../support/evidence.ts";

const suite = (...cases) => `<testsuites><testsuite>${cases.join("")}</testsuite></testsuites>`;
const OK = '<testcase classname="arm" name="ok"/>';
const BAD = '<testcase classname="arm" name="bad"><failure>no</failure></testcase>';
const SKIPPED = '<testcase name="hw"><skipped/></testcase>';

const entry = (status, command = "/bin/true", said = "") =>
  `<Test Status="${status}"><Name>t</Name><FullCommandLine>${command}</FullCommandLine>
   <Results><NamedMeasurement name="Completion Status"><Value>${said}</Value></NamedMeasurement></Results></Test>`;
const ctest = (folder, ...entries) => ({
  [`${folder}/Testing/TAG`]: "run-2\nExperimental\n",
  [`${folder}/Testing/run-1/Test.xml`]: `<Site><Testing>${entry("failed")}</Testing></Site>`,
  [`${folder}/Testing/run-2/Test.xml`]: `<Site><Testing><TestList><Test>./t</Test></TestList>${
    entries.join("")
  }</Testing></Site>`,
});
const RUNNER = 'run_test.py "/moved/build/a/test_results/a/t.xml" "--package-name" "a"';
const ament = (status, ...cases) => ({
  ...ctest("a", entry(status, RUNNER)),
  "a/test_results/a/t.xml": suite(...cases),
});

/** Files under `build`, then the exit code, and total, failed, skipped and unreadable. */
const CASES = {
  "good tests": [{ "a/pytest.xml": suite(OK, SKIPPED), "a/package.xml": "<package><" }, 0, [
    2,
    0,
    1,
    0,
  ]],
  "a failure": [{ "a/pytest.xml": suite(OK, BAD) }, 1, [2, 1, 0, 0]],
  "no result": [{ "a/Makefile": "" }, 2, [0, 0, 0, 0]],
  "only skips": [{ "a/pytest.xml": suite(SKIPPED) }, 2, [1, 0, 1, 0]],
  "a dot-directory": [{ "a/.cache/x.xml": suite(BAD), "a/x.xml": suite(OK) }, 0, [1, 0, 0, 0]],
  "a cut file": [{ "a/x.xml": suite(BAD), "b/x.xml": suite(OK).slice(0, -3) }, 2, [1, 1, 0, 1]],
  "an empty file": [{ "a/x.xml": suite(OK), "b/x.xml": "" }, 2, [1, 0, 0, 1]],
  "CTest's latest run": [ctest("a", entry("passed"), entry("notrun", "", "Disabled")), 0, [
    2,
    0,
    1,
    0,
  ]],
  "a test never built": [ctest("a", entry("notrun", "", "Unable to find executable: t")), 1, [
    1,
    1,
    0,
    0,
  ]],
  "a killed CTest": [{ "a/Testing/TAG": "run-1\n", "b/x.xml": suite(OK) }, 2, [1, 0, 0, 1]],
  "ament, counted once": [ament("failed", OK, BAD), 1, [2, 1, 0, 0]],
  "ament, crashing after its report": [ament("failed", OK), 1, [2, 1, 0, 0]],
  "ament, all skipped": [ament("passed", SKIPPED), 2, [1, 0, 1, 0]],
};

async function runTests(ws, files, more = ["--test-results", "ws/build"]) {
  await ws.begin();
  for (const [name, content] of Object.entries(files)) ws.write(`ws/build/${name}`, content);
  return await ws.finish(more);
}

for (const [name, [files, exit, counts]] of Object.entries(CASES)) {
  workspaceTest(`test results: ${name}`, async (ws) => {
    const finished = await runTests(ws, files);
    const { tests } = (await ws.json(["evidence", "tests", "rec"], { exit })).observed;
    deepEqual(tests, finished.observed.tests);
    deepEqual([tests.total, tests.failed, tests.skipped, tests.unreadable.length], counts);
    const contradicts = tests.failed > 0 || tests.total === tests.skipped;
    deepEqual(noteCodes(finished), contradicts ? ["exit-code-contradicts-tests"] : []);
  });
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
  match(stdout, /^inconclusive\n +The record is changed/);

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
