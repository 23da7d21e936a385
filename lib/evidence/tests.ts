// Whether tests really ran, and whether that still means anything.

import { quote } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { plural } from "../core/limits.ts";
import { inspect, type InspectOptions } from "./inspect.ts";
import type { EvidenceReport } from "./judge/report.ts";
import type { TestCounts } from "./results/model.ts";
import type { TestSummary } from "./results/summary.ts";
import type { Scanner } from "./snapshot/scan.ts";

/** Which packages must have run a test. A failure in any other still counts. */
export interface CoverageOptions {
  /** Packages that must each have run a test. */
  packages?: string[];
  /** Every package among the watched files must have, except those that colcon passes over. */
  allPackages?: boolean;
}

/** The options of `evidence tests`. */
export interface TestsOptions extends InspectOptions, CoverageOptions {}

/** An evidence report, with a verdict on the record's test results. */
export interface TestsReport extends EvidenceReport {
  /**
   * - `no-failures`: tests ran to their end, none failed, and the record is consistent.
   * - `failures`: a test failed.
   * - `inconclusive`: `tests_reasons` says why, and this outranks `failures`.
   */
  tests_status: "no-failures" | "failures" | "inconclusive";
  tests_reasons: string[];
}

export async function tests(
  host: Host,
  options: TestsOptions,
  scanner?: Scanner,
): Promise<TestsReport> {
  return judgeTests(await inspect(host, options, scanner), options);
}

export function judgeTests(report: EvidenceReport, coverage: CoverageOptions = {}): TestsReport {
  const { record_status: status, declared, observed } = report, { tests } = observed;
  const reasons: string[] = [];
  if (status !== "consistent") {
    reasons.push(`The record is ${status}, so its results may not apply.`);
  }
  for (const note of observed.notes) if (note.code === "stale-build") reasons.push(note.message);
  if (tests) {
    reasons.push(...unfinished(tests, declared.exit_code), ...uncovered(report, tests, coverage));
  } else if (status !== "incomplete") {
    reasons.push("The record holds no test results: it was finished without --test-results.");
  }
  return {
    tests_status: reasons.length > 0 ? "inconclusive" : tests?.failed ? "failures" : "no-failures",
    tests_reasons: reasons,
    ...report,
  };
}

/** The signs that the results which were read are not all that there is to know. */
function unfinished(tests: TestSummary, exitCode: number | null | undefined): string[] {
  const reasons: string[] = [], { unreadable, unsettled } = tests;
  if (unreadable.length > 0) {
    reasons.push(`${plural(unreadable.length, "result file")} could not be read.`);
  }
  if (unsettled.length > 0) {
    reasons.push(
      `${plural(unsettled.length, "result file leaves", "result files leave")} the outcome open.`,
    );
  }
  if (exitCode && tests.failed === 0) {
    reasons.push(
      `The declared exit code is ${exitCode}, although no result shows a failure. The run was ` +
        "cut short, or something failed without writing a result.",
    );
  }
  return reasons;
}

function uncovered(
  { observed }: EvidenceReport,
  tests: TestSummary,
  coverage: CoverageOptions,
): string[] {
  const { packages: named = [], allPackages } = coverage;
  const byName = new Map(Object.entries(tests.packages));
  const shortfall = (counts: TestCounts | undefined, where: string): string[] => {
    if (!counts?.total) return [`No test ran${where}.`];
    return counts.total === counts.skipped ? [`Every test was skipped${where}.`] : [];
  };
  const reasons = named.length === 0
    ? shortfall(tests, "")
    : named.flatMap((name) => shortfall(byName.get(name), ` in the package ${quote(name)}`));
  if (!allPackages) return reasons;

  const watched = observed.packages?.filter(({ ignored }) => !ignored) ?? [];
  if (watched.length === 0) {
    return [...reasons, "--all-packages finds no package.xml among the watched files."];
  }
  const idle = watched.filter(({ tests }) => !tests || tests.total === tests.skipped);
  if (idle.length === 0) return reasons;
  const names = idle.map(({ name }) => quote(name)).join(", ");
  return [...reasons, `No test ran in ${plural(idle.length, "watched package")}: ${names}.`];
}
