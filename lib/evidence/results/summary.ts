import { byCodePoint } from "../../core/order.ts";
import type { StoredTests, TestCounts } from "./model.ts";

/** The tests found in result files written between `begin` and `finish`. */
export interface TestSummary extends TestCounts {
  packages: Record<string, TestCounts>;
  /** The failing tests' names. */
  failures: string[];
  /** Result files from before `begin`, which are not counted. */
  stale: string[];
  /** Files that may be results, but are cut or malformed. */
  unreadable: string[];
  /** Parallel to `unreadable`. */
  unreadable_reasons: string[];
}

/** Each unreadable file with its reason. */
export function describeUnreadable(tests: TestSummary): string[] {
  return tests.unreadable.map((path, at) => `${path}: ${tests.unreadable_reasons[at]}`);
}

export function summarizeTests({ files, stale, unreadable }: StoredTests): TestSummary {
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
  return {
    ...all,
    packages: Object.fromEntries([...packages].sort(([a], [b]) => byCodePoint(a, b))),
    failures: files.flatMap((file) => file.failures),
    stale,
    unreadable: unreadable.map(({ path }) => path),
    unreadable_reasons: unreadable.map(({ reason }) => reason),
  };
}
