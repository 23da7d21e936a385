// Finds the packages that a partial build left behind their sources.
//
// colcon's own files tell when each package was last built. If a record saw that build, it shows by
// content which sources the package was built from. Otherwise they are known only by their dates.

import type { Host } from "../../core/host.ts";
import { basename, join } from "../../core/paths.ts";
import { CLOCK_SKEW_MS } from "../results/freshness.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { type BuiltPackage, builtPackages } from "./built.ts";
import { type BuildDates, nearest } from "./model.ts";
import { sourceFolders } from "./source_folders.ts";

/** What the records of the followed build, and of those before it, tell. */
interface Builds {
  /** What the followed build built. */
  built: BuildDates;
  /** Whether the records hold all that was scanned in a source folder. */
  holds(folder: string): boolean;
  /** The watched paths that have changed since a moment, if a record was open then. */
  changedSince(time: number): readonly string[] | undefined;
}

/** The packages that were built from each workspace-relative source folder. */
type Owners = ReadonlyMap<string, readonly BuiltPackage[]>;

/** @returns The names of those whose last build failed or may have seen other sources, unsorted. */
export function packagesNotRebuilt(
  host: Host,
  roots: Roots,
  sources: Scan,
  builds: Builds,
): string[] {
  const packages = builtPackages(host, roots[0], builds.built);
  if (packages.length === 0) return [];
  const owners = sourceFolders(host, roots, sources, packages);
  const behind = new Set<BuiltPackage>(), unrecorded = new Set<BuiltPackage>();
  const ownersOfChanges = new Map<readonly string[], Set<BuiltPackage>>();
  for (const [folder, builtFromIt] of owners) {
    const isHeld = builds.holds(folder);
    for (const built of builtFromIt) {
      if (!built.succeeded) behind.add(built);
      // Any change since the followed build makes that build stale as a whole.
      if (isHeld && built.byFollowedBuild) continue;
      const changed = isHeld ? builds.changedSince(built.builtAt) : undefined;
      if (!changed) {
        unrecorded.add(built);
        continue;
      }
      const affected = ownersOfChanges.get(changed) ??
        new Set(changed.flatMap((path) => nearest(owners, path) ?? []));
      ownersOfChanges.set(changed, affected);
      if (affected.has(built)) behind.add(built);
    }
  }
  return [...behind, ...behindByDate(host, roots[0], sources, owners, unrecorded)]
    .map(({ folder }) => basename(folder));
}

function behindByDate(
  host: Host,
  workspace: string,
  sources: Scan,
  owners: Owners,
  candidates: ReadonlySet<BuiltPackage>,
): Set<BuiltPackage> {
  // The clock has gone back since these were built, so a later edit would have an earlier date.
  const now = host.now().getTime() + CLOCK_SKEW_MS;
  const behind = new Set([...candidates].filter(({ builtAt }) => builtAt > now));
  if (behind.size === candidates.size) return behind;
  const undecided = (path: string): BuiltPackage[] =>
    nearest(owners, path)?.filter((built) => candidates.has(built) && !behind.has(built)) ?? [];

  // `rsync -a`, `cp -p` and `mv` bring a file with its old date. Only its ctime shows when it came.
  const ctimeOf = (path: string): number => host.stamp(path)?.ctime ?? NaN;
  const ctimeOfBuild = new Map([...candidates].map((built) => [built, ctimeOf(built.witness)]));
  const watched = new Set<string>(), folders: string[] = [];
  for (const { path, kind, stamp } of sources.entries()) {
    watched.add(path);
    if (kind === "directory") folders.push(path);
    if (!stamp) continue;
    for (const built of undecided(path)) {
      const isNewer = parseInt(stamp) > built.builtAt ||
        ctimeOf(join(workspace, path)) > (ctimeOfBuild.get(built) ?? NaN);
      if (isNewer) behind.add(built);
    }
  }
  for (const path of folders) {
    const isWatched = (name: string): boolean => watched.has(join(path, name));
    for (const built of undecided(path)) {
      if (lastRearranged(host, join(workspace, path), isWatched) > built.builtAt) behind.add(built);
    }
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
