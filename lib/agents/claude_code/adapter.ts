// Claude Code: session and subagent transcripts, `--output-format stream-json`, and hooks.

import {
  type Action,
  type Adapter,
  type Call,
  isInert,
  numberLines,
  type Result,
  type ShownLine,
  touching,
  type TranscriptReader,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { countOf, type Json, objectOf, objectsOf, stringOf, stringsIn, textOf } from "../fields.ts";
import { Window } from "../window.ts";

const WRITERS = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;
/** Tools that show no file. What a subagent returns is a worker's account, which earns nothing. */
const INERT =
  /^(?:Agent|Task(?:Create|Get|List|Stop|Update)?|Todo\w+|Web\w+|\w+PlanMode|AskUserQuestion|Kill\w+|SendMessage|ToolSearch|StructuredOutput)$/;
const NUMBERED = /^ *(\d{1,9})(?:→|\t|$)/;
const PREVIEW = /^\s*(?:<persisted-output>|Output too large)/;
/** Longer output reaches the model only in part. */
const MAX_BASH_OUTPUT = 30_000;
const MAX_RANGE = 1_000_000;

/** A `tool_use`, cut down to what its result will need. */
interface Request extends Omit<Call, "actions"> {
  path?: string;
  /** A command, or the arguments of a tool that is not known. */
  words: string;
}

interface Answer {
  failed: boolean;
  /** The `tool_result` block: what the model got. A hook has none. */
  block?: unknown;
  /** `toolUseResult` or `tool_response`, which may describe more than that. */
  detail: unknown;
}

export const CLAUDE_CODE: Adapter = {
  recognises: ({ json = {} }) =>
    (json.type === "user" || json.type === "assistant") && "content" in objectOf(json.message) ||
    typeof json.type === "string" &&
      ("leafUuid" in json || ("uuid" in json && "sessionId" in json)),
  open: () => new Transcript(),
  readHook(event, text) {
    const name = stringOf(event.hook_event_name) ?? "PostToolUse", tool = stringOf(event.tool_name);
    const call = {
      id: stringOf(event.tool_use_id) ?? { source: text },
      session: stringOf(event.session_id),
      agent: stringOf(event.agent_id),
      cwd: stringOf(event.cwd),
    };
    const path = stringOf(event.file_path);
    if (name === "InstructionsLoaded" && path) {
      return { ...call, tool: name, actions: [{ kind: "read", path, byHost: true }] };
    }
    if (!name.startsWith("PostToolUse")) return undefined;
    if (!tool) return { ...call, tool: name, actions: [{ kind: "touch", access: "opaque" }] };
    const failed = name === "PostToolUseFailure",
      detail = failed ? event.error : event.tool_response;
    const request = toRequest({ ...call, tool }, objectOf(event.tool_input));
    return complete(request, detail === undefined && !failed ? undefined : { failed, detail });
  },
};

class Transcript implements TranscriptReader {
  private readonly pending = new Window<Request>();
  private readonly answered = new Window<true>();
  /** Version 1 names no subagent, so one goes by the uuid of its first record. */
  private readonly sidechains = new Window<string>();

  read({ json, text }: TranscriptRecord): Call[] {
    if (!json) return [];
    const stamp = {
      session: stringOf(json.sessionId) ?? stringOf(json.session_id),
      agent: this.agentOf(json),
      timestamp: stringOf(json.timestamp),
      cwd: stringOf(json.cwd),
    };
    const attached = objectOf(objectOf(objectOf(json.attachment).content).file);
    const path = stringOf(attached.filePath);
    if (path) {
      const actions: Action[] = [{ kind: "read", path, lines: linesOf(attached), byHost: true }];
      return [{
        ...stamp,
        tool: "attachment",
        id: stringOf(json.uuid) ?? { source: text },
        actions,
      }];
    }
    const blocks = objectsOf(objectOf(json.message).content);
    // The record's one description cannot be matched to one of several results.
    const isSole = blocks.filter(({ type }) => type === "tool_result").length === 1;
    return blocks.flatMap((block) => {
      const id = stringOf(block.type === "tool_use" ? block.id : block.tool_use_id) ?? "";
      const key = JSON.stringify([json.agentId, id]);
      if (block.type === "tool_use") {
        const tool = stringOf(block.name) ?? "unknown";
        const request = toRequest({ ...stamp, tool, id }, objectOf(block.input));
        return this.pending.put(key, request, request.words.length).map((old) => complete(old));
      }
      if (block.type !== "tool_result") return [];
      const detail = isSole ? json.toolUseResult ?? json.tool_use_result : undefined;
      const known = this.pending.take(key);
      if (!known && this.answered.get(key)) return [];
      this.answered.put(key, true);
      const path = stringOf(objectOf(objectOf(detail).file).filePath);
      const request = known ?? { ...stamp, id, tool: path ? "Read" : "unknown", path, words: "" };
      return complete(
        { ...request, id: id || { source: text }, timestamp: stamp.timestamp ?? request.timestamp },
        { failed: block.is_error === true, block: block.content ?? "", detail },
      );
    });
  }

  end(): Call[] {
    return this.pending.drain().map((request) => complete(request));
  }

  private agentOf(json: Json): string | undefined {
    const named = stringOf(json.agentId) ?? stringOf(json.parent_tool_use_id);
    if (named || json.isSidechain !== true) return named;
    const uuid = stringOf(json.uuid), parent = stringOf(json.parentUuid);
    const first = json.parentUuid === null ? uuid : parent && this.sidechains.get(parent);
    if (uuid && first) this.sidechains.put(uuid, first);
    return first ?? "sidechain";
  }
}

function toRequest(call: Omit<Call, "actions">, input: Json): Request {
  const path = stringOf(input.file_path) ?? stringOf(input.notebook_path) ?? stringOf(input.path);
  const needsNoWords = call.tool === "Read" || WRITERS.test(call.tool) || isInert(call.tool, INERT);
  const words = call.tool === "Bash"
    ? stringOf(input.command)
    : needsNoWords
    ? ""
    : stringsIn(input);
  return { ...call, path, words: words ?? "" };
}

function complete({ path, words, ...call }: Request, answer?: Answer): Call {
  return { ...call, provisional: !answer, actions: actionsOf(call.tool, path, words, answer) };
}

function actionsOf(
  tool: string,
  path: string | undefined,
  words: string,
  answer?: Answer,
): Action[] {
  if (tool === "Bash") {
    return [{ kind: "shell", scripts: [{ command: words }], result: answer && bashResult(answer) }];
  }
  if (answer?.failed || isInert(tool, INERT)) return [];
  if (tool === "Read" || tool === "NotebookRead") {
    return answer && path
      ? [readAction(path, answer)]
      : [{ kind: "touch", access: "opaque", path }];
  }
  if (WRITERS.test(tool)) return answer ? touching("write", [path]) : [];
  if (tool === "Grep") return answer ? touching("search", [path ?? "."]) : [];
  if (tool === "Glob" || tool === "LS") return answer ? touching("list", [path ?? "."]) : [];
  const text = answer &&
    (answer.block === undefined ? stringsIn(answer.detail) : textOf(answer.block));
  return [unknownTool(words, text)];
}

function bashResult({ failed, block, detail }: Answer): Result {
  const { stdout, stderr, interrupted, persistedOutputPath } = objectOf(detail);
  const text = textOf(block ?? stringOf(detail) ?? [stdout, stderr]);
  if (failed || interrupted === true) return { text, status: "failed" };
  const isCutLater = block === undefined &&
    (!!persistedOutputPath || text.length > MAX_BASH_OUTPUT);
  return { text, status: isCutLater || PREVIEW.test(text) ? "preview" : "ok" };
}

function readAction(path: string, { block, detail }: Answer): Action {
  const { type, file } = objectOf(detail), described = objectOf(file);
  if (type === "file_unchanged") return { kind: "read", path, lines: [] };
  const isMedia = objectsOf(block).some((part) =>
    part.type === "image" || part.type === "document"
  );
  if (isMedia || (type !== undefined && type !== "text")) return { kind: "read", path };
  if (block === undefined && typeof detail !== "string") {
    return { kind: "read", path, lines: linesOf(described) };
  }
  const text = textOf(block ?? detail), lines = parseNumbered(text);
  if (PREVIEW.test(text)) return { kind: "read", path, lines: [] };
  // Output that was too large is saved to a file, and the model may read that instead.
  if (path.includes("/tool-results/")) {
    return unknownTool("", lines.map((line) => line.text).join("\n"));
  }
  if (lines.length > 0 || /^\s*(?:<system-reminder>|File unchanged|$)/.test(text)) {
    return { kind: "read", path, lines: withoutExtraLine(lines, described) };
  }
  return { kind: "files", paths: [path], result: { text, status: "ok" } };
}

/** The lines that start with a number. Some versions count from 0 after `offset: 0`. */
function parseNumbered(text: string): ShownLine[] {
  const lines: ShownLine[] = [];
  let shift = 0;
  for (const line of text.split("\n")) {
    const match = NUMBERED.exec(line);
    if (!match) continue;
    if (lines.length === 0 && Number(match[1]) === 0) shift = 1;
    const number = Number(match[1]) + shift;
    if (number > (lines.at(-1)?.number ?? 0)) {
      lines.push({ number, text: line.slice(match[0].length) });
    }
  }
  return lines;
}

/** The lines that a result describes, or `undefined` if it gives no range. */
function linesOf(file: Json): ShownLine[] | undefined {
  const start = countOf(file.startLine), count = countOf(file.numLines);
  if (start === undefined || count === undefined || count > MAX_RANGE) return undefined;
  const first = Math.max(start, 1);
  const lines = typeof file.content === "string"
    ? numberLines(file.content, first, count)
    : Array.from({ length: count }, (_, offset) => ({ number: first + offset }));
  return withoutExtraLine(lines, file);
}

/** Claude Code counts a file's final newline as one more, empty line. */
function withoutExtraLine(lines: ShownLine[], file: Json): ShownLine[] {
  const last = lines.at(-1);
  return last?.text === "" && last.number === file.totalLines ? lines.slice(0, -1) : lines;
}
