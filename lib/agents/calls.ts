// The one interface between a host's format and the rest. An adapter says what its host's records
// show, and looks at no file of the project: the resolver decides what that earns.

import type { Host } from "../core/host.ts";
import { type Json, stringOf } from "./fields.ts";

/** One line of a transcript. */
export interface TranscriptRecord {
  text: string;
  /** Absent where the line is not a JSON object. */
  json?: Json;
}

/** The text of a call's result. */
export interface Result {
  text: string;
  /**
   * `ok` reached the model, and earns lines. So does `assumed`, though the record stops short of
   * showing that it was sent. `unvouched` may not have been sent, or comes from who knows where.
   */
  status: "ok" | "assumed" | "failed" | "preview" | "unvouched";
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
  & (
    /** `lines` is absent where the extent is unknown. */
    | { kind: "read"; path: string; lines?: ShownLine[] }
    /** The text of whole files, without line numbers. */
    | { kind: "files"; paths: string[]; result: Result }
    /** Text that the model is sent without naming a file: a prompt, a skill, a notification. */
    | { kind: "message"; text: string }
    | { kind: "shell"; scripts: Script[]; result?: Result }
    | { kind: "unknown"; arguments: string; result?: Result }
    | { kind: "touch"; access: Touch; path?: string }
  )
  & {
    /** It counts for the supplied inputs, and is held against no other file. */
    inputsOnly?: true;
  };

/** One agent of one host. */
export interface Speaker {
  session?: string;
  /** Absent for a session's main agent. */
  agent?: string;
}

/** The id by which users name an agent: a subagent's own, or else its session's. */
export function idOf({ agent, session }: Speaker): string | undefined {
  return agent ?? session;
}

export interface Call extends Speaker {
  tool: string;
  /** The host's unique id, or else the record to take a digest of. */
  id: string | { source: string };
  timestamp?: string;
  cwd?: string;
  /** A later account of the same call may replace this one. */
  provisional?: boolean;
  /** Its parent made it, and this agent was sent the result when it was forked. */
  inherited?: true;
  actions: Action[];
}

/** Reads one transcript in order. Memory must not grow with its length. */
export interface TranscriptReader {
  /** The calls that this record completes. One that is not understood completes none. */
  read(record: TranscriptRecord): Call[];
  /** The calls that are still open. */
  end(): Call[];
}

/** Whose transcript a file is. */
export interface Owner extends Speaker {
  /** The id of the agent that started it. */
  parent?: string;
  /** What else it goes by: its type, its task or its nickname. */
  names?(): string[];
  /** The file is a summary of the run, and not the host's record of what the model was sent. */
  isSummary?: true;
}

/** An agent that has stopped, as a hook's event reports it. */
export interface Stop extends Speaker {
  transcript?: string;
  /** The host reports no stop of its subagents, so theirs are to be read with it. */
  withSubagents?: true;
}

export interface Adapter {
  /** Whether only this host writes such a record. */
  recognises(record: TranscriptRecord): boolean;
  open(host: Host, file: string): TranscriptReader;
  /** Whose transcript it is, if this record from its start says so. */
  ownerOf?(host: Host, file: string, record: Json): Owner | undefined;
  /** The files among which the transcripts of its subagents lie. */
  relatives?(host: Host, file: string, owner: Owner): string[];
  /** The call that a hook's event reports, if it reports one. */
  readHook?(event: Json, text: string): Call | undefined;
  readStop?(event: Json): Stop | undefined;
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

/** Output that the host saved to a file, which the model then read. Its lines earn as runs do. */
export function savedOutput(text: string): Action {
  return { kind: "unknown", arguments: "", result: { text, status: "ok" } };
}

/** A file that the host put before the model unasked. */
export function injected(paths: string[], text: string): Action & { kind: "files" } {
  return { kind: "files", paths, result: { text, status: "ok" }, inputsOnly: true };
}

/** How the hosts pass on a subagent's answer, or the summary that replaces a long conversation. */
const ACCOUNT = /<(?:task-notification|subagent_notification|state_snapshot)>/;

/** What a message may show of the inputs. An agent's own account of its work shows nothing. */
export function shownIn(text: string): Action[] {
  return text.includes("\n") && !ACCOUNT.test(text) ? [{ kind: "message", text }] : [];
}

/** A call whose result the model was never sent. It may be yet, if the session is resumed. */
export function unsent(call: Call): Call {
  const actions = call.actions.flatMap((action): Action[] => {
    if (action.kind === "shell") return [{ ...action, result: { text: "", status: "ok" } }];
    return action.kind === "touch" && action.access !== "opaque" ? [action] : [];
  });
  return { ...call, provisional: true, actions };
}
