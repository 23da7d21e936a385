// Reads one line of `observed_access.jsonl`, whichever program wrote it.

import { type Field, isObject } from "../../../core/json.ts";
import { MIB } from "../../../core/limits.ts";
import { parseMoment } from "../../../core/moment.ts";
import { clampRanges, decodeRanges, type LineRange } from "../../ranges.ts";
import { impliedRole, NEWEST_FORMAT } from "./encode.ts";
import { type Access, ACCESSES, type LogEntry, ROLES } from "./events.ts";

export const MAX_LOG_LINE = 16 * MIB;

/** `undefined` for a line of some other kind, which says nothing about access. */
export function decodeEntry(entry: Field, line: number): LogEntry | undefined {
  const row = entry.object();
  const isOurs =
    entry.get("waybill").optional()?.version("access log", NEWEST_FORMAT) !== undefined;
  if (isUnavailable(row)) return { kind: "unavailable" };
  const text = (key: string): string | undefined =>
    typeof row[key] === "string" ? row[key] : undefined;
  const call = isOurs
    ? { host: text("host"), session: text("session"), agent: text("agent"), id: text("call_id") }
    : {};
  if (isOurs && row.event === "retraction") return { kind: "retraction", call };
  if (isOurs && row.event !== "tool_call") {
    const role = entry.get("role").optional()?.oneOf(ROLES) ?? impliedRole(row.event, call);
    return { kind: "source", call, role, settles: row.event === "import" && row.behind !== true };
  }

  // A call that failed shows only that a host was watching.
  if (
    row.is_error === true || row.success === false ||
    /^(?:error|failed)$/.test(text("status") ?? "")
  ) {
    return { kind: "source", call: {}, role: "seen", settles: false };
  }

  const path = entry.get("path").optional()?.string() ?? text("target");
  const named = text("tool") ?? (path === undefined ? undefined : text("event"));
  if (row.event !== "tool_call" && (named ?? path ?? row.access) === undefined) return undefined;
  const stated = isOurs
    ? entry.get("access").oneOf(ACCESSES)
    : ACCESSES.find((access) => access === row.access);
  const access = stated ?? accessOfTool(named ?? "");
  // The target of a tool that is not known may be a command, not a path.
  const isPath = path && (stated || access !== "opaque" || !/\s/.test(path));
  const doubted = isOurs ? entry.get("doubted").optional() : undefined;
  return {
    kind: "event",
    call,
    access: access === "read" && !isPath ? "opaque" : access,
    path: isPath ? path : undefined,
    ranges: access === "read" ? linesOf(entry, isOurs) : undefined,
    version: isOurs ? text("version") : undefined,
    unresolved: isOurs && row.unresolved === true,
    doubted: doubted && decodeRanges(doubted),
    assumed: isOurs && row.assumed === true,
    provisional: isOurs && row.provisional === true,
    moment: parseMoment(row.timestamp),
    line,
  };
}

/** Whether a line is an interrupted write. People write the mark of no telemetry without its end. */
export function isTorn({ text, terminated }: { text: string; terminated: boolean }): boolean {
  if (terminated || !text.trim()) return false;
  try {
    const row: unknown = JSON.parse(text);
    return !isObject(row) || !isUnavailable(row);
  } catch {
    return true;
  }
}

function isUnavailable(row: Record<string, unknown>): boolean {
  return row.status === "telemetry_unavailable";
}

function linesOf(entry: Field, isOurs: boolean): LineRange[] | undefined {
  const listed = isOurs ? entry.get("ranges").optional() : undefined;
  if (listed) return decodeRanges(listed);
  const first = entry.get("start_line").optional()?.integer();
  const last = entry.get("end_line").optional()?.integer(first);
  return first === undefined || last === undefined ? undefined : clampRanges([[first, last]]);
}

/** In order, so that `search_and_replace` writes and `read_directory` lists. */
const TOOL_WORDS: readonly [Access, RegExp][] = [
  ["hash", /^(?:hash|checksum|digest|(?:sha\d*|md5|b2|ck)(?:sum)?)$/],
  ["write", /^(?:write|edit|create|patch|replace|append|save|insert|delete|remove|move)$/],
  ["search", /^(?:search|[ef]?grep|ripgrep|rg)$/],
  ["list", /^(?:list|ls|glob|find|stat|tree|dir|directory)$/],
  ["read", /^(?:read|readfile|view|cat|open|head|tail)$/],
];

function accessOfTool(tool: string): Access {
  const words = tool.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z\d]+/);
  return TOOL_WORDS.find(([, known]) => words.some((word) => known.test(word)))?.[0] ?? "opaque";
}
