// Whether tests really ran, and whether that still means anything.

import { quote } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { plural } from "../core/limits.ts";
import { inspect, type InspectOptions } from "./inspect.ts";
import type { EvidenceReport } from "./judge/report.ts";
import type { TestCounts } from "./results/model.ts";

/** The options of `evidence tests`. */
export interface TestsOptions extends InspectOptions {
  /** Packages that must each have run a test. A failure in any other still counts. */
  packages?: string[];
}

/** An evidence report, with a verdict on the record's test results. */
export interface TestsReport extends EvidenceReport {
  /**
   * - `no-failures`: tests ran, none failed, and the record is consistent.
   * - `failures`: a test failed.
   * - `inconclusive`: `tests_reasons` says why, and this outranks `failures`.
   */
  tests_status: "no-failures" | "failures" | "inconclusive";
  tests_reasons: string[];
}

export async function tests(host: Host, options: TestsOptions): Promise<TestsReport> {
  return judgeTests(await inspect(host, options), options.packages);
}

export function judgeTests(report: EvidenceReport, packages: readonly string[] = []): TestsReport {
  const { tests, notes } = report.observed;
  const reasons: string[] = [];
  if (report.record_status !== "consistent") {
    reasons.push(`The record is ${report.record_status}, so its results may not apply.`);
  }
  for (const note of notes) if (note.code === "stale-build") reasons.push(note.message);
  if (tests) {
    if (tests.unreadable.length > 0) {
      reasons.push(`${plural(tests.unreadable.length, "result file")} could not be read.`);
    }
    const byName = new Map(Object.entries(tests.packages));
    const judged: [where: string, counts: TestCounts | undefined][] = packages.length > 0
      ? packages.map((name) => [` in the package ${quote(name)}`, byName.get(name)])
      : [["", tests]];
    for (const [where, counts] of judged) {
      if (!counts?.total) reasons.push(`No test ran${where}.`);
      else if (counts.total === counts.skipped) reasons.push(`Every test was skipped${where}.`);
    }
  } else if (report.record_status !== "incomplete") {
    reasons.push("The record holds no test results: it was finished without --test-results.");
  }
  return {
    tests_status: reasons.length > 0 ? "inconclusive" : tests?.failed ? "failures" : "no-failures",
    tests_reasons: reasons,
    ...report,
  };
}
