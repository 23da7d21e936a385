// Finds, beside one record, the record that was open at a given moment.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { dirname, join } from "../../core/paths.ts";
import { COLCON_IGNORE, MANIFEST } from "./model.ts";
import { type Finished, readFinished } from "./read.ts";

/** A record that seems open for longer has more likely seen the clock leap. */
const MAX_RUN_MS = 24 * 60 * 60 * 1000;

/**
 * Searches the folder that holds `known` for whole records of the same files.
 *
 * The dates of a record's first and last file say when it was open, so only one that fits is read.
 *
 * @returns A function from a file's date to such a record, if there is one.
 */
export function neighbourAt(host: Host, known: Finished): (time: number) => Finished | undefined {
  const parent = dirname(known.folder), entries = attempt(() => host.list(parent));
  const periods = (entries instanceof WaybillError ? [] : entries).flatMap(({ name }) => {
    const folder = join(parent, name);
    const [start, end] = [COLCON_IGNORE, MANIFEST]
      .map((file) => attempt(() => host.stat(join(folder, file))?.mtime));
    const isPeriod = typeof start === "number" && typeof end === "number" &&
      end - start < MAX_RUN_MS;
    return isPeriod ? [{ folder, start, end }] : [];
  });
  const read = new Map<string, Finished | WaybillError>();
  return (time) => {
    for (const { folder, start, end } of periods) {
      if (time < start || time > end) continue;
      const record = read.get(folder) ?? attempt(() => readFinished(host, folder));
      read.set(folder, record);
      if (record instanceof WaybillError || subjectOf(record) !== subjectOf(known)) continue;
      // Copying a record moves its files' dates, but not the times in it.
      if (time >= Date.parse(record.startedAt) && time <= Date.parse(record.ending.finishedAt)) {
        return record;
      }
    }
    return undefined;
  };
}

function subjectOf({ roots, scope }: Finished): string {
  return JSON.stringify([roots[0], scope.watch, scope.exclude, scope.links, scope.gitignore]);
}
