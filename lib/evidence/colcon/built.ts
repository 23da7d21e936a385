// Which packages colcon built, and when, as the files that it leaves behind show.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, join, relative } from "../../core/paths.ts";
import { usualResultFolders } from "../results/folders.ts";
import { BUILD_RESULT, readJobResult } from "./job_result.ts";
import type { BuildDates } from "./model.ts";

export interface BuiltPackage {
  /** The absolute path of its build folder, which may be gone. */
  folder: string;
  /** The file that colcon wrote when it last built the package, and that file's date. */
  witness: string;
  builtAt: number;
  succeeded: boolean;
  byFollowedBuild: boolean;
}

/** In an install prefix, colcon writes a file here for each package, whenever it builds it. */
const INSTALLED_PACKAGES = "share/colcon-core/packages";

/** `undefined` if they cannot be read. No package is then known to be built by this run. */
export function buildDates(host: Host, workspace: string): BuildDates | undefined {
  const dates = attempt(() =>
    buildFolders(host, workspace).flatMap((folder) => {
      const result = host.stat(join(folder, BUILD_RESULT));
      return result ? [[relative(workspace, folder), Math.floor(result.mtime)] as const] : [];
    })
  );
  return dates instanceof WaybillError ? undefined : Object.fromEntries(dates);
}

/** The packages that were built since `before` was taken, whatever the clock did meanwhile. */
export function builtSince(
  host: Host,
  workspace: string,
  before: BuildDates,
): BuildDates | undefined {
  const built = Object.entries(buildDates(host, workspace) ?? {})
    .filter(([folder, date]) => before[folder] !== date);
  return built.length > 0 ? Object.fromEntries(built) : undefined;
}

/**
 * The packages in the folders that the followed build wrote to, or else in `build`.
 *
 * One whose folder in `build` was deleted counts too while `install` has it, as its code still runs.
 *
 * @param followed What the followed build built.
 */
export function builtPackages(host: Host, workspace: string, followed: BuildDates): BuiltPackage[] {
  const built = (folder: string, witness: string, succeeded: boolean): BuiltPackage[] => {
    const builtAt = host.stat(witness)?.mtime;
    if (builtAt === undefined) return [];
    // An archive that carries a build to another CI job may keep only whole seconds.
    const date = followed[relative(workspace, folder)] ?? NaN;
    const byFollowedBuild = [date, date - date % 1000].includes(Math.floor(builtAt));
    return [{ folder, witness, builtAt, succeeded, byFollowedBuild }];
  };
  const withResult = buildFolders(host, workspace).flatMap((folder) => {
    const result = join(folder, BUILD_RESULT);
    return built(folder, result, attempt(() => readJobResult(host, result)) === "0");
  });

  const build = join(workspace, "build"), install = join(workspace, "install");
  const known = new Set(withResult.map(({ folder }) => folder));
  // `--merge-install` makes one prefix of `install`. Otherwise each package has its own in there.
  const onlyInstalled = [install, ...pathsIn(host, install)]
    .flatMap((prefix) => pathsIn(host, join(prefix, INSTALLED_PACKAGES)))
    .flatMap((marker) => built(join(build, basename(marker)), marker, true))
    .filter(({ folder }) => !known.has(folder));

  const bases = new Set(Object.keys(followed).map((folder) => join(workspace, dirname(folder))));
  if (bases.size === 0) bases.add(build);
  return [...withResult, ...onlyInstalled].filter(({ folder }) => bases.has(dirname(folder)));
}

function buildFolders(host: Host, workspace: string): string[] {
  return usualResultFolders(host, workspace).flatMap((base) => pathsIn(host, base));
}

function pathsIn(host: Host, folder: string): string[] {
  if (host.stat(folder)?.kind !== "directory") return [];
  return host.list(folder).filter(({ undecodable }) => !undecodable)
    .map(({ name }) => join(folder, name));
}
