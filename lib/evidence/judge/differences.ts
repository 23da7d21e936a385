// Gathers what differs in the two phases of a finished record.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isWithin, join, relative } from "../../core/paths.ts";
import type { Ending, EvidenceRecord } from "../record/model.ts";
import { filesOf } from "../snapshot/capture.ts";
import { captureEnvironment } from "../snapshot/environment.ts";
import type { Entry, Snapshot } from "../snapshot/model.ts";
import type { Scan, Scanner } from "../snapshot/scan.ts";
import { producedScope } from "../snapshot/scope.ts";
import type { Roots } from "../snapshot/workspace.ts";
import type { Tally } from "../tally.ts";
import { type Change, compare, compareEnvironments, type EnvironmentChange } from "./compare.ts";
import { type Mapping, reaches, type Terms } from "./terms.ts";

export type FinishedRecord = EvidenceRecord & { ending: Ending };

/** What changed from `begin` to `finish`, in every section. */
export function changesBetween(record: FinishedRecord): { changes: Change[]; touched: Tally } {
  const { scope, before, producedBefore, ending } = record;
  const watched = compare("between-snapshots", before, ending.after, scope.portable);
  const produced = producedBefore && ending.produced &&
    compare("between-snapshots", producedBefore, ending.produced, scope.portable, "produced");
  const inherited = produced?.files.filter(({ name }) =>
    !scope.produced?.own.some((output) => isWithin(output, name))
  );
  return {
    changes: [...watched.files, ...watched.environment, ...inherited ?? []],
    touched: watched.touched,
  };
}

export interface SinceFinish {
  changes: Change[];
  filesHashed: number;
  /** The recorded files that were looked for, and how many of them are gone. */
  fileCount: number;
  filesRemoved: number;
}

/** Scans what the terms name, and compares it with the record. */
export async function changesSince(
  host: Host,
  scanner: Scanner,
  record: FinishedRecord,
  roots: Roots,
  terms: Terms,
): Promise<SinceFinish> {
  const since: SinceFinish = { changes: [], filesHashed: 0, fileCount: 0, filesRemoved: 0 };
  const seen = new Set<Mapping>();
  for (const section of terms.judged) {
    if (section === "environment") {
      since.changes = since.changes.concat(environmentSince(host, record, roots));
      continue;
    }
    const recorded = section === "files" ? record.ending.after : record.ending.produced;
    if (!recorded) continue;
    const scope = section === "files" ? record.scope : producedScope(record.scope);
    const add = (was: Snapshot, now: Snapshot, scan: Scan): number => {
      const { files, fileCount, filesRemoved } = compare(
        "since-finish",
        was,
        now,
        scope.portable,
        section,
      );
      since.changes = since.changes.concat(files);
      since.filesHashed += scan.fileCount;
      since.fileCount += fileCount;
      since.filesRemoved += filesRemoved;
      return fileCount;
    };
    if (terms.mappings.length === 0) {
      const scan = await scanner(roots[0], scope);
      add(recorded, filesOf(scan, roots), scan);
    }
    for (const mapping of terms.mappings) {
      if (!reaches(record.scope, section, mapping.from)) continue;
      const scan = await scanner(mapping.to, scope, mapping.from);
      const now = asRecorded(scan, mapping, record);
      if (add(below(recorded, mapping.from), below(now, mapping.from), scan) > 0) seen.add(mapping);
    }
  }
  const empty = terms.mappings.find((mapping) => !seen.has(mapping));
  if (!empty) return since;
  throw new WaybillError("usage", `The record has no file in the folder ${quote(empty.from)}`, {
    remedy: "Check the path before the equals sign of --map",
  });
}

export function environmentSince(
  host: Host,
  { scope, ending }: FinishedRecord,
  roots: Roots,
): EnvironmentChange[] {
  const now = { roots, environment: captureEnvironment(host, scope, roots) };
  return compareEnvironments("since-finish", ending.after, now, scope.portable);
}

/** The entries in a folder. Its own mode and kind belong to the place, and are left out. */
function below(snapshot: Snapshot, folder: string): Snapshot {
  function* entries(): Generator<Entry> {
    for (const entry of snapshot.entries()) {
      if (entry.path !== folder && isWithin(folder, entry.path)) yield entry;
    }
  }
  return { roots: snapshot.roots, environment: new Map(), entries };
}

/** In a portable record, a link into the mapped folder moves with it, as one into a workspace does. */
function asRecorded(scan: Scan, { from, to }: Mapping, { roots, scope }: EvidenceRecord): Snapshot {
  function* entries(): Generator<Entry> {
    for (const entry of scan.entries()) {
      const { target } = entry;
      yield scope.portable && target && isWithin(to, target)
        ? { ...entry, target: join(join(roots[0], from), relative(to, target)) }
        : entry;
    }
  }
  return { roots, environment: new Map(), entries };
}
