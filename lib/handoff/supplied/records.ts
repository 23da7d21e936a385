// Reads `handoffs/*.json`, whoever wrote them.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { MIB } from "../../core/limits.ts";
import { type Moment, parseMoment } from "../../core/moment.ts";
import { join } from "../../core/paths.ts";
import { readBytes } from "../../core/read.ts";
import { decodeText } from "../../core/text.ts";
import { HANDOFFS, recordNames } from "../folder.ts";
import { decodeRanges, type LineRange } from "../ranges.ts";

const NEWEST_FORMAT = 2;
export const MAX_RECORD_SIZE = 64 * MIB;

/** What waybill adds to a record, under the key `waybill`. */
export interface HandoffNotes {
  /** The version of these notes. */
  format: number;
  /** The root, relative to the delegation folder. */
  root: string;
  /** The delegation folder, relative to the root. */
  folder: string;
  /** Globs that the worker may read and cite without their being supplied. */
  allow: string[];
  /** The digest of the record before this one. */
  previous_digest: string | null;
  /** Refs supplied for the first time that a response already claimed to have used. */
  already_claimed: string[];
  /** Refs supplied for the first time that the log already showed read. */
  already_read: string[];
  /** How many lines the log had, which orders the events that have no time. */
  log_lines: number;
  /** The latest time in those lines, which tells them from the lines of a log written anew. */
  log_until: string | null;
  /** The digests of the responses that there were, which orders the claims that have no time. */
  responses: string[];
  /** A hook made the delegation, so the worker was not asked to claim anything or keep to it. */
  automatic?: true;
  /** The host did not show the worker's prompt. */
  prompt_hidden?: true;
  /** Why some of the reading that the prompt required could not be recorded. */
  unrecorded_requirements?: string[];
}

/** Version 2 adds required lines and automatic delegations, which a reader of version 1 would pass. */
export function formatFor(inputs: readonly RecordedInput[], automatic = false): number {
  return automatic || inputs.some(({ required }) => required) ? NEWEST_FORMAT : 1;
}

export interface RecordedInput {
  ref: string;
  /** Absent in some records that others wrote, where the ref stands for it. */
  path?: string;
  version?: string;
  size?: number;
  lines?: number;
  required?: LineRange[];
}

export interface Handoff {
  /** The file's name in `handoffs/`. */
  name: string;
  /** The digest of the file's bytes, computed on demand. */
  digest(): string;
  id?: string;
  sequence: number;
  node?: string;
  delegate?: string;
  dispatchedAt?: string;
  moment?: Moment;
  inputs: RecordedInput[];
  final: boolean;
  notes?: HandoffNotes;
}

/** The records, in the order of their numbers. */
export function readHandoffs(
  host: Host,
  directory: string,
  names = recordNames(host, directory),
): Handoff[] {
  return names.map((name) => {
    const path = join(directory, `${HANDOFFS}/${name}`);
    const bytes = readBytes(host, path, MAX_RECORD_SIZE);
    const remedy = "Restore the record from version control or a backup";
    const record = parseJson(decodeText(bytes, path), { path, remedy });
    return { ...decodeHandoff(record, name), digest: () => `sha256:${sha256Hex(host, bytes)}` };
  }).sort((a, b) => a.sequence - b.sequence);
}

/** Whether a hook made the delegation. */
export function isAutomatic(handoffs: readonly Handoff[]): boolean {
  return handoffs[0]?.notes?.automatic === true;
}

/** The number in a record's name. */
export function numberOf(name: string): number | undefined {
  const digits = /^(\d{1,9})\.json$/i.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** A version as `sha256:` and 64 digits, or `undefined` if it is abbreviated or of another kind. */
export function comparableVersion(version: string | undefined): string | undefined {
  const digits = /^(?:sha256:)?([0-9a-f]{64})$/i.exec(version ?? "")?.[1];
  return digits && `sha256:${digits.toLowerCase()}`;
}

function decodeHandoff(record: Field, name: string): Omit<Handoff, "digest"> {
  const added = record.get("waybill").optional();
  const notes = added && decodeNotes(added);
  const text = (key: string): string | undefined => record.get(key).optional()?.string();
  const dispatchedAt = text("dispatched_at");
  const moment = parseMoment(dispatchedAt);
  if (dispatchedAt !== undefined && !moment) {
    throw record.get("dispatched_at").invalid("must be a time such as 2026-01-02T03:04:05Z");
  }
  const sequence = record.get("sequence");
  return {
    name,
    id: text("handoff_id"),
    sequence: sequence.optional()?.integer() ?? numberOf(name) ?? sequence.integer(),
    node: text("parent_node"),
    delegate: text("target_delegate"),
    dispatchedAt,
    moment,
    inputs: record.get("supplied_inputs").items().map((input) => decodeInput(input, notes?.format)),
    final: record.get("permitted_followup").optional()?.boolean() === false,
    notes,
  };
}

/** @param format Absent in others' records. */
function decodeInput(input: Field, format = 0): RecordedInput {
  const path = input.get("path").optional()?.string();
  // In others' records these keys may mean anything, and unknown keys are allowed.
  const count = (key: string): number | undefined => {
    const value = attempt(() => input.get(key).integer());
    if (!(value instanceof WaybillError)) return value;
    if (format > 0) throw value;
  };
  const required = format > 1 ? input.get("required").optional() : undefined;
  return {
    ref: input.get("ref").optional()?.string() ?? path ?? input.get("ref").string(),
    path,
    version: input.get("version").optional()?.string(),
    size: count("size"),
    lines: count("lines"),
    required: required && decodeRanges(required),
  };
}

function decodeNotes(notes: Field): HandoffNotes {
  const format = notes.get("format").version("handoff record", NEWEST_FORMAT);
  const flag = (key: string): true | undefined => notes.get(key).optional()?.boolean() || undefined;
  return {
    format,
    root: notes.get("root").string(),
    folder: notes.get("folder").string(),
    allow: notes.get("allow").strings(),
    previous_digest: notes.get("previous_digest").optional()?.string() ?? null,
    already_claimed: notes.get("already_claimed").strings(),
    already_read: notes.get("already_read").strings(),
    log_lines: notes.get("log_lines").integer(),
    log_until: notes.get("log_until").optional()?.string() ?? null,
    responses: notes.get("responses").strings(),
    automatic: flag("automatic"),
    prompt_hidden: flag("prompt_hidden"),
    unrecorded_requirements: notes.get("unrecorded_requirements").optional()?.strings(),
  };
}
