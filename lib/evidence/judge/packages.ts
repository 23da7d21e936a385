// Answers by package: which packages' own files changed, and which ran tests.

import { byCodePoint } from "../../core/order.ts";
import { nearest, type Package } from "../colcon/model.ts";
import type { TestCounts } from "../results/model.ts";
import type { TestSummary } from "../results/summary.ts";
import type { Change } from "./compare.ts";
import { isJudged, type Terms } from "./terms.ts";

/** All that can be said of a package without a change, since what it depends on may have one. */
export const UNTOUCHED = "own files unchanged; dependencies not judged";

/** A package among the watched files. What it depends on is never worked out. */
export interface PackageReport extends Package {
  /** How many of the report's changes are to its own files. Null if those were not judged. */
  changes: number | null;
  /** Says what a count of 0 does not mean. */
  note?: typeof UNTOUCHED;
  /** Absent if no result file of it was written during the run. */
  tests?: TestCounts;
}

/** Gives each change to a watched file the name of its package, and counts them. */
export function byPackage(
  packages: readonly Package[],
  changes: readonly Change[],
  terms: Terms,
  tests: TestSummary | undefined,
): { details: Change[]; packages: PackageReport[] } {
  const counts = new Map(Object.entries(tests?.packages ?? {}));
  const reports = new Map(packages.map((one): [string, PackageReport] => {
    const ran = one.ignored ? undefined : counts.get(one.name);
    const changes = isJudged(terms, "files", one.path) ? 0 : null;
    return [one.path, { ...one, changes, ...ran && { tests: ran } }];
  }));
  const details = changes.map((change) => {
    if (change.section !== "files" || reports.size === 0) return change;
    const owner = nearest(reports, change.name);
    if (!owner) return change;
    owner.changes = (owner.changes ?? 0) + 1;
    return { ...change, package: owner.name };
  });
  for (const report of reports.values()) if (report.changes === 0) report.note = UNTOUCHED;
  return { details, packages: [...reports.values()].sort((a, b) => byCodePoint(a.name, b.name)) };
}
