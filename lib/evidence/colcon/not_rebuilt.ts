// Finds the packages that a partial build left behind their sources.
//
// colcon's own files tell when each package was last built. If a record was open at that moment,
// it shows by content which sources the package was built from. Otherwise they are known only by
// their dates.

import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, join } from "../../core/paths.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { type BuiltPackage, builtPackages, type Period } from "./built.ts";
import { nearest } from "./model.ts";
import { sourceFolders } from "./source_folders.ts";

/** The period of the followed build, and what other records tell. */
interface Builds extends Period {
  /** The watched paths that have changed since a moment, if a record was open then. */
  changedSince(time: number): readonly string[] | undefined;
}

type Owners = ReadonlyMap<string, readonly BuiltPackage[]>;

/** @returns The names of those whose last build failed, or saw other sources than the watched. */
export function packagesNotRebuilt(
  host: Host,
  roots: Roots,
  sources: Scan,
  builds: Builds,
): string[] {
  const packages = builtPackages(host, roots[0], builds);
  if (packages.length === 0) return [];
  const owners = sourceFolders(host, roots, sources, packages);
  const byDate = behindByDate(host, roots[0], sources, owners, builds.end);
  const byContent = new Map<readonly string[], Set<BuiltPackage>>();
  const isBehind = (built: BuiltPackage): boolean => {
    if (!built.succeeded) return true;
    const changed = built.byFollowedBuild ? undefined : builds.changedSince(built.builtAt);
    if (!changed) return byDate.has(built);
    const behind = byContent.get(changed) ??
      new Set(changed.flatMap((path) => nearest(owners, path) ?? []));
    byContent.set(changed, behind);
    return behind.has(built);
  };
  return sortedUnique(
    [...owners.values()].flat().filter(isBehind).map(({ folder }) => basename(folder)),
  );
}

/** @param buildEnd The followed record shows by content that what it built is unchanged since. */
function behindByDate(
  host: Host,
  workspace: string,
  sources: Scan,
  owners: Owners,
  buildEnd: number,
): Set<BuiltPackage> {
  const behind = new Set<BuiltPackage>(), watched = new Set<string>(), folders: string[] = [];
  const noteChange = (path: string, changedAt: number): void => {
    for (const owner of nearest(owners, path) ?? []) {
      const isCovered = owner.byFollowedBuild && changedAt > buildEnd;
      if (changedAt > owner.builtAt && !isCovered) behind.add(owner);
    }
  };
  // `rsync -a`, `cp -p` and `mv` bring a file with its old date. Only its ctime shows when it came.
  const ctimeOf = (path: string): number => host.stamp(path)?.ctime ?? NaN;
  const leftOut = new Map(
    [...owners.values()].flat().filter(({ byFollowedBuild }) => !byFollowedBuild)
      .map((built) => [built, ctimeOf(built.witness)]),
  );
  const noteArrival = (path: string): void => {
    for (const owner of nearest(owners, path) ?? []) {
      const builtAt = leftOut.get(owner);
      if (builtAt !== undefined && ctimeOf(join(workspace, path)) > builtAt) behind.add(owner);
    }
  };
  for (const { path, kind, stamp } of sources.entries()) {
    watched.add(path);
    if (stamp) {
      noteChange(path, parseInt(stamp));
      noteArrival(path);
    } else if (kind === "directory") folders.push(path);
  }
  for (const path of folders) {
    if (!nearest(owners, path)?.some((owner) => leftOut.has(owner))) continue;
    const isWatched = (name: string): boolean => watched.has(join(path, name));
    noteChange(path, lastRearranged(host, join(workspace, path), isWatched));
  }
  return behind;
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
