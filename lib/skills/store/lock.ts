// A folder's lock. It holds no time and no place, so the same tree gives the same bytes anywhere.

import { quote } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { type Field, isObject, omitUndefined } from "../../core/json.ts";
import { byCodePoint } from "../../core/order.ts";
import { decodeFixtures, WHOLE_SURFACE } from "../evolveguard/fixtures.ts";
import type { Rule } from "../grants.ts";
import type { Approval, Fixture } from "../types.ts";
import { holdsSomething, openRecorded } from "./files.ts";
import {
  decodeApproval,
  decodeSnapshot,
  encodeCapability,
  encodeDigests,
  optionalText,
  RULES_VERSION,
  type Snapshot,
} from "./snapshot.ts";

const LOCK_VERSION = 2;

/** A `unit` is a plugin, or a project's own configuration. */
export type SubjectKind = "skill" | "unit";

export interface LockedApproval extends Rule, Approval {
  /** The gain was that this restriction went away. */
  lifted?: true;
}

export interface Locked {
  kind: SubjectKind;
  /** A skill's file or a unit's folder, relative to the lock's. */
  path: string;
  name: string;
  snapshot: Snapshot;
  approvals: readonly LockedApproval[];
}

export interface Lock {
  /** The version of the rules that found its capabilities. */
  rules: number;
  exclude: readonly string[];
  fixtures: readonly Fixture[];
  subjects: readonly Locked[];
}

export const EMPTY_LOCK: Lock = {
  rules: RULES_VERSION,
  exclude: [],
  fixtures: WHOLE_SURFACE,
  subjects: [],
};

export function formatLock({ rules, exclude, fixtures, subjects }: Lock): string {
  const encodeAll = (wanted: SubjectKind): object[] =>
    subjects.filter(({ kind }) => kind === wanted)
      .sort((a, b) => byCodePoint(a.path, b.path)).map(encodeSubject);
  const coversAll = JSON.stringify(fixtures) === JSON.stringify(WHOLE_SURFACE);
  const lock = {
    schemaVersion: LOCK_VERSION,
    rules,
    exclude,
    fixtures: coversAll ? undefined : fixtures,
    skills: encodeAll("skill"),
    config: encodeAll("unit"),
  };
  return `${layOut(lock, "")}\n`;
}

function encodeSubject({ kind, path, name, snapshot, approvals }: Locked): object {
  // Only a reader of a diff needs this key, so it is never read back.
  const owner = kind === "skill" ? { skill: path } : { unit: name };
  const lines = <T extends Rule>(entries: readonly T[]): object[] =>
    entries.toSorted(byToolAndDetail).map((entry) => ({ ...owner, ...entry }));
  return {
    path,
    name,
    capabilities: lines(snapshot.capabilities.map(encodeCapability)),
    approvals: approvals.length > 0 ? lines(approvals) : undefined,
    ...encodeDigests(snapshot),
  };
}

function byToolAndDetail(a: Rule, b: Rule): number {
  return byCodePoint(a.tool, b.tool) || byCodePoint(a.detail ?? "", b.detail ?? "");
}

/** JSON indented by two, except that an item with a `tool` takes one line. */
function layOut(value: unknown, indent: string, isItem = false): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: readonly string[], close: string): string =>
    lines.length === 0
      ? open + close
      : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
  if (Array.isArray(value)) {
    return block("[", value.map((item) => layOut(item, inner, true)), "]");
  }
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(omitUndefined(value))
    .map(([key, member]) => `${JSON.stringify(key)}: ${layOut(member, inner)}`);
  return isItem && "tool" in value ? `{ ${members.join(", ")} }` : block("{", members, "}");
}

export function readLock(files: Files, path: string): Lock {
  const root = openRecorded(files, path, "lock"), fixtures = root.get("fixtures").optional();
  const isFirst = root.get("schemaVersion").version("skill lock", LOCK_VERSION) === 1;
  const skills = decodeSubjects(root.get("skills"), "skill");
  return {
    rules: isFirst ? 1 : root.get("rules").version("skill rules", RULES_VERSION),
    exclude: isFirst ? [] : root.get("exclude").strings(),
    fixtures: fixtures ? decodeFixtures(fixtures) : WHOLE_SURFACE,
    subjects: isFirst ? skills : [...skills, ...decodeSubjects(root.get("config"), "unit")],
  };
}

export function readLockIfAny(files: Files, path: string): Lock | undefined {
  return holdsSomething(files, path) ? readLock(files, path) : undefined;
}

function decodeSubjects(list: Field, kind: SubjectKind): Locked[] {
  const paths = new Set<string>();
  return list.items().map((item) => {
    const path = item.get("path").string();
    if (paths.has(path)) throw item.get("path").invalid(`is a duplicate: ${quote(path)}`);
    paths.add(path);
    const approvals = item.get("approvals").optional()?.items().map(decodeLockedApproval) ?? [];
    const name = item.get("name").string();
    return { kind, path, name, snapshot: decodeSnapshot(item), approvals };
  });
}

function decodeLockedApproval(field: Field): LockedApproval {
  return omitUndefined({
    tool: field.get("tool").string(),
    detail: optionalText(field, "detail"),
    lifted: field.get("lifted").optional()?.oneOf([true]),
    ...decodeApproval(field),
  });
}
