// An evidence record in memory, the same for every stored version.

import { MIB } from "../../core/limits.ts";
import type { BuildDates, Package } from "../colcon/model.ts";
import type { Checkout } from "../git/model.ts";
import type { ResultListing, StoredTests } from "../results/model.ts";
import type { Scope } from "../snapshot/scope.ts";
import type { Section, Snapshot } from "../snapshot/model.ts";
import type { Roots } from "../snapshot/workspace.ts";
import type { Tally } from "../tally.ts";

export const MANIFEST = "manifest.json";
export const LOG = "command.log";
/** Keeps colcon from searching a record for packages. */
export const COLCON_IGNORE = "COLCON_IGNORE";
export const SNAPSHOT_FILES = {
  before: "snapshot-before.jsonl",
  after: "snapshot-after.jsonl",
  producedBefore: "produced-before.jsonl",
  producedAfter: "produced-after.jsonl",
} as const;

/** Every name that can be a part of a record. */
export const RECORD_FILES: readonly string[] = [
  COLCON_IGNORE,
  MANIFEST,
  LOG,
  ...Object.values(SNAPSHOT_FILES),
];

export const MAX_MANIFEST_SIZE: number = 16 * MIB;
export const MAX_LOG_SIZE: number = 16 * MIB;

/** `unknown`: the command ended, but what reported it did not see its exit code. */
export const OUTCOMES = ["exited", "timeout", "unavailable", "unknown"] as const;

/** What the caller says became of the command. */
export interface DeclaredResult {
  outcome: typeof OUTCOMES[number];
  /** Null unless the outcome is `exited`. */
  exit_code: number | null;
  /** The log's absolute path, which is `/dev/stdin` for standard input, or null for no file. */
  log_source: string | null;
}

/** The build that a run follows, as `begin` found it. */
export interface FollowedBuild {
  record: string;
  record_digest: string;
  /** The build's own declared result. */
  declared: Pick<DeclaredResult, "outcome" | "exit_code">;
  /** Sources that differ from those that the build saw. */
  sources_changed: Tally;
  /** Whether the build itself followed a stale one. */
  follows_stale: boolean;
  /** The build's outputs that changed before the run began. Present if any did. */
  produced_changed?: Tally;
  /** Packages that colcon has not built from their present sources. Present if there are any. */
  not_rebuilt?: Tally;
}

/** An installed file that makes Python run code from another place. */
export interface EditableInstall {
  path: string;
  /** Where that code lies; workspace-relative if it can be. Empty if that could not be seen. */
  code: string[];
}

/** Lets a search pass over a record without reading its snapshots. No verdict rests on it. */
export interface Fingerprints {
  files: string;
  produced?: string;
  changed_between: Section[];
}

/** What waybill observed beyond the snapshots. */
export interface Findings {
  follows?: FollowedBuild;
  /** Present if it was begun with `git`. */
  git?: Checkout[];
  /** While open: the folders that `begin` was told will hold test results. */
  test_folders?: string[];
  /** While open: the result files that were there already. */
  results_before?: ResultListing;
  /** While open: the packages that colcon had built already. */
  builds_before?: BuildDates;
  /** The packages that colcon built between `begin` and `finish`. */
  built?: BuildDates;
  touched?: Tally;
  log_predates_begin?: boolean;
  /** Present when only the log's end is stored. */
  log_tail?: { original_size: number };
  tests?: StoredTests;
  /** Absent where another tool, or an earlier waybill, finished the record. */
  packages?: Package[];
  editable_installs?: EditableInstall[];
  /** Installed files that no source accounts for. */
  orphans?: Tally;
  fingerprints?: Fingerprints;
}

export interface Ending {
  after: Snapshot;
  /** Present if the scope has produced paths. */
  produced?: Snapshot;
  finishedAt: string;
  logSha256: string;
  result: DeclaredResult;
}

export interface EvidenceRecord {
  roots: Roots;
  /** The declared `--scope`. */
  purpose: string;
  command: string;
  scope: Scope;
  startedAt: string;
  environmentSemantics: string;
  before: Snapshot;
  /** Present if the scope inherits produced paths. */
  producedBefore?: Snapshot;
  /** Absent while the record is open. */
  ending?: Ending;
  findings: Findings;
  /** Top-level keys that others added to an open record, as JSON text, for `finish` to keep. */
  foreign: ReadonlyMap<string, string>;
}

export interface StoredRecord extends EvidenceRecord {
  version: number;
  /** `sha256:` and the hash of the manifest's bytes. */
  digest: string;
}

/** Each snapshot that the record has, with the name of the file that streams it. */
export function snapshotsOf(record: EvidenceRecord): { name: string; snapshot: Snapshot }[] {
  return [
    { name: SNAPSHOT_FILES.before, snapshot: record.before },
    { name: SNAPSHOT_FILES.producedBefore, snapshot: record.producedBefore },
    { name: SNAPSHOT_FILES.after, snapshot: record.ending?.after },
    { name: SNAPSHOT_FILES.producedAfter, snapshot: record.ending?.produced },
  ].flatMap(({ name, snapshot }) => snapshot ? [{ name, snapshot }] : []);
}

/** As Python's `isoformat` writes UTC, which every Python can read back. */
export function formatTime(time: Date): string {
  return time.toISOString().replace("Z", "+00:00");
}
