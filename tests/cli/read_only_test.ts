// Every writing command, in a folder that its user may not write.

import { equal, match } from "../support/assert.ts";
import { asOrdinaryUser } from "../support/unprivileged.ts";
import { scratchTest } from "../support/scratch.ts";
import { Stage, WRITERS } from "../support/writers.ts";

scratchTest("a read-only folder is exit 2 with the cause, and nothing changes", async (home) => {
  const run = await asOrdinaryUser(home);
  for (const [name, writer] of Object.entries(WRITERS)) {
    using stage = await Stage.of(writer);
    const old = await stage.state();
    await stage.sh("chmod -R a+rX .; chmod -R a-w out");
    const { stdout, stderr } = await run(stage.words(), {
      exit: name === "hook" ? 0 : 2,
      stdin: stage.stdin,
    });
    match(stdout + stderr, /permission denied/, name);
    equal(await stage.state(), old, name);
  }
});
