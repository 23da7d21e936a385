// Tells from which watched folder each of colcon's build folders was built.

import { attempt } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { MIB } from "../../core/limits.ts";
import { basename, dirname, isWithin, join, relative } from "../../core/paths.ts";
import { chunks, lines } from "../../core/read.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { isIgnoreMarker, nearest } from "./model.ts";
import { findPackages } from "./packages.ts";

const CMAKE_SOURCE = "CMAKE_HOME_DIRECTORY:INTERNAL=";
/** colcon leaves this in the build folder of a Python package. */
const PYTHON_MARK = "colcon_command_prefix_setup_py.sh";

/**
 * A build folder has its package's name. Without a `package.xml` of that name, CMake's cache says
 * where the sources are, and failing that the names of the watched folders do.
 *
 * @returns The build folders by workspace-relative source folder. One whose sources are gone,
 * unwatched or hidden from colcon is left out.
 */
export function sourceFolders<Built extends { folder: string }>(
  host: Host,
  roots: Roots,
  sources: Scan,
  packages: readonly Built[],
): Map<string, Built[]> {
  const owners = new Map<string, Built[]>();
  const claim = (path: string, built: Built): void =>
    void owners.set(path, [...owners.get(path) ?? [], built]);
  const named = new Map(
    findPackages(host, roots[0], sources.outline())
      .filter(({ ignored }) => !ignored).map(({ name, path }) => [name, path]),
  );
  for (const path of named.values()) owners.set(path, []);

  const folders = new Set<string>(),
    pythonProjects: string[] = [],
    hidden = new Map<string, true>();
  for (const { path } of sources.outline()) {
    folders.add(dirname(path));
    if (basename(path) === "setup.py") pythonProjects.push(dirname(path));
    if (isIgnoreMarker(path)) hidden.set(dirname(path), true);
  }
  const unplaced = new Map<string, Built>();
  for (const built of packages) {
    const name = basename(built.folder);
    const path = named.get(name) ?? cmakeSource(host, roots, sources, built.folder);
    if (path !== undefined && folders.has(path)) claim(path, built);
    else unplaced.set(name, built);
  }
  for (const path of folders) {
    const built = unplaced.get(basename(path));
    if (!built || nearest(owners, path)) continue;
    claim(path, built);
    unplaced.delete(basename(path));
  }
  // Only running a setup.py gives its name, so each that is left may be any of these packages.
  const python = [...unplaced.values()].filter(({ folder }) =>
    host.stat(join(folder, PYTHON_MARK))
  );
  for (const path of pythonProjects) if (!nearest(owners, path)) owners.set(path, python);
  return new Map([...owners].filter(([path]) => !nearest(hidden, path)));
}

function cmakeSource(host: Host, roots: Roots, sources: Scan, folder: string): string | undefined {
  const cache = join(folder, "CMakeCache.txt");
  const source = attempt(() => {
    using reader = host.open(cache);
    for (const { text } of lines(chunks(reader), cache, MIB)) {
      if (text.startsWith(CMAKE_SOURCE)) return text.slice(CMAKE_SOURCE.length);
    }
  });
  if (typeof source !== "string") return undefined;
  const places = [...sources.linkedFolders, ...roots.map((root) => [".", root] as const)];
  const place = places.find(([, real]) => isWithin(real, source));
  return place && join(place[0], relative(place[1], source));
}
