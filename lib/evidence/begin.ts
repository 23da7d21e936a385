import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { isWithin, join, relative, resolve } from "../core/paths.ts";
import { createFolder, requireAbsent } from "../core/write.ts";
import { capture } from "./snapshot/capture.ts";
import { ENVIRONMENT_SEMANTICS } from "./snapshot/environment.ts";
import { compileExcludes, isExcludedBelow } from "./snapshot/excludes.ts";
import { COLCON_IGNORE, type EvidenceRecord, formatTime } from "./record/model.ts";
import { layOut } from "./record/write.ts";
import { reasonsFor } from "./snapshot/refusal.ts";
import { type EvidenceReport, incomplete, judge, type Known } from "./judge/report.ts";
import { createScanner } from "./snapshot/scan.ts";
import { buildScope, type Scope, type ScopeOptions } from "./snapshot/scope.ts";
import {
  anchorInWorkspace,
  locateWorkspace,
  normalizeWatch,
  splitAtMissing,
} from "./snapshot/workspace.ts";

/** The options of `evidence begin`. */
export interface BeginOptions extends ScopeOptions {
  /** Defaults to the current folder. */
  workspace?: string;
  /** A new folder for the record, outside the watched paths. Its parents are created. */
  output: string;
  /** What the run is meant to show. */
  scope: string;
  /** The command that the caller will run. waybill never runs it. */
  command: string;
  /** Paths in the workspace to snapshot. Defaults to `src`. */
  watch?: string[];
  /** The record of the build that this run tests. */
  follows?: string;
}

/** The kernel stamps files from a clock that lags by up to one tick, which is at most this long. */
const CLOCK_TICK_MS = 10;

export async function begin(host: Host, options: BeginOptions): Promise<EvidenceReport> {
  const known: Known = { declared: { command: options.command, scope: options.scope } };
  try {
    const started = host.now();
    const report = await openRecord(host, options, started, known);
    // Whatever the caller writes next must look newer than the record.
    const wait = Math.min(started.getTime() - host.now().getTime(), 0) + CLOCK_TICK_MS + 2;
    if (wait > 0) await new Promise((resume) => setTimeout(resume, wait));
    return report;
  } catch (error) {
    return incomplete(known, reasonsFor(error));
  }
}

async function openRecord(
  host: Host,
  options: BeginOptions,
  started: Date,
  known: Known,
): Promise<EvidenceReport> {
  for (const key of ["scope", "command"] as const) {
    if (options[key].trim()) continue;
    throw new WaybillError("usage", `--${key} is blank`, {
      remedy: "Say what will run and what it is meant to show; the record is read by others",
    });
  }
  const roots = locateWorkspace(host, options.workspace ?? "."), [workspace] = roots;
  const watch = normalizeWatch(host, roots, options.watch?.length ? options.watch : ["src"]);
  const exclude = options.exclude?.map((pattern) => anchorInWorkspace(pattern, roots));
  const scope = buildScope(watch, { ...options, exclude }, crypto.randomUUID());
  Object.assign(known, { watch, exclude: scope.exclude });
  requirePresent(host, workspace, watch);

  const output = resolve(host.cwd(), options.output);
  requireAbsent(host, output);
  const { firstNew } = splitAtMissing(host, output);
  requireUnwatched(options.output, firstNew, scope, [[".", workspace]]);

  const scanner = createScanner(host);
  const follows = options.follows === undefined
    ? undefined
    : await (await import("./judge/follows.ts")).followBuild(
      host,
      scanner,
      options.follows,
      roots,
      scope,
    );
  const { snapshot, scan } = await capture(host, scanner, roots, scope);
  // A walk through a folder that holds the workspace stops at the workspace.
  const linked = [...scan.linkedFolders].filter(([, real]) =>
    !isWithin(real, workspace) || !isWithin(workspace, firstNew)
  );
  requireUnwatched(options.output, firstNew, scope, linked);

  const record: EvidenceRecord = {
    roots,
    purpose: options.scope,
    command: options.command,
    scope,
    startedAt: formatTime(started),
    environmentSemantics: ENVIRONMENT_SEMANTICS,
    before: snapshot,
    findings: { follows },
    foreign: new Map(),
  };
  const layout = layOut(host, record, scan.fileCount);
  createFolder(host, output, [{ name: COLCON_IGNORE, content: "" }, ...layout.files]);
  return judge({ record, digest: layout.digest(), workspace, fileCount: scan.fileCount });
}

function requirePresent(host: Host, workspace: string, watch: readonly string[]): void {
  const missing = watch.filter((path) => !host.lstat(join(workspace, path)));
  if (missing.length === 0) return;
  const message = `Cannot watch ${missing.slice(0, 20).map(quote).join(", ")}: ` +
    `the workspace ${quote(workspace)} has no such path`;
  throw new WaybillError("not-found", message, {
    remedy: "Check --workspace, or name the paths with --watch, relative to the workspace",
  });
}

/**
 * A record inside what it watches would differ from itself for ever.
 *
 * @param firstNew The topmost folder that writing the record creates, resolved.
 * @param folders Resolved folders, by the workspace-relative path at which the scan sees them.
 */
function requireUnwatched(
  output: string,
  firstNew: string,
  scope: Scope,
  folders: readonly (readonly [seenAt: string, real: string])[],
): void {
  const isExcluded = compileExcludes(scope.exclude);
  const reaches = (root: string, path: string): boolean =>
    isWithin(root, path) && !isExcludedBelow(isExcluded, root, path, true);
  for (const [seenAt, real] of folders) {
    if (!isWithin(real, firstNew)) continue;
    const root = scope.watch.find((root) => reaches(root, join(seenAt, relative(real, firstNew))));
    if (root === undefined) continue;
    const message = `The record ${quote(output)} would lie inside the watched path ${quote(root)}`;
    throw new WaybillError("usage", message, {
      remedy: "Choose an --output outside it, or --exclude the folder that holds records",
    });
  }
}
