// Finds the packages that a partial build left behind their sources.
//
// colcon writes each package's result to `build/NAME/colcon_build.rc` when it has built it. An
// earlier build may have no record, so the sources that it saw are known only by their dates, as
// they are to make.

import { attempt } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { usualResultFolders } from "../results/folders.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { nearest } from "./model.ts";
import { BUILD_RESULT, readJobResult } from "./job_result.ts";
import { sourceFolders } from "./source_folders.ts";

/** From the begin of the followed build to its finish, in milliseconds since the epoch. */
interface Period {
  start: number;
  end: number;
}

interface BuiltPackage {
  /** Absolute. */
  folder: string;
  builtAt: number;
  succeeded: boolean;
  byFollowedBuild: boolean;
}

/** @returns The names of those whose last build failed, or is older than their watched sources. */
export function packagesNotRebuilt(
  host: Host,
  roots: Roots,
  sources: Scan,
  build: Period,
): string[] {
  const [workspace] = roots, packages = builtPackages(host, workspace, build);
  if (packages.length === 0) return [];
  const owners = sourceFolders(host, roots, sources, packages);
  const behind = new Set([...owners.values()].flat().filter(({ succeeded }) => !succeeded));

  const watched = new Set<string>(), folders: string[] = [];
  const noteChange = (path: string, changedAt: number): void => {
    for (const owner of nearest(owners, path) ?? []) {
      // The record shows by content that a package which it built still has the same sources.
      const isCovered = owner.byFollowedBuild && changedAt > build.end;
      if (changedAt > owner.builtAt && !isCovered) behind.add(owner);
    }
  };
  for (const { path, kind, stamp } of sources.entries()) {
    watched.add(path);
    if (stamp) noteChange(path, parseInt(stamp));
    else if (kind === "directory") folders.push(path);
  }
  for (const path of folders) {
    if (!nearest(owners, path)?.some(({ byFollowedBuild }) => !byFollowedBuild)) continue;
    const isWatched = (name: string): boolean => watched.has(join(path, name));
    noteChange(path, lastRearranged(host, join(workspace, path), isWatched));
  }
  return sortedUnique([...behind].map(({ folder }) => basename(folder)));
}

/** Those in the folders that the followed build wrote to, or else in `build`. */
function builtPackages(host: Host, workspace: string, build: Period): BuiltPackage[] {
  const all = usualResultFolders(host, workspace).flatMap((base) =>
    host.list(base).filter(({ undecodable }) => !undecodable).flatMap(({ name }) => {
      const folder = join(base, name), result = join(folder, BUILD_RESULT);
      const builtAt = host.stat(result)?.mtime;
      if (builtAt === undefined) return [];
      const succeeded = attempt(() => readJobResult(host, result)) === "0";
      const byFollowedBuild = builtAt >= build.start && builtAt <= build.end;
      return [{ folder, builtAt, succeeded, byFollowedBuild }];
    })
  );
  const used = new Set(all.filter((one) => one.byFollowedBuild).map((one) => dirname(one.folder)));
  if (used.size === 0) used.add(join(workspace, "build"));
  return all.filter(({ folder }) => used.has(dirname(folder)));
}

/**
 * When an entry was last removed from a folder, or moved into it. Only the folder's date shows it.
 *
 * That date also moves when a cache such as `__pycache__` is made there, and then it tells nothing.
 */
function lastRearranged(host: Host, folder: string, isWatched: (name: string) => boolean): number {
  const changedAt = host.stat(folder)?.mtime ?? -Infinity;
  const isExplained = host.list(folder).some(({ name, undecodable }) =>
    !undecodable && !isWatched(name) && (host.lstat(join(folder, name))?.mtime ?? 0) >= changedAt
  );
  return isExplained ? -Infinity : changedAt;
}
