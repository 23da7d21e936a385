// Pipes, locks and limits as other programs leave them.

import { deepEqual, equal, match } from "../support/assert.ts";
import { EXECUTABLE, PROGRAM, scratchTest } from "../support/scratch.ts";

/** Runs a program on non-blocking pipes: its input comes late, and its output is read slowly. */
const SLOW_PEER = `
import os, subprocess, sys, time
(their_in, to_them), (from_them, their_out) = os.pipe(), os.pipe()
os.set_blocking(their_in, False); os.set_blocking(their_out, False)
child = subprocess.Popen(sys.argv[1:], stdin=their_in, stdout=their_out)
os.close(their_out); time.sleep(1)
os.write(to_them, sys.stdin.buffer.read()); os.close(to_them); time.sleep(1)
while piece := os.read(from_them, 3001):
    sys.stdout.buffer.write(piece); time.sleep(0.001)
sys.exit(child.wait())`;

scratchTest(
  "output arrives whole through a non-blocking pipe, in short lines or one long one",
  async (s) => {
    const hosts = Array.from({ length: 1500 }, (_, n) => `curl https://host${n}.example\n`);
    s.write("s/SKILL.md", `---\nname: s\n---\n\`\`\`sh\n${hosts.join("")}\`\`\`\n`);
    const slowly = (args, stdin?) =>
      s.exec(["python3", "-c", SLOW_PEER, ...PROGRAM, ...args], { exit: 0, stdin });
    const scan = ["skill", "scan", "s", "--json"], { stdout } = await s.run(scan);
    equal((await slowly(scan)).stdout, stdout);

    const requests = [
      { method: "initialize", params: {} },
      { method: "tools/call", params: { name: "skill_scan", arguments: { path: "s" } } },
    ].map((request, id) => JSON.stringify({ jsonrpc: "2.0", id, ...request }));
    const replies = (await slowly(["mcp"], requests.join("\n"))).stdout.trim().split("\n");
    deepEqual(JSON.parse(replies[1]).result.structuredContent, JSON.parse(stdout));
  },
);

scratchTest("a wait for a lock says what it waits for, and then goes on", async (s) => {
  s.write("src/a", "a");
  const { stdout } = await s.sh(`
    flock . sh -c 'touch held; until [ -s said ]; do sleep 0.1; done' &
    until [ -e held ]; do sleep 0.1; done
    waybill evidence begin --output r --scope s --command c 2>said`);
  equal(JSON.parse(stdout).record_status, "open");
  match(s.read("said"), new RegExp(`Waiting for the lock on "${s.dir}"`));
});

scratchTest("with few descriptors to spare, hashing does without workers", async (s) => {
  await s.sh(`
    mkdir src; truncate -s 300M src/a src/b
    ulimit -n ${EXECUTABLE ? 18 : 32}
    waybill evidence begin --output r --scope s --command c`);
});
