// `begin`, `finish`, `inspect`, `tests` and `pack`, given a run's name in place of paths.

import { cpSync } from "node:fs";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { BUILD_AND_TEST, projectTest, TEST_RUN } from "../support/project.ts";

const reasons = (report) => report.observed.reasons.join("\n");
const inTerminal = (id) => ({ host: { parentProcessId: () => id } });

projectTest("a run needs no path, also from a folder below", async (project) => {
  const cwd = "src/arm";
  const begun = await project.call("evidence begin test", 0, { cwd });
  deepEqual([begun.run, begun.record, begun.declared.command], [
    "test",
    "../../.waybill/runs/test-1",
    "colcon test",
  ]);
  project.write("build/arm/pytest.xml", '<testsuite><testcase name="t"/></testsuite>');
  equal((await project.call("evidence finish --exit-code 0", 0, { cwd })).observed.tests.total, 1);
  equal((await project.call("evidence tests", 0, { cwd })).record, begun.record);
  equal((await project.call("evidence inspect --run test")).record, ".waybill/runs/test-1");
  deepEqual(
    await project.call("evidence export --run test"),
    await project.call("evidence export .waybill/runs/test-1"),
  );
  deepEqual([project.read(".waybill/.gitignore"), project.read(".waybill/COLCON_IGNORE")], [
    "*\n",
    "",
  ]);
});

projectTest(
  "a record goes by the name that status prints, unless that is a path",
  async (project) => {
    await project.test("a:failure");
    await project.call("evidence begin test");
    await project.test("a");
    const cwd = "src/arm", inspected = await project.call("evidence inspect test-1", 0, { cwd });
    deepEqual([inspected.record, inspected.observed.judged], ["../../.waybill/runs/test-1", [
      "files",
    ]]);
    await project.call("evidence tests test-1", 1);
    await project.call("evidence export test-1");
    equal((await project.call("evidence finish test-2 --exit-code 0")).run, "test");
    project.write("test-1/note", "");
    match(reasons(await project.call("evidence inspect test-1", 2)), /"test-1" is no record/);
    match((await project.call("evidence diff test-3 test-9", 2)).error.remedy, /evidence list/);
  },
);

projectTest("the offered line hands finish the exit code of the whole command", async (project) => {
  project.configure({ test: { command: "cd src || true; exit 3" } });
  await project.sh(`set +e; ${(await project.call("status", 2)).next}`);
  equal((await project.call("status", 1)).runs.test.summary, "failed with exit code 3");
});

projectTest("pack says when the run that it packs does not hold", async (project) => {
  await project.test("a:failure");
  const { run } = await project.call("pack --run test --output run.tar.gz");
  deepEqual([run.applies, run.status, run.summary], [true, "differs", "1 test failed"]);
});

projectTest("a run that judges outputs and has none is finished all the same", async (project) => {
  project.configure({ test: { ...TEST_RUN, only: ["files", "produced"] } });
  await project.test();
  match((await project.call("status", 2)).runs.test.reasons[0], /no section "produced"/);
});

projectTest("a flag overrides its key", async (project) => {
  project.configure({ test: { ...TEST_RUN, log: "test.log", scope: "all" } });
  project.write("test.log", "the log\n");
  const record = await project.test("a", { begin: "--watch src/arm --command other" });
  const { declared, observed } = await project.call(
    "evidence inspect --run test --only environment",
  );
  deepEqual([declared.command, declared.scope, observed.watch, observed.judged], ["other", "all", [
    "src/arm",
  ], ["environment"]]);
  equal(project.read(`${record}/command.log`), "the log\n");
  match(await project.show("status"), /kept this record from watching all of the run's files/);
});

projectTest(
  "a command line that names its record is not affected by waybill.json",
  async (project) => {
    project.write("waybill.json", "{ damaged");
    project.write("log", "done\n");
    await project.call("evidence begin --output rec --scope s --command c");
    match(reasons(await project.call("evidence finish rec --exit-code 0", 2)), /needs --log/);
    await project.call("evidence finish rec --exit-code 0 --log log");
    ok(!("record" in await project.call("evidence inspect rec")));
    deepEqual(project.list(), ["log", "rec", "src", "waybill.json"]);
    match(reasons(await project.call("evidence begin test", 2)), /waybill.json", line 1/);
  },
);

projectTest("what is missing or ambiguous is named", async (project) => {
  const refusal = async (line) => {
    const data = await project.call(line, 2);
    return data.error ? `${data.error.message}. ${data.error.remedy}` : reasons(data);
  };
  match(await refusal("evidence begin tset"), /has no run "tset"\. Did you mean test\?/);
  match(await refusal("evidence begin --scope s"), /Missing --output, --command\. .*name a run/);
  match(await refusal("evidence finish --exit-code 0"), /No run has an open record/);
  match(await refusal("evidence finish test --exit-code 0"), /is no record[^]*write --run test/);
  match(await refusal("evidence inspect"), /Missing record DIR.*--run/);
  match(
    await refusal("evidence tests"),
    /"test" has no finished record.*evidence begin test && colcon test;/,
  );
  match(await refusal("pack --output p.tar.gz"), /Missing PATH.*--run/);

  project.configure({ ...BUILD_AND_TEST, unit: TEST_RUN });
  match(
    await refusal("evidence begin test"),
    /follows "build", which has no finished record.*begin build/,
  );
  match(await refusal("evidence tests"), /Several runs read test results: test, unit/);
  await project.call("evidence begin build");
  await project.call("evidence begin unit");
  match(
    await refusal("evidence finish --exit-code 0"),
    /Several runs are open: build, unit\. .*finish --run unit --exit-code 0/,
  );
  match((await project.call("status", 2)).next, /begin build .*finish --run build --exit-code/);
  equal((await project.call("evidence finish --run build --exit-code 1")).run, "build");
  project.remove("waybill.json");
  match(await refusal("evidence finish --exit-code 0"), /Missing record DIR/);
  match(await refusal("evidence begin test"), /There is no waybill.json.*waybill init/);
});

projectTest(
  "tests does not vouch for a run that waybill.json has since redefined",
  async (project) => {
    await project.test();
    project.configure({ test: { ...TEST_RUN, command: "colcon test --all" } });
    match((await project.call("evidence tests", 2)).tests_reasons[0], /changed the run's command/);
  },
);

projectTest("records are ordered by number, whatever the clock says", async (project) => {
  await project.test();
  Deno.renameSync(project.path(".waybill/runs/test-1"), project.path(".waybill/runs/test-9"));
  const in1970 = { host: { now: () => new Date(1000) } };
  await project.call("evidence begin test", 0, in1970);
  project.write(
    "build/arm/pytest.xml",
    '<testsuite><testcase name="t"><error/></testcase></testsuite>',
  );
  await project.call("evidence finish --exit-code 0", 0, in1970);
  equal((await project.call("evidence tests", 1)).record, ".waybill/runs/test-10");
});

projectTest("an abandoned record blocks nothing", async (project) => {
  await project.call("evidence begin test");
  equal(await project.test(), ".waybill/runs/test-2");
  await project.call("evidence finish --exit-code 0", 2);
  await project.call("status");
  deepEqual((await project.call("verify .waybill")).items.map(({ path }) => path), [
    ".waybill/runs/test-2",
  ]);
  equal((await project.call("pack .waybill --output all.tar.gz")).items.length, 1);
  await project.call("evidence begin test");
  equal((await project.call("status")).runs.test.open, ".waybill/runs/test-3");
  await project.call("pack --run test --output run.tar.gz");
});

projectTest("terminals that begin at once get different records", async (project) => {
  const begun = await Promise.all(
    [1, 2, 3, 4].map(() => project.json(["evidence", "begin", "test"], { exit: 0 })),
  );
  equal(new Set(begun.map(({ record }) => record)).size, 4);
  deepEqual(project.records(), ["test-1", "test-2", "test-3", "test-4"]);
});

projectTest("each terminal finishes the record that it began", async (project) => {
  project.configure({ test: { command: "c" }, lint: { command: "c" } });
  const finish = async (id, exit = 0) =>
    (await project.call("evidence finish --exit-code 0", exit, inTerminal(id))).record;
  await project.call("evidence begin test", 0, inTerminal(1));
  project.edit(20);
  await project.call("evidence begin test", 0, inTerminal(2));
  equal(await finish(1, 1), ".waybill/runs/test-1");
  equal(await finish(2), ".waybill/runs/test-2");

  // What a terminal abandoned does not come back when it goes on to another run.
  await project.call("evidence begin test", 0, inTerminal(1));
  await project.call("evidence begin test", 0, inTerminal(2));
  equal(await finish(3), ".waybill/runs/test-4");
  await project.call("evidence begin lint", 0, inTerminal(1));
  equal(await finish(1), ".waybill/runs/lint-1");
});

projectTest(
  ".waybill is never watched, and verify searches it only when named",
  async (project) => {
    project.configure({ test: { command: "c", watch: ["."] } });
    for (let n = 0; n < 2; n++) {
      await project.call("evidence begin test");
      await project.call("evidence finish --exit-code 0");
    }
    equal((await project.call("verify .waybill")).items.length, 2);
    match((await project.call("verify", 2)).reasons[0], /Nothing to verify.*waybill status/);
  },
);

projectTest(
  "a copy of a project is judged by its own files, and packs its own build",
  async (project) => {
    project.configure(BUILD_AND_TEST);
    await project.build();
    await project.test();
    for (const name of ["src", "install", ".waybill", "waybill.json"]) {
      cpSync(project.path(name), project.path(`copy/${name}`), { recursive: true });
    }
    project.remove(".waybill");
    const cwd = "copy";
    const { items } = await project.call("pack --run test --output ../run.tar.gz", 0, { cwd });
    deepEqual(items.map(({ path }) => path), ["build-1", "test-1"]);
    await project.call("status", 0, { cwd });
    project.write("copy/src/nav/node.py", "broken");
    await project.call("status", 1, { cwd });
    equal(
      (await project.call("pack --run test --output ../run.tar.gz", 0, { cwd })).run.applies,
      false,
    );
    project.remove("copy/.waybill/runs/build-1");
    match(
      (await project.call("pack --run test --output ../run.tar.gz", 2, { cwd })).error.message,
      /is gone/,
    );
  },
);
