// The git options on the program itself, whose runtimes inflate and stat in different ways.

import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { CHECKOUT_ARCHIVE, looseObject } from "../support/git_fixture.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";

const BEGIN = ["evidence", "begin", "--output=run", "--scope=s", "--command=c"];
const env = (scratch) => ({
  XDG_CONFIG_HOME: scratch.dir,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
});

function unpack(scratch, ...names: string[]) {
  const one = (name) => `tar -xzf '${CHECKOUT_ARCHIVE}'; mv arm src/${name}`;
  return scratch.sh(["mkdir src", ...names.map(one)].join("\n"));
}

scratchTest("each checkout has its own state, in each version of the index", async (scratch) => {
  await unpack(scratch, "bomb", "clean", "edited", "split");
  await scratch.sh(
    `cd src; cp clean/.git/index-4 clean/.git/index; cp split/.git/index-split split/.git/index
    : > clean/run.log; : > edited/new; sed s/90/91/ clean/limits > edited/config/limits.yaml`,
  );
  const bomb = looseObject("commit", new Uint8Array(1e7), 9);
  for (const [path, bytes] of Object.entries({ ...bomb.files, HEAD: bomb.id })) {
    scratch.write(`src/bomb/.git/${path}`, bytes);
  }
  const { git } =
    (await scratch.json([...BEGIN, "--git"], { exit: 0, env: env(scratch) })).observed;
  deepEqual(git.map(({ path, state, modified }) => [path, state, modified]), [
    ["src/bomb", "unknown", []],
    ["src/clean", "clean", []],
    ["src/edited", "modified", ["config/limits.yaml", "new"]],
    ["src/split", "clean", []],
  ]);
  match(git[0].reason, /stated size/);
  doesNotMatch(scratch.read("run/manifest.json"), /hunter2/);
});

scratchTest(
  "a record shows the way back to its commit, and overlooks what git ignores",
  async (scratch) => {
    await unpack(scratch, "arm");
    const commit = scratch.read("src/arm/.git/refs/heads/main").trim();
    await scratch.run([...BEGIN, "--git", "--gitignore"], { exit: 0, env: env(scratch) });
    await scratch.sh(
      `: > src/arm/run.log; waybill evidence finish run --exit-code 0 --log src/arm/run.log
    echo ${"a".repeat(40)} > src/arm/.git/HEAD`,
    );
    const { stdout } = await scratch.run(["evidence", "inspect", "run", "--format=text"], {
      exit: 0,
    });
    match(
      stdout,
      new RegExp(
        `git src/arm +${commit.slice(0, 7)} \\(main\\), clean; now aaaaaaa \\(detached\\)`,
      ),
    );

    const exported = await scratch.run(["evidence", "export", "run", "--format=repos"], {
      exit: 0,
    });
    equal(
      exported.stdout,
      `repositories:\n  "src/arm":\n    type: git\n    url: "https://git.test/arm.git"\n    version: "${commit}"\n`,
    );
  },
);

scratchTest("a record without commits exports none", async (scratch) => {
  scratch.write("src/a", "");
  await scratch.run(BEGIN, { exit: 0 });
  const { stderr } = await scratch.run(["evidence", "export", "run", "--format=repos"], {
    exit: 2,
  });
  match(stderr, /begun with --git/);
});

scratchTest("commits outlast a finish that knows nothing of them", async (scratch) => {
  const versions = async (record) => {
    const args = ["evidence", "export", record, "--format=repos"];
    return (await scratch.run(args, { exit: 0 })).stdout.match(/(?<=version: ")\w+/g);
  };
  await unpack(scratch, "arm");
  const commit = scratch.read("src/arm/.git/refs/heads/main").trim();
  await scratch.run([...BEGIN, "--git"], { exit: 0, env: env(scratch) });
  // waybill 0.1.0 writes the key `waybill` afresh, and keeps every other.
  const manifest = scratch.load("run/manifest.json");
  equal(manifest.record_version, 1);
  scratch.write("run/manifest.json", JSON.stringify({ ...manifest, waybill: {} }));
  deepEqual(await versions("run"), [commit]);
  // This record of the same checkout was finished by that release.
  deepEqual(await versions(`${REPOSITORY}/fixtures/evidence/format-1-git`), [commit]);
});
