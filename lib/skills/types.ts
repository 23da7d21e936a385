// What the skill operations store and return.

import type { ErrorReport } from "../core/errors.ts";
import type { Capability, SourceLine, Strength } from "./capability.ts";

/** An entry of the basic surface, which evolveguard shares. */
export interface BasicEntry {
  tool: string;
  source: "declared" | "inferred";
  scope?: string;
  evidence?: SourceLine[];
}

export interface DeepSurface {
  capabilities: Capability[];
  /** The SHA-256 of each scanned script, by path, with line ends normalised. */
  scripts: ReadonlyMap<string, string>;
}

export interface Fixture {
  id: string;
  prompt: string;
  expectedToolCalls: { tool: string; scopeMatches?: string }[];
}

/** What `record` stores for one file. evolveguard reads every key but `deep`. */
export interface SkillBaseline {
  schemaVersion: 1;
  skillName: string;
  skillPath: string;
  recordedAt: string;
  fullCapabilitySurface: BasicEntry[];
  fixtures: (Fixture & { toolCallSequence: BasicEntry[] })[];
  deep: { version: 1; capabilities: Capability[]; scripts: Record<string, string> };
}

/** A remark that is no drift: on how a skill was read, or on a small change. */
export interface SkillFinding {
  /** Stable, where the wording is not. */
  code: string;
  message: string;
  place?: SourceLine;
}

/** One difference between two surfaces. */
export interface SkillChange {
  /** Stable, where the wording is not. A report of evolveguard's has none. */
  code?: string;
  kind: "added" | "removed" | "scope-changed";
  tool: string;
  detail?: string;
  baselineScope?: string;
  newScope?: string;
  direction: "widened" | "narrowed";
  strength?: Strength;
  message: string;
  /** Where it is now. For what was removed: where it was, if the baseline says. */
  evidence: SourceLine[];
  /** The text of the first line of `evidence`, with anything like a secret's value masked. */
  excerpt?: string;
}

/** The verdict on one skill. */
export interface SkillReport {
  schemaVersion: 1;
  skillName: string;
  skillPath: string;
  checkedAt: string;
  results: { id: string; prompt: string; verdict: "PASS" | "DRIFT"; changes: SkillChange[] }[];
  /** The changes that no fixture reported. */
  surfaceChanges: SkillChange[];
  /** Counts fixtures. */
  summary: { pass: number; drift: number; total: number };
  exitCode: 0 | 1;
  findings: SkillFinding[];
  /** `findings` as sentences. */
  notes: string[];
}

/** A skill, or a part of a folder, that could not be read. */
export interface SkillFailure {
  path: string;
  error: ErrorReport;
}

/** The verdict on a folder. It is 2 whenever there are `errors`. */
export interface SkillFolderReport {
  skills: SkillReport[];
  errors?: SkillFailure[];
  exitCode: 0 | 1 | 2;
}

/** What skills can do. One that could not be read is in `errors`, never an empty surface. */
export interface SkillScan {
  skills: { name: string; path: string; capabilities: Capability[]; notes: string[] }[];
  errors?: SkillFailure[];
}

/** What `record` did with a file. `accepted` compares it with the baseline that it replaced. */
export interface RecordedSkill {
  baseline: SkillBaseline;
  baselinePath: string;
  accepted?: SkillReport;
}

/** What `record` did with a folder. With `errors`, the lock was left as it was. */
export interface RecordedSkillFolder extends SkillScan {
  lockPath: string;
  accepted?: SkillReport[];
}

/** How strictly changes are judged. */
export interface Policy {
  /** Exit 0 on drift, which is still reported. */
  allowDrift?: boolean;
  /** Exit 0 when every change narrows. */
  allowNarrowing?: boolean;
  /** Count notes on changes as drift. */
  strict?: boolean;
}
