// What a search passes over in `.waybill`, once that has been named.

import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { basename, join } from "../core/paths.ts";
import { isRunsFolder, parseRecordName, STATE_FOLDER } from "../core/state_folder.ts";
import { isOpen } from "../evidence/applies.ts";

/** The rest is the hooks' own bookkeeping. */
const SEARCHED: readonly string[] = ["runs", "delegations"];

/** Leaves out abandoned records: those that are open, while their run has a later one. */
export function withoutWorkInProgress(
  host: Host,
  folder: string,
  entries: DirectoryEntry[],
): DirectoryEntry[] {
  if (basename(folder) === STATE_FOLDER) {
    return entries.filter(({ name }) => SEARCHED.includes(name));
  }
  if (!isRunsFolder(folder)) return entries;
  const newest = new Map<string, number>();
  for (const { run, number } of entries.flatMap(({ name }) => parseRecordName(name) ?? [])) {
    newest.set(run, Math.max(number, newest.get(run) ?? 0));
  }
  return entries.filter(({ name }) => {
    const record = parseRecordName(name);
    return !record || newest.get(record.run) === record.number || !isOpen(host, join(folder, name));
  });
}
