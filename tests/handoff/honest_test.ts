// Workers that did as they were asked, in ways that look like a gap.

import { deepEqual, equal } from "../support/assert.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  codex,
  codexShell,
  delegationTable,
  delegationTest,
  gemini,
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

delegationTable("a project that is itself a worktree knows the others", {
  "beside it": ["other", "main/.git", "main/.git", "1-100"],
  "of a bare repository": ["other", "bare.git", "bare.git", "1-100"],
  "that a host made in the main checkout, and removed": [
    "main/.claude/worktrees/x",
    "main/.git",
    undefined,
    "1-100",
  ],
  "but not another repository's": ["other", "main/.git", "else/.git", ""],
}, async (d, folder, ours, theirs, expected) => {
  d.write("own/.git", `gitdir: ../${ours}/worktrees/own\n`);
  d.write("own/a.md", text("a"));
  if (theirs) d.write(`${folder}/.git`, `gitdir: ${d.path(theirs)}/worktrees/other\n`);
  d.dispatch(["a.md"], { root: "own" });
  await d.observe(claudeRead(1, 100, { cwd: d.path(folder) }));
  equal(d.credited(), expected);
});

const bash = (command, output = "", id = "t0") => claude("Bash", { command }, output, { id });
const page = (file_path) => claude("Read", { file_path }, numbered(text("a", 1, 60)));

delegationTable("a copy that the worker made earns the lines that it then reads", {
  "with the file tool": [[...bash("cat a.md b.md > all.txt"), ...page("all.txt")], "1-60"],
  "outside the root": [[...bash("cp a.md /nowhere/x"), ...page("/nowhere/x")], "1-60"],
  "with a command": [
    [...bash("./render > all.txt"), ...bash("head -60 all.txt", text("a", 1, 60), "t1")],
    "1-60",
  ],
  "but not another's copy": [page("all.txt"), ""],
}, async (d, records, expected) => {
  d.dispatch(["a.md"]);
  d.write("all.txt", text("a") + text("b"));
  await d.observe(records);
  equal(d.credited(), expected);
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
  "one that is all ASCII": [`%PDF-1.3\n${text("a")}`, "pdftotext in -", ["full"]],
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

const PASTED = `Review this: ${text("a").trimEnd()} Be brief.`;
const prompt = (content, more = {}) => [{ type: "user", message: { content }, ...more }];

delegationTable("text that reaches the model through no read is credited", {
  "Claude Code's prompt": [prompt(PASTED), "1-100"],
  "or skill": [prompt([{ type: "text", text: text("a", 5) }], { isMeta: true }), "5-100"],
  "but not a subagent's answer": [prompt(`<task-notification>\n${text("a")}`), ""],
  "nor a summary": [prompt(text("a"), { isCompactSummary: true }), ""],
  "nor two lines, which leave no doubt": [prompt(`See\n${text("a", 1, 2)}`), ""],
  "Codex's prompt": [[{
    type: "response_item",
    payload: { type: "message", role: "user", content: [{ text: PASTED }] },
  }], "1-100"],
  "or a script's notification": [
    [...codex("exec", "run()", "Done"), codex("exec", "run()", text("a"))[1]],
    "1-100",
  ],
  "what GEMINI.md imports": [[
    { sessionId: "s", projectHash: "p" },
    { id: "m0", type: "user", content: `--- Context from: GEMINI.md ---\n${text("a")}` },
  ], "1-100"],
  "or a skill of Gemini CLI": [[gemini("activate_skill", {}, text("a", 5))], "5-100"],
}, async (d, records, expected) => {
  d.dispatch(["a.md"]);
  await d.observe(records);
  deepEqual([d.credited(), d.audit().telemetry_status], [expected, "available"]);
});

const ERROR = "cp: x: No such file or directory\n";

delegationTable("a whole read meets a claim and a requirement", {
  "though blank lines were trimmed": [`\n${text("a")}\n\n`, text("a")],
  "or squeezed": [`${text("a", 1, 9)}\n\n${text("a", 10)}`, text("a")],
  "though colours were dropped": [text("a").replace("50", "\x1b[31m50\x1b[0m"), text("a")],
  "though the file holds an error message": [ERROR + text("a"), ERROR + text("a")],
}, async (d, content, output) => {
  d.write("a.md", content);
  d.dispatch([], { mustRead: ["a.md"] });
  await d.observe(codexShell("git show HEAD:a.md", output));
  d.attest("a.md");
  deepEqual(d.findings(), []);
});

delegationTest("blank lines stay in a missing stretch that has others", async (d) => {
  d.write("a.md", `${text("a", 1, 9)}\nEnd\n\n`);
  d.dispatch(["a.md"]);
  await d.observe(codexShell("head -n 9 a.md", text("a", 1, 9)));
  d.attest("a.md");
  deepEqual(d.audit().findings[0].missing, [[10, 12]]);
});
