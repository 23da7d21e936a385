// `evidence list`, `diff` and `prune`.

import { cpSync } from "node:fs";
import { errnoError } from "../../lib/host/errno.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { BUILD_AND_TEST, hostIn, projectTest, TEST_RUN } from "../support/project.ts";
import { eachRow } from "../support/table.ts";

const names = (paths) => paths.map((path) => path.split("/").at(-1));

/** Builds and tests each of these states of the files. */
async function history(project, rates) {
  project.configure(BUILD_AND_TEST);
  for (const rate of rates) {
    project.edit(rate);
    await project.build();
    await project.test();
  }
}

projectTest("list gives each record a line, and a damaged one hides no other", async (project) => {
  await project.test("a b:failure c:skipped");
  await project.call("evidence begin test");
  project.edit(20);
  await project.test();
  await project.call("evidence begin test");
  const states = ({ records }) => records.map(({ state }) => state);
  deepEqual(states(await project.call("evidence list")), [
    "open",
    "applies",
    "abandoned",
    "outdated",
  ]);
  match(
    await project.show("evidence list"),
    /^ {2}test-1 +outdated +just now +declared exit code 0 +2 ran, 1 failed, 1 skipped$/m,
  );

  project.write(".waybill/runs/test-1/manifest.json", "");
  const report = await project.call("evidence list --run test", 2);
  deepEqual(states(report), ["open", "applies", "abandoned", "unknown"]);
  match(report.records[3].reason, /it is empty/);
  match((await project.call("evidence list --run tset", 2)).error.remedy, /Did you mean test\?/);
});

projectTest(
  "diff exits 1 for a test that newly fails, is newly skipped or has vanished",
  async (project) => {
    await eachRow([
      ["a b", "a b", {}],
      ["a b", "a b:failure", { newly_failed: ["b"] }],
      ["a", "a b:error", { newly_failed: ["b"] }],
      ["a b", "a b:skipped", { newly_skipped: ["b"] }],
      ["a b:failure", "a b:skipped", { newly_skipped: ["b"] }],
      ["a b", "a", { vanished: ["b"] }],
      ["a a", "a", { vanished: ["a"] }],
      ["a b:failure c:skipped", "a b:failure c:skipped", {}],
      ["a b:failure", "a b c d:skipped", {}],
      ["a b:failure", "a c", { vanished: ["b"] }],
      ["a test.test_units:error", "a test.test_units.test_zero", {}],
      ["a test_limit.gtest.missing_result:error", "a Limit.KeepsSlow", {}],
      ["a test_limit.gtest.missing_result:error", "a", {
        vanished: ["test_limit.gtest.missing_result"],
      }],
    ], async ([before, after, changes]) => {
      const pair = `${await project.test(before)} ${await project.test(after)}`;
      const { tests } = await project.call(`evidence diff ${pair}`, Object.keys(changes).length);
      const named = Object.entries(changes).map(([kind, [name]]) => [kind, [`arm: ${name}`]]);
      deepEqual(tests, {
        newly_failed: [],
        newly_skipped: [],
        vanished: [],
        ...Object.fromEntries(named),
      });
    });
  },
);

projectTest("diff names files and settings, and takes records by name", async (project) => {
  const withEnv = (values) => ({ host: { env: (name) => values[name] } });
  project.configure({ test: { command: "c", env: ["API_TOKEN"] } });
  for (const [domain, flags] of [["1", ""], ["2", " --command d"]]) {
    const shell = withEnv({ ROS_DOMAIN_ID: domain, API_TOKEN: "the same" });
    project.edit(domain);
    await project.call(`evidence begin test${flags}`, 0, shell);
    await project.call("evidence finish --exit-code 0", 0, shell);
  }
  const report = await project.call("evidence diff test-1 test-2", 0, { cwd: "src" });
  deepEqual(report.files, [{
    section: "files",
    name: "src/nav/node.py",
    change: "content",
    package: "nav",
  }]);
  deepEqual(report.settings, [{ name: "ROS_DOMAIN_ID", before: "1", after: "2" }]);
  deepEqual(report.options, [{ name: "command", before: "c", after: "d" }]);
  match(
    await project.show("evidence diff test-1 test-2"),
    /^no test results: 1 file differs[^]*package nav/,
  );
});

projectTest("diff cannot judge an open record, or results that were cut short", async (project) => {
  await project.test("a b");
  await project.call("evidence begin test");
  match((await project.call("evidence diff test-1 test-2", 2)).error.message, /never finished/);
  project.write("build/arm/pytest.xml", '<testsuite><testcase name="a"/>');
  await project.call("evidence finish --exit-code 0");
  match((await project.call("evidence diff test-1 test-2", 2)).reasons[0], /no clear outcome/);
});

projectTest("prune keeps what applies, what is recent, and what those follow", async (project) => {
  await history(project, [1, 2, 3]);
  project.edit(4);
  await project.build();
  project.edit(1);
  project.write("evidence/mine/note", "");
  const before = project.records();
  equal((await project.call("evidence prune")).removed.length, 0);
  const planned = await project.call("evidence prune --keep 1 --dry-run");
  deepEqual([names(planned.removed), project.records()], [["test-2", "build-2"], before]);
  deepEqual(await project.call("evidence prune --keep 1"), { ...planned, dry_run: false });
  deepEqual(project.records(), ["build-1", "build-3", "build-4", "test-1", "test-3"]);
  await project.call("evidence prune --keep 0");
  deepEqual([project.records(), project.list("evidence")], [["build-1", "test-1"], ["mine"]]);
});

projectTest(
  "prune removes nothing that it could not judge, or that lies elsewhere",
  async (project) => {
    await project.call("evidence begin test");
    for (const rate of [1, 2, 3]) {
      project.edit(rate);
      await project.test();
    }
    await project.call("evidence begin test");
    project.link("src/unreadable", "nowhere");
    deepEqual(names((await project.call("evidence prune --keep 0", 2)).removed), ["test-1"]);

    project.remove("src/unreadable");
    project.write(".waybill/runs/test-2/manifest.json", "{");
    Deno.renameSync(project.path(".waybill/runs/test-3"), project.path("kept"));
    project.link(".waybill/runs/test-3", "../../kept");
    match((await project.call("evidence prune --keep 0", 2)).reasons[0], /test-2/);
    deepEqual(project.records(), ["test-2", "test-4", "test-5"]);
    ok(project.list("kept").includes("manifest.json"));
  },
);

projectTest(
  "prune keeps the last build where nothing else tells what was built",
  async (project) => {
    project.configure({ build: { command: "c" }, test: { ...TEST_RUN, follows: "build" } });
    await project.build();
    project.edit(20);
    await project.build();
    project.edit(10);
    await project.call("evidence prune --keep 0");
    await project.test();
    equal((await project.call("status", 2)).runs.test.summary, "it followed a stale build");
  },
);

projectTest("prune keeps a record that differs only by this shell's settings", async (project) => {
  project.configure({ test: { ...TEST_RUN, only: undefined } });
  await project.test();
  const host = { env: (name) => name === "ROS_DOMAIN_ID" ? "217" : undefined };
  deepEqual((await project.call("evidence prune --keep 0", 0, { host })).removed, []);
});

projectTest("prune that dies at any call leaves each record whole or gone", async (project) => {
  await history(project, [1, 2, 3]);
  cpSync(project.path(".waybill"), project.path("whole"), { recursive: true });
  const real = hostIn(project.dir);
  let isStruck = true;
  for (let nth = 1; isStruck; nth++) {
    project.remove(".waybill");
    cpSync(project.path("whole"), project.path(".waybill"), { recursive: true });
    let calls = 0;
    const mortal = (name, halfway?) => (path, ...rest) => {
      if (++calls < nth) return real[name](path, ...rest);
      if (calls === nth) halfway?.(path);
      throw errnoError("write", path, "EIO");
    };
    const host = {
      rename: mortal("rename"),
      syncDirectory: mortal("syncDirectory"),
      remove: mortal("remove", (path) => real.remove(`${path}/command.log`)),
    };
    // Each of the four records takes a rename, a sync and a removal.
    isStruck = nth <= 12;
    await project.call("evidence prune --keep 0", isStruck ? 2 : 0, { host });
    for (const name of project.records().filter((name) => !name.startsWith("."))) {
      deepEqual(project.list(`.waybill/runs/${name}`), project.list(`whole/runs/${name}`));
      ok(project.records().includes(name.replace("test", "build")), `${name} has its build`);
    }
    await project.call("evidence prune --keep 0");
    deepEqual(project.records(), ["build-3", "test-3"]);
  }
});
