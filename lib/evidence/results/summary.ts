// Stored test results as reports show them.

import { byCodePoint } from "../../core/order.ts";
import type { Doubt, ResultFile, StoredTests, TestCounts, TestOutcome } from "./model.ts";

/** The tests found in result files written between `begin` and `finish`. */
export interface TestSummary extends TestCounts {
  packages: Record<string, TestCounts>;
  /** The failing tests' names. */
  failures: string[];
  /** Parallel to `failures`: the start of each one's message, which may be empty. */
  messages: string[];
  /** The skipped and disabled tests' names. */
  skips: string[];
  /** Result files from before `begin`, which are not counted. */
  stale: string[];
  /** The packages that have only such files. */
  stale_packages: string[];
  /** Files that may be results, but are cut or malformed. */
  unreadable: string[];
  /** Parallel to `unreadable`. */
  unreadable_reasons: string[];
  /** Files that leave the result open, such as that of an interrupted run. */
  unsettled: Doubt[];
}

interface NamedTest {
  package: string;
  name: string;
  outcome: TestOutcome;
}

/** Each file that leaves the run in doubt, with its reason. */
export function describeDoubts(tests: TestSummary): { unreadable: string[]; unsettled: string[] } {
  return {
    unreadable: tests.unreadable.map((path, at) => `${path}: ${tests.unreadable_reasons[at]}`),
    unsettled: tests.unsettled.map(({ path, reason }) => `${path}: ${reason}`),
  };
}

export function summarizeTests(stored: StoredTests): TestSummary {
  const { files, stale } = stored;
  const none = (): TestCounts => ({ total: 0, failed: 0, skipped: 0 });
  const all = none(), packages = new Map<string, TestCounts>();
  for (const file of files) {
    const own = packages.get(file.package) ?? none();
    packages.set(file.package, own);
    for (const counts of [all, own]) {
      counts.total += file.total;
      counts.failed += file.failed;
      counts.skipped += file.skipped;
    }
  }
  const unreadable = stored.unreadable.filter(({ unsettled }) => !unsettled);
  return {
    ...all,
    packages: Object.fromEntries([...packages].sort(([a], [b]) => byCodePoint(a, b))),
    failures: files.flatMap((file) => file.failures),
    messages: files.flatMap((file) => file.failures.map((_, at) => file.messages?.[at] ?? "")),
    skips: files.flatMap((file) => namesOf(file, "skipped")),
    stale,
    stale_packages: stored.stale_packages ?? [],
    unreadable: unreadable.map(({ path }) => path),
    unreadable_reasons: unreadable.map(({ reason }) => reason),
    unsettled: stored.unreadable.filter(({ unsettled }) => unsettled)
      .map(({ path, reason }) => ({ path, reason })),
  };
}

/**
 * Every test that a record names.
 *
 * `complete` is false if it counts more: past the limit on names, or where an earlier waybill
 * finished it and named only the failures.
 */
export function testOutcomes({ files }: StoredTests): { tests: NamedTest[]; complete: boolean } {
  const tests = files.flatMap((file) =>
    (["failed", "skipped", "ok"] as const).flatMap((outcome) =>
      namesOf(file, outcome).map((name) => ({ package: file.package, name, outcome }))
    )
  );
  const complete = files.every(({ unnamed, total, failed, ok_names, skipped_names }) =>
    !unnamed && (total === failed || (ok_names ?? skipped_names) !== undefined)
  );
  return { tests, complete };
}

function namesOf(file: ResultFile, outcome: TestOutcome): string[] {
  if (outcome === "failed") return file.failures;
  return (outcome === "ok" ? file.ok_names : file.skipped_names)?.split("\n").slice(0, -1) ?? [];
}
