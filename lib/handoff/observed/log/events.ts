// The lines of `observed_access.jsonl`: what waybill writes, and how anyone's are read.

import { idOf, type Speaker } from "../../../agents/calls.ts";
import { type Field, isObject } from "../../../core/json.ts";
import { MIB } from "../../../core/limits.ts";
import { type Moment, parseMoment } from "../../../core/moment.ts";
import { ALL_LINES, clampRanges, decodeRanges, type LineRange } from "../../ranges.ts";

export const MAX_LOG_LINE = 16 * MIB;
const NEWEST_FORMAT = 2;
/** A line with one of these has version 2, since a reader of version 1 would misjudge it. */
const KEYS_OF_FORMAT_2 = ["doubted", "assumed", "role"];
const ACCESSES = ["read", "search", "hash", "write", "list", "opaque"] as const;

/** `opaque` is a call that may have shown a file, and could not be resolved. */
export type Access = (typeof ACCESSES)[number];

/** What one call did to one path. */
export interface Effect {
  access: Access;
  /** Relative to the root where it lies below it. An opaque effect without one concerns all. */
  path?: string;
  /** The lines delivered. Absent where the extent is unknown, and empty where there were none. */
  ranges?: LineRange[];
  /** The supplied version against which the lines were checked. */
  version?: string;
  /** The call may have shown more than `ranges`. */
  unresolved?: boolean;
  /** The other lines that it may have shown. Where it is absent, doubt concerns every line. */
  doubted?: LineRange[];
  /** A command printed `ranges`, and the record does not show whether the model was sent them. */
  assumed?: boolean;
}

/** In rising order of how much is known. */
export const ROLES = ["seen", "given", "named"] as const;

/**
 * Why the log knows of an agent: a hook or a search has `seen` it, its calls were in a file
 * `given` to `observe`, or it was `named` as the worker.
 */
export type Role = (typeof ROLES)[number];

/** What tells one call from every other. */
export interface CallIdentity extends Speaker {
  host?: string;
  id?: string;
}

export interface CallStamp extends CallIdentity {
  tool: string;
  timestamp?: string;
  /** Seen by a hook, or not yet answered: a transcript's account of the call replaces it. */
  provisional?: boolean;
}

export interface LoggedEvent extends Effect {
  kind: "event";
  call: CallIdentity;
  moment?: Moment;
  provisional: boolean;
  /** Its line in the log. */
  line: number;
}

/** A host was watching, whether or not it saw a read. */
export interface Source {
  kind: "source";
  call: CallIdentity;
  role: Role;
  /** Its agent's transcript was imported, and has all the calls that a hook had logged by then. */
  settles: boolean;
}

export type LogEntry =
  | LoggedEvent
  | Source
  /** Withdraws the provisional events of one call. */
  | { kind: "retraction"; call: CallIdentity }
  | { kind: "unavailable" };

/** Whether a file's content reached the model, as far as is known. */
export function showsRead({ access, ranges }: Effect): boolean {
  return access === "read" && ranges?.length !== 0;
}

/** Whether it leaves the telemetry partial. */
export function isDoubtful({ access, unresolved, assumed }: Effect): boolean {
  return access === "opaque" || unresolved === true || assumed === true;
}

/** The lines that it may have shown besides those that it earned. */
export function doubtOf({ access, ranges, unresolved, doubted }: Effect): LineRange[] {
  const isUnbounded = access === "opaque" || unresolved || (access === "read" && !ranges);
  return doubted ?? (isUnbounded ? ALL_LINES : []);
}

export function agentKey(call: CallIdentity): string {
  return JSON.stringify([call.host, idOf(call)]);
}

export function callKey({ host, session, agent, id }: CallIdentity): string {
  return JSON.stringify([host, session, agent, id]);
}

/** Events with one key are duplicates. A call may both read a file and write it. */
export function eventKey(call: CallIdentity, { path, access }: Effect): string {
  return callKey(call) + JSON.stringify([path, access === "write"]);
}

function logLine(event: string, call: CallIdentity, fields: Record<string, unknown> = {}): string {
  const { host, session, agent, id } = call;
  const waybill = KEYS_OF_FORMAT_2.some((key) => fields[key] !== undefined) ? NEWEST_FORMAT : 1;
  const identity = { host, session, agent: agent ?? null, call_id: id, waybill };
  return `${JSON.stringify({ event, ...fields, ...identity })}\n`;
}

/** `start_line` and `end_line` are the first range, which is all that the profile can hold. */
export function eventLine(call: CallStamp, effect: Effect): string {
  const { access, path, ranges, version, unresolved, doubted, assumed } = effect;
  return logLine("tool_call", call, {
    timestamp: call.timestamp ?? null,
    tool: call.tool,
    access,
    path,
    start_line: ranges?.[0]?.[0],
    end_line: ranges?.[0]?.[1],
    ranges: ranges?.length === 1 ? undefined : ranges,
    version,
    unresolved: unresolved || undefined,
    doubted,
    assumed: assumed || undefined,
    provisional: call.provisional || undefined,
  });
}

/** An event that stands for something lost, and so may concern any input. */
export function lossLine(cause: string, call: Partial<CallStamp> = {}): string {
  return eventLine({ ...call, tool: cause }, { access: "opaque" });
}

/** Says that a hook was running for an agent. */
export function hookLine(call: CallIdentity): string {
  return logLine("hook_active", call);
}

/** Says that an agent's transcript was imported, whether or not it shows a read. */
export function importLine({ call, role, settles }: Source, transcript: string): string {
  const stated = role === impliedRole("import", call) ? undefined : role;
  return logLine("import", call, { transcript, role: stated, behind: !settles || undefined });
}

/** In version 1, an import has an agent only where `--agent` named it. */
function impliedRole(event: unknown, { agent }: CallIdentity): Role {
  return event !== "import" ? "seen" : agent === undefined ? "given" : "named";
}

export function retractionLine(call: CallIdentity): string {
  return logLine("retraction", call);
}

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
