// A delegation in a scratch folder, driven in process, and transcripts of each host for it.

import { attest } from "../../lib/handoff/attest.ts";
import { audit } from "../../lib/handoff/audit.ts";
import { dispatch } from "../../lib/handoff/dispatch.ts";
import { recordHook } from "../../lib/handoff/hook.ts";
import { observe } from "../../lib/handoff/observe.ts";
import { createHost } from "../../lib/host/host.ts";
import { Scratch } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

export const DIR = "workspace/lead/__delegate/auditor";
export const LOG = `${DIR}/observed_access.jsonl`;
const realHost = await createHost();

/** Lines `first` to `last` of the file `NAME.md`. */
export function text(name: string, first = 1, last = 100) {
  return Array.from({ length: last - first + 1 }, (_, n) => `Sentence ${first + n} of ${name}.md\n`)
    .join("");
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Has `a.md` to `d.md`, of 100 lines each, and a clock that gains a second at each look. */
export class Delegation extends Scratch {
  time = Date.parse("2026-03-01T10:00:00.500Z");
  host = { ...realHost, cwd: () => this.dir, now: () => new Date(this.time += 1000) };

  /** @param dir A folder that someone else removes, instead of one of its own. */
  constructor(dir?: string) {
    super();
    if (dir) {
      this.remove(".");
      this.dir = dir;
    }
    for (const name of "abcd") this.write(`${name}.md`, text(name));
  }

  dispatch(input: string[], more = {}) {
    return dispatch(this.host, {
      dir: DIR,
      task: "review",
      instructions: "Review.",
      input,
      ...more,
    });
  }

  attest(input: string, mode = "full", more = {}) {
    return attest(this.host, { dir: DIR, id: "r1", input, mode, ...more });
  }

  respond(claims, prose = "", id = "r1") {
    const block = JSON.stringify({ reported_review_scope: claims });
    this.write(`${DIR}/${id}-response.md`, `${prose}\n\n\`\`\`json\n${block}\n\`\`\`\n`);
  }

  /** Writes a log as another program would, from `[tool, path, first, last]`. */
  log(...events) {
    this.write(
      LOG,
      jsonLines(events.map((event) => {
        if (!Array.isArray(event)) return event;
        const [tool, path, start_line, end_line] = event;
        return { event: "tool_call", timestamp: this.host.now(), tool, path, start_line, end_line };
      })),
    );
  }

  events() {
    return this.read(LOG).trimEnd().split("\n").map((line) => JSON.parse(line))
      .filter(({ event }) => event === "tool_call");
  }

  async observe(records, more = {}) {
    const file = this.write("t.jsonl", Array.isArray(records) ? jsonLines(records) : records);
    return (await this.observeFiles([file], more))[0];
  }

  async observeFiles(names: string[], more = {}) {
    const files = names.map((name) => name.startsWith("/") ? name : this.path(name));
    return (await observe(this.host, { dir: DIR, files, ...more })).transcripts;
  }

  hook(host: string, event, more = {}) {
    return recordHook(this.host, { dir: DIR, host, ...more }, JSON.stringify(event));
  }

  audit(more = {}) {
    return audit(this.host, { dir: DIR, ...more });
  }

  /** Each finding as `code ref`. */
  findings(more = {}) {
    return this.audit(more).findings.map(({ code, ref }) => `${code} ${ref ?? ""}`.trim()).sort();
  }

  /** The lines credited, as `1-5,9-9`, with `?` where more may have been delivered. */
  credited(ref = "a.md") {
    const { lines, uncertain } = this.audit().inputs.find((input) => input.ref === ref).observed;
    return lines.map((range) => range.join("-")).join() + (uncertain ? "?" : "");
  }
}

export function delegationTest(name: string, body: (d: Delegation) => unknown) {
  Deno.test(name, async () => {
    using delegation = new Delegation();
    await body(delegation);
  });
}

/** Runs each named row in a delegation of its own. */
export function delegationTable(name: string, rows, body: (d: Delegation, ...row) => unknown) {
  Deno.test(name, () =>
    eachRow(Object.keys(rows), async (label) => {
      using delegation = new Delegation();
      await body(delegation, ...rows[label]);
    }));
}

export const numbered = (lines: string, first = 1) =>
  lines.replace(/\n$/, "").split("\n").map((line, n) => `${`${first + n}`.padStart(6)}→${line}`)
    .join("\n");

export function readResult(filePath: string, first: number, last: number) {
  const content = text("a", first, last).slice(0, -1), numLines = last - first + 1;
  return { type: "text", file: { filePath, content, startLine: first, numLines, totalLines: 101 } };
}

/** A Claude Code call and its result. */
export function claude(name, input, content, { id = "t1", detail, failed, ...record } = {}) {
  const result = { type: "tool_result", tool_use_id: id, content, is_error: failed };
  const common = { sessionId: "s1", ...record };
  return [
    { ...common, type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
    { ...common, type: "user", message: { content: [result] }, toolUseResult: detail },
  ];
}

export function claudeRead(first: number, last: number, more = {}) {
  return claude("Read", { file_path: "a.md" }, numbered(text("a", first, last), first), more);
}

export function claudeHook(first: number, last: number, more = {}) {
  return {
    session_id: "s1",
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_use_id: "t1",
    tool_input: { file_path: "a.md" },
    tool_response: readResult("a.md", first, last),
    ...more,
  };
}

/** A Codex call and its output. */
export function codex(name, args, output, call_id = "c1") {
  const call = typeof args === "string"
    ? { type: "custom_tool_call", input: args }
    : { type: "function_call", arguments: JSON.stringify(args) };
  return [{ ...call, name, call_id }, { type: `${call.type}_output`, call_id, output }]
    .map((payload) => ({ type: "response_item", payload }));
}

export function codexShell(cmd: string, output: string, code = 0, id = "c1") {
  const header = `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n`;
  return codex("exec_command", { cmd }, header + output, id);
}

/** A Gemini CLI message with one call. */
export function gemini(name, args, output, more = {}) {
  const result = [{ functionResponse: { response: { output } } }];
  const call = { id: "c1", name, args, status: "success", result, ...more };
  return { id: "m1", type: "gemini", toolCalls: [call] };
}
