// What a release stored must open in every later one. These fixtures are never edited.

import { deepEqual, equal } from "../support/assert.ts";
import { statuses } from "../support/handover.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";

const FIXTURES = `${REPOSITORY}/fixtures`;
const env = { ROS_DISTRO: "jazzy", FLEET_TOKEN: "example" };

/** The tree that the fixtures were recorded in, with its modes, which git does not keep. */
const PLANT = `cp -R '${FIXTURES}/workspace/src' '${FIXTURES}/handoff/project/.' .
  cp -R src/arm_limits/config install; find src -type f -exec chmod 644 {} +; find src -type d -exec chmod 755 {} +`;

for (const version of [1, 2, 3]) {
  scratchTest(`a frozen evidence record of version ${version} opens whole`, async (scratch) => {
    await scratch.sh(PLANT);
    const args = ["evidence", "tests", `${FIXTURES}/evidence/format-${version}`, "--workspace=."];
    const { declared, observed } = await scratch.json(args, { exit: 0, env });
    deepEqual([declared.scope, declared.exit_code, observed.tests.total], ["arm limits", 0, 3]);
    equal(observed.follows?.declared.exit_code, version > 1 ? 0 : undefined);
    scratch.write("src/arm_limits/config/limits.yaml", "");
    deepEqual((await scratch.json(args, { exit: 2, env })).observed.changes, [
      "since-finish:files:src/arm_limits/config/limits.yaml",
    ]);
  });

  scratchTest(`a frozen open record of version ${version} can be finished`, async (scratch) => {
    await scratch.sh(`${PLANT}; cp -R '${FIXTURES}/evidence/open-${version}' rec; touch log`);
    scratch.write(
      "rec/manifest.json",
      JSON.stringify({ ...scratch.load("rec/manifest.json"), workspace: scratch.dir }),
    );
    await scratch.run(["evidence", "finish", "rec", "--exit-code=0", "--log=log"], {
      exit: 0,
      env,
    });
    equal(scratch.load("rec/manifest.json").record_version, version);
  });
}

scratchTest("a frozen pack of version 2 opens whole", async (scratch) => {
  await scratch.sh(`${PLANT}; cp '${FIXTURES}/pack/format-2.tar.gz' p.tar.gz`);
  const report = await scratch.json(["verify", "p.tar.gz", "--workspace=."], { exit: 0, env });
  deepEqual(statuses(report), ["evidence p.tar.gz/format-3 holds"]);
});

scratchTest("a frozen pack of version 1 opens whole", async (scratch) => {
  await scratch.sh(`${PLANT}; cp '${FIXTURES}/pack/format-1.tar.gz' p.tar.gz`);
  const report = await scratch.json(["verify", "p.tar.gz", "--workspace=."], { exit: 1, env });
  deepEqual(statuses(report), ["evidence p.tar.gz/format-2 holds", "handoff p.tar.gz/job differs"]);
  deepEqual(report.items[1].report.findings.map(({ code }) => code), ["overstated-scope"]);
});
