// What the skill operations store and return.

import type { ErrorReport } from "../core/errors.ts";
import type { Capability, Severity, SourceLine, Strength } from "./capability.ts";
import type { ReviewItem } from "./review_codes.ts";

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
  /** The SHA-256 of each piece of code that is not read, such as bytecode, by path. */
  unread?: ReadonlyMap<string, string>;
  /** What gives no capability and may still matter, by a name such as `FILE: KEY`. */
  settings?: ReadonlyMap<string, Setting>;
}

export interface Setting extends Partial<SourceLine> {
  digest: string;
  /** It only qualifies a capability, as a hook's matcher does, so it comes and goes with that. */
  known?: true;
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
  deep: { version: 2; rules: number; capabilities: Capability[]; scripts: Record<string, string> };
}

/** A remark that is no drift: on how a skill was read, or on a small change. */
export interface SkillFinding {
  /** Stable, where the wording is not. */
  code: string;
  message: string;
  place?: SourceLine;
}

/** Why a gain was accepted. */
export interface Approval {
  reason: string;
  by?: string;
  /** The last day on which it holds, as `YYYY-MM-DD` in UTC. */
  until?: string;
}

/** One difference between two surfaces. */
export interface SkillChange {
  /** Stable, where the wording is not. A report of evolveguard's has none. */
  code?: string;
  severity?: Severity;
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
  /** What the newer side's lock says for this gain, when two versions are compared. */
  approval?: Approval;
}

/** From the best to the worst. `review` names no gain, but has lines that need a reader. */
export const VERDICTS = ["pass", "review", "drift"] as const;
export type SkillVerdict = typeof VERDICTS[number];

/** The verdict on one skill, or on one unit of configuration. */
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
  verdict: SkillVerdict;
  /** The lines to read, the weightiest first. */
  review: ReviewItem[];
  findings: (SkillFinding & { severity: Severity })[];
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
  /** One report for each unit: a plugin, or a project's own configuration. Its path is a folder. */
  config: SkillReport[];
  errors?: SkillFailure[];
  /** The patterns of the paths that were left out. */
  exclude?: string[];
  /** What needs a reader and belongs to no skill or unit. Its paths are as a user would type them. */
  review: ReviewItem[];
  /** The worst of the verdicts. It is never `pass` beside `errors`. */
  verdict: SkillVerdict;
  exitCode: 0 | 1 | 2;
}

/** What one skill or unit can do. */
export interface SkillListing {
  name: string;
  path: string;
  capabilities: Capability[];
  notes: string[];
}

/** What skills can do. One that could not be read is in `errors`, never an empty surface. */
export interface SkillScan {
  skills: SkillListing[];
  config: SkillListing[];
  errors?: SkillFailure[];
  exclude?: string[];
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
  /** The same for the units. */
  acceptedConfig?: SkillReport[];
}

/** What `approve` put into a lock. */
export interface ApprovedSkill {
  lockPath: string;
  /** The name of the skill or unit. */
  name: string;
  approved: SkillChange[];
  /** The lines to read that were accepted with them. */
  reviewed: ReviewItem[];
  /** What `check` now says of the folder. */
  remaining: SkillFolderReport;
}

/** How strictly changes are judged. Each overrides the policy in `waybill.json`. */
export interface Strictness {
  /** Exit 0 whatever the verdict, which is still reported. */
  allowDrift?: boolean;
  /** Pass when every change narrows. */
  allowNarrowing?: boolean;
  /** The mildest verdict that exits 1. Defaults to `drift`. */
  failOn?: "drift" | "review";
  /** Count notes on changes as drift, and fail on `review`. */
  strict?: boolean;
}
