// The report of `begin`, `finish` and `inspect`, made from what they gathered.

import { explain, quote, type WaybillError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import type { ObservedCheckout } from "../git/model.ts";
import type { DeclaredResult, FollowedBuild } from "../record/model.ts";
import { summarizeTests, type TestSummary } from "../results/summary.ts";
import { ENVIRONMENT_SEMANTICS } from "../snapshot/environment.ts";
import type { Section } from "../snapshot/model.ts";
import { producedPaths } from "../snapshot/scope.ts";
import type { Change } from "./compare.ts";
import type { Gathered } from "./gathered.ts";
import { type Note, notesFor } from "./notes.ts";
import { byPackage, type PackageReport } from "./packages.ts";
import { isJudged, type Mapping } from "./terms.ts";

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
  /** The workspace that was compared. Absent where only mapped folders or settings were. */
  workspace?: string;
  /** The recorded folders that were judged at other places. Nothing outside them was. */
  map?: Mapping[];
  /** The sections that the status speaks of, and those of which it says nothing. */
  judged: Section[];
  not_judged: Section[];
  watch: string[];
  /** The outputs that the record answers for, if any. */
  produced?: string[];
  /** The patterns that were left out. */
  exclude: string[];
  /** Present if what git ignored was left out too. */
  gitignore?: true;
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
  /** The packages among the watched files, by name. Present once the record is finished, if any. */
  packages?: PackageReport[];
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
  /** The watched git checkouts, by path. Present if the record was begun with `git`. */
  git?: ObservedCheckout[];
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

export function judge(gathered: Gathered): EvidenceReport {
  const { record, terms } = gathered, { ending, findings, scope } = record;
  const tests = findings.tests && summarizeTests(findings.tests);
  const changes = gathered.changes.filter(({ section, name }) => isJudged(terms, section, name));
  const { details, packages } = byPackage(gathered.packages, changes, terms, tests);
  const reasons = [...withoutResult(gathered), ...withoutOutputs(gathered)];
  const status = details.length > 0 ? "changed" : "consistent";
  const present = [...record.before.environment].filter(([, value]) => value !== null);
  return {
    declared: { command: record.command, scope: record.purpose, ...ending?.result },
    record_status: !ending ? "open" : reasons.length > 0 ? "incomplete" : status,
    observed: {
      ...gathered.workspace !== undefined && { workspace: gathered.workspace },
      ...terms.mappings.length > 0 && { map: terms.mappings },
      judged: terms.judged,
      not_judged: terms.notJudged,
      watch: scope.watch,
      ...scope.produced && { produced: producedPaths(scope) },
      exclude: scope.exclude,
      ...scope.gitignore && { gitignore: true },
      portable: scope.portable,
      files_hashed: gathered.filesHashed,
      started_at: record.startedAt,
      ...ending && { finished_at: ending.finishedAt },
      changes: details.map(({ phase, section, name }) => `${phase}:${section}:${name}`),
      details,
      ...packages.length > 0 && { packages },
      reasons,
      notes: notesFor(gathered, details, tests),
      environment_provenance: provenance(present.map(([name]) => name)),
      ...findings.follows && { follows: findings.follows },
      ...findings.git && { git: gathered.git ?? findings.git },
      ...findings.log_tail && { log_tail: findings.log_tail },
      ...tests && { tests },
    },
    record_digest: gathered.digest,
    limits: [...LIMITS],
  };
}

/** Why the record tells no result of the command, if it does not. */
function withoutResult({ record: { ending, findings } }: Gathered): string[] {
  const outcome = ending?.result.outcome;
  if (outcome === "timeout" || outcome === "unavailable") {
    return [
      `The declared outcome is "${outcome}", so the record holds no result of the command. ` +
      "Find out why it did not exit.",
    ];
  }
  if (outcome !== "unknown" || findings.tests) return [];
  return [
    "The command's exit code is unknown, and the record holds no test results. Run the command " +
    "on its own: not in a pipe, in the background or before `|| true`.",
  ];
}

/** An output that was never there matches any place that lacks it, so it must not hold. */
function withoutOutputs({ record: { ending, scope }, terms }: Gathered): string[] {
  if (!ending?.produced || !terms.judged.includes("produced")) return [];
  // That a failed build left nothing is no news, as long as its sources are judged.
  if (ending.result.exit_code !== 0 && terms.judged.includes("files")) return [];
  let empty = producedPaths(scope);
  for (const { path, sha256 } of ending.produced.entries()) {
    if (sha256) empty = empty.filter((output) => !isWithin(output, path));
    if (empty.length === 0) break;
  }
  return empty.map((path) =>
    `The produced path ${quote(path)} held no file at finish. Check --produced, and the log.`
  );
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
      judged: [],
      not_judged: [],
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

/** For a command that did not start, such as one with a wrong flag. */
export function refused(error: WaybillError): EvidenceReport {
  return incomplete({ declared: {} }, [explain(error)]);
}

function provenance(present: string[]): Observed["environment_provenance"] {
  return {
    source: "inherited environment of the evidence process",
    null_meaning: ENVIRONMENT_SEMANTICS,
    command_environment_verified: false,
    keys_present_at_begin: present,
  };
}
