// `handoff hook` logs a call at once, and a transcript later confirms or replaces its account.

import { HostError } from "../../lib/core/errors.ts";
import { uncheckedIn } from "../../lib/handoff/audit/report.ts";
import { recordHookFailure } from "../../lib/handoff/hook.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { wrapped } from "./samples.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  delegationTable,
  delegationTest,
  DIR,
  gemini,
  LOG,
  numbered,
  text,
} from "./support.ts";

const tool = (tool_name, tool_input, tool_response, more) => ({
  tool_name,
  tool_input,
  tool_response,
  ...more,
});
const CAT = { command: "cat a.md" };

delegationTable("a hook credits", {
  "no extra line": [
    "claude-code",
    claudeHook(1, 1, {
      tool_response: {
        file: { content: text("a", 99), startLine: 99, numLines: 3, totalLines: 101 },
      },
    }),
    "99-100",
  ],
  "no failure": ["claude-code", claudeHook(1, 9, { hook_event_name: "PostToolUseFailure" }), ""],
  "no output that was saved to a file": [
    "claude-code",
    tool("Bash", CAT, { stdout: text("a"), persistedOutputPath: "/x" }),
    "?",
  ],
  "an instruction file, without extent": ["claude-code", {
    hook_event_name: "InstructionsLoaded",
    file_path: "a.md",
  }, "?"],
  "no plan of Codex's": ["codex", tool("update_plan", { step: "Read a.md" }, "Plan updated"), ""],
  "Codex's shell": ["codex", tool("Bash", CAT, text("a")), "1-100"],
  "Gemini's read": [
    "gemini",
    tool("read_file", { file_path: "a.md" }, { llmContent: text("a") }),
    "1-100",
  ],
  "no error of Gemini's": [
    "gemini",
    tool("read_file", { file_path: "a.md" }, { llmContent: text("a"), error: {} }),
    "",
  ],
}, async (d, host, event, expected) => {
  d.dispatch(["a.md"]);
  await d.hook(host, event);
  equal(d.credited(), expected);
});

delegationTest("a hook reports the folder that a command's cd led to", async (d) => {
  d.write("sub/e.md", "one\n");
  d.dispatch(["sub/e.md"]);
  await d.hook(
    "claude-code",
    tool("Bash", { command: "cd sub && cat e.md" }, { stdout: "one" }, { cwd: d.path("sub") }),
  );
  equal(d.credited("sub/e.md"), "1-1");
});

delegationTest(
  "a hook passes over other agents, other events and unsupplied instructions",
  async (d) => {
    d.dispatch(["a.md"]);
    d.respond({ "a.md": { mode: "partial", scope: "x" } });
    const options = { agent: "reviewer" };
    await d.hook("claude-code", claudeHook(1, 2, { agent_type: "reviewer" }), options);
    await d.hook("claude-code", claudeHook(3, 4, { hook_event_name: "PreToolUse" }));
    await d.hook("claude-code", { hook_event_name: "InstructionsLoaded", file_path: "b.md" });
    await d.hook(
      "claude-code",
      claudeHook(5, 6, { agent_id: "x", agent_type: "reviewer" }),
      options,
    );
    deepEqual([d.credited(), d.findings()], ["5-6", []]);
  },
);

delegationTest("a hook finds records that others named", async (d) => {
  const supplied_inputs = [{ ref: "a.md", version: "0".repeat(64) }];
  d.write(`${DIR}/handoffs/1.json`, JSON.stringify({ supplied_inputs }));
  await d.hook("claude-code", claudeHook(1, 9));
  equal(d.credited(), "?");
});

delegationTable("a hook credits no more than Gemini CLI will leave of a result", {
  "of a read": ["read_file", { file_path: "a.md" }, (whole) => whole, "1-65"],
  "of a command": ["run_shell_command", { command: "cat a.md" }, wrapped, "1-7,70-100"],
}, async (d, tool_name, tool_input, frame, expected) => {
  const whole = text("a").replace(/.+/g, (line) => line.padEnd(999, "."));
  d.write("a.md", whole);
  d.dispatch(["a.md"]);
  await d.hook("gemini", { tool_name, tool_input, tool_response: { llmContent: frame(whole) } });
  equal(d.credited(), expected);
});

delegationTest("what a hook alone has seen is unchecked until a transcript shows it", async (d) => {
  const state = () => [d.audit().status, d.credited(), uncheckedIn(d.audit()).length];
  const first = claudeRead(1, 50), both = [...first, ...claudeRead(51, 100, { id: "t2" })];
  d.dispatch(["a.md"]);
  d.attest("a.md", "partial", { scope: "lines 1-50" });
  await d.hook("claude-code", claudeHook(1, 50));
  deepEqual(state(), ["clean", "1-50", 1]);
  await d.observe(first);
  deepEqual(state(), ["clean", "1-50", 0]);

  await d.hook("claude-code", claudeHook(51, 100, { tool_use_id: "t2" }));
  deepEqual(state(), ["clean", "1-100", 1], "an earlier import settles no later call");
  await d.observe(first);
  deepEqual(state(), ["clean", "1-100", 1], "nor does a transcript that ends before it");
  await d.observe(both);
  deepEqual(state(), ["clean", "1-100", 0]);
  const log = d.read(LOG);
  await d.observe(both);
  equal(d.read(LOG), log);
});

delegationTable("a transcript of a call that a hook logged", {
  "adds nothing if they agree": [claudeRead(1, 100), "1-100", 1],
  "wins if it shows less": [claudeRead(1, 10), "1-10", 2],
  "wins if it shows a failure": [claudeRead(1, 10, { failed: true }), "", 1],
  "wins if it shows less, and doubts the rest": [
    claude("Read", { file_path: "a.md" }, numbered(text("a", 1, 10) + text("b", 1, 1))),
    "1-10?",
    2,
  ],
  "loses if it is cut short": [claudeRead(1, 10).slice(0, 1), "1-100", 1],
}, async (d, records, expected, count) => {
  d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 100));
  await d.observe(records);
  await d.observe(records);
  deepEqual([d.credited(), d.events().length], [expected, count]);
});

delegationTable("a transcript overrides a hook's calls under other ids", {
  "of its agent": [{}, claudeRead(1, 10, { id: "t9" }), "1-10"],
  "even if it shows no read": [{}, claude("Glob", {}, "", { id: "t9" }), ""],
  "even if it shows them masked": [
    {},
    claude("Read", { file_path: "a.md" }, numbered(text("b")), { id: "t9" }),
    "?",
  ],
  "but not those that it has yet to record": [
    { tool_use_id: "t2" },
    claudeRead(1, 1, { id: "t0" }),
    "1-100",
  ],
}, async (d, more, records, expected) => {
  d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 1, { tool_use_id: "t0" }));
  await d.hook("claude-code", claudeHook(1, 100, more));
  await d.observe(records);
  equal(d.credited(), expected);
});

delegationTest("a hook's account stands where only it saw the file unchanged", async (d) => {
  d.dispatch(["a.md"]);
  const tool_input = { command: "cat a.md" }, llmContent = wrapped(text("a"));
  await d.hook("gemini", {
    session_id: "s",
    tool_name: "run_shell_command",
    tool_input,
    tool_response: { llmContent },
  });
  d.write("a.md", "Edited\n");
  await d.observe([
    { sessionId: "s", projectHash: "p" },
    gemini("run_shell_command", tool_input, llmContent),
  ]);
  equal(d.credited(), "1-100");
});

delegationTest("a hook that cannot write the log still leaves the telemetry partial", async (d) => {
  d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 100));
  const append = (path) => {
    if (!path.endsWith(LOG)) return d.host.append(path);
    throw new HostError("Full", { errno: "ENOSPC", reason: "full", remedy: "Free space" });
  };
  recordHookFailure({ ...d.host, append }, DIR);
  deepEqual([d.events().length, d.audit().telemetry_status], [1, "partial"]);
});

delegationTest("the next writer replaces a torn line with an opaque event", async (d) => {
  d.dispatch(["a.md"]);
  d.write(LOG, `{"tool":"ls"}\n{"event":"tool_call","path":"${"x".repeat(9000)}`);
  await d.hook("claude-code", claudeHook(1, 9));
  deepEqual(d.events().map(({ access }) => access), ["opaque", "read"]);
  equal(d.credited(), "1-9?");
});
