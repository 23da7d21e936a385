// `init` on each kind of project.

import { deepEqual, equal, match } from "../support/assert.ts";
import { Project, projectTest } from "../support/project.ts";
import { eachRow } from "../support/table.ts";

Deno.test("init writes runs for what it finds, and each of them can be begun", async () => {
  await eachRow([
    [["src/org/repo/arm/package.xml", "CMakeLists.txt"], "colcon", /^colcon test$/],
    [["package.xml", "CMakeLists.txt"], "colcon-repository", /^colcon test$/],
    [["arm/package.xml"], "colcon-repository", /^colcon test$/],
    [["CMakeLists.txt", "src/main.c"], "cmake", /^ctest .*--output-junit/],
    [["tests/test_a.py"], "pytest", /^pytest --junitxml/],
    [["pyproject.toml"], "pytest", /^pytest --junitxml/],
    [["src/node.py"], null],
    [["plugins/a/.claude-plugin/plugin.json", ".claude/skills/s/SKILL.md"], null, undefined, [
      ".claude",
      "plugins",
    ]],
    [[".claude-plugin/plugin.json", "skills/s/SKILL.md"], null, undefined, ["."]],
  ], async ([files, system, command, skills = []]) => {
    using project = new Project();
    for (const name of ["src", "waybill.json"]) project.remove(name);
    for (const name of files) project.write(name, name.endsWith(".toml") ? "[tool.pytest]" : "");
    const { found, next } = await project.call("init");
    deepEqual(found, { build_system: system, skills });
    equal(next.at(-1), "waybill status");
    const { runs, gate, skills: policy } = project.load("waybill.json");
    deepEqual([gate?.tests, policy !== undefined], [
      system ? "test" : undefined,
      skills.length > 0,
    ]);
    if (!system) return deepEqual(runs, {});

    match(runs.test.command, command);
    for (const name of Object.keys(runs)) {
      await project.call(`evidence begin ${name}`);
      if (name === "test") {
        project.write("build/arm/r.xml", '<testsuite><testcase name="t"/></testsuite>');
      } else if (runs.build.produced) project.write("install/setup.sh", "");
      await project.call("evidence finish --exit-code 0");
    }
    await project.call("status");
  });
});

projectTest("init watches the packages that colcon finds beside src", async (project) => {
  project.remove("waybill.json");
  for (const folder of ["vendor/lidar", "install/arm/share/arm", "docs"]) {
    project.write(`${folder}/${folder === "docs" ? "index.md" : "package.xml"}`, "");
  }
  project.write("install/COLCON_IGNORE", "");
  await project.call("init");
  const { build, test } = project.load("waybill.json").runs;
  deepEqual([build.watch, test.watch], [["src", "vendor"], ["src", "vendor"]]);
});

projectTest(
  "init warns inside a project, or in the sources of a built workspace",
  async (project) => {
    equal((await project.call("init", 0, { cwd: "src/arm" })).found.inside, "../..");
    project.remove("waybill.json");
    project.write("build/.built_by", "colcon\n");
    equal((await project.call("init", 0, { cwd: "src" })).found.inside, "..");
  },
);

projectTest("init never overwrites the file, sound or damaged", async (project) => {
  const before = project.read("waybill.json");
  equal((await project.call("init")).created, false);
  match(await project.show("init"), /^kept: waybill\.json was there already/);
  equal(project.read("waybill.json"), before);
  project.write("waybill.json", "{");
  match((await project.call("init", 2)).error.message, /line 1/);
  equal(project.read("waybill.json"), "{");
});

projectTest("--remove needs a host", async (project) => {
  match((await project.call("init --remove", 2)).error.message, /--remove needs --host/);
});
