/**
 * waybill keeps what was declared apart from what was observed.
 *
 * Each function takes one options object, whose keys are the command's long flags in camelCase,
 * and returns what that command prints with `--json`. Where a report can say `incomplete`, failing
 * to judge is returned that way. Otherwise, and for options of the wrong shape, the promise
 * rejects with a {@linkcode WaybillError}.
 *
 * It needs Deno 2, with `--allow-read --allow-write --allow-env`.
 *
 * @module
 */

import { callAs } from "./lib/cli/library.ts";
import { begin, type BeginOptions } from "./lib/evidence/begin.ts";
import { exportStatement, type InTotoStatement } from "./lib/evidence/export.ts";
import { finish, type FinishOptions } from "./lib/evidence/finish.ts";
import { inspect, type InspectOptions } from "./lib/evidence/inspect.ts";
import type { EvidenceReport } from "./lib/evidence/report.ts";
import { tests, type TestsOptions, type TestsReport } from "./lib/evidence/tests.ts";

export { type ErrorCode, WaybillError } from "./lib/core/errors.ts";
export type {
  BeginOptions,
  EvidenceReport,
  FinishOptions,
  InspectOptions,
  InTotoStatement,
  TestsOptions,
  TestsReport,
};

/**
 * Snapshots a workspace before a command runs, and writes an open record.
 *
 * @returns The status `open`; or `incomplete`, and then nothing was written.
 *
 * @example
 * ```ts
 * await beginEvidence({ output: "evidence/run1", scope: "arm limits", command: "colcon test" });
 * ```
 */
export function beginEvidence(options: BeginOptions): Promise<EvidenceReport> {
  return callAs("evidence begin", options, begin);
}

/**
 * Snapshots again, stores the command's log and declared result, and closes the record.
 *
 * It works once, also when two race. When it is refused, the record stays open.
 *
 * @example
 * ```ts
 * const { record_digest } = await finishEvidence({
 *   record: "evidence/run1",
 *   exitCode: 0,
 *   log: "test.log",
 *   testResults: ["build"],
 * });
 * ```
 */
export function finishEvidence(options: FinishOptions): Promise<EvidenceReport> {
  return callAs("evidence finish", options, finish);
}

/**
 * Says whether a record still applies. It writes nothing.
 *
 * `consistent` means that nothing differs, whatever the declared exit code.
 *
 * @example
 * ```ts
 * const report = await inspectEvidence({ record: "evidence/run1" });
 * if (report.record_status !== "consistent") console.log(report.observed);
 * ```
 */
export function inspectEvidence(options: InspectOptions): Promise<EvidenceReport> {
  return callAs("evidence inspect", options, inspect);
}

/**
 * Inspects a record, and says whether its tests really ran and none failed.
 *
 * @example
 * ```ts
 * const { tests_status } = await inspectEvidenceTests({ record: "evidence/run1" });
 * ```
 */
export function inspectEvidenceTests(options: TestsOptions): Promise<TestsReport> {
  return callAs("evidence tests", options, tests);
}

/**
 * Turns a finished record into an unsigned in-toto Statement, without looking at the workspace.
 *
 * @throws {WaybillError} If the record is open or damaged, or holds no file.
 *
 * @example
 * ```ts
 * const { subject } = await exportEvidence({ record: "evidence/run1" });
 * ```
 */
export function exportEvidence(options: { record: string }): Promise<InTotoStatement> {
  return callAs("evidence export", options, exportStatement);
}
