// Reads the result files that were written since `begin`.

import { hashing } from "../../core/digest.ts";
import { attempt, HostError, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { basename, isWithin, join, relative, resolve } from "../../core/paths.ts";
import { chunks } from "../../core/read.ts";
import { TestCounter } from "./count.ts";
import { ctestCases } from "./ctest.ts";
import { type Candidate, discover } from "./discover.ts";
import { isJunitRoot, junitCases } from "./junit.ts";
import type { ResultFile, StoredTests } from "./model.ts";
import { readRootName, readXml } from "./xml.ts";
import { decodeXml, xmlError } from "./xml_input.ts";

const MAX_RESULT_FILES = 20_000;
/** How far ahead a file server's clock may be. */
const CLOCK_SKEW_MS = 5000;

interface Run {
  workspace: string;
  watch: readonly string[];
  /** When the record was begun, in milliseconds since the epoch. */
  started: number;
}

export function gatherResults(host: Host, folders: readonly string[], run: Run): StoredTests {
  const tops = folders.map((folder) => locate(host, folder, run.workspace));
  const sources = run.watch.map((path) => join(run.workspace, path));
  const { candidates, failures } = discover(host, tops, sources);

  const tests: StoredTests = { files: [], stale: [], unreadable: [] };
  const shown = (path: string): string =>
    isWithin(run.workspace, path) ? relative(run.workspace, path) : path;
  const setAside = (path: string, error: WaybillError): void => {
    const reason = error instanceof HostError ? error.reason : error.message;
    tests.unreadable.push({ path: shown(path), reason });
  };
  for (const { path, error } of failures) setAside(path, error);

  const counter = new TestCounter();
  const ctest = candidates.filter(({ format }) => format === "ctest");
  const ctestPaths = new Set(ctest.map(({ path }) => path));
  // Two links to one file must not count its tests twice.
  const read = new Set<string>();
  for (const file of [...candidates.filter(({ path }) => !ctestPaths.has(path)), ...ctest]) {
    const error = attempt(() => {
      const info = host.stat(file.path);
      const isFresh = (info?.mtime ?? file.promisedAt ?? Infinity) > run.started;
      if (!info && !isFresh) return;
      if (!info) throw xmlError("it is missing, although CTest's tag or a link names it");
      const identity = host.realPath(file.path);
      if (read.has(identity) || (file.format === "junit" && !mayBeJunit(host, file.path))) return;
      read.add(identity);
      if (info.mtime > host.now().getTime() + CLOCK_SKEW_MS) {
        throw xmlError("it is dated in the future, so it may be an older run's");
      }
      if (isFresh) tests.files.push({ path: shown(file.path), ...readResult(host, file, counter) });
      else tests.stale.push(shown(file.path));
    });
    if (error) setAside(file.path, error);
    if (tests.files.length + tests.stale.length + tests.unreadable.length > MAX_RESULT_FILES) {
      const remedy = "Name fewer folders with --test-results, or delete old results";
      throw pastLimit("The number of result files", formatCount(MAX_RESULT_FILES), remedy);
    }
  }
  return tests;
}

/** Relative to the current folder, like any path; failing that, to the workspace. */
function locate(host: Host, folder: string, workspace: string): string {
  const path = [host.cwd(), workspace].map((base) => resolve(base, folder))
    .find((path) => host.stat(path)?.kind === "directory");
  if (path !== undefined) return host.realPath(path);
  throw new WaybillError("not-found", `--test-results ${quote(folder)} is not a directory`, {
    remedy: "Name the folder that holds the results, usually build. The record is still open",
  });
}

/** False only once the root is known to be another. A file that breaks before then may be one. */
function mayBeJunit(host: Host, path: string): boolean {
  using reader = host.open(path);
  const root = attempt(() => readRootName(decodeXml(chunks(reader), false)));
  return root instanceof WaybillError || isJunitRoot(root);
}

function readResult(host: Host, file: Candidate, counter: TestCounter): Omit<ResultFile, "path"> {
  using reader = host.open(file.path);
  const hasher = host.sha256();
  const events = readXml(decodeXml(hashing(hasher, chunks(reader)), true));
  const counted = counter.count(file, (file.format === "junit" ? junitCases : ctestCases)(events));
  return { sha256: hasher.digest(), package: basename(file.packageFolder), ...counted };
}
