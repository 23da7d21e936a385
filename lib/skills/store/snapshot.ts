// What is kept of a skill or unit, in a baseline or a lock: its capabilities and some digests.

import { sha256Hex } from "../../core/digest.ts";
import type { Host } from "../../core/host.ts";
import { type Field, omitUndefined } from "../../core/json.ts";
import { byCodePoint } from "../../core/order.ts";
import { type Capability, type SourceLine, STRENGTHS } from "../capability.ts";
import { invisibleRuns } from "../invisible.ts";
import type { Approval, BasicEntry, DeepSurface } from "../types.ts";

/** The rules of this release. It rises whenever the same text may give other capabilities. */
export const RULES_VERSION = 2;

/** The SHA-256 of each thing of one sort, by its path or name. */
export type Digests = ReadonlyMap<string, string>;

export interface Snapshot {
  capabilities: Capability[];
  scripts: Digests;
  /** Code that is not read, such as bytecode. */
  unread: Digests;
  /** The invisible characters of each file that has any. */
  invisible: Digests;
  /** Settings that no reader knows. */
  settings: Digests;
  /** Settings that only qualify a capability, such as a hook's matcher. */
  qualifiers: Digests;
}

export const NOTHING: Snapshot = { capabilities: [], ...eachSort(() => new Map()) };

type Sort = Exclude<keyof Snapshot, "capabilities">;

function eachSort<T>(make: (sort: Sort) => T): Record<Sort, T> {
  return {
    scripts: make("scripts"),
    unread: make("unread"),
    invisible: make("invisible"),
    settings: make("settings"),
    qualifiers: make("qualifiers"),
  };
}

export function snapshotOf(
  host: Pick<Host, "sha256">,
  { capabilities, scripts, unread = new Map(), settings = new Map() }: DeepSurface,
  texts: ReadonlyMap<string, string>,
): Snapshot {
  const invisible = new Map<string, string>();
  for (const [file, text] of texts) {
    const runs = invisibleRuns(text).map((run) => run.text);
    if (runs.length > 0) invisible.set(file, sha256Hex(host, runs.join(" ")));
  }
  const digestsOf = (areKnown: boolean): Digests =>
    new Map(
      [...settings].filter(([, { known = false }]) => known === areKnown)
        .map(([name, { digest }]) => [name, digest]),
    );
  const named = { settings: digestsOf(false), qualifiers: digestsOf(true) };
  return { capabilities, scripts, unread, invisible, ...named };
}

/** The digests as they are stored, in order. Only `scripts` is written when it is empty. */
export function encodeDigests(snapshot: Snapshot): { scripts: Record<string, string> } {
  const encode = (sort: Sort): Record<string, string> =>
    Object.fromEntries([...snapshot[sort]].sort(([a], [b]) => byCodePoint(a, b)));
  const filled = eachSort((sort) => snapshot[sort].size > 0 ? encode(sort) : undefined);
  return { ...omitUndefined(filled), scripts: encode("scripts") };
}

/** An entry without its place, and with its keys in one order whatever made it. */
export function encodeCapability(entry: Capability): Omit<Capability, "evidence"> {
  const { tool, detail, scope, source, strength, pinned, availableOnly } = entry;
  return omitUndefined({ tool, detail, scope, source, strength, pinned, availableOnly });
}

export function decodeSnapshot(field: Field): Snapshot {
  const capabilities = field.get("capabilities").items().map((item): Capability => ({
    ...decodeBasicEntry(item),
    detail: optionalText(item, "detail"),
    strength: item.get("strength").oneOf(STRENGTHS),
    pinned: item.get("pinned").optional()?.oneOf([true]),
    availableOnly: item.get("availableOnly").optional()?.oneOf([true]),
    evidence: decodeEvidence(item),
  }));
  const digests = eachSort((sort): Digests => {
    const stored = sort === "scripts" ? field.get(sort) : field.get(sort).optional();
    return new Map(stored?.members().map(([name, digest]) => [name, digest.sha256()]));
  });
  return { capabilities, ...digests };
}

export function decodeBasicEntry(field: Field): BasicEntry {
  return {
    tool: field.get("tool").string(),
    source: field.get("source").oneOf(["declared", "inferred"]),
    scope: optionalText(field, "scope"),
    evidence: decodeEvidence(field),
  };
}

export function decodeApproval(field: Field): Approval {
  const until = optionalText(field, "until");
  if (until !== undefined && !isDay(until)) throw field.get("until").invalid("must be YYYY-MM-DD");
  const reason = field.get("reason").string();
  if (!reason.trim()) throw field.get("reason").invalid("is empty");
  return omitUndefined({ reason, by: optionalText(field, "by"), until });
}

/** A moment's day in UTC, as `YYYY-MM-DD`. Days in this form sort as text. */
export function dayOf(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}

export function isDay(text: string): boolean {
  const date = new Date(`${text}T00:00:00Z`);
  return !Number.isNaN(date.getTime()) && dayOf(date) === text;
}

export function decodePlace(field: Field): SourceLine {
  return { file: field.get("file").string(), line: field.get("line").integer() };
}

export function decodeEvidence(owner: Field): SourceLine[] {
  return owner.get("evidence").optional()?.items().map(decodePlace) ?? [];
}

export function optionalText(field: Field, key: string): string | undefined {
  return field.get(key).optional()?.string();
}
