// Runs of the real hosts that end after a result was recorded, and before it was sent.

import { deepEqual, ok } from "../support/assert.ts";
import { HOSTS } from "./harness/install.ts";
import { runHost } from "./harness/run.ts";
import { delegate, handBack, read, REFUSE } from "./harness/script.ts";
import { ReadingProject } from "./reading_project.ts";

const WORKER = "---\nname: worker\ndescription: Works\nmaxTurns: 2\n---\nWork.\n";

/** Each has the scripts, given two reads of which only the first is sent. */
const ENDINGS = [
  ...HOSTS.map((host) => ({
    host,
    how: "whose next request is refused",
    scripts: (first, last) => ({ main: [first, last, REFUSE] }),
    // Codex's hook credits nothing in code mode until a stop, and this run has none.
    routes: host === "codex" ? ["transcript"] : undefined,
  })),
  {
    host: "claude-code",
    how: "at its limit of turns",
    scripts: (first, last) => ({ main: [first, last] }),
    options: { args: ["--max-turns", "2"] },
  },
  {
    host: "claude-code",
    how: "that gives its structured answer in the same turn",
    scripts: (first, last) => ({ main: [first, [last, { tool: "StructuredOutput", args: {} }]] }),
    options: { args: ["--json-schema", '{"type":"object"}'] },
  },
  {
    host: "claude-code",
    how: "of a subagent at its limit of turns",
    scripts: (first, last) => ({
      main: delegate("claude-code", { kid: "Go." }, { subagent_type: "worker" }),
      kid: [first, last],
    }),
  },
  {
    host: "gemini",
    how: "at its limit of turns",
    scripts: (first, last) => ({ main: [first, last] }),
    options: { settings: { model: { maxSessionTurns: 2 } } },
    // It calls no hook as it gives up, so only its recording can show that it did.
    routes: ["transcript"],
  },
  {
    host: "gemini",
    how: "of a subagent that hands back in the same turn",
    scripts: (first, last) => ({
      main: delegate("gemini", { kid: "Go." }),
      kid: [first, [last, handBack("gemini")]],
    }),
  },
];

for (const { host, how, scripts, options, routes = ["transcript", "hook"] } of ENDINGS) {
  Deno.test(`on ${host}, the last result earns nothing in a run ${how}`, async () => {
    using project = new ReadingProject();
    const steps = scripts(...["first.txt", "last.txt"].map((n) => read(host, project.add(n))));
    project.write("project/.claude/agents/worker.md", WORKER);
    await project.dispatch("transcript", "hook");
    await project.installHook(host, "hook");
    using run = await runHost(host, steps, { cwd: project.root, ...options });

    const own = run.transcripts.filter((file) =>
      Deno.readTextFileSync(file).includes("last.txt 60 ")
    );
    ok(own.length > 0, run.stderr);
    await project.handoff("observe", "transcript", own);
    for (const route of routes) {
      const sent = await project.expectExact(route, run.told(steps.kid ? "kid" : "main"));
      deepEqual(sent, { "first.txt": 60, "last.txt": 0 });
    }
  });
}
