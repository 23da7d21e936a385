// A small project with waybill's hooks, for a real host to work in.

import { equal } from "../support/assert.ts";
import type { Scratch } from "../support/scratch.ts";
import type { HostName } from "./harness/install.ts";
import { type HostOptions, runHost } from "./harness/run.ts";
import type { Scripts, Step } from "./harness/script.ts";

export const CHECK = "sh check.sh";

export async function playIn(
  scratch: Scratch,
  host: HostName,
  scripts: Scripts | Step[],
  { beforeStart, ...options }: Partial<HostOptions> & { beforeStart?(): void } = {},
) {
  scratch.write("src/node.py", "RATE = 10\n");
  scratch.write("check.sh", 'sleep "${WAIT:-0}"; echo checked; grep -q RATE src/node.py\n');
  for (const name of ["spec", "limits"]) {
    const lines = Array.from({ length: 120 }, (_, at) => `The ${name} has rule ${at + 1} here.\n`);
    scratch.write(`docs/${name}.md`, lines.join(""));
  }
  const gate = { tests: "test", sendBack: 2, mustRead: ["docs/limits.md"] };
  scratch.write(
    "waybill.json",
    JSON.stringify({ version: 1, runs: { test: { command: CHECK } }, gate }),
  );
  await scratch.run(["init", "--host", host], { exit: 0 });
  beforeStart?.();

  const run = await runHost(host, scripts, { cwd: scratch.dir, ...options });
  equal(run.code, 0, run.stderr);
  return run;
}

/** Every reason with which one agent was sent back, in order. Claude Code passes each on twice. */
export function reasonsOf(run, script = "main"): string[] {
  const byCount = new Map();
  for (const { text } of run.requestsOf(script).at(-1).told) {
    const found = /waybill sent you back \((\d+) of[^]*/.exec(text);
    if (found) byCount.set(found[1], found[0]);
  }
  return [...byCount.values()];
}
