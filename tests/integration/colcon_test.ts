// The recipe of docs/reference/colcon.md, run as written against the real colcon.

import { cpSync } from "node:fs";
import { deepEqual, equal, match } from "../support/assert.ts";
import { noteCodes } from "../support/evidence.ts";
import { REPOSITORY, Scratch } from "../support/scratch.ts";

const PAGE = Deno.readTextFileSync(`${REPOSITORY}/docs/reference/colcon.md`);
const [BUILD, TEST] = Array.from(PAGE.matchAll(/```sh\n([^`]*)```/g), (block) => block[1]);

/** Debian's colcon needs Debian's Python, whatever else is first on the tester's PATH. */
const env = { PATH: "/usr/bin:/bin" };

Deno.test("colcon: build, test and hand over", async (t) => {
  using scratch = new Scratch();
  cpSync(`${REPOSITORY}/fixtures/colcon`, scratch.path("ws/src"), { recursive: true });
  const recipe = (script, exit) =>
    scratch.sh(
      `set +e\nrm -rf evidence/${script.includes("colcon build") ? "build" : "test"}\n${script}`,
      {
        cwd: "ws",
        env,
        exit,
      },
    );
  const judge = (exit, ...more) =>
    scratch.json(["evidence", "tests", "ws/evidence/test", ...more], { exit, env });
  const edit = (file, from, to) => scratch.write(file, scratch.read(file).replace(from, to));
  const counts = (total, failed) => ({ total, failed, skipped: 0 });

  await t.step("tests that pass", async () => {
    await recipe(BUILD, 0);
    await recipe(TEST, 0);
    const report = await judge(0, "--all-packages");
    deepEqual(report.observed.tests.packages, {
      arm_driver: counts(3, 0),
      arm_tools: counts(2, 0),
    });
    deepEqual(noteCodes(report), []);
  });

  await t.step("a clone at another path, under another umask", async () => {
    await scratch.sh(
      `cd ws/src; git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm t
      umask 077; git clone -q . ../../clone/src`,
    );
    await judge(0, "--workspace=clone", "--only=files");
    edit("clone/src/arm_tools/arm_tools/units.py", "180", "90");
    equal((await judge(2, "--workspace=clone", "--only=files")).record_status, "changed");
  });

  await t.step("a robot with a copy of the install folder", async () => {
    await scratch.sh("cp -Rp ws/install opt");
    await judge(0, "--only=produced", "--map=install=opt");
    edit("opt/arm_driver/include/arm_driver/limit.hpp", "2.0", "9.0");
    equal((await judge(2, "--only=produced", "--map=install=opt")).record_status, "changed");
  });

  await t.step("no tests, where colcon exits 0", async () => {
    await recipe(TEST.replaceAll("colcon test", "colcon test --packages-select arm_drivr"), 2);
    const report = await judge(2);
    deepEqual([report.declared.exit_code, report.observed.tests.total], [0, 0]);
    equal(report.observed.tests.stale.length, 4);
  });

  await t.step("a stale build, whose tests still pass", async () => {
    edit("ws/src/arm_driver/src/limit.hpp", "2.0", "9.0");
    await recipe(TEST, 2);
    const report = await judge(2);
    deepEqual([report.observed.tests.failed, noteCodes(report)], [0, ["stale-build"]]);
    match(report.tests_reasons[0], /limit\.hpp/);
  });

  await t.step("a build that leaves the edited package out", async () => {
    await recipe(BUILD.replaceAll("colcon build", "colcon build --packages-select arm_tools"), 0);
    await recipe(TEST, 2);
    deepEqual((await judge(2)).observed.follows.not_rebuilt.examples, ["arm_driver"]);
  });

  await t.step("tests that fail, where colcon exits 0", async () => {
    edit("ws/src/arm_tools/arm_tools/units.py", "180", "90");
    await recipe(BUILD, 0);
    await recipe(TEST, 1);
    const report = await judge(1);
    deepEqual(report.observed.tests.packages, {
      arm_driver: counts(3, 1),
      arm_tools: counts(2, 1),
    });
    deepEqual([report.declared.exit_code, noteCodes(report)], [0, ["exit-code-contradicts-tests"]]);
  });

  await t.step("a file that is no longer installed", async () => {
    edit("ws/src/arm_driver/CMakeLists.txt", /^install.*/m, "");
    const { stdout } = await recipe(BUILD, 0);
    match(
      stdout,
      /No source seems to be left for \\"install\/arm_driver\/include\/arm_driver\/limit\.hpp\\"\./,
    );
  });
});
