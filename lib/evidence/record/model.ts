// An evidence record in memory, the same for both stored versions.

import { MIB } from "../../core/limits.ts";
import type { Tally } from "../judge/compare.ts";
import type { StoredTests } from "../results/model.ts";
import type { Scope } from "../snapshot/scope.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Roots } from "../snapshot/workspace.ts";

export const MANIFEST = "manifest.json";
export const LOG = "command.log";
/** Keeps colcon from searching a record for packages. */
export const COLCON_IGNORE = "COLCON_IGNORE";
export const SNAPSHOT_FILES = {
  before: "snapshot-before.jsonl",
  after: "snapshot-after.jsonl",
} as const;

/** Every name that can be a part of a record. */
export const RECORD_FILES: readonly string[] = [
  COLCON_IGNORE,
  MANIFEST,
  LOG,
  ...Object.values(SNAPSHOT_FILES),
];

export type Side = keyof typeof SNAPSHOT_FILES;

export const MAX_MANIFEST_SIZE: number = 16 * MIB;
export const MAX_LOG_SIZE: number = 16 * MIB;

export const OUTCOMES = ["exited", "timeout", "unavailable"] as const;

/** What the caller says became of the command. */
export interface DeclaredResult {
  outcome: typeof OUTCOMES[number];
  /** Null unless the outcome is `exited`. */
  exit_code: number | null;
  /** The log's absolute path, which is `/dev/stdin` for standard input, or null for no log. */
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
}

/** What waybill observed beyond the snapshots. Stored under the manifest's key `waybill`. */
export interface Findings {
  follows?: FollowedBuild;
  touched?: Tally;
  log_predates_begin?: boolean;
  /** Present when only the log's end is stored. */
  log_tail?: { original_size: number };
  tests?: StoredTests;
}

export interface Ending {
  after: Snapshot;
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

/** As Python's `isoformat` writes UTC, which every Python can read back. */
export function formatTime(time: Date): string {
  return time.toISOString().replace("Z", "+00:00");
}
