// Finds the files under a results folder that may hold test results.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { DirectoryEntry } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, KIB, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, isWithin, join } from "../../core/paths.ts";
import { readText, statThroughLink } from "../../core/read.ts";
import { BUILD_RESULT, TEST_RESULT } from "../colcon/job_result.ts";
import { MAX_ENTRIES } from "../snapshot/model.ts";

export const MAX_RESULT_FILES = 20_000;

export interface Candidate {
  format: "junit" | "ctest" | "colcon";
  /** Absolute, through any links below the results folder. */
  path: string;
  /** The results folder, and the package's folder in or at it. */
  top: string;
  packageFolder: string;
  /** CTest's tag, which it writes when a run starts. */
  announcedBy?: string;
}

export interface Discovery {
  candidates: Candidate[];
  /** What could not be searched, and so may hide a result. */
  failures: { path: string; error: WaybillError }[];
}

/** Folders that colcon and CMake make inside a package's build folder. */
const INSIDE_A_PACKAGE: readonly string[] = ["Testing", "test_results"];

/**
 * @param tops Resolved results folders. A folder that two of them reach is searched once.
 * @param run `--symlink-install` links to its watched paths, and such links are not followed.
 * @param passOver Names of folders not to search.
 */
export function discover(
  host: Host,
  tops: readonly string[],
  run: { workspace: string; watch: readonly string[] },
  passOver: readonly string[] = [],
): Discovery {
  const sources = run.watch.map((path) => join(run.workspace, path));
  const found: Discovery = { candidates: [], failures: [] };
  const visited = new Set<string>();
  let seen = 0;

  const guard = (path: string, work: () => void): void => {
    const error = attempt(work);
    if (error && seen > MAX_ENTRIES) throw error;
    if (error) found.failures.push({ path, error });
  };

  /** Whether a link leads back above the results folder, or out of it and into the sources. */
  const isDetour = (top: string, target: string): boolean =>
    isWithin(target, top) ||
    sources.some((source) => isWithin(source, target) && !isWithin(source, top));

  const search = (top: string, folder: string, real: string, packageFolder: string): void => {
    if (visited.has(real)) return;
    visited.add(real);
    const entries = host.list(folder);
    if ((seen += entries.length) > MAX_ENTRIES) {
      const remedy = "Name the packages' own folders with --test-results";
      const subject = `The number of entries under ${quote(top)}`;
      throw pastLimit(subject, formatCount(MAX_ENTRIES), remedy);
    }
    host.progress(() => `Looking for test results: ${formatCount(seen)} entries`);
    const isPackage = folder === top && entries.some(({ name }) => name === BUILD_RESULT);
    const leads = entries.filter(mayLeadToResult).sort((a, b) => byCodePoint(a.name, b.name));
    const add = (file: Pick<Candidate, "format" | "path" | "announcedBy">): void =>
      void found.candidates.push({ ...file, top, packageFolder });
    for (const entry of leads) {
      const { name } = entry, path = join(folder, name);
      guard(path, () => {
        const kind = kindThroughLink(host, path, entry);
        if (kind === "directory") {
          if (name.startsWith(".") || passOver.includes(name)) return;
          const inner = entry.kind === "symlink" ? host.realPath(path) : join(real, name);
          const isOwnFolder = INSIDE_A_PACKAGE.includes(name);
          if (entry.kind === "symlink" && !isOwnFolder && isDetour(top, inner)) return;
          const startsPackage = folder === top && !isPackage && !isOwnFolder;
          search(top, path, inner, startsPackage ? path : packageFolder);
        } else if (/\.xml$/i.test(name)) {
          add({ format: "junit", path });
        } else if (name === TEST_RESULT) {
          add({ format: "colcon", path });
        } else if (name === "TAG" && basename(folder) === "Testing") {
          add({ format: "ctest", path: latestRun(host, folder), announcedBy: path });
        }
      });
    }
  };

  for (const top of [...tops].sort(byCodePoint)) guard(top, () => search(top, top, top, top));
  const runs = new Set(
    found.candidates.flatMap(({ format, path }) => format === "ctest" ? [path] : []),
  );
  const isRunAgain = ({ format, path }: Candidate): boolean => format === "junit" && runs.has(path);
  return { ...found, candidates: found.candidates.filter((file) => !isRunAgain(file)) };
}

/** Most of a build folder is object files. */
function mayLeadToResult({ name, kind }: DirectoryEntry): boolean {
  return kind !== "file" || /\.xml$/i.test(name) || name === TEST_RESULT || name === "TAG";
}

/** `undefined` for a link that dangles or loops. */
function kindThroughLink(host: Host, path: string, entry: DirectoryEntry): string | undefined {
  if (entry.undecodable) {
    throw new WaybillError("unsupported", "its name is not UTF-8", { remedy: "Rename it" });
  }
  return entry.kind === "symlink" ? statThroughLink(host, path)?.kind : entry.kind;
}

/** The first line of `Testing/TAG` names the folder of CTest's latest run. */
function latestRun(host: Host, testing: string): string {
  const file = join(testing, "TAG");
  const tag = readText(host, file, 64 * KIB).split("\n")[0]?.trim() ?? "";
  if (!/^[\w-][\w.-]*$/.test(tag)) {
    throw new WaybillError("malformed", "its first line names no run", { remedy: "Remove it" });
  }
  return join(testing, `${tag}/Test.xml`);
}
