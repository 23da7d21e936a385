// What Codex's tools take and return, wherever they are recorded.

import { pathOfUrl } from "../../core/url.ts";
import type { Result, Script } from "../calls.ts";
import { type Json, objectOf, parseObject, stringOf, textOf } from "../fields.ts";

interface CommandResult extends Result {
  /** The session of a command that is still running. */
  running?: string;
  /** A script has yielded, and `wait` will bring the rest of what it prints. */
  isYielded?: boolean;
}

/** Tools that show no file. */
export const INERT =
  /^(?:update_plan|followup_task|request_\w+|\w+_agents?|send_\w+|\w+_goal|web_search|tool_search)$/;

const HEADER_LINE =
  /(?:Chunk ID|Wall time|Exit code|Process |Original token count|Total output lines|Script |Warning: truncated)[^\n]*\n/y;
const TRUNCATION_NOTICE = /^(?:(?:Warning: truncated output|Total output lines:)[^\n]*\n\n?){1,2}/;
const CUT_MARK = /…\d+ (?:tokens|chars) truncated…/;
const ESCAPE_OR_QUOTE = /\\u[\da-fA-F]{4}|\\.|"/g;
/** A `cmd` or `command` that a script of code mode gives as a literal. */
const COMMAND_LITERAL =
  /\b(?:cmd|command)["']?\s{0,8}:\s{0,8}(?:"((?:[^"\\]|\\.){0,4000})"|'((?:[^'\\]|\\.){0,4000})'|`([^`]{0,4000})`)/g;

/** Tells the form of a command's output from its text: JSON, a header, or bare. */
export function parseResult(output: unknown): CommandResult {
  const whole = textOf(objectOf(output).content ?? output);
  const json = parseObject(whole) ?? objectOf(output);
  if (typeof json.output === "string" && ("metadata" in json || "wall_time_seconds" in json)) {
    return resultOf(json.output, objectOf(json.metadata).exit_code ?? json.exit_code);
  }
  let end = HEADER_LINE.lastIndex = 0;
  while (HEADER_LINE.test(whole)) end = HEADER_LINE.lastIndex;
  if (end === 0 || !whole.startsWith("Output:", end)) return resultOf(whole, 0);
  const header = whole.slice(0, end);
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  const running = /^Process running with session ID (\w+)/m.exec(header)?.[1];
  const failure = /^Script (?:failed|terminated)/m.test(header) ? 1 : 0;
  const result = resultOf(whole.slice(end + "Output:\n".length), Number(code ?? failure));
  return { ...result, running, isYielded: /^Script running/m.test(header) };
}

function resultOf(text: string, exitCode: unknown): Result {
  const failed = typeof exitCode === "number" && exitCode !== 0;
  return { text: text.replace(TRUNCATION_NOTICE, ""), status: failed ? "failed" : "ok" };
}

/** The result in an event or an item. `formatted_output` is what was left for the model. */
export function resultOfItem(item: Json): Result {
  const text = stringOf(item.formatted_output) ?? textOf(item.aggregated_output ?? item.stdout);
  const failed = item.status === "failed" || item.status === "declined";
  return resultOf(text, failed ? 1 : item.exit_code);
}

/**
 * A script often prints results as JSON, which may itself be cut. The text of each string that
 * holds an output is added, and the line is kept, since it may as well be a line of some file.
 */
export function unwrapPrinted(result: Result): Result {
  const lines = result.text.split("\n");
  const unwrapped = lines.flatMap((line, at) => {
    if (!line.includes("\\n") && !line.includes('"output"')) return [];
    const pieces = line.replace(ESCAPE_OR_QUOTE, unescape).split("\0");
    const outputs = pieces.filter((piece, n) => piece.includes("\n") || pieces[n - 2] === "output");
    if (CUT_MARK.test(line)) lines[at] = "";
    return outputs.map((output) => output.replace(/\n$/, ""));
  });
  return { ...result, text: [...lines, ...unwrapped].join("\n") };
}

/** Decodes an escape of JSON. A bare quote becomes a zero byte, at which to split. */
function unescape(found: string): string {
  if (found === '"') return "\0";
  return stringOf(parseObject(`{"text":"${found}"}`)?.text) ?? found;
}

export function scriptOf(args: Json): Script | undefined {
  const given = args.cmd ?? args.command;
  const command = Array.isArray(given)
    ? given.filter((word) => typeof word === "string")
    : stringOf(given);
  const cwd = folderOf(args.workdir ?? args.working_directory ?? args.cwd);
  return command ? { command, cwd } : undefined;
}

export function folderOf(value: unknown): string | undefined {
  const folder = stringOf(value);
  return folder?.startsWith("file:") ? pathOfUrl(folder) : folder;
}

/** The commands that can be read off a script's source, for hosts that do not record them. */
export function commandsInSource(source: string): Script[] {
  return Array.from(source.matchAll(COMMAND_LITERAL), ([, double, single, template]) => {
    const unquote = (_: string, char: string): string => char === "n" ? "\n" : char;
    return { command: (double ?? single ?? template ?? "").replace(/\\(.)/g, unquote) };
  });
}

export function lengthOf(scripts: readonly Script[]): number {
  return scripts.flatMap(({ command }) => command).reduce((sum, word) => sum + word.length, 0);
}

/** The files that a patch in Codex's format writes. */
export function patchedFiles(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(headers, ([, path = ""]) => path.trim());
}
