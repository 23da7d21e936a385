import { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { isWithin, resolve } from "../core/paths.ts";
import { pause } from "../core/pause.ts";
import { createFolder, requireAbsent } from "../core/write.ts";
import { type EvidenceReport, incomplete, judge, type Known } from "./judge/report.ts";
import { settleTerms } from "./judge/terms.ts";
import { COLCON_IGNORE, type EvidenceRecord, formatTime } from "./record/model.ts";
import { layOut } from "./record/write.ts";
import { resultsBefore } from "./results/run.ts";
import { capture, captureProduced } from "./snapshot/capture.ts";
import { ENVIRONMENT_SEMANTICS } from "./snapshot/environment.ts";
import { STORE } from "./snapshot/excludes.ts";
import { requirePresent, requireUnwatched } from "./snapshot/places.ts";
import { reasonsFor } from "./snapshot/refusal.ts";
import { createScanner } from "./snapshot/scan.ts";
import { buildScope, producedScope, type Scope, type ScopeOptions } from "./snapshot/scope.ts";
import {
  anchorInWorkspace,
  locateWorkspace,
  normalizePaths,
  type Roots,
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
  /** Paths that the command writes, such as `install`. They are hashed at `finish`. */
  produced?: string[];
  /** Folders that will hold test results. `finish` reads them without being told again. */
  testResults?: string[];
  /** Stores each watched git checkout's commit, and whether its files were modified. */
  git?: boolean;
  /** Leaves out the untracked files that git ignores. */
  gitignore?: boolean;
}

/**
 * What begins a record that the caller does not name. Either keeps the manifest small, so that
 * many records are quick to search. A hook does not see the shell's settings, so it stores none.
 */
export type Origin = "run" | "hook";

/** The kernel stamps files from a clock that lags by up to one tick, which is at most this long. */
const CLOCK_TICK_MS = 10;

export async function begin(
  host: Host,
  options: BeginOptions,
  origin?: Origin,
): Promise<EvidenceReport> {
  const known: Known = { declared: { command: options.command, scope: options.scope } };
  try {
    return await openRecord(host, options, origin, known);
  } catch (error) {
    return incomplete(known, reasonsFor(error));
  }
}

/**
 * As `begin`, but throws where that reports `incomplete`: with `conflict` if the output exists.
 *
 * @param known Receives what is learnt on the way.
 */
export async function openRecord(
  host: Host,
  options: BeginOptions,
  origin?: Origin,
  known: Known = { declared: {} },
): Promise<EvidenceReport> {
  const started = host.now();
  requireStatements(options);
  const roots = locateWorkspace(host, options.workspace ?? "."), [workspace] = roots;
  const build = options.follows === undefined
    ? undefined
    : (await import("./record/read.ts")).readFinished(host, options.follows);
  const scope = await scopeFor(host, roots, options, origin, build?.scope);
  Object.assign(known, { watch: scope.watch, exclude: scope.exclude });
  requirePresent(host, workspace, scope.watch);

  const output = resolve(host.cwd(), options.output);
  requireAbsent(host, output);
  const { firstNew } = splitAtMissing(host, output);
  requireUnwatched(options.output, firstNew, scope, [[".", workspace]]);
  requireUnwatched(options.output, firstNew, producedScope(scope), [[".", workspace]]);

  const scanner = createScanner(host);
  const follows = build &&
    await (await import("./judge/follows.ts")).followBuild(host, scanner, build, roots, scope);
  const inherited = build?.ending.produced && await captureProduced(scanner, roots, scope);
  const { snapshot, scan } = await capture(host, scanner, roots, scope);
  // A walk through a folder that holds the workspace stops at the workspace.
  const linked = [...scan.linkedFolders].filter(([, real]) =>
    !isWithin(real, workspace) || !isWithin(workspace, firstNew)
  );
  requireUnwatched(options.output, firstNew, scope, linked);
  const git = options.git
    ? await (await import("./git/survey.ts")).surveyCheckouts(host, workspace, scope, scan)
    : undefined;

  const record: EvidenceRecord = {
    roots,
    purpose: options.scope,
    command: options.command,
    // Other readers of the record leave the store out only if a pattern tells them to.
    scope: scan.passedStore ? { ...scope, exclude: [...scope.exclude, STORE] } : scope,
    startedAt: formatTime(started),
    environmentSemantics: ENVIRONMENT_SEMANTICS,
    before: snapshot,
    producedBefore: inherited?.snapshot,
    findings: { follows, git, ...await resultsBefore(host, workspace, scope, options.testResults) },
    foreign: new Map(),
  };
  const layout = layOut(host, record, scan.fileCount, origin !== undefined);
  createFolder(host, output, [{ name: COLCON_IGNORE, content: "" }, ...layout.files]);

  // Whatever the caller writes next must look newer than the record.
  const wait = Math.min(started.getTime() - host.now().getTime(), 0) + CLOCK_TICK_MS + 2;
  if (wait > 0) await pause(wait);
  return judge({
    record,
    digest: layout.digest(),
    workspace,
    terms: settleTerms(host, record, {}),
    filesHashed: scan.fileCount + (inherited?.scan.fileCount ?? 0),
    changes: [],
    packages: [],
  });
}

function requireStatements(options: BeginOptions): void {
  const blank = (["scope", "command"] as const).find((key) => !options[key].trim());
  if (!blank) return;
  throw new WaybillError("usage", `--${blank} is blank`, {
    remedy: "Say what will run and what it is meant to show; the record is read by others",
  });
}

async function scopeFor(
  host: Host,
  roots: Roots,
  options: BeginOptions,
  origin: Origin | undefined,
  build: Scope | undefined,
): Promise<Scope> {
  const watched = options.watch?.length ? options.watch : ["src"];
  const watch = normalizePaths(host, roots, watched, "watched");
  const produced = normalizePaths(host, roots, options.produced ?? [], "produced");
  const exclude = options.exclude?.map((pattern) => anchorInWorkspace(pattern, roots));
  const scope = {
    ...buildScope({ watch, produced }, { ...options, exclude }, build),
    seesEnvironment: origin !== "hook",
  };
  if (!options.gitignore) return scope;
  return await (await import("./git/gather_ignores.ts")).withIgnores(host, roots[0], scope);
}
