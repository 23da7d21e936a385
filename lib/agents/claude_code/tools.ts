// What Claude Code's tools take and return, in a transcript or in a hook's event.

import {
  type Action,
  type Call,
  isInert,
  numberLines,
  type Result,
  savedOutput,
  type ShownLine,
  touching,
  unknownTool,
} from "../calls.ts";
import { countOf, type Json, objectOf, objectsOf, stringOf, stringsIn, textOf } from "../fields.ts";

const WRITERS = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;
/** Tools that show no file. What a subagent returns is a worker's account, which earns nothing. */
const INERT =
  /^(?:Agent|Task(?:Create|Get|List|Stop|Update)?|Todo\w+|Web\w+|\w+PlanMode|AskUserQuestion|Kill\w+|SendMessage|ToolSearch|StructuredOutput)$/;
const NUMBERED = /^ *(\d{1,9})(?:→|\t|$)/;
const PREVIEW = /^\s*(?:<persisted-output>|Output too large)/;
/** Where output is kept that was too large, or that a background command printed. */
const SAVED_OUTPUT = /\/tool-results\/[^/]+$|\/tasks\/\w+\.output$/;
/** Of longer output, the model gets only a preview. */
const MAX_BASH_OUTPUT = 30_000, PREVIEW_LENGTH = 2000;
const MAX_RANGE = 1_000_000;

/** A `tool_use`, cut down to what its result will need. */
export interface Request extends Omit<Call, "actions"> {
  path?: string;
  /** A command, or the arguments of a tool that is not known. */
  words: string;
}

export interface Answer {
  failed: boolean;
  /** The `tool_result` block: what the model got. A hook has none. */
  block?: unknown;
  /** `toolUseResult` or `tool_response`, which may describe more than that. */
  detail: unknown;
}

export function toRequest(call: Omit<Call, "actions">, input: Json): Request {
  const path = stringOf(input.file_path) ?? stringOf(input.notebook_path) ?? stringOf(input.path);
  return { ...call, path, words: wordsOf(call.tool, input) };
}

function wordsOf(tool: string, input: Json): string {
  if (tool === "Bash") return stringOf(input.command) ?? "";
  return tool === "Read" || WRITERS.test(tool) || isInert(tool, INERT) ? "" : stringsIn(input);
}

export function complete({ path, words, ...call }: Request, answer?: Answer): Call {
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
    if (!answer || !path) return [{ kind: "touch", access: "opaque", path }];
    const read = readAction(path, answer);
    if (read.kind !== "read" || !SAVED_OUTPUT.test(path)) return [read];
    return [savedOutput((read.lines ?? []).map(({ text }) => text).join("\n"))];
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
  if (block === undefined && (persistedOutputPath || text.length > MAX_BASH_OUTPUT)) {
    return { text: text.slice(0, PREVIEW_LENGTH), status: "preview" };
  }
  return { text, status: PREVIEW.test(text) ? "preview" : "ok" };
}

function readAction(path: string, { block, detail }: Answer): Action {
  const { type, file } = objectOf(detail);
  const described = objectOf(file);
  if (type === "file_unchanged") return { kind: "read", path, lines: [] };
  const isMedia = objectsOf(block).some((part) =>
    part.type === "image" || part.type === "document"
  );
  if (isMedia || (type !== undefined && type !== "text")) return { kind: "read", path };
  if (block === undefined && typeof detail !== "string") {
    return { kind: "read", path, lines: linesOf(described) };
  }
  const text = textOf(block ?? detail);
  const lines = parseNumbered(text);
  if (PREVIEW.test(text)) return { kind: "read", path, lines: [] };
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
export function linesOf(file: Json): ShownLine[] | undefined {
  const start = countOf(file.startLine);
  const count = countOf(file.numLines);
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
