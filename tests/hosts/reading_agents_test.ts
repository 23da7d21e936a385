// Whose reads count: subagents, forks and worktrees of the real hosts.

import { deepEqual, equal, ok } from "../support/assert.ts";
import { HOSTS } from "./harness/install.ts";
import { runHost } from "./harness/run.ts";
import { delegate, handBack, read, shell, spawn } from "./harness/script.ts";
import { ReadingProject } from "./reading_project.ts";

const codes = (report) => report.findings.map(({ code }) => code);

for (const host of HOSTS) {
  Deno.test(`on ${host}, a subagent is found, and credited with its own reading alone`, async () => {
    using project = new ReadingProject();
    const [early, own, shared] = ["early.txt", "own.txt", "shared.txt"].map((n) => project.add(n));
    await project.dispatch("parent", "folder", "hook");
    await project.installHook(host, "hook");
    using run = await runHost(host, {
      main: [read(host, early), ...delegate(host, { kid: "Go.", sibling: "Go." }), read(host, own)],
      kid: [read(host, own, [1, 5]), shell(host, "tail -n 7 shared.txt"), handBack(host)],
      sibling: [read(host, shared), handBack(host)],
    }, { cwd: project.root });
    equal(run.code, 0, run.stderr);

    const live = await project.handoff("audit", "hook");
    ok(codes(live).includes("unknown-worker"));
    const { agent } = live.inputs[2].observed_by.find(({ lines }) => lines[0][0] === 54);
    const parent = run.transcripts.find((file) =>
      !live.agents.some(({ id, subagent }) => subagent && file.includes(id))
    );
    for (
      const [folder, from] of [["parent", parent], ["folder", run.path("home")], ["hook", parent]]
    ) {
      await project.handoff("observe", folder, [from, "--agent", agent]);
      // Codex forks by default, so its subagent is sent what the parent had read by then.
      deepEqual(await project.expectExact(folder, run.told("kid")), {
        "early.txt": host === "codex" ? 60 : 0,
        "own.txt": 5,
        "shared.txt": 7,
      });
      deepEqual(codes(await project.handoff("audit", folder)), []);
    }
  });
}

Deno.test("on claude-code, a fork inherits, and a worktree stands for the project", async () => {
  using project = new ReadingProject();
  const host = "claude-code", [early, late] = ["early.txt", "late.txt"].map((n) => project.add(n));
  project.add("copy.txt");
  await project.dispatch("forked", "isolated");
  using run = await runHost(host, {
    main: [
      read(host, early, [1, 30]),
      spawn(host, "forked", "Go.", { subagent_type: "fork" }),
      spawn(host, "isolated", "Go.", { isolation: "worktree" }),
      read(host, late),
    ],
    forked: [read(host, late, [1, 5])],
    isolated: [
      shell(host, "pwd; head -n 2 late.txt"),
      read(host, "{{last:/[^ ]+/worktrees/[a-z0-9-]+}}/copy.txt"),
    ],
  }, { cwd: project.root, env: { CLAUDE_CODE_FORK_SUBAGENT: "1" } });

  const expected = {
    forked: { "early.txt": 30, "late.txt": 5, "copy.txt": 0 },
    isolated: { "early.txt": 0, "late.txt": 2, "copy.txt": 60 },
  };
  for (const [name, sent] of Object.entries(expected)) {
    await project.handoff("observe", name, [run.path("home"), "--agent", name]);
    deepEqual(await project.expectExact(name, run.told(name)), sent);
    deepEqual(codes(await project.handoff("audit", name)), []);
  }
});
