// The report of `begin`, `finish` and `inspect`, made from what they gathered.

import type { Change, Comparison } from "./compare.ts";
import { ENVIRONMENT_SEMANTICS } from "../snapshot/environment.ts";
import { type Note, notesFor } from "./notes.ts";
import type { DeclaredResult, EvidenceRecord, FollowedBuild } from "../record/model.ts";
import { summarizeTests, type TestSummary } from "../results/summary.ts";

/**
 * - `open`: from `begin` only.
 * - `consistent`: nothing differs, whatever the declared exit code.
 * - `changed`: files or settings differ, between the snapshots or since `finish`.
 * - `incomplete`: waybill could not judge, and `observed.reasons` says why.
 */
type RecordStatus = "open" | "consistent" | "changed" | "incomplete";

/** The caller's claims, as far as they are known. waybill checks none of them. */
export interface Declared extends Partial<DeclaredResult> {
  command?: string;
  scope?: string;
}

/** What waybill saw for itself. */
export interface Observed {
  /** The workspace that was compared. */
  workspace?: string;
  watch: string[];
  /** The patterns that were left out. */
  exclude: string[];
  /** Whether modes and the workspace's path were compared loosely. */
  portable?: boolean;
  /** The number of files hashed by this command. */
  files_hashed?: number;
  started_at?: string;
  finished_at?: string;
  /** `PHASE:SECTION:NAME`, by phase, then section, then name. */
  changes: string[];
  /** Parallel to `changes`. */
  details: Change[];
  /** Why the record is `incomplete`, each with its remedy. */
  reasons: string[];
  /** They never alter the status. */
  notes: Note[];
  environment_provenance: {
    source: string;
    null_meaning: string;
    command_environment_verified: false;
    keys_present_at_begin: string[];
  };
  follows?: FollowedBuild;
  /** Present when only the log's end is stored. */
  log_tail?: { original_size: number };
  /** Present when the record was finished with test results. */
  tests?: TestSummary;
}

/** Whether an evidence record still applies. */
export interface EvidenceReport {
  declared: Declared;
  record_status: RecordStatus;
  observed: Observed;
  /** The SHA-256 of the manifest, to pass on for `expect`. Null if there is none. */
  record_digest: string | null;
  /** What no record can show. */
  limits: string[];
}

const LIMITS: readonly string[] = [
  "The command, its scope, its exit code and its log are the caller's claims; nobody checked them.",
  "A scan is not atomic: files can change while it runs.",
  "The command may have run before begin, or not at all.",
  "An edit that was made and undone between two scans can go unseen.",
  "Dependencies outside the watched paths are not seen.",
  "Consistent does not mean that the tests or the robot work.",
];

export interface Gathered {
  record: EvidenceRecord;
  digest: string;
  workspace: string;
  fileCount: number;
  /** Absent for an open record. */
  between?: Comparison;
  /** Absent unless the workspace was scanned after `finish`. */
  since?: Comparison;
}

export function judge(gathered: Gathered): EvidenceReport {
  const { record, between, since } = gathered, { ending, findings, scope } = record;
  const details = ([] as Change[]).concat(
    ...[between, since].flatMap((phase) => phase ? [phase.files, phase.environment] : []),
  );
  const reasons = ending && ending.result.outcome !== "exited"
    ? [
      `The declared outcome is "${ending.result.outcome}", so the record holds no result of the ` +
      "command. Find out why it did not exit.",
    ]
    : [];
  const status = details.length > 0 ? "changed" : "consistent";
  const tests = findings.tests && summarizeTests(findings.tests);
  const present = [...record.before.environment].filter(([, value]) => value !== null);
  return {
    declared: { command: record.command, scope: record.purpose, ...ending?.result },
    record_status: !ending ? "open" : reasons.length > 0 ? "incomplete" : status,
    observed: {
      workspace: gathered.workspace,
      watch: scope.watch,
      exclude: scope.exclude,
      portable: scope.portable,
      files_hashed: gathered.fileCount,
      started_at: record.startedAt,
      ...ending && { finished_at: ending.finishedAt },
      changes: details.map(({ phase, section, name }) => `${phase}:${section}:${name}`),
      details,
      reasons,
      notes: notesFor(gathered, details, tests),
      environment_provenance: provenance(present.map(([name]) => name)),
      ...findings.follows && { follows: findings.follows },
      ...findings.log_tail && { log_tail: findings.log_tail },
      ...tests && { tests },
    },
    record_digest: gathered.digest,
    limits: [...LIMITS],
  };
}

/** What was learnt of a record before it proved impossible to judge. */
export interface Known {
  declared: Declared;
  digest?: string;
  watch?: string[];
  exclude?: string[];
}

export function incomplete(known: Known, reasons: string[]): EvidenceReport {
  return {
    declared: known.declared,
    record_status: "incomplete",
    observed: {
      watch: known.watch ?? [],
      exclude: known.exclude ?? [],
      changes: [],
      details: [],
      reasons,
      notes: [],
      environment_provenance: provenance([]),
    },
    record_digest: known.digest ?? null,
    limits: [...LIMITS],
  };
}

function provenance(present: string[]): Observed["environment_provenance"] {
  return {
    source: "inherited environment of the evidence process",
    null_meaning: ENVIRONMENT_SEMANTICS,
    command_environment_verified: false,
    keys_present_at_begin: present,
  };
}
