import { sha256Hex } from "../core/digest.ts";
import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { resolve } from "../core/paths.ts";
import { type FileToWrite, replaceFiles } from "../core/write.ts";
import { builtSince } from "./colcon/built.ts";
import { findEditableInstalls } from "./colcon/editable.ts";
import { findOrphans } from "./colcon/orphans.ts";
import { findPackages } from "./colcon/packages.ts";
import type { Change } from "./judge/compare.ts";
import { changesBetween } from "./judge/differences.ts";
import { fingerprint } from "./judge/fingerprint.ts";
import { followBuild } from "./judge/follows.ts";
import { type EvidenceReport, judge } from "./judge/report.ts";
import { settleTerms } from "./judge/terms.ts";
import { keepDisplacedLog, logOfText, takeLog } from "./record/log.ts";
import {
  type DeclaredResult,
  type Ending,
  type EvidenceRecord,
  type Findings,
  type Fingerprints,
  formatTime,
  LOG,
} from "./record/model.ts";
import { withRecord } from "./record/open.ts";
import { readFinished, readManifestBytes } from "./record/read.ts";
import { layOut } from "./record/write.ts";
import { resultsAfter } from "./results/run.ts";
import { capture, captureProduced } from "./snapshot/capture.ts";
import type { Section } from "./snapshot/model.ts";
import { createScanner, type Scan } from "./snapshot/scan.ts";
import { withOutputsOf } from "./snapshot/scope.ts";
import { locateWorkspace } from "./snapshot/workspace.ts";
import { tallyOf } from "./tally.ts";

/** The options of `evidence finish`. Give `exitCode` and `log`, or else `outcome`. */
export interface FinishOptions {
  /** The record's folder. */
  record: string;
  /** The command's exit code, from 0 to 255. It is stored as a claim. */
  exitCode?: number;
  /** Why there is no exit code. */
  outcome?: "timeout" | "unavailable";
  /** The command's output, of at most 16 MiB. `-` reads standard input. */
  log?: string;
  /** Stores the last 16 MiB of a longer log. */
  logTail?: boolean;
  /** Folders in which to count the JUnit and CTest results of this run. Defaults to `begin`'s. */
  testResults?: string[];
}

/** What a named run or a hook may ask for, beyond the command line. */
export interface FinishExtras {
  /** Accepts an exit code without a log. */
  logOptional?: boolean;
  /** The log itself, in place of a file. */
  logText?: string;
  /** The command ended, with an exit code that nobody saw. Only test results can then hold. */
  exitUnknown?: boolean;
  /** The finished record of a build that ran after this record was begun, and before its tests. */
  follows?: string;
  /** The sections that the report judges. All are stored. */
  only?: Section[];
}

export function finish(
  host: Host,
  options: FinishOptions,
  extras: FinishExtras = {},
): Promise<EvidenceReport> {
  return withRecord(host, options, async (begun) => {
    if (!extras.exitUnknown) requireOneResult(options, extras);
    if (begun.ending) throw alreadyFinished(options.record);
    const build = extras.follows === undefined ? undefined : readFinished(host, extras.follows);
    const scope = build ? withOutputsOf(build.scope, begun.scope) : begun.scope;
    const open = { ...begun, scope };
    const terms = settleTerms(host, open, { only: extras.only });
    // The log comes first: on standard input, its end is the command's end.
    const log = extras.logText === undefined
      ? takeLog(host, options.log, options.logTail ?? false)
      : logOfText(extras.logText);
    const logSha256 = sha256Hex(host, log.bytes);

    const [workspace] = locateWorkspace(host, open.roots[0]);
    const tests = await resultsAfter(host, open, options.record, workspace, options.testResults);
    const roots = [workspace, ...open.roots.filter((root) => root !== workspace)] as const;
    const scanner = createScanner(host);
    const { snapshot, scan } = await capture(host, scanner, roots, scope);
    const outputs = await captureProduced(scanner, roots, scope);
    const ending: Ending = {
      after: snapshot,
      produced: outputs?.snapshot,
      finishedAt: formatTime(host.now()),
      logSha256,
      result: { ...declaredOutcome(options, extras), log_source: log.source },
    };
    const { changes, touched } = changesBetween({ ...open, ending });
    const packages = findPackages(host, workspace, scan.outline());
    const { test_folders: _named, results_before: _listing, builds_before, ...fromBegin } =
      open.findings;
    const isStreamed = open.version > 1;
    const record: EvidenceRecord = {
      ...open,
      ending,
      findings: {
        ...fromBegin,
        ...build && { follows: await followBuild(host, scanner, build, roots, scope) },
        touched,
        log_predates_begin: log.mtime !== undefined && log.mtime <= Date.parse(open.startedAt),
        log_tail: log.size > log.bytes.length ? { original_size: log.size } : undefined,
        tests,
        packages,
        built: builds_before && builtSince(host, workspace, builds_before),
        ...surveyInstalls(host, workspace, outputs ? [scan, outputs.scan] : [scan]),
        fingerprints: isStreamed ? fingerprints(host, ending, changes, scope.portable) : undefined,
      },
    };
    const layout = layOut(host, record, scan.fileCount, isStreamed);
    commit(host, options.record, open.digest, { ...log, sha256: logSha256 }, layout.files);
    const filesHashed = scan.fileCount + (outputs?.scan.fileCount ?? 0);
    return judge({
      record,
      digest: layout.digest(),
      workspace,
      terms,
      filesHashed,
      changes,
      packages,
    });
  });
}

/** The scan ran without the lock, so of two that race, the second finds the manifest replaced. */
function commit(
  host: Host,
  record: string,
  openDigest: string,
  log: { bytes: Uint8Array; sha256: string },
  files: readonly FileToWrite[],
): void {
  const folder = resolve(host.cwd(), record);
  host.withLock(folder, () => {
    if (readManifestBytes(host, folder).digest !== openDigest) throw alreadyFinished(record);
    keepDisplacedLog(host, folder, log.sha256);
    replaceFiles(host, folder, [{ name: LOG, content: log.bytes }, ...files]);
  });
}

function declaredOutcome(
  { outcome, exitCode }: FinishOptions,
  { exitUnknown }: FinishExtras,
): Omit<DeclaredResult, "log_source"> {
  return exitUnknown
    ? { outcome: "unknown", exit_code: null }
    : { outcome: outcome ?? "exited", exit_code: exitCode ?? null };
}

function surveyInstalls(host: Host, workspace: string, scans: readonly Scan[]): Findings {
  const editable = findEditableInstalls(host, workspace, scans);
  const orphans = findOrphans(host, workspace, scans);
  return {
    ...editable.length > 0 && { editable_installs: editable },
    ...orphans.length > 0 && { orphans: tallyOf(orphans) },
  };
}

function fingerprints(
  host: Host,
  { after, produced }: Ending,
  changes: readonly Change[],
  portable: boolean,
): Fingerprints {
  return {
    files: fingerprint(host, after, portable),
    produced: produced && fingerprint(host, produced, portable),
    changed_between: [...new Set(changes.map(({ section }) => section))],
  };
}

function requireOneResult({ exitCode, outcome, log }: FinishOptions, extras: FinishExtras): void {
  const refuse = (message: string): WaybillError =>
    new WaybillError("usage", message, {
      remedy: "Give --exit-code and --log, or --outcome if the command did not exit",
    });
  if (exitCode === undefined && outcome === undefined) throw refuse("No result is given");
  if (exitCode !== undefined && outcome) {
    throw refuse("--exit-code and --outcome exclude each other");
  }
  const needsLog = exitCode !== undefined && !extras.logOptional && extras.logText === undefined;
  if (needsLog && log === undefined) throw refuse("--exit-code needs --log");
}

function alreadyFinished(folder: string): WaybillError {
  return new WaybillError("conflict", `The record ${quote(folder)} is already finished`, {
    remedy: "A record is finished once. Use `waybill evidence inspect` to judge it",
  });
}
