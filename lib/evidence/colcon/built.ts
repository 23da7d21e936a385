// When colcon last built each package, as the files that it leaves behind show.

import { attempt } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { usualResultFolders } from "../results/folders.ts";
import { BUILD_RESULT, readJobResult } from "./job_result.ts";

/** From a record's begin to its finish, in milliseconds since the epoch. */
export interface Period {
  start: number;
  end: number;
}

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

/**
 * The packages in the folders that the followed build wrote to, or else in `build`.
 *
 * One whose folder in `build` was deleted counts too while `install` has it, as its code still runs.
 */
export function builtPackages(host: Host, workspace: string, followed: Period): BuiltPackage[] {
  const built = (folder: string, witness: string, succeeded: boolean): BuiltPackage[] => {
    const builtAt = host.stat(witness)?.mtime;
    if (builtAt === undefined) return [];
    const byFollowedBuild = builtAt >= followed.start && builtAt <= followed.end;
    return [{ folder, witness, builtAt, succeeded, byFollowedBuild }];
  };
  const withResult = usualResultFolders(host, workspace).flatMap((base) => pathsIn(host, base))
    .flatMap((folder) => {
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

  const used = new Set(
    withResult.filter(({ byFollowedBuild }) => byFollowedBuild).map(({ folder }) =>
      dirname(folder)
    ),
  );
  if (used.size === 0) used.add(build);
  return [...withResult, ...onlyInstalled].filter(({ folder }) => used.has(dirname(folder)));
}

function pathsIn(host: Host, folder: string): string[] {
  if (host.stat(folder)?.kind !== "directory") return [];
  return host.list(folder).filter(({ undecodable }) => !undecodable)
    .map(({ name }) => join(folder, name));
}
