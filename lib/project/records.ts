// The records of named runs: `.waybill/runs/NAME-NUMBER`. Their numbers order them, never a clock.

import type { Host } from "../core/host.ts";
import { formatCount, pastLimit } from "../core/limits.ts";
import { byCodePoint } from "../core/order.ts";
import { dirname, join, relative, resolve } from "../core/paths.ts";
import { findProjectFile } from "../core/project_file.ts";
import { parseRecordName, RUNS_FOLDER } from "../core/state_folder.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";

export const MAX_RECORDS = 100_000;

export interface RunRecord {
  run: string;
  number: number;
  /** Absolute. */
  folder: string;
}

/** An evidence report that also says which record of which run it is about. */
export interface RunReport extends EvidenceReport {
  run: string;
  /** Relative to the current folder. */
  record: string;
}

/** By run, and the newest first. Nothing is opened, so any of them may be open or damaged. */
export function listRecords(host: Host, projectFolder: string, run?: string): RunRecord[] {
  const parent = join(projectFolder, RUNS_FOLDER);
  const entries = host.lstat(parent) ? host.list(parent) : [];
  if (entries.length > MAX_RECORDS) {
    throw pastLimit(
      "The number of records",
      formatCount(MAX_RECORDS),
      `Remove some from ${parent}`,
    );
  }
  return entries
    .flatMap(({ name }) => {
      const parsed = parseRecordName(name);
      return parsed && (run ?? parsed.run) === parsed.run
        ? [{ ...parsed, folder: join(parent, name) }]
        : [];
    })
    .sort((a, b) => byCodePoint(a.run, b.run) || b.number - a.number);
}

/**
 * The record that a name such as `test-3` stands for, as `status` and `list` print it.
 *
 * `undefined` outside a project, and where the text is the path of something.
 */
export function recordNamed(host: Host, text: string): RunRecord | undefined {
  const name = text.includes("/") || host.lstat(text) ? undefined : parseRecordName(text);
  const projectFile = name && findProjectFile(host, host.cwd());
  if (!name || !projectFile) return undefined;
  const folder = join(dirname(projectFile), `${RUNS_FOLDER}/${text}`);
  return host.lstat(folder) && { ...name, folder };
}

/** The folder for a run's next record. Another process may take it first. */
export function nextFolder(host: Host, projectFolder: string, run: string): string {
  const [newest] = listRecords(host, projectFolder, run);
  return join(projectFolder, `${RUNS_FOLDER}/${run}-${(newest?.number ?? 0) + 1}`);
}

/** A record's path as reports give it, and as other commands take it. */
export function shownPath(host: Host, folder: string): string {
  return relative(host.cwd(), resolve(host.cwd(), folder));
}
