// The evidence commands, given either a record's folder or a named run.
//
// Given a folder alone, `waybill.json` alters no result. Each imports its code when called,
// as they run around every test run.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type * as beginning from "../evidence/begin.ts";
import type * as finishing from "../evidence/finish.ts";
import type * as inspecting from "../evidence/inspect.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";
import type * as testing from "../evidence/tests.ts";
import type { Project } from "./settings.ts";

interface Named {
  /** A run of `waybill.json`. Its keys stand in for the options that are not given. */
  run?: string;
}

/** The options of `evidence begin`. Without `run`, it needs `output`, `scope` and `command`. */
export interface BeginRunOptions extends Partial<beginning.BeginOptions>, Named {}
/** The options of `evidence finish`. Without `record`, it finishes a named run's open record. */
export interface FinishRunOptions extends Partial<finishing.FinishOptions>, Named {}
/** The options of `evidence inspect`. It needs `record` or `run`. */
export interface InspectRunOptions extends Partial<inspecting.InspectOptions>, Named {}
/** The options of `evidence tests`. `record` may be a pack. With one test run, it needs none. */
export interface TestsRunOptions extends Partial<testing.TestsOptions>, Named {}

/** Which record a report is about, where the caller did not name its folder. */
export interface Located extends Named {
  /** Relative to the current folder. */
  record?: string;
}

export async function begin(
  host: Host,
  { run, ...flags }: BeginRunOptions,
): Promise<EvidenceReport & Located> {
  if (run !== undefined) {
    const { beginRun } = await import("./begin_run.ts");
    return await inProject(host, run, (project) => beginRun(host, project, run, flags));
  }
  const { output, scope, command } = flags;
  if (output !== undefined && scope !== undefined && command !== undefined) {
    const { begin } = await import("../evidence/begin.ts");
    return await begin(host, { ...flags, output, scope, command });
  }
  const missing = Object.entries({ output, scope, command }).filter(([, text]) =>
    text === undefined
  );
  throw new WaybillError("usage", `Missing ${missing.map(([key]) => `--${key}`).join(", ")}`, {
    remedy: "Give them, or name a run of waybill.json, as in `waybill evidence begin test`",
  });
}

export async function finish(
  host: Host,
  options: FinishRunOptions,
): Promise<EvidenceReport & Located> {
  const { run, record, ...flags } = await withNameResolved(host, options);
  if (record !== undefined && run === undefined) {
    const { finish } = await import("../evidence/finish.ts");
    return await withHint(host, record, await finish(host, { ...flags, record }));
  }
  const { finishRun } = await import("./finish_run.ts");
  return await inProject(
    host,
    run,
    (project) => finishRun(host, project, run, { ...flags, record }),
  );
}

export async function inspect(
  host: Host,
  options: InspectRunOptions,
): Promise<EvidenceReport & Located> {
  const { run, record, ...flags } = await withNameResolved(host, options);
  if (record !== undefined && run === undefined) {
    const { inspect } = await import("../evidence/inspect.ts");
    return await withHint(host, record, await inspect(host, { ...flags, record }));
  }
  if (run === undefined) throw missingRecord();
  const { inspectRun } = await import("./inspect_run.ts");
  return await inProject(
    host,
    run,
    (project) => inspectRun(host, project, run, { ...flags, record }),
  );
}

export async function tests(
  host: Host,
  options: TestsRunOptions,
): Promise<testing.TestsReport & Located> {
  const { run, record, ...flags } = await withNameResolved(host, options);
  if (record !== undefined && run === undefined) {
    const judge = host.stat(record)?.kind === "file" && !record.endsWith(".json")
      ? (await import("../verify/pack/tests.ts")).testsInPack
      : (await import("../evidence/tests.ts")).tests;
    return await withHint(host, record, await judge(host, { ...flags, record }));
  }
  const { testsOfRun } = await import("./inspect_run.ts");
  const { judgeTests } = await import("../evidence/tests.ts");
  const report = await inProject(
    host,
    run,
    (project) => testsOfRun(host, project, run, { ...flags, record }),
  );
  return "tests_status" in report ? report : judgeTests(report);
}

/** The record that `evidence export` prints. */
export async function recordToExport(host: Host, options: Located): Promise<string> {
  const { run, record } = await withNameResolved(host, options);
  if (record !== undefined) return record;
  if (run === undefined) throw missingRecord();
  const { requireProject, requireRun } = await import("./settings.ts");
  const { requireRecord } = await import("./choose.ts");
  const project = requireProject(host);
  return (await requireRecord(host, project, requireRun(project, run))).folder;
}

/** A name such as `test-3` stands for that record's folder together with its run. */
async function withNameResolved<Options extends Located>(
  host: Host,
  options: Options,
): Promise<Options> {
  const { run, record } = options;
  if (record === undefined || attempt(() => host.lstat(record))) return options;
  const { recordNamed, shownPath } = await import("./records.ts");
  const named = recordNamed(host, record);
  if (!named) return options;
  return { ...options, run: run ?? named.run, record: shownPath(host, named.folder) };
}

/** `begin` takes a run's name as its argument, so people give it to the other commands too. */
async function withHint<Report extends EvidenceReport>(
  host: Host,
  given: string,
  report: Report,
): Promise<Report> {
  if (report.record_digest !== null || given.includes("/")) return report;
  const { findProject } = await import("./settings.ts");
  if (attempt(() => findProject(host)?.runs.has(given)) === true) {
    report.observed.reasons.push(`To name the run of waybill.json, write --run ${given}.`);
  }
  return report;
}

function missingRecord(): WaybillError {
  return new WaybillError("usage", "Missing record DIR", {
    remedy: "Name a record's folder, or, where there is a waybill.json, one of its runs with --run",
  });
}

/** A usage error is thrown. Any other failure is an `incomplete` report, as with a folder. */
async function inProject<Report>(
  host: Host,
  run: string | undefined,
  operation: (project: Project) => Promise<Report>,
): Promise<Report | EvidenceReport> {
  const { findProject, noProject } = await import("./settings.ts");
  try {
    const project = findProject(host);
    if (project) return await operation(project);
    throw run === undefined ? missingRecord() : noProject(host);
  } catch (error) {
    if (error instanceof WaybillError && error.code === "usage") throw error;
    const { incomplete } = await import("../evidence/judge/report.ts");
    const { reasonsFor } = await import("../evidence/snapshot/refusal.ts");
    return incomplete({ declared: {} }, reasonsFor(error));
  }
}
