// What the log holds: the effects of calls, and the hosts that were watching.

import { idOf, type Speaker } from "../../../agents/calls.ts";
import type { Moment } from "../../../core/moment.ts";
import { ALL_LINES, type LineRange } from "../../ranges.ts";

export const ACCESSES = ["read", "search", "hash", "write", "list", "opaque"] as const;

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
