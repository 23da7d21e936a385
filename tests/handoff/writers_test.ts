import { HostError } from "../../lib/core/errors.ts";
import { deepEqual, equal, match, ok, rejects, throws } from "../support/assert.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  delegationTable,
  delegationTest,
  DIR,
  jsonLines,
  LOG,
  numbered,
  text,
} from "./support.ts";

const RESPONSE = `${DIR}/r1-response.md`;

delegationTest("dispatch records each file of a folder, and takes names from the layout", (d) => {
  d.write("dócs/b c.md", "one\r\ntwo");
  d.write("dócs/sub/x=y", "");
  d.write("dócs/.git/HEAD", "x");
  d.link("dócs/loop", ".");
  const record = d.dispatch(["all=dócs", "dócs/sub/x=y"]);
  deepEqual(record.supplied_inputs.map(({ ref, path, size, lines }) => [ref, path, size, lines]), [
    ["all/b c.md", "dócs/b c.md", 8, 2],
    ["all/sub/x=y", "dócs/sub/x=y", 0, 0],
    ["dócs/sub/x=y", "dócs/sub/x=y", 0, 0],
  ]);
  deepEqual([record.parent_node, record.target_delegate, record.waybill.root], [
    "lead",
    "auditor",
    "../../../..",
  ]);
  deepEqual(d.load(`${DIR}/handoffs/001.json`), record);
  equal(Deno.statSync(d.path(`${DIR}/handoffs/001.json`)).mode & 0o222, 0);
});

delegationTest("the stored formats have the documented keys", async (d) => {
  const keys = (object) => Object.keys(object).join(" ");
  const record = d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 9));
  deepEqual([record, record.supplied_inputs[0], record.waybill, d.events()[0]].map(keys), [
    "handoff_id sequence parent_node target_delegate dispatched_at task_identity instructions " +
    "supplied_inputs permitted_followup waybill",
    "ref path version size lines",
    "format root folder allow previous_digest already_claimed already_read log_lines log_until " +
    "responses",
    "event timestamp tool access path start_line end_line version provisional host session agent " +
    "call_id waybill",
  ]);
});

delegationTable("dispatch and observe refuse what a newer waybill stored", {
  "a record": [`${DIR}/handoffs/001.json`, { waybill: { format: 3 } }, /handoff record version 3/],
  "a log": [LOG, { event: "tool_call", waybill: 3 }, /access log version 3/],
}, async (d, file, content, message) => {
  d.write(file, jsonLines([content]));
  throws(() => d.dispatch(["a.md"]), { code: "format-too-new", message });
  await rejects(() => d.observe(claudeRead(1, 9)), { code: "format-too-new", message });
});

delegationTable("dispatch refuses, and leaves nothing", {
  "a missing input": [["e.md"], {}, "not-found"],
  "one ref for two files": [["x=a.md", "x=b.md"], {}, "usage"],
  "no instructions": [[], { instructions: undefined }, "usage"],
  "two kinds of instructions": [[], { instructionsFile: "a.md" }, "usage"],
  "a missing root": [[], { root: "nowhere" }, "not-found"],
}, (d, inputs, options, code) => {
  throws(() => d.dispatch(inputs, options), { code });
  ok(!d.list().includes("workspace"));
});

delegationTest("a follow-up is refused under another root, or after a final record", (d) => {
  d.dispatch(["a.md"]);
  throws(() => d.dispatch([], { root: "workspace" }), { code: "conflict" });
  d.dispatch([], { final: true });
  throws(() => d.dispatch([]), { code: "conflict" });
});

delegationTable("attest keeps the rest of a response", {
  "prose without a final newline": ["# Answer", "# Answer\n\n```json\n", "```\n"],
  "a BOM and CRLF": [
    '\ufeffA\r\n```json\r\n{"review_scope":{}}\r\n```\r\nB\r\n',
    '\ufeffA\r\n```json\r\n{\r\n  "review_scope"',
    "}\r\n```\r\nB\r\n",
  ],
  "a block in a list": [
    '- ```json\n  {"review_scope":{}}\n  ```\nB',
    "- ```json\n  {\n",
    "  }\n  ```\nB",
  ],
  "other, broken JSON": ["```json\n{oops\n```\n", "```json\n{oops\n```\n\n```json", "```\n"],
  "a fence left open": ["````sh\nls", "````sh\nls\n````\n\n```json", "```\n"],
}, (d, before, start, end) => {
  d.dispatch(["__proto__=a.md", "b.md"]);
  d.write(RESPONSE, before);
  d.attest("__proto__", "not_read", { reason: "```\n" });
  d.attest("b.md");
  d.attest("__proto__");
  const after = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Deno.readFileSync(d.path(RESPONSE)),
  );
  ok(after.startsWith(start) && after.endsWith(end), after);
  deepEqual([d.audit().status, d.findings()], ["clean", []]);
});

delegationTest("attest keeps a response in UTF-16", (d) => {
  d.dispatch(["a.md"]);
  d.write(RESPONSE, Uint8Array.of(0xff, 0xfe, 0xe9, 0));
  d.attest("a.md");
  match(new TextDecoder("utf-16le").decode(Deno.readFileSync(d.path(RESPONSE))), /^é\n\n```json/);
  equal(d.audit().status, "clean");
});

delegationTest(
  "attest refuses an invalid claim, an id that is a path, and a damaged block",
  (d) => {
    d.dispatch(["a.md"]);
    throws(() => d.attest("a.md", "partial"), { code: "usage", remedy: "Add --scope" });
    throws(() => d.attest("a.md", "full", { id: "../x" }), { code: "usage" });
    const damaged = '```json\n{"review_scope": {\n```\n';
    d.write(RESPONSE, damaged);
    throws(() => d.attest("a.md"), { code: "malformed" });
    equal(d.read(RESPONSE), damaged);
  },
);

delegationTest("a second import adds nothing, even after the input changed", async (d) => {
  d.dispatch(["a.md"]);
  const records = [
    ...claudeRead(1, 9),
    ...claude("Bash", { command: "cat a.md" }, text("a"), { id: "t2" }),
  ];
  equal((await d.observe(records)).added, 2);
  const log = d.read(LOG);
  d.write("a.md", "x");
  equal((await d.observe(records)).duplicates, 2);
  equal(d.read(LOG), log);
});

delegationTest("a worker that read nothing is told from a host that saw nothing", async (d) => {
  d.dispatch(["a.md"]);
  d.attest("a.md");
  const child = claude("Glob", {}, "", { agentId: "child" });
  const records = [...claudeRead(1, 100), ...child];
  deepEqual((await d.observe(records, { agent: "child" })).other_agents, ["s1"]);
  deepEqual(d.findings(), ["unverified-reading-claim a.md"]);
});

delegationTest("a transcript that has grown settles the calls that were open", async (d) => {
  d.dispatch(["a.md"]);
  for (let n = 0; n < 2; n++) await d.observe(jsonLines(claudeRead(1, 9)).slice(0, -20));
  deepEqual([d.credited(), d.events().length], ["?", 1]);
  await d.observe(claudeRead(1, 9));
  deepEqual([d.credited(), d.audit().telemetry_status], ["1-9", "available"]);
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

delegationTest("a read before an edit counts, and a live one after it does not", async (d) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 50));
  await d.observe(claudeRead(60, 70, { id: "t0" }));
  await d.hook("claude-code", claudeHook(1, 9));
  equal(d.credited(), "60-70?");
});

delegationTest("a read after the worker's own edit is not of the supplied version", async (d) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 101));
  const edit = claude("Edit", { file_path: "a.md" }, "Updated", { id: "t2" });
  await d.observe([...claudeRead(1, 9), ...edit, ...claudeRead(50, 60, { id: "t3" })]);
  equal(d.credited(), "1-9?");
});

delegationTest("an answer settles an open call, even where some of it stays opaque", async (d) => {
  d.dispatch(["a.md", "b.md", "c.md"]);
  const records = claude("Bash", { command: "cat a.md; ./show b.md" }, text("a") + btoa(text("b")));
  await d.observe(records.slice(0, 1));
  await d.observe(records);
  deepEqual(["a.md", "b.md", "c.md"].map((ref) => d.credited(ref)), ["1-100", "?", ""]);
});

delegationTest("large inputs are not read again for each call", async (d) => {
  for (const name of "ab") d.write(`${name}.md`, text(name, 1, 5) + "x".repeat(9e6));
  d.dispatch(["a.md", "b.md"]);
  const { open } = d.host, opened = [];
  d.host.open = (path) => (opened.push(path), open(path));
  const head = (name, id) =>
    claude("Bash", { command: `head -1 ${name}.md` }, text(name, 1, 1), { id });
  await d.observe([..."abababab"].flatMap((name, n) => head(name, `t${n}`)));
  ok(opened.filter((path) => path.endsWith(".md")).length <= 4);
  equal(d.credited(), "1-1");
});

delegationTest("a hook finds records that others named", async (d) => {
  const supplied_inputs = [{ ref: "a.md", version: "0".repeat(64) }];
  d.write(`${DIR}/handoffs/1.json`, JSON.stringify({ supplied_inputs }));
  await d.hook("claude-code", claudeHook(1, 9));
  equal(d.credited(), "?");
});

delegationTest("the next writer replaces a torn line with an opaque event", async (d) => {
  d.dispatch(["a.md"]);
  d.write(LOG, `{"tool":"ls"}\n{"event":"tool_call","path":"${"x".repeat(9000)}`);
  await d.hook("claude-code", claudeHook(1, 9));
  deepEqual(d.events().map(({ access }) => access), ["opaque", "read"]);
  equal(d.credited(), "1-9?");
});

/** Makes the `count`th write to the log fail half way, as on a full disk. */
function failAppend(d, count) {
  const { append } = d.host;
  d.host.append = (path) => {
    const writer = append(path);
    const write = (bytes) => {
      if (bytes.length === 0 || --count !== 0) return writer.write(bytes);
      writer.write(bytes.subarray(0, bytes.length / 2));
      throw new HostError("Full", { errno: "ENOSPC", reason: "full", remedy: "Free space" });
    };
    return { ...writer, write };
  };
}

delegationTable("an import that fails never reads as whole, and can be repeated", {
  "in its first batch": [1, "unknown"],
  "in a later one": [2, "partial"],
}, async (d, count, status) => {
  d.dispatch(["a.md"]);
  const records = Array.from({ length: 4000 }, (_, n) => claudeRead(1, 1, { id: `t${n}` })).flat();
  failAppend(d, count);
  equal((await d.observe(records).catch((error) => error)).code, "io");
  equal(d.audit().telemetry_status, status);
  await d.observe(records);
  deepEqual([d.audit().telemetry_status, d.audit().inputs[0].observed.events], ["available", 4000]);
});

delegationTest("a deep folder is dispatched without resolving each path from the top", (d) => {
  for (let depth = 1; depth <= 50; depth++) d.write(`${"x/".repeat(depth)}f`, "");
  const { realPath } = d.host, resolved = [];
  d.host.realPath = (path) => (resolved.push(path), realPath(path));
  equal(d.dispatch(["x"]).supplied_inputs.length, 50);
  ok(resolved.length < 5, resolved.join());
});
