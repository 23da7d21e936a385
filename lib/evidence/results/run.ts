// What `begin` and `finish` do about test results. The code that reads them is loaded only where
// there are some, as these commands run around every build too.

import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { join, resolve } from "../../core/paths.ts";
import { buildDates } from "../colcon/built.ts";
import { COLCON_IGNORE, type EvidenceRecord, type Findings } from "../record/model.ts";
import type { Scope } from "../snapshot/scope.ts";
import { storedPath } from "../snapshot/workspace.ts";
import { findResultFolder, isFolder, requireResultFolder, usualResultFolders } from "./folders.ts";
import type { StoredTests } from "./model.ts";

/**
 * Lists what earlier runs of tests and builds left, so that `finish` can tell what this one adds.
 *
 * The usual folders are listed beside the named ones, as `finish` may be the first to name any.
 */
export async function resultsBefore(
  host: Host,
  workspace: string,
  { watch }: Scope,
  testResults: readonly string[] = [],
): Promise<Pick<Findings, "test_folders" | "results_before" | "builds_before">> {
  const named = testResults.map((folder) =>
    findResultFolder(host, folder, workspace) ?? resolve(workspace, folder)
  );
  const folders = sortedUnique(
    [join(workspace, "build"), ...usualResultFolders(host, workspace), ...named]
      .map((folder) => isFolder(host, folder) ? host.realPath(folder) : folder),
  );
  const present = folders.filter((folder) => isFolder(host, folder));
  const files = present.length === 0
    ? {}
    : (await import("./listing.ts")).listResults(host, present, workspace, watch);
  const stored = (paths: string[]): string[] => paths.map((path) => storedPath(workspace, path));
  return {
    test_folders: named.length > 0 ? stored(named) : undefined,
    results_before: files && { folders: stored(folders), files },
    builds_before: buildDates(host, workspace),
  };
}

/** A folder that only `begin` named may be missing, as after a failed build. It holds no result. */
export async function resultsAfter(
  host: Host,
  open: EvidenceRecord,
  recordFolder: string,
  workspace: string,
  named: readonly string[] = [],
): Promise<StoredTests | undefined> {
  const { test_folders: fromBegin, results_before: listing } = open.findings;
  const folders = named.length > 0
    ? named.map((folder) => requireResultFolder(host, folder, workspace))
    : fromBegin?.map((folder) => resolve(workspace, folder)).filter((path) => isFolder(host, path));
  if (!folders) return undefined;
  const started = Date.parse(open.startedAt);
  const recordWritten = host.stat(resolve(recordFolder, COLCON_IGNORE))?.mtime ?? started + 1;
  const { gatherResults } = await import("./gather.ts");
  const tops = folders.map((folder) => host.realPath(folder));
  return gatherResults(host, tops, open.scope.watch, {
    workspace,
    listing,
    started,
    recordWritten,
  });
}
