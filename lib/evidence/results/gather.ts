// Collects the test results of one run.

import { attempt, HostError, type WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename } from "../../core/paths.ts";
import { storedPath } from "../snapshot/workspace.ts";
import { tallyOf } from "../tally.ts";
import { type Candidate, discover, MAX_RESULT_FILES } from "./discover.ts";
import { type Age, ageOf, isListed, type RunStart, stampOf } from "./freshness.ts";
import { MAX_MESSAGE_LENGTH, type StoredTests } from "./model.ts";
import { NameKeeper } from "./names.ts";
import { mayBeJunit, readCases } from "./read.ts";
import { RepeatFilter } from "./repeats.ts";
import { xmlError } from "./xml_input.ts";

const TELL_BEGIN = "Give begin --test-results, so that it lists the folder";

/** @param tops Resolved results folders. */
export function gatherResults(
  host: Host,
  tops: readonly string[],
  watch: readonly string[],
  run: RunStart,
): StoredTests {
  const { candidates, failures } = discover(host, tops, { workspace: run.workspace, watch });
  const collector = new Collector(host, run, candidates);
  for (const { path, error } of failures) collector.setAside(path, error);
  // Each kind only adds what the kinds before it have not told.
  for (const format of ["junit", "ctest", "colcon"]) {
    for (const file of candidates) if (file.format === format) collector.add(file);
  }
  return collector.finish();
}

class Collector {
  readonly #tests: StoredTests = { files: [], stale: [], unreadable: [] };
  readonly #repeats = new RepeatFilter();
  readonly #names = new NameKeeper();
  /** Resolved paths, so that two links to one file do not count its tests twice. */
  readonly #seen = new Set<string>();
  readonly #backdated: string[] = [];
  readonly #unlisted: string[] = [];
  /** These three hold packages' folders. */
  readonly #withStale = new Set<string>();
  readonly #withFailure = new Set<string>();
  readonly #runByCTest: ReadonlySet<string>;

  constructor(
    private readonly host: Host,
    private readonly run: RunStart,
    candidates: readonly Candidate[],
  ) {
    const runs = candidates.filter(({ format, path }) =>
      format === "ctest" && attempt(() => this.#age(path)) === "new"
    );
    this.#runByCTest = new Set(runs.map(({ packageFolder }) => packageFolder));
  }

  add(file: Candidate): void {
    const error = attempt(() => this.#take(file));
    if (error) this.setAside(file.path, error);
    const { files, stale, unreadable } = this.#tests;
    if (files.length + stale.length + unreadable.length <= MAX_RESULT_FILES) return;
    const remedy = "Name fewer folders with --test-results, or delete old results";
    throw pastLimit("The number of result files", formatCount(MAX_RESULT_FILES), remedy);
  }

  setAside(path: string, error: WaybillError): void {
    const reason = error instanceof HostError ? error.reason : error.message;
    this.#tests.unreadable.push({ path: this.#stored(path), reason });
  }

  finish(): StoredTests {
    const withNew = new Set(
      this.#tests.files.filter(({ total }) => total > 0).map((file) => file.package),
    );
    const withStale = sortedUnique([...this.#withStale].map(basename));
    return {
      ...this.#tests,
      stale_packages: withStale.filter((name) => !withNew.has(name)),
      ...this.#backdated.length > 0 && { backdated: tallyOf(this.#backdated) },
      ...this.#unlisted.length > 0 && { unlisted: tallyOf(this.#unlisted) },
    };
  }

  #take(file: Candidate): void {
    const { host } = this, { path, format, announcedBy } = file;
    const isAnnounced = (): boolean =>
      !["old", "probably-old"].includes(this.#age(announcedBy ?? path));
    if (!host.stat(path)) {
      if (isAnnounced()) throw xmlError("it is missing, although CTest's tag or a link names it");
      return;
    }
    const real = host.realPath(path);
    if (this.#seen.has(real) || (format === "junit" && !mayBeJunit(host, path))) return;
    this.#seen.add(real);

    const age = this.#age(path);
    if (age === "new") return this.#count(file);
    if (age === "undatable") {
      throw xmlError(`its date and the clock disagree, so it may be an older run's. ${TELL_BEGIN}`);
    }
    if (age !== "backdated" && announcedBy && isAnnounced()) {
      return this.#doubt(path, "CTest began another run, and wrote no result of it");
    }
    if (age !== "old" && this.#takeIfBad(file, age)) return;
    if (format === "colcon") return;
    this.#tests.stale.push(this.#stored(path));
    this.#withStale.add(file.packageFolder);
  }

  /** A file of doubtful age is no evidence of success, but must not hide a failure. */
  #takeIfBad(file: Candidate, age: Age): boolean {
    if (age === "backdated" && file.format !== "colcon") {
      this.#backdated.push(this.#stored(file.path));
    }
    // A CTest run that wrote the file lists that test itself, with its own verdict.
    if (file.format === "junit" && this.#runByCTest.has(file.packageFolder)) return false;
    if (!this.#showsTrouble(file)) return false;
    if (age === "backdated") this.#count(file);
    else {
      const reason = "it shows a failure, and only its date says that it is an older run's";
      this.#doubt(file.path, `${reason}. ${TELL_BEGIN}`);
    }
    return true;
  }

  #showsTrouble(file: Candidate): boolean {
    for (const { state } of readCases(this.host, file)) {
      if (state === "failed" || state === "unsettled") return true;
    }
    return false;
  }

  #count(file: Candidate): void {
    const { path, format, packageFolder } = file;
    if (format === "colcon" && this.#withFailure.has(packageFolder)) return;
    const hasher = this.host.sha256();
    const cases = this.#repeats.withoutRepeats(file, readCases(this.host, file, hasher));
    const { doubt, ...kept } = this.#names.keep(cases), sha256 = hasher.digest();
    if (doubt !== undefined) this.#doubt(path, doubt);
    if (format === "colcon" && kept.total === 0) return;
    if (kept.failed > 0) this.#withFailure.add(packageFolder);
    const stored = this.#stored(path);
    if (!isListed(this.run, path)) this.#unlisted.push(stored);
    this.#tests.files.push({ path: stored, sha256, package: basename(packageFolder), ...kept });
  }

  #doubt(path: string, problem: string): void {
    const reason = problem.slice(0, MAX_MESSAGE_LENGTH);
    this.#tests.unreadable.push({ path: this.#stored(path), reason, unsettled: true });
  }

  /** What is not there is no news. */
  #age(path: string): Age {
    const file = stampOf(this.host, this.run.workspace, path);
    return file ? ageOf(this.run, path, file, this.host.now().getTime()) : "old";
  }

  #stored(path: string): string {
    return storedPath(this.run.workspace, path);
  }
}
