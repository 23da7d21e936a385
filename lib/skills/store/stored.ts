// The stored formats: a file's baseline, a folder's lock, and a report.

import { type ErrorReport, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, formatJson, omitUndefined, parseJson } from "../../core/json.ts";
import { readText } from "../../core/read.ts";
import { type Capability, type SourceLine, STRENGTHS } from "../capability.ts";
import { decodeFixtures, watches, WHOLE_SURFACE } from "../evolveguard/fixtures.ts";
import { MAX_STORED_SIZE } from "../limits.ts";
import type { Skill } from "../sources/load.ts";
import { scopeContains } from "../scope.ts";
import type {
  BasicEntry,
  DeepSurface,
  Fixture,
  SkillBaseline,
  SkillChange,
  SkillFinding,
  SkillFolderReport,
  SkillReport,
} from "../types.ts";

export const BASELINE_NAME = ".evolveguard-baseline.json";
export const LOCK_NAME = "waybill.lock";
export const REPORT_NAME = "evolveguard-report.json";

const READING_ERRORS = ["not-found", "io", "malformed", "unsupported", "limit-exceeded"] as const;
const RESTORE = "Restore it from version control, or name another with --baseline";

/** As much of a baseline as a check needs. evolveguard's have no `deep`. */
export interface Baseline {
  skillPath: string;
  basic: BasicEntry[];
  fixtures: Fixture[];
  deep?: DeepSurface;
}

export interface LockedSkill {
  /** Relative to the folder. */
  path: string;
  name: string;
  deep: DeepSurface;
}

export interface Lock {
  fixtures: readonly Fixture[];
  skills: readonly LockedSkill[];
}

export function toBaseline(
  skill: Skill,
  skillPath: string,
  fixtures: readonly Fixture[],
  now: Date,
): SkillBaseline {
  return {
    schemaVersion: 1,
    skillName: skill.name,
    skillPath,
    recordedAt: now.toISOString(),
    fullCapabilitySurface: skill.basic,
    fixtures: fixtures.map((fixture) => ({
      ...fixture,
      toolCallSequence: skill.basic.filter((entry) => watches(fixture, entry)),
    })),
    deep: {
      version: 1,
      capabilities: skill.deep.capabilities.map(({ excerpt: _, ...entry }) => entry),
      scripts: Object.fromEntries(skill.deep.scripts),
    },
  };
}

/** A lock holds no time and no place, so that only a change of capability or script changes it. */
export function formatLock({ fixtures, skills }: Lock): string {
  return formatJson({
    schemaVersion: 1,
    fixtures: fixtures === WHOLE_SURFACE ? undefined : fixtures,
    skills: skills.map(({ path, name, deep }) => ({
      path,
      name,
      capabilities: deep.capabilities.map(({ evidence: _, excerpt: __, ...entry }) => entry),
      scripts: Object.fromEntries(deep.scripts),
    })),
  });
}

function open(host: Host, path: string, format: string, remedy: string): Field {
  if (!host.lstat(path)) {
    throw new WaybillError("not-found", `There is no ${format} at ${quote(path)}`, { remedy });
  }
  return parseJson(readText(host, path, MAX_STORED_SIZE), { path, remedy });
}

/** Opens a baseline or a lock. Only one that never existed may be made afresh. */
function openRecorded(host: Host, path: string, format: "baseline" | "lock"): Field {
  const first = ". If there never was one, `waybill skill record` makes the first";
  const root = open(host, path, format, host.lstat(path) ? RESTORE : RESTORE + first);
  root.get("schemaVersion").version(`skill ${format}`, 1);
  const [ownKey, otherKey] = format === "lock" ? ["skills", "skillPath"] : ["skillPath", "skills"];
  if (root.get(ownKey).optional() || !root.get(otherKey).optional()) return root;
  const [is, fits] = format === "lock"
    ? ["a file's baseline", "file"]
    : ["a folder's lock", "folder"];
  throw new WaybillError("usage", `${quote(path)} is ${is}, not a ${format}`, {
    remedy: `Name the ${fits} that it belongs to`,
  });
}

export function readBaseline(host: Host, path: string): Baseline {
  const root = openRecorded(host, path, "baseline"), deep = root.get("deep").optional();
  deep?.get("version").version("deep surface", 1);
  for (const fixture of root.get("fixtures").items()) {
    fixture.get("toolCallSequence").items().forEach(decodeBasicEntry);
  }
  return {
    skillPath: root.get("skillPath").string(),
    basic: root.get("fullCapabilitySurface").items().map(decodeBasicEntry),
    fixtures: decodeFixtures(root.get("fixtures")),
    deep: deep && decodeDeep(deep),
  };
}

export function readLock(host: Host, path: string): Lock {
  const root = openRecorded(host, path, "lock"), fixtures = root.get("fixtures").optional();
  const paths = new Set<string>();
  const skills = root.get("skills").items().map((item) => {
    const place = item.get("path").string();
    if (paths.has(place)) throw item.get("path").invalid(`is a duplicate: ${quote(place)}`);
    paths.add(place);
    return { path: place, name: item.get("name").string(), deep: decodeDeep(item) };
  });
  return { fixtures: fixtures ? decodeFixtures(fixtures) : WHOLE_SURFACE, skills };
}

function text(field: Field, key: string): string | undefined {
  return field.get(key).optional()?.string();
}

function decodePlace(field: Field): SourceLine {
  return { file: field.get("file").string(), line: field.get("line").integer() };
}

function decodeEvidence(owner: Field): SourceLine[] {
  return owner.get("evidence").optional()?.items().map(decodePlace) ?? [];
}

function decodeBasicEntry(field: Field): BasicEntry {
  return {
    tool: field.get("tool").string(),
    source: field.get("source").oneOf(["declared", "inferred"]),
    scope: text(field, "scope"),
    evidence: decodeEvidence(field),
  };
}

function decodeDeep(field: Field): DeepSurface {
  const capabilities = field.get("capabilities").items().map((item): Capability => ({
    ...decodeBasicEntry(item),
    detail: text(item, "detail"),
    strength: item.get("strength").oneOf(STRENGTHS),
    evidence: decodeEvidence(item),
  }));
  const scripts = field.get("scripts").members().map(([file, digest]) =>
    [file, digest.sha256()] as const
  );
  return { capabilities, scripts: new Map(scripts) };
}

/** Reads the report on a file, by either tool, or on a folder. */
export function readReport(host: Host, path: string): SkillReport | SkillFolderReport {
  const root = open(host, path, "report", "Run `waybill skill check` to write one");
  const skills = root.get("skills").optional();
  if (!skills) return decodeReport(root);
  const errors = root.get("errors").optional()?.items().map((item) => ({
    path: item.get("path").string(),
    error: decodeError(item.get("error")),
  }));
  const exitCode = root.get("exitCode").oneOf([0, 1, 2]);
  return omitUndefined({ skills: skills.items().map(decodeReport), errors, exitCode });
}

function decodeError(field: Field): ErrorReport {
  return {
    code: field.get("code").oneOf(READING_ERRORS),
    message: field.get("message").string(),
    remedy: field.get("remedy").string(),
  };
}

function decodeReport(root: Field): SkillReport {
  root.get("schemaVersion").version("skill report", 1);
  const notes = root.get("notes").optional()?.strings() ?? [];
  const count = (key: string): number => root.get("summary").get(key).integer();
  return {
    schemaVersion: 1,
    skillName: root.get("skillName").string(),
    skillPath: root.get("skillPath").string(),
    checkedAt: root.get("checkedAt").string(),
    results: root.get("results").items().map((item) => ({
      id: item.get("id").string(),
      prompt: item.get("prompt").string(),
      verdict: item.get("verdict").oneOf(["PASS", "DRIFT"]),
      changes: item.get("changes").items().map(decodeChange),
    })),
    surfaceChanges: root.get("surfaceChanges").optional()?.items().map(decodeChange) ?? [],
    summary: { pass: count("pass"), drift: count("drift"), total: count("total") },
    exitCode: root.get("exitCode").oneOf([0, 1]),
    findings: root.get("findings").optional()?.items().map(decodeFinding) ??
      notes.map((message) => ({ code: "note", message })),
    notes,
  };
}

function decodeFinding(field: Field): SkillFinding {
  const place = field.get("place").optional();
  return omitUndefined({
    code: field.get("code").string(),
    message: field.get("message").string(),
    place: place && decodePlace(place),
  });
}

/** evolveguard states no direction, so it is worked out from the kind and the scopes. */
function decodeChange(field: Field): SkillChange {
  const kind = field.get("kind").oneOf(["added", "removed", "scope-changed", "scope-widened"]);
  const baselineScope = text(field, "baselineScope"), newScope = text(field, "newScope");
  const narrows = kind === "removed" ||
    (kind === "scope-changed" && baselineScope && newScope &&
      scopeContains(baselineScope, newScope));
  return omitUndefined({
    code: text(field, "code"),
    kind: kind === "scope-widened" ? "scope-changed" : kind,
    tool: field.get("tool").string(),
    detail: text(field, "detail"),
    baselineScope,
    newScope,
    direction: field.get("direction").optional()?.oneOf(["widened", "narrowed"]) ??
      (narrows ? "narrowed" : "widened"),
    strength: field.get("strength").optional()?.oneOf(STRENGTHS),
    message: field.get("message").string(),
    evidence: decodeEvidence(field),
    excerpt: text(field, "excerpt"),
  });
}
