// The one interface between a host's format and the rest. An adapter says what its host's records
// show, and touches no file: the resolver decides what that earns.

import { type Json, stringOf } from "./fields.ts";

/** One line of a transcript. */
export interface TranscriptRecord {
  text: string;
  /** Absent where the line is not a JSON object. */
  json?: Json;
}

/** The text that reached the model. */
export interface Result {
  text: string;
  /** Only `ok` earns lines. `unvouched` text may show an input, but comes from who knows where. */
  status: "ok" | "failed" | "preview" | "unvouched";
}

export interface ShownLine {
  number: number;
  /** Absent where the host gives only the range. */
  text?: string;
}

export interface Script {
  /** Shell text, or a program and its arguments. */
  command: string | readonly string[];
  /** Where it ran, which may be relative to the call's own folder. */
  cwd?: string;
}

/** What a call does to a file without being known to show it. */
export type Touch = "search" | "hash" | "write" | "list" | "opaque";

/** Paths are as the host gives them. A `result` is absent where the host does not show one. */
export type Action =
  /** `lines` is absent where the extent is unknown. `byHost` is a file loaded without being asked. */
  | { kind: "read"; path: string; lines?: ShownLine[]; byHost?: true }
  /** The text of whole files, without line numbers. */
  | { kind: "files"; paths: string[]; result: Result }
  | { kind: "shell"; scripts: Script[]; result?: Result }
  | { kind: "unknown"; arguments: string; result?: Result }
  | { kind: "touch"; access: Touch; path?: string };

export interface Call {
  tool: string;
  /** The host's unique id, or else the record to take a digest of. */
  id: string | { source: string };
  session?: string;
  /** Absent for a session's main agent. */
  agent?: string;
  timestamp?: string;
  cwd?: string;
  /** A later account of the same call may replace this one. */
  provisional?: boolean;
  actions: Action[];
}

/** Reads one transcript in order. Memory must not grow with its length. */
export interface TranscriptReader {
  /** The calls that this record completes. One that is not understood completes none. */
  read(record: TranscriptRecord): Call[];
  /** The calls that are still open. */
  end(): Call[];
}

export interface Adapter {
  /** Whether only this host writes such a record. */
  recognises(record: TranscriptRecord): boolean;
  open(): TranscriptReader;
  /** The call that a hook's event reports, if it reports one. */
  readHook?(event: Json, text: string): Call | undefined;
}

/** Numbers the lines of a text. A final newline starts no line. */
export function numberLines(text: string, first: number, most = Infinity): ShownLine[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "" && (most === Infinity || lines.length > most)) lines.pop();
  return lines.slice(0, most).map((line, offset) => ({ number: first + offset, text: line }));
}

/** waybill's own MCP tools, under any host's prefix. To attest an input is not to be shown it. */
const OWN_TOOL = /^(?:mcp_+)?waybill_|(?:^|[_.])handoff[_.-](?:attest|audit|dispatch)$/;

/** Whether a tool shows no file, whichever files its arguments name. */
export function isInert(tool: string, ofHost: RegExp): boolean {
  return ofHost.test(tool) || OWN_TOOL.test(tool);
}

/** A tool that is not known, which earns nothing but may have shown an input. */
export function unknownTool(args: string, output: string | undefined): Action {
  return output === undefined
    ? { kind: "unknown", arguments: args }
    : { kind: "unknown", arguments: args, result: { text: output, status: "unvouched" } };
}

export function touching(access: Touch, paths: readonly unknown[]): Action[] {
  return paths.flatMap((path) => stringOf(path) ?? []).map((path) => ({
    kind: "touch",
    access,
    path,
  }));
}
