// The folders in which test results are looked for.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { basename, join, resolve } from "../../core/paths.ts";

/** `build`, `build_debug`, `test_results`, `test-reports`, `reports` and the like. */
const USUAL_NAME = /^(build|(test[-_]?)?(results|reports))/i;

/** colcon leaves this in the folder that `--build-base` names. */
const BUILD_BASE_MARK = ".built_by";

/** The folders at the workspace's top that builds and test runners usually write to. */
export function usualResultFolders(host: Host, workspace: string): string[] {
  const entries = attempt(() => host.list(workspace));
  if (entries instanceof WaybillError) return [];
  const isBuildBase = (path: string): boolean =>
    attempt(() => host.stat(join(path, BUILD_BASE_MARK))?.kind) === "file";
  return entries.filter(({ kind }) => kind !== "file").map(({ name }) => join(workspace, name))
    .filter((path) => USUAL_NAME.test(basename(path)) ? isFolder(host, path) : isBuildBase(path));
}

/** Relative to the current folder, like any path; failing that, to the workspace. */
export function findResultFolder(
  host: Host,
  folder: string,
  workspace: string,
): string | undefined {
  return [host.cwd(), workspace].map((base) => resolve(base, folder))
    .find((path) => isFolder(host, path));
}

export function requireResultFolder(host: Host, folder: string, workspace: string): string {
  const path = findResultFolder(host, folder, workspace);
  if (path !== undefined) return path;
  throw new WaybillError("not-found", `--test-results ${quote(folder)} is not a directory`, {
    remedy: "Name the folder that holds the results, usually build. The record is still open",
  });
}

export function isFolder(host: Host, path: string): boolean {
  const info = attempt(() => host.stat(path));
  return !(info instanceof WaybillError) && info?.kind === "directory";
}
