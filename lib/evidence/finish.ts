import { sha256Hex } from "../core/digest.ts";
import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { resolve } from "../core/paths.ts";
import { replaceFiles } from "../core/write.ts";
import { capture } from "./snapshot/capture.ts";
import { compare } from "./judge/compare.ts";
import { keepDisplacedLog, takeLog } from "./record/log.ts";
import { withRecord } from "./record/open.ts";
import { type EvidenceRecord, formatTime, LOG } from "./record/model.ts";
import { readManifestBytes } from "./record/read.ts";
import { layOut } from "./record/write.ts";
import { type EvidenceReport, judge } from "./judge/report.ts";
import { createScanner } from "./snapshot/scan.ts";
import { locateWorkspace } from "./snapshot/workspace.ts";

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
  /** Folders in which to count the JUnit and CTest results written since `begin`. */
  testResults?: string[];
}

export function finish(host: Host, options: FinishOptions): Promise<EvidenceReport> {
  return withRecord(host, options, async (open) => {
    requireOneResult(options);
    if (open.ending) throw alreadyFinished(options.record);
    const folder = resolve(host.cwd(), options.record);
    // The log comes first: on standard input, its end is the command's end.
    const log = takeLog(host, options.log, options.logTail ?? false);
    const logSha256 = sha256Hex(host, log.bytes);

    const [workspace] = locateWorkspace(host, open.roots[0]);
    const started = Date.parse(open.startedAt);
    const tests = options.testResults?.length
      ? (await import("./results/gather.ts"))
        .gatherResults(host, options.testResults, { workspace, watch: open.scope.watch, started })
      : undefined;
    const roots = [workspace, ...open.roots.filter((root) => root !== workspace)] as const;
    const { snapshot, scan } = await capture(host, createScanner(host), roots, open.scope);
    const between = compare("between-snapshots", open.before, snapshot, open.scope.portable);

    const record: EvidenceRecord = {
      ...open,
      ending: {
        after: snapshot,
        finishedAt: formatTime(host.now()),
        logSha256,
        result: {
          outcome: options.outcome ?? "exited",
          exit_code: options.exitCode ?? null,
          log_source: log.source,
        },
      },
      findings: {
        follows: open.findings.follows,
        touched: between.touched,
        log_predates_begin: log.mtime !== undefined && log.mtime <= started,
        log_tail: log.size > log.bytes.length ? { original_size: log.size } : undefined,
        tests,
      },
    };
    const layout = layOut(host, record, scan.fileCount);
    // The scan ran without the lock, so of two that race, the second finds the manifest replaced.
    host.withLock(folder, () => {
      if (readManifestBytes(host, folder).digest !== open.digest) {
        throw alreadyFinished(options.record);
      }
      keepDisplacedLog(host, folder, logSha256);
      replaceFiles(host, folder, [{ name: LOG, content: log.bytes }, ...layout.files]);
    });
    return judge({
      record,
      digest: layout.digest(),
      workspace,
      fileCount: scan.fileCount,
      between,
    });
  });
}

function requireOneResult({ exitCode, outcome, log }: FinishOptions): void {
  const refuse = (message: string): WaybillError =>
    new WaybillError("usage", message, {
      remedy: "Give --exit-code and --log, or --outcome if the command did not exit",
    });
  if (exitCode === undefined && outcome === undefined) throw refuse("No result is given");
  if (exitCode !== undefined && outcome) {
    throw refuse("--exit-code and --outcome exclude each other");
  }
  if (exitCode !== undefined && log === undefined) throw refuse("--exit-code needs --log");
}

function alreadyFinished(folder: string): WaybillError {
  return new WaybillError("conflict", `The record ${quote(folder)} is already finished`, {
    remedy: "A record is finished once. Use `waybill evidence inspect` to judge it",
  });
}
