// `evidence diff`: what lies between two finished records. No workspace is looked at.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { sortedUnique } from "../core/order.ts";
import { nearest } from "../evidence/colcon/model.ts";
import { compare, type EnvironmentChange, type FileChange } from "../evidence/judge/compare.ts";
import type { Declared } from "../evidence/judge/report.ts";
import type { Ending, StoredRecord } from "../evidence/record/model.ts";
import { decodeRecord, readManifest, requireEnding } from "../evidence/record/read.ts";
import type { TestCounts } from "../evidence/results/model.ts";
import type { Snapshot } from "../evidence/snapshot/model.ts";
import { compareTests, countsOf, type TestChanges, whyNotComparable } from "./diff_tests.ts";
import { recordNamed, shownPath } from "./records.ts";

/** The options of `evidence diff`. Each is a record's folder, or a name such as `test-3`. */
export interface DiffOptions {
  old: string;
  new: string;
}

/** One of the two records. */
interface Side {
  record: string;
  record_digest: string;
  finished_at: string;
  declared: Declared;
  tests?: TestCounts;
}

/** A value that differs. `null` is absent. */
interface Moved<T> {
  name: string;
  before: T | null;
  after: T | null;
}

/** What differs between the ends of two records. */
export interface DiffReport extends TestChanges {
  /** `regressed` if `tests` names any. `incomplete` outranks it. Files never alter it. */
  status: "no-regression" | "regressed" | "incomplete";
  /** Why the tests could not be compared in full. */
  reasons: string[];
  old: Side;
  new: Side;
  files: Omit<FileChange, "phase">[];
  /** The variables. */
  settings: Omit<EnvironmentChange, "phase" | "section" | "change">[];
  /** The options of `begin`. Where they differ, so may the files, for that reason alone. */
  options: Moved<string>[];
  /** By the checkout's path. Empty unless both were begun with `--git`. */
  commits: Moved<{ commit: string | null; branch: string | null; state: string }>[];
}

type Finished = StoredRecord & { ending: Ending; folder: string };

export function diff(host: Host, options: DiffOptions): DiffReport {
  const older = open(host, options.old), newer = open(host, options.new);
  const reasons = whyNotComparable(older, newer);
  const changes = compareTests(older.findings.tests, newer.findings.tests);
  const hasRegressed = Object.values(changes.tests).some((names) => names.length > 0);
  return {
    status: reasons.length > 0 ? "incomplete" : hasRegressed ? "regressed" : "no-regression",
    reasons,
    old: sideOf(older),
    new: sideOf(newer),
    ...changes,
    ...compareSnapshots(older, newer),
    options: moved(optionsOf(older), optionsOf(newer)),
    commits: older.findings.git && newer.findings.git
      ? moved(commitsOf(older), commitsOf(newer))
      : [],
  };
}

function open(host: Host, given: string): Finished {
  const named = recordNamed(host, given), folder = named ? shownPath(host, named.folder) : given;
  if (!host.lstat(folder)) {
    throw new WaybillError("not-found", `There is no record ${quote(given)}`, {
      remedy: "Give a record's folder, or a name that `waybill evidence list` shows",
    });
  }
  const record = decodeRecord(host, readManifest(host, folder));
  return { ...record, ending: requireEnding(record, folder), folder };
}

function sideOf({ folder, digest, command, purpose, ending, findings }: Finished): Side {
  return {
    record: folder,
    record_digest: digest,
    finished_at: ending.finishedAt,
    declared: { command, scope: purpose, ...ending.result },
    ...findings.tests && { tests: countsOf(findings.tests) },
  };
}

function compareSnapshots(
  older: Finished,
  newer: Finished,
): Pick<DiffReport, "files" | "settings"> {
  const portable = older.scope.portable || newer.scope.portable;
  const between = (from: Snapshot, to: Snapshot, section: FileChange["section"]) =>
    compare("since-finish", from, to, portable, section);
  const watched = between(older.ending.after, newer.ending.after, "files");
  const outputs = older.ending.produced && newer.ending.produced &&
    between(older.ending.produced, newer.ending.produced, "produced");
  const packages = new Map(
    [older, newer].flatMap(({ findings }) => findings.packages ?? []).map((
      one,
    ) => [one.path, one.name]),
  );
  return {
    files: [...watched.files, ...outputs?.files ?? []].map(({ section, name, change }) => {
      const owner = section === "files" ? nearest(packages, name) : undefined;
      return { section, name, change, ...owner !== undefined && { package: owner } };
    }),
    settings: watched.environment.filter((change) => isComparable(change, older, newer))
      .map(({ name, before, after, came, went }) => ({
        name,
        before,
        after,
        ...came && { came, went },
      })),
  };
}

/** A record may not have looked at a variable, and each salts the hashes of secrets differently. */
function isComparable(change: EnvironmentChange, older: Finished, newer: Finished): boolean {
  const isSecret = !change.name.endsWith(":content") &&
    [change.before, change.after].every((value) => value?.startsWith("sha256:"));
  return older.scope.seesEnvironment && newer.scope.seesEnvironment && !isSecret;
}

function optionsOf({ command, scope }: Finished): Map<string, string> {
  const lists = { watch: scope.watch, exclude: scope.exclude, env: scope.env };
  return new Map([
    ["command", command],
    ...Object.entries(lists).map(([name, list]) => [name, list.map(quote).join(" ")] as const),
  ]);
}

function commitsOf({ findings }: Finished) {
  return new Map(
    findings.git?.map(({ path, commit, branch, state }) => [path, { commit, branch, state }]),
  );
}

function moved<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): Moved<T>[] {
  return sortedUnique([...before.keys(), ...after.keys()])
    .map((name) => ({ name, before: before.get(name) ?? null, after: after.get(name) ?? null }))
    .filter((pair) => JSON.stringify(pair.before) !== JSON.stringify(pair.after));
}
