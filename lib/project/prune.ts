// `evidence prune`: removes old records of named runs, and nothing else.

import { explain } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { join } from "../core/paths.ts";
import { RUNS_FOLDER } from "../core/state_folder.ts";
import { removeFolders } from "../core/write.ts";
import { createScanner, type Scanner } from "../evidence/snapshot/scan.ts";
import { assess, type Standing } from "./choose.ts";
import { termsOf } from "./flags.ts";
import { listRecords, type RunRecord, shownPath } from "./records.ts";
import { type Project, requireProject } from "./settings.ts";

const DEFAULT_KEEP = 10;

/** The options of `evidence prune`. */
export interface PruneOptions {
  /** How many of each run's newest finished records to keep. Defaults to 10. */
  keep?: number;
  /** Says what would be removed, and removes nothing. */
  dryRun?: boolean;
}

/** Why a record stays. `unknown` is for one that could not be judged. */
type Ground = "recent" | "open" | "applies" | "followed" | "unknown";

/** What `evidence prune` did, or would do. */
export interface PruneReport {
  dry_run: boolean;
  removed: string[];
  kept: { record: string; because: Ground }[];
  /** Why records could not be judged. Those are kept. */
  reasons: string[];
}

interface Candidate extends RunRecord {
  standing: Standing;
  digest?: string;
  /** The digest of the record that it follows. */
  follows?: string;
  reason?: string;
}

export async function prune(host: Host, options: PruneOptions): Promise<PruneReport> {
  const { keep = DEFAULT_KEEP, dryRun = false } = options;
  const project = requireProject(host), scanner = createScanner(host);
  const candidates: Candidate[] = [];
  for (const record of listRecords(host, project.folder)) {
    candidates.push(await examine(host, project, record, scanner));
  }
  const grounds = groundsToKeep(project, candidates, keep);
  const doomed = inOrderOfRemoval(project, candidates.filter((record) => !grounds.has(record)));
  const parent = join(project.folder, RUNS_FOLDER);
  if (!dryRun && host.stat(parent)) removeFolders(host, parent, doomed.map(({ folder }) => folder));
  return {
    dry_run: dryRun,
    removed: doomed.map(({ folder }) => shownPath(host, folder)),
    kept: [...grounds].map(([{ folder }, because]) => ({
      record: shownPath(host, folder),
      because,
    })),
    reasons: [...new Set(candidates.flatMap(({ reason }) => reason ?? []))],
  };
}

/** A record of these very files applies in some shell, or after a rebuild, so it counts too. */
async function examine(
  host: Host,
  project: Project,
  record: RunRecord,
  scanner: Scanner,
): Promise<Candidate> {
  const run = project.runs.get(record.run), terms = termsOf(project, run ?? {});
  let found = await assess(host, record, undefined, { ...terms, only: ["files"] }, scanner);
  if (found.standing === "outdated" && run?.only?.includes("files") === false) {
    found = await assess(host, record, run, terms, scanner);
  }
  return {
    ...record,
    standing: found.standing,
    digest: found.stored?.digest,
    follows: found.stored?.findings.follows?.record_digest,
    reason: found.error && explain(found.error),
  };
}

/** @param candidates By run, and the newest first. */
function groundsToKeep(
  project: Project,
  candidates: readonly Candidate[],
  keep: number,
): Map<Candidate, Ground> {
  const grounds = new Map<Candidate, Ground>();
  // Without hashed outputs, only a build's last record tells what lies on disk.
  const needLast = new Set(
    [...project.runs.values()].map(({ follows }) => follows)
      .filter((name) => name !== undefined && !project.runs.get(name)?.produced?.length),
  );
  for (const [run, records] of Map.groupBy(candidates, ({ run }) => run)) {
    const wanted = Math.max(keep, needLast.has(run) ? 1 : 0);
    let newerFinished = 0;
    for (const record of records) {
      const { standing } = record;
      if (standing === "applies" || standing === "unknown") grounds.set(record, standing);
      else if (standing === "open" && record === records[0]) grounds.set(record, "open");
      else if (newerFinished < wanted) grounds.set(record, "recent");
      if (record.digest !== undefined && standing !== "open") newerFinished++;
    }
  }
  const byDigest = new Map(candidates.map((record) => [record.digest, record]));
  // A map's iterator also visits what is added on the way, so whole chains are kept.
  for (const { follows } of grounds.keys()) {
    const build = follows === undefined ? undefined : byDigest.get(follows);
    if (build && !grounds.has(build)) grounds.set(build, "followed");
  }
  return grounds;
}

/** Stopping half way then neither strands a record without its build, nor revives an abandoned one. */
function inOrderOfRemoval(project: Project, records: readonly Candidate[]): Candidate[] {
  const rank = new Map([...project.runs.keys()].map((name, index) => [name, index]));
  const rankOf = ({ run }: Candidate): number => rank.get(run) ?? rank.size;
  return records.toSorted((a, b) => rankOf(b) - rankOf(a) || a.number - b.number);
}
