// Workers that did as they were asked, in ways that look like a gap.

import { deepEqual } from "../support/assert.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  codexShell,
  delegationTable,
  delegationTest,
  numbered,
  text,
} from "./support.ts";

delegationTable("a worktree stands for the project", {
  "a host's, though it is gone": [".claude/worktrees/agent-1", false, []],
  "any other that git links": ["trees/fix", true, []],
  "but no plain copy": ["trees/fix", false, [
    "undeclared-access trees/fix/a.md",
    "unverified-reading-claim a.md",
  ]],
}, async (d, folder, isLinked, findings) => {
  d.dispatch(["a.md"]);
  if (isLinked) d.write(`${folder}/.git`, `gitdir: ${d.dir}/.git/worktrees/fix\n`);
  await d.observe(claudeRead(1, 100, { cwd: d.path(folder) }));
  d.attest("a.md");
  deepEqual(d.findings(), findings);
});

delegationTest("an input that was supplied from a worktree stays that file", async (d) => {
  const path = ".claude/worktrees/w/a.md";
  d.write(path, text("a"));
  d.dispatch(["a.md", path]);
  await d.observe(claudeRead(1, 100, { cwd: d.path(".claude/worktrees/w") }));
  deepEqual([d.credited(), d.credited(path)], ["", "1-100"]);
});

delegationTest(
  "lines that a worktree has at other numbers are credited by their text",
  async (d) => {
    d.dispatch(["a.md"]);
    await d.observe(
      claude("Read", { file_path: ".claude/worktrees/w/a.md" }, numbered(`New\n${text("a")}`)),
    );
    d.attest("a.md");
    deepEqual(d.findings(), []);
  },
);

delegationTable("a worker's clock is behind", {
  "by half a minute": [30_000, []],
  "by a day, which no lag explains": [86_400_000, ["backfilled-handoff a.md"]],
}, async (d, lag, findings) => {
  d.dispatch(["a.md"]);
  d.time -= lag;
  await d.observe(claudeRead(1, 100, { timestamp: d.host.now().toISOString() }));
  d.attest("a.md");
  deepEqual(d.findings(), findings);
});

delegationTest("what the coordinator reads is not held against its subagent", async (d) => {
  d.dispatch([]);
  await d.hook("claude-code", claudeHook(1, 100));
  await d.hook(
    "claude-code",
    claudeHook(1, 9, { tool_use_id: "t2", tool_input: { file_path: "b.md" } }),
  );
  d.dispatch(["a.md"]);
  await d.observe(claudeRead(1, 100, { agentId: "kid", id: "t3" }));
  d.attest("a.md");
  deepEqual(d.findings(), []);
});

delegationTest("a worker that was resumed in a new session is one worker", async (d) => {
  d.dispatch(["a.md"]);
  await d.observe(claudeRead(1, 50));
  await d.observe(claudeRead(51, 100, { sessionId: "s2" }));
  d.attest("a.md");
  deepEqual(d.findings(), []);
});

delegationTable("reading that no line can measure is unconfirmed, and no gap", {
  "a PDF, through a converter": ["%PDF-1.7\n\0".repeat(500), "pdftotext in -", ["full"]],
  "a part of one long line": [JSON.stringify({ a: text("a"), b: 1 }), "jq .b in", ["partial", {
    scope: "the key b",
  }]],
}, async (d, content, command, claim) => {
  d.write("in", content);
  d.dispatch(["in"]);
  await d.observe(codexShell(command, "1\n"));
  d.attest("in", ...claim);
  deepEqual(d.findings(), ["unconfirmed-claim in"]);
});
