// Which tests fare differently in two records.

import { quote } from "../core/errors.ts";
import { plural } from "../core/limits.ts";
import { sortedUnique } from "../core/order.ts";
import type { Findings } from "../evidence/record/model.ts";
import type { StoredTests, TestCounts } from "../evidence/results/model.ts";
import { summarizeTests, testOutcomes } from "../evidence/results/summary.ts";

/** Each test is named `PACKAGE: NAME`. */
export interface TestChanges {
  /** The regressions. A new test that fails is one, and a new one that is skipped is not. */
  tests: { newly_failed: string[]; newly_skipped: string[]; vanished: string[] };
  other_tests: { newly_passed: string[]; added: string[] };
}

/** Several tests may share a name, so each name has counts. */
type Outcomes = Record<"ok" | "failed" | "skipped" | "all", number>;
const NONE: Outcomes = { ok: 0, failed: 0, skipped: 0, all: 0 };

export function compareTests(older?: StoredTests, newer?: StoredTests): TestChanges {
  const before = byName(older), after = byName(newer);
  const names = sortedUnique([...before.outcomes.keys(), ...after.outcomes.keys()]);
  const where = (holds: (was: Outcomes, now: Outcomes) => boolean): string[] =>
    names.filter((name) =>
      holds(before.outcomes.get(name) ?? NONE, after.outcomes.get(name) ?? NONE)
    );
  const hasStarted = startedBy(where((was, now) => was.all === 0 && now.all > now.skipped));
  const standIns = new Set(
    where((was) => was.failed > 0 && was.failed === was.all).filter(hasStarted),
  );
  const gone = where((was, now) => now.all < was.all).filter((name) => !standIns.has(name));
  return {
    tests: {
      newly_failed: where((was, now) => now.failed > was.failed),
      newly_skipped: where((was, now) => was.all > was.skipped && now.skipped > was.skipped),
      vanished: after.complete ? gone : [],
    },
    other_tests: {
      newly_passed: where((was, now) => was.ok < was.all && now.ok > was.ok),
      added: before.complete ? where((was, now) => was.all === 0 && now.failed === 0) : [],
    },
  };
}

/**
 * Whether a failure stood for tests that could not start, and that are among the new ones.
 *
 * pytest names the module that it could not import. For a crashed program, ament makes up a name.
 */
function startedBy(newTests: readonly string[]): (failure: string) => boolean {
  const packageOf = (name: string): string => name.slice(0, name.indexOf(": "));
  const packages = new Set(newTests.map(packageOf));
  const modules = new Set(
    newTests.flatMap((name) =>
      Array.from(name.matchAll(/\./g), ({ index }) => name.slice(0, index))
    ),
  );
  return (name) =>
    name.endsWith(".missing_result") ? packages.has(packageOf(name)) : modules.has(name);
}

function byName(stored?: StoredTests): { outcomes: Map<string, Outcomes>; complete: boolean } {
  const { tests, complete } = stored ? testOutcomes(stored) : { tests: [], complete: true };
  const outcomes = new Map<string, Outcomes>();
  for (const test of tests) {
    const name = `${test.package}: ${test.name}`, counts = outcomes.get(name) ?? { ...NONE };
    counts[test.outcome]++;
    counts.all++;
    outcomes.set(name, counts);
  }
  return { outcomes, complete };
}

/** Why a regression could hide from {@linkcode compareTests}. */
export function whyNotComparable(...records: { folder: string; findings: Findings }[]): string[] {
  return records.flatMap(({ folder, findings: { tests } }) => {
    if (!tests) return [];
    const doubts = tests.unreadable.length;
    return [
      !testOutcomes(tests).complete &&
      `The record ${quote(folder)} does not name all its tests: an earlier waybill finished it, ` +
        "or it has too many. Compare the counts instead.",
      doubts > 0 &&
      `The record ${quote(folder)} has ${plural(doubts, "result file")} with no clear outcome. ` +
        "`waybill evidence tests` names them.",
    ].filter((reason) => reason !== false);
  });
}

export function countsOf(stored: StoredTests): TestCounts {
  const { total, failed, skipped } = summarizeTests(stored);
  return { total, failed, skipped };
}
