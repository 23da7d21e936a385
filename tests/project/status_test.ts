// Where a project stands, and what to type next.

import { cpSync } from "node:fs";
import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { BUILD_AND_TEST, hostIn, Project, projectTest, TEST_RUN } from "../support/project.ts";
import { REPOSITORY } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const EXITS = { holds: 0, differs: 1, incomplete: 2 };
const SKILL = "---\nname: s\n---\nHello.\n";
const nextRun = ({ next }) => /evidence begin (\w+) &&/.exec(next)?.[1];

Deno.test("a run holds only on positive evidence", async () => {
  const finishing = (flags) => async (project) => {
    await project.test();
    await project.call("evidence begin test");
    await project.call(`evidence finish ${flags}`, flags.includes("timeout") ? 2 : 0);
  };
  const after = (change) => async (project) => change(project, await project.test());
  await eachRow([
    ["holds", /no test failed/, (project) => project.test()],
    ["incomplete", /never run/, () => {}],
    ["incomplete", /not finished/, (project) => project.call("evidence begin test")],
    ["differs", /1 test failed/, (project) => project.test("a b:failure")],
    ["differs", /exit code 124/, (project) => project.test("a", { code: 124 })],
    ["incomplete", /inconclusive/, (project) => project.test("a:skipped")],
    ["incomplete", /inconclusive/, finishing("--exit-code 0")],
    ["incomplete", /timed out/, finishing("--outcome timeout")],
    ["differs", /1 file changed since/, after((project) => project.edit(20))],
    [
      "differs",
      /changed its watch/,
      after((project) => project.configure({ test: { ...TEST_RUN, watch: ["."] } })),
    ],
    [
      "holds",
      /no test failed/,
      after((project) => project.configure({ test: { ...TEST_RUN, git: true, exclude: [] } })),
    ],
    [
      "incomplete",
      /inconclusive/,
      after((project) => project.configure({ test: { ...TEST_RUN, allPackages: true } })),
    ],
    [
      "incomplete",
      /could not be judged/,
      after((project, record) => project.write(`${record}/command.log`, "forged")),
    ],
    ["incomplete", /damaged/, after((project, record) => project.write(`${record}/run.json`, "{"))],
    ["incomplete", /could not be judged/, after((project) => project.link("src/gone", "nowhere"))],
    ["incomplete", /watches no file/, (project) => project.test("a", { begin: "--exclude *.*" })],
  ], async ([status, summary, prepare]) => {
    using project = new Project();
    await prepare(project);
    const report = await project.call("status", EXITS[status]);
    deepEqual([report.status, report.runs.test.status], [status, status]);
    match(report.runs.test.summary, summary);
    equal(nextRun(report), status === "holds" ? undefined : "test");
    for (const format of ["text", "markdown", "sarif", "html"]) {
      match(await project.show("status", format), summary, format);
    }
  });
});

projectTest("a project in format 1 still holds", async (project) => {
  project.remove("src");
  cpSync(`${REPOSITORY}/fixtures/project/format-1`, project.dir, { recursive: true });
  cpSync(project.path("runs"), project.path(".waybill/runs"), { recursive: true });
  deepEqual(Object.keys((await project.call("status")).runs), ["build", "test"]);
  const { other_tests } = await project.call("evidence diff test-1 test-2");
  deepEqual(other_tests.newly_passed, ["arm: brakes"]);
  project.write("install/node.py", "patched");
  await project.call("status", 1);
});

projectTest("going back finds the old record again, from one scan", async (project) => {
  const first = await project.test();
  for (const rate of [20, 30, 40]) {
    project.edit(rate);
    await project.test("a:failure");
  }
  project.edit(10);
  let scans = 0;
  const manifests = new Set(), real = hostIn(project.dir);
  const host = {
    hashQueue: () => (scans++, real.hashQueue()),
    open: (path) => (manifests.add(/test-\d(?=.manifest)/.exec(path)?.[0]), real.open(path)),
  };
  equal((await project.call("status", 0, { host })).runs.test.record, first);
  deepEqual([scans, [...manifests].filter(Boolean)], [1, ["test-4", "test-1"]]);
  project.edit(50);
  equal((await project.call("status", 1)).runs.test.record, ".waybill/runs/test-4");
});

Deno.test("a record that a flag narrowed holds in part, and only while it is the newest", () =>
  eachRow([
    ["--watch src/arm", true],
    ["--exclude nav", true],
    ["--watch src --watch waybill.json", false],
  ], async ([begin, isNarrowed]) => {
    using project = new Project();
    await project.test("a", { begin });
    equal((await project.call("status")).runs.test.partial, isNarrowed);
    project.edit(20);
    await project.test("a");
    project.edit(isNarrowed ? 30 : 10);
    equal(
      (await project.call("status", isNarrowed ? 1 : 0)).runs.test.record,
      `.waybill/runs/test-${isNarrowed ? 2 : 1}`,
    );
  }));

Deno.test("a failure stands until a later record of the same files runs that test", () => {
  const failing = { arm: "a", nav: "b c:failure" };
  return eachRow([
    ["differs", failing, { arm: "a" }],
    ["differs", failing, { arm: "a" }, { arm: "a" }],
    ["differs", failing, { arm: "a", nav: "b" }],
    ["differs", failing, { arm: "a", nav: "b c:skipped d" }],
    ["differs", { nav: "c" }, failing, { arm: "a" }],
    ["holds", failing, { nav: "c" }],
    ["holds", failing, { nav: "c" }, { arm: "a" }],
    ["holds", { nav: "import:error" }, { nav: "b c" }],
  ], async ([status, ...history]) => {
    using project = new Project();
    for (const cases of history) await project.test(cases);
    const { summary } = (await project.call("status", EXITS[status])).runs.test;
    match(
      summary,
      status === "holds" ? /^no test failed/ : /^"c" failed in test-\d, on these very/,
    );
    await project.call("evidence tests", status === "holds" ? 0 : 2);
  });
});

projectTest(
  "a failure on other files does not stand, nor does a pass settle one",
  async (project) => {
    await project.test({ arm: "a", nav: "c:failure" });
    project.edit(20);
    await project.test({ nav: "c" });
    await project.call("status", 0);
    project.edit(10);
    await project.test("a");
    await project.call("status", 1);
  },
);

projectTest("the first line says when packages that have tests ran none", async (project) => {
  await project.test({ arm: "a", nav: "b" });
  await project.test({ arm: "a" });
  match(await project.show("status"), /^holds: run test; run test covered only a part\n/);
  project.write("src/nav/COLCON_IGNORE", "");
  await project.test({ arm: "a" });
  match(await project.show("status"), /^holds: run test\n/);
});

projectTest(
  "a note names an older record of these files, whose outputs were since replaced",
  async (project) => {
    project.configure(BUILD_AND_TEST);
    await project.build();
    project.edit(20);
    await project.build();
    project.edit(10);
    match(
      (await project.call("status", 2)).runs.build.notes[0],
      /^build-1 was made on these very files/,
    );
    await project.build();
    project.remove("install");
    deepEqual((await project.call("status", 2)).runs.build.notes, []);
  },
);

projectTest("a note names the tests that went quiet since the record before", async (project) => {
  await project.test("a b c");
  await project.test("a b:skipped");
  deepEqual((await project.call("status")).runs.test.notes, [
    "Since test-1, 1 test is newly skipped and 1 test has vanished. See: waybill evidence diff test-1 test-2",
  ]);
  await project.test("a b:skipped");
  deepEqual((await project.call("status")).runs.test.notes, []);
});

projectTest("the environment counts unless the run leaves it out", async (project) => {
  project.configure({ test: TEST_RUN, lint: { command: "c" } });
  await project.test();
  await project.call("evidence begin lint");
  await project.call("evidence finish --exit-code 0");
  const host = { env: (name) => name === "ROS_DOMAIN_ID" ? "217" : REAL_HOST.env(name) };
  const { runs } = await project.call("status", 1, { host });
  deepEqual([runs.test.status, runs.lint.summary], ["holds", "1 variable changed since it ran"]);
});

projectTest("the next command is the first run that is due", async (project) => {
  project.configure(BUILD_AND_TEST);
  const due = async (exit) => nextRun(await project.call("status", exit));
  equal(await due(2), "build");
  await project.build();
  equal(await due(2), "test");
  await project.test();
  equal(await due(0), undefined);
  project.write("install/nav/node.py", "patched by hand");
  equal(await due(1), "build");
  await project.test();
  equal((await project.call("status", 2)).runs.test.summary, "it followed a stale build");
  equal(await due(2), "build");
  match(
    (await project.call("status", 2, { cwd: "src" })).next,
    /^cd \.\. && waybill evidence begin build && /,
  );
});

projectTest(
  "without hashed outputs, a test follows the last build, not an older one that applies",
  async (project) => {
    project.configure({ build: { command: "c" }, test: { ...TEST_RUN, follows: "build" } });
    await project.build();
    project.edit(20);
    await project.build();
    project.edit(10);
    await project.test();
    const report = await project.call("status", 2);
    deepEqual([report.runs.build.status, report.runs.test.status, nextRun(report)], [
      "holds",
      "incomplete",
      "build",
    ]);
  },
);

projectTest("damage is named, and hides no other result", async (project) => {
  project.configure({ test: TEST_RUN, lint: { command: "c" } });
  await project.call("evidence begin lint");
  await project.call("evidence finish --exit-code 0");
  const older = await project.test(), newer = await project.test("a:failure");
  project.write(`${newer}/manifest.json`, "{");
  const { runs } = await project.call("status", 2);
  deepEqual([runs.lint.status, runs.test.status, runs.test.record], ["holds", "incomplete", newer]);
  match(runs.test.reasons[0], /test-2\/manifest\.json/);
  await project.call("evidence tests", 2);
  await project.call(`evidence tests ${older}`);

  project.configure({ test: { command: "c", wach: [] }, lint: { command: "c" } });
  const report = await project.call("status", 2);
  deepEqual([Object.keys(report.runs), report.runs.lint.status, report.next], [
    ["lint"],
    "holds",
    null,
  ]);
  match(report.reasons[0], /line 6.*Did you mean watch\?/);
});

projectTest("with no project, or nothing in it, status says where to start", async (project) => {
  project.configure({});
  match((await project.call("status", 2)).reasons[0], /nothing to judge/);
  project.remove("waybill.json");
  equal((await project.call("status", 2)).next, "waybill init");
});

projectTest("skills are judged by their locks, and a policy expects one", async (project) => {
  await project.test();
  project.write(".claude/skills/s/SKILL.md", SKILL);
  match((await project.call("status")).notes[0], /No lock covers the skills in "\.claude"/);
  project.configure({ test: TEST_RUN }, { skills: { failOn: "drift" } });
  match((await project.call("status", 2)).reasons[0], /No lock covers the skills in "\.claude"/);

  await project.call("skill record .claude");
  project.configure({ test: TEST_RUN }, { skills: { exclude: ["vendor"] } });
  project.write("src/vendor/waybill.lock", "not ours");
  await project.test();
  project.write("install/COLCON_IGNORE", "");
  project.write("install/share/waybill.lock", "a copy");
  deepEqual((await project.call("status")).skills.map(({ path }) => path), [
    ".claude/waybill.lock",
  ]);
  project.write(
    ".claude/skills/s/SKILL.md",
    SKILL.replace("name: s", "name: s\nallowed-tools: Bash"),
  );
  equal((await project.call("status", 1)).next, "waybill skill check .claude");
});

projectTest("a lock on one skill does not vouch for its neighbour", async (project) => {
  project.configure({}, { skills: { exclude: ["drafts"] } });
  for (const name of ["a", "b", "drafts"]) project.write(`skills/${name}/SKILL.md`, SKILL);
  await project.call("skill record skills/a");
  equal((await project.call("status", 2)).next, "waybill skill scan skills/b/SKILL.md");
  await project.call("skill record skills/b");
  await project.call("status", 0);
});

projectTest("skills that need a reader hold, and status points at them", async (project) => {
  await project.test();
  project.write("skills/s/SKILL.md", SKILL);
  project.write("skills/s/sum.py", "print(1 + 1)\n");
  await project.call("skill record skills");
  project.write("skills/s/sum.py", "print(1 + 2)\n");
  match(
    await project.show("status"),
    /^holds: .*has lines to read\n[^]*sum\.py[^]*waybill skill check skills\n$/,
  );
  project.configure({ test: TEST_RUN }, { skills: { failOn: "review" } });
  await project.call("status", 1);
});

projectTest(
  "the screen leads with the verdict, groups by package, and ends with one command",
  async (project) => {
    project.configure(BUILD_AND_TEST);
    await project.build();
    await project.test("a b:skipped");
    project.edit(20);
    const later = { now: () => new Date(Date.now() + 12.5 * 60_000) };
    equal(
      await project.show("status", "text", later),
      `differs: runs build and test

differs  run build: 1 file changed since it ran
  record   build-1, 12 minutes ago: colcon build, declared exit code 0
  changed  package nav
             content  src/nav/node.py
           arm: own files unchanged; dependencies not judged
  judged   src, install (produced): 5 files; not judged: environment

differs  run test: 1 file changed since it ran
  record   test-1, 12 minutes ago: colcon test, declared exit code 0
  tests    1 ran, 0 failed, 1 skipped
  changed  as for build
  judged   as for build

Hooks: none installed.

Next:
  waybill evidence begin build && colcon build; waybill evidence finish --exit-code $?
`,
    );
  },
);

projectTest("users' text stays text in every format", async (project) => {
  const name = "<img src=x>\x1b[2J`[a](b)|@team\n::error::x\u202e";
  project.configure({ test: { ...TEST_RUN, command: name } });
  await project.test();
  project.write(`src/nav/${name}`, "");
  const shown = {};
  for (const format of ["text", "markdown", "sarif", "html"]) {
    shown[format] = await project.show("status", format);
    // deno-lint-ignore no-control-regex
    doesNotMatch(shown[format], /[\x1b\u202e]|^\s*::error/m, format);
  }
  doesNotMatch(shown.html + shown.markdown, /<img/);
  match(shown.html, /&lt;img src=x&gt;/);
  ok(JSON.parse(shown.sarif).runs[0].results.some(({ ruleId }) => ruleId === "run/file-changed"));
});
