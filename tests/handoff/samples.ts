// Transcripts of each host, with the lines of `a.md` that they earn, and `?` where they leave doubt.

import {
  claude,
  claudeRead,
  codex,
  codexShell,
  gemini,
  jsonLines,
  numbered,
  readResult,
  text,
} from "./support.ts";

const A = { file_path: "a.md" }, CAT = { command: "cat a.md" };
export const CLAUDE = {
  "a range": [claudeRead(5, 9), "5-9"],
  "the final newline's extra line": [
    claude("Read", A, `${numbered(text("a"))}\n   101→\n\n<system-reminder>`),
    "1-100",
  ],
  "numbers before a tab": [
    claude("Read", A, [{ type: "text", text: `7\t${text("a", 7, 7)}` }]),
    "7-7",
  ],
  "the block wins": [claudeRead(1, 10, { detail: readResult("a.md", 1, 100) }), "1-10"],
  "a preview": [
    claude("Read", A, `<persisted-output>\nPreview:\n${numbered(text("a", 1, 3))}`),
    "",
  ],
  "a line cut short": [claude("Read", A, numbered(`${text("a", 1, 2)}Sentence 3`)), "1-2"],
  "another version's text": [claude("Read", A, numbered(text("b"))), "?"],
  "an unchanged file": [
    claude("Read", A, "File unchanged", { detail: { type: "file_unchanged" } }),
    "",
  ],
  "an image": [claude("Read", A, [{ type: "image" }]), "?"],
  "a failure": [claudeRead(1, 9, { failed: true }), ""],
  "no result": [claudeRead(1, 9).slice(0, 1), "?"],
  "results out of order": [
    [0, 2, 3, 1].map((n) => [...claudeRead(1, 2), ...claudeRead(8, 9, { id: "t2" })][n]),
    "1-2,8-9",
  ],
  "Bash": [claude("Bash", CAT, text("a").trim()), "1-100"],
  "a preview of Bash": [
    claude("Bash", CAT, `<persisted-output>\nPreview:\n${text("a", 1, 50)}`, {
      detail: { stdout: text("a") },
    }),
    "?",
  ],
  "Grep": [claude("Grep", { pattern: ".", path: "a.md" }, text("a")), ""],
  "Edit": [claude("Edit", A, numbered(text("a")), { detail: { originalFile: text("a") } }), ""],
  "a subagent's account": [claude("Agent", { prompt: "Read a.md" }, text("a")), ""],
  "an unknown tool that names it": [claude("mcp__fs__get", { uri: "a.md" }, btoa(text("a"))), "?"],
  "an unknown tool that shows it": [claude("mcp__fs__get", {}, text("a")), "?"],
  "an unknown tool about something else": [claude("mcp__db__get", { key: "k" }, "v"), ""],
  "the worker's final answer": [claude("StructuredOutput", { read: "a.md" }, "Done"), ""],
  "its attestation": [claude("mcp__tools__handoff_attest", { input: "a.md" }, "Attested"), ""],
  "an unknown program without a result": [claude("Bash", { command: "./x" }, "").slice(0, 1), "?"],
  "a known one without a result": [claude("Bash", { command: "ls" }, "").slice(0, 1), ""],
  "an attached file": [[{
    type: "attachment",
    uuid: "u",
    sessionId: "s",
    attachment: { content: readResult("a.md", 1, 4) },
  }], "1-4"],
  "unknown records and a cut line": [
    `${jsonLines([{ type: "new" }, 7, ...claudeRead(1, 2)])}{"type":"us`,
    "1-2",
  ],
  "a damaged call among others": [`{"type":"tool_use",\n${jsonLines(claudeRead(1, 2))}`, "1-2?"],
  "one subagent": [[...claudeRead(1, 2), ...claudeRead(5, 6, { agentId: "x" })], "5-6", {
    agent: "x",
  }],
  "an inline sidechain": [
    claudeRead(5, 6, { isSidechain: true }).map((record, n) => ({
      ...record,
      uuid: `u${n}`,
      parentUuid: n ? "u0" : null,
    })),
    "5-6",
    { agent: "u0" },
  ],
  "another machine's paths": [
    claude("Read", { file_path: "/no/such/a.md" }, numbered(text("a")), { cwd: "/no/such" }),
    "1-100",
    { cwd: "." },
  ],
  "the same, without --cwd": [claudeRead(1, 9, { cwd: "/no/such" }), ""],
};

const event = (payload) => ({ type: "event_msg", payload });
export const executed = (command, output, id = "e1") =>
  event({
    type: "item_completed",
    item: {
      type: "CommandExecution",
      id,
      command: ["sh", "-c", command],
      exit_code: 0,
      aggregated_output: output,
    },
  });
export const around = ([call, output], ...between) => [call, ...between, output];
const uuid = (time) => `0190${time}-0000-7000-8000-000000000000`;
const meta = (payload) => ({ type: "session_meta", payload });
const turn = (turn_id) => ({ type: "turn_context", payload: { turn_id } });
const SCRIPT = 'text(await tools.exec_command({cmd: "cat a.md"}))';
const item = (type, more) => ({
  type,
  item: {
    id: "item_0",
    type: "command_execution",
    command: "/bin/zsh -lc 'head -2 a.md'",
    ...more,
  },
});

export const CODEX = {
  "shell": [
    codex(
      "shell",
      { command: ["bash", "-lc", "head -2 a.md"] },
      JSON.stringify({ output: text("a", 1, 2), metadata: { exit_code: 0 } }),
    ),
    "1-2",
  ],
  "shell_command": [
    codex("shell_command", { command: "head -1 ../a.md", workdir: "sub" }, [{
      type: "input_text",
      text: `Exit code: 0\nWall time: 1 seconds\nOutput:\n${text("a", 1, 1)}`,
    }]),
    "1-1",
  ],
  "a failure": [codexShell("cat a.md", "cat: a.md: Permission denied\n", 1), ""],
  "a running command": [[
    ...codex(
      "exec_command",
      { cmd: "cat a.md" },
      `Process running with session ID 7\nOutput:\n${text("a").slice(0, 333)}`,
    ),
    ...codex(
      "write_stdin",
      { session_id: 7 },
      `Process exited with code 0\nOutput:\n${text("a").slice(333)}`,
      "c2",
    ),
  ], "1-100"],
  "an event beside its call": [
    around(codexShell("cat a.md", text("a", 1, 5)), executed("cat a.md", text("a"), "c1")),
    "1-5",
  ],
  "an event alone": [[executed("cat a.md", text("a"))], "1-100"],
  "a script that prints": [
    around(
      codex("exec", "run()", `Script completed\nOutput:\n${text("a")}`),
      executed("cat a.md", text("a")),
    ),
    "1-100",
  ],
  "a script that prints JSON": [
    codex("exec", SCRIPT, JSON.stringify({ output: text("a") })),
    "1-100",
  ],
  "a script that discards": [
    around(codex("exec", SCRIPT, "Script completed\nOutput:\n"), executed("cat a.md", text("a"))),
    "",
  ],
  "compacted history": [[{
    type: "compacted",
    payload: { replacement_history: codexShell("cat a.md", text("a")).map((r) => r.payload) },
  }], ""],
  "a fork that does not say what it was sent": [[
    meta({ id: uuid(2000), forked_from_id: uuid(1000) }),
    meta({ id: uuid(1000), cwd: "/elsewhere" }),
    turn(uuid(1500)),
    ...codexShell("cat a.md", text("a")),
    turn(uuid(2500)),
    ...codexShell("head -2 a.md", text("a", 1, 2), 0, "c2"),
  ], "1-2?"],
  "a fork that cannot be dated": [[
    meta({ id: "child" }),
    meta({ id: "parent" }),
    ...codexShell("cat a.md", text("a")),
  ], "?"],
  "exec --json": [[
    item("item.started"),
    item("item.completed", { aggregated_output: text("a", 1, 2), exit_code: 0 }),
  ], "1-2"],
  "exec --json, cut short": [[item("item.started")], "?"],
};

const PART =
  "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 5-9 of 101 total lines.\n" +
  `Action: Read on.\n\n--- FILE CONTENT (truncated) ---\n${text("a", 5, 9).trimEnd()}`;
export const wrapped = (output) =>
  `<untrusted_context>\nOutput: ${output}\nProcess Group PGID: 9\n</untrusted_context>`;

export const GEMINI = {
  "a whole file": [[gemini("read_file", A, text("a"))], "1-100"],
  "a part": [[gemini("read_file", { absolute_path: "a.md", offset: 4 }, PART)], "5-9"],
  "a long line": [[
    gemini("read_file", A, `${text("a", 1, 2)}Sent... [truncated]\n${text("a", 4)}`),
  ], "1-2,4-100"],
  "an error": [[gemini("read_file", A, text("a"), { status: "error" })], ""],
  "many files": [[
    gemini(
      "read_many_files",
      {},
      `--- b.md ---\n\n${text("b")}\n--- a.md ---\n\n[WARNING: This file was truncated.]\n\n${
        text("a", 1, 40)
      }\n--- End of content ---`,
    ),
  ], "1-40"],
  "the shell": [[
    gemini("run_shell_command", { command: "head -2 a.md" }, wrapped(text("a", 1, 2))),
  ], "1-2"],
  "the shell, failing": [
    [gemini("run_shell_command", CAT, wrapped(`${text("a")}Exit Code: 1`))],
    "?",
  ],
  "a search": [[gemini("grep_search", {}, text("a"))], ""],
  "a subagent's final answer": [[gemini("complete_task", { result: "a.md" }, "Done")], ""],
  "an attestation": [[gemini("mcp_waybill_handoff_attest", { input: "a.md" }, "Attested")], ""],
  "the shell of early versions": [[
    gemini(
      "run_shell_command",
      { command: "head -2 a.md" },
      `Command: head\nStdout: ${
        text("a", 1, 2)
      }\nStderr: (empty)\nError: (none)\nExit Code: 0\nSignal: 0`,
    ),
  ], "1-2"],
  "the shell, cut in the middle": [[
    gemini(
      "run_shell_command",
      CAT,
      `Output too large. Showing first 8,000 and last 32,000 characters.\n` +
        wrapped(`${text("a", 1, 4)}Se\n\n... [900 characters omitted] ...\n\nmd\n${text("a", 90)}`),
    ),
  ], "1-4,90-100"],
  "one id for the reads of two files": [[
    gemini("read_file", A, text("a")),
    { ...gemini("read_file", { file_path: "b.md" }, text("b")), id: "m2" },
  ], "1-100"],
  "a later version": [[gemini("read_file", A, text("a")), gemini("read_file", A, PART)], "5-9"],
  "a rewind": [
    [{ $set: { messages: [gemini("read_file", A, PART)] } }, { $rewindTo: "m1" }],
    "5-9",
  ],
  "a cut record": [
    jsonLines([{ sessionId: "s", projectHash: "p" }, gemini("read_file", A, text("a"))]).slice(
      0,
      -50,
    ),
    "?",
  ],
  "one indented object": [
    JSON.stringify(
      { messages: [{ content: '}]"{' }, gemini("read_file", A, PART)], sessionId: "s" },
      null,
      2,
    ),
    "5-9",
  ],
  "one object on a line": [
    JSON.stringify({ sessionId: "s", messages: [gemini("read_file", A, PART)] }),
    "5-9",
  ],
};

export const STRACE = {
  "an annotated open": [`71 openat(AT_FDCWD</>, "link", O_RDONLY) = 3<ROOT/a.md>`, ["read a.md"]],
  "a failed open": [`71 openat(AT_FDCWD<ROOT>, "a.md", O_RDONLY) = -1 ENOENT (No such file)`, []],
  "opens that read nothing": [
    ["O_RDONLY|O_DIRECTORY", "O_PATH", "O_WRONLY"].map((flags) => `open("a.md", ${flags}) = 3`)
      .join("\n"),
    [],
  ],
  "halves": [
    `71 read(3<ROOT/a.md>,  <unfinished ...>\n72 +++ exited with 0 +++\n71 <... read resumed>""..., 8192) = 8192`,
    ["read a.md"],
  ],
  "escapes": [`[pid  7] read(3<ROOT/\\303\\251, \\74x\\76).md>(deleted), ") = -1", 9) = 9`, [
    "read é, <x>).md",
  ]],
  "hexadecimal": [`open("\\x61\\x2e\\x6d\\x64", O_RDONLY) = 3`, ["read a.md"]],
  "a copy": [
    `1 openat(AT_FDCWD, "n", O_WRONLY|O_TRUNC) = 1\n1 sendfile(1<ROOT/n>, 3<ROOT/b.md>, NULL, 9) = 9`,
    ["write n", "read b.md"],
  ],
  "a child's folder": [
    `1 chdir("sub") = 0\n1 vfork( <unfinished ...>\n2 openat(AT_FDCWD, "x", O_RDONLY) = 3`,
    ["read sub/x"],
  ],
  "pipes and libraries": [`read(0<pipe:[9]>, "", 1) = 1\nread(3</lib/libc.so>, "", 1) = 1`, []],
};
