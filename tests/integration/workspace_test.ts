// docs/guides/ros-workspace.md as written, with the real colcon, git, vcstool and ssh-keygen.

import { deepEqual, equal, match } from "../support/assert.ts";
import { GitScratch } from "../support/git.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const GUIDE = Deno.readTextFileSync(`${REPOSITORY}/docs/guides/ros-workspace.md`);

/** Debian's programs need Debian's Python, whatever else is first on the tester's PATH. */
const PATH = "/usr/bin:/bin";

Deno.test("a workspace of several repositories, from init to the robot", async (t) => {
  using scratch = new GitScratch();
  const options = { cwd: "example/ws", env: { ...scratch.env, PATH } };
  const blocks = Array.from(GUIDE.matchAll(/^```sh\n([^]*?)^```$/gm), (block) => block[1]);
  /** Runs the guide's next blocks. A command must exit 0, unless its comment says otherwise. */
  const follow = (count, cwd = options.cwd) =>
    scratch.sh(
      blocks.splice(0, count).join("").replace(/ # exits (\d)$/gm, " && exit 99 || [ $? = $1 ]"),
      { ...options, cwd },
    );
  const json = (line, exit) => scratch.json(line.split(" "), { ...options, exit });

  scratch.link("checkout/fixtures", `${REPOSITORY}/fixtures`);
  await follow(1, "checkout");

  await t.step("status holds after a build and its tests, also in a sourced shell", async () => {
    match((await follow(2)).stdout, /^holds: runs build and test$/m);
    const { observed } = (await json("status", 0)).runs.test.report;
    deepEqual([observed.tests.total, observed.git.map(({ state }) => state)], [5, [
      "clean",
      "clean",
    ]]);
  });

  await t.step("an edited package is named, and going back finds the old record", async () => {
    match((await follow(1)).stdout, /; now \w{7} \(faster\)[^]*changed +package arm_tools\n/);
    await follow(1);
    equal((await json("status", 0)).runs.test.record, ".waybill/runs/test-1");
  });

  await t.step("diff names the test that the branch broke", async () => {
    await follow(1);
    const { tests, commits } = await json("evidence diff test-1 test-2", 1);
    deepEqual(tests.newly_failed, ["arm_tools: arm_tools.test.test_units.test_half_turn"]);
    deepEqual(commits.map(({ name, after }) => [name, after.branch]), [[
      "src/arm_tools",
      "faster",
    ]]);
    match(
      await scratch.git("waybill evidence list --format text", options.cwd),
      /test-2 +applies .* arm_tools \w{7} \(faster\)/,
    );
  });

  await t.step("testing the other package does not hide that failure", async () => {
    match((await follow(1)).stdout, /test_half_turn" failed in test-2, on these very files/);
  });

  await t.step("prune keeps the records of the files as they are", async () => {
    await follow(1);
    deepEqual(scratch.list("example/ws/.waybill/runs"), ["build-1", "build-3", "test-1", "test-4"]);
  });

  await t.step("vcs import gives a clone in which the record's files hold", () => follow(1));

  await t.step("a signed pack vouches for an install with no sources, to the byte", async () => {
    await follow(2);
    const [verify] = blocks;
    const robot = { env: { ...options.env, ROS_DOMAIN_ID: "42" }, cwd: "example/robot" };
    equal(blocks.length, 1);
    for (const gone of ["ws", "clone", "remotes"]) scratch.remove(`example/${gone}`);
    match((await scratch.sh(verify, robot)).stdout, /^holds: .*\n.*signed by release@example\.com/);
    await scratch.sh("sed -i s/180/181/ $(find opt -name units.py)", robot);
    match((await scratch.sh(verify, { ...robot, exit: 1 })).stdout, /units\.py: content changed/);
  });
});

const CMAKE = `cmake_minimum_required(VERSION 3.21)
project(demo NONE)
enable_testing()
add_test(NAME limit COMMAND grep -q 10 \${CMAKE_SOURCE_DIR}/rate.py)
`;

scratchTest(
  "the commands that init offers work with the real CMake and pytest",
  (scratch) =>
    eachRow([
      ["CMakeLists.txt", CMAKE],
      ["test_rate.py", "from rate import RATE\n\ndef test_limit():\n    assert RATE == 10\n"],
    ], async ([name, content]) => {
      const options = { cwd: `with-${name}`, env: { PATH } };
      scratch.write(`${options.cwd}/${name}`, content);
      scratch.write(`${options.cwd}/rate.py`, "RATE = 10\n");
      const script = `set +e\n${(await scratch.json(["init"], options)).next.join("\n")}`;
      await scratch.sh(script, options);
      scratch.write(`${options.cwd}/rate.py`, "RATE = 200\n");
      match((await scratch.sh(script, { ...options, exit: 1 })).stdout, /run test: 1 test failed/);
    }),
);
