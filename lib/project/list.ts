// `evidence list`: every record of the named runs, and whether it applies.

import { explain } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Checkout } from "../evidence/git/model.ts";
import type { Declared } from "../evidence/judge/report.ts";
import type { TestCounts } from "../evidence/results/model.ts";
import { createScanner } from "../evidence/snapshot/scan.ts";
import { assess, type Assessment, type Standing } from "./choose.ts";
import { countsOf } from "./diff_tests.ts";
import { termsOf } from "./flags.ts";
import { listRecords, shownPath } from "./records.ts";
import { requireProject, requireRun } from "./settings.ts";

/** The options of `evidence list`. */
export interface ListOptions {
  /** Lists only this run's records. */
  run?: string;
}

/** One record, as its manifest has it. Its log and snapshots are not checked. */
export interface ListedRecord {
  run: string;
  record: string;
  /** `abandoned` is open, with a later record of the same run. */
  state: Standing | "abandoned";
  applies: boolean;
  started_at?: string;
  finished_at?: string;
  declared: Declared;
  /** The checkouts at `begin`. */
  git?: Checkout[];
  tests?: TestCounts;
  /** Why the state is `unknown`. */
  reason?: string;
}

/** What `evidence list` found. */
export interface ListReport {
  /** By run, and the newest first. */
  records: ListedRecord[];
  listed_at: string;
}

export async function list(host: Host, options: ListOptions): Promise<ListReport> {
  const project = requireProject(host), scanner = createScanner(host);
  const stored = listRecords(host, project.folder, options.run);
  if (options.run !== undefined && stored.length === 0) requireRun(project, options.run);
  const records: ListedRecord[] = [];
  for (const record of stored) {
    const run = project.runs.get(record.run), isNewest = records.at(-1)?.run !== record.run;
    const assessed = await assess(host, record, run, termsOf(project, run ?? {}), scanner);
    records.push(describe(assessed, shownPath(host, record.folder), isNewest));
  }
  return { records, listed_at: host.now().toISOString() };
}

function describe(
  { run, standing, stored, error }: Assessment,
  record: string,
  isNewest: boolean,
): ListedRecord {
  return {
    run,
    record,
    state: standing === "open" && !isNewest ? "abandoned" : standing,
    applies: standing === "applies",
    ...stored && { started_at: stored.startedAt },
    ...stored?.ending && { finished_at: stored.ending.finishedAt },
    declared: { ...stored && { command: stored.command }, ...stored?.ending?.result },
    ...stored?.findings.git && { git: stored.findings.git },
    ...stored?.findings.tests && { tests: countsOf(stored.findings.tests) },
    ...error && { reason: explain(error) },
  };
}
