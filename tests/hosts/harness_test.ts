// The harness itself: a host is cut off from the machine, and the log holds what its model got.

import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { HOSTS } from "./harness/install.ts";
import { runHost } from "./harness/run.ts";
import { delegate, handBack, read, shell } from "./harness/script.ts";

for (const host of HOSTS) {
  scratchTest(`${host} runs alone, and each agent's model is told apart`, async (scratch) => {
    const note = scratch.write("note.txt", "one\nforty-two\nthree\n");
    const look = "echo interfaces: $(grep -o '[a-z0-9]*:' /proc/net/dev) home: $HOME.";
    using run = await runHost(host, {
      main: [shell(host, look), ...delegate(host, { kid: "Read the note." })],
      kid: [
        read(host, note, [2, 2]),
        shell(host, "echo {{last:forty-([a-z]+)}}fold"),
        handBack(host),
      ],
    }, { cwd: scratch.dir, spy: true });

    equal(run.code, 0, run.stderr);
    ok(run.told().includes(`interfaces: lo: home: ${run.path("home")}.`), run.told());
    match(run.told("kid"), /forty-two[^]*twofold/);
    deepEqual([run.told().includes("forty-two"), run.transcripts.length], [false, 2]);
    ok(run.events.some((event) => JSON.stringify(event.tool_response ?? "").includes("twofold")));
  });
}
