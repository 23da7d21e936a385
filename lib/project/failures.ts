// Failures that a later run of fewer tests would hide, as after `colcon test --packages-select`.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { basename } from "../core/paths.ts";
import { parseRecordName } from "../core/state_folder.ts";
import { peekRecord } from "../evidence/applies.ts";
import { staleness } from "../evidence/judge/notes.ts";
import type { StoredRecord } from "../evidence/record/model.ts";
import type { ResultFile, StoredTests } from "../evidence/results/model.ts";
import { testOutcomes } from "../evidence/results/summary.ts";
import { describeTally, tallyOf } from "../evidence/tally.ts";
import { readOrigin } from "./origin.ts";
import { listRecords } from "./records.ts";
import type { Project } from "./settings.ts";
import type { Sieve } from "./sieve.ts";

interface Failure {
  /** As `test-3`. */
  record: string;
  package: string;
  name: string;
  /** How many tests its package ran. */
  among: number;
}

/**
 * Looks for tests that failed on the files as they are, in a record before the chosen one, and that
 * no later record of these files has run again.
 *
 * @param chosen The folder of one of a run's records.
 * @returns A clause that names those of the newest such record.
 */
export async function findStandingFailures(
  host: Host,
  project: Project,
  chosen: string,
  sieve: Sieve,
): Promise<string | undefined> {
  const { run, number: chosenNumber = 0 } = parseRecordName(basename(chosen)) ?? {};
  const testsOnTheseFiles = async (folder: string): Promise<StoredTests | undefined> => {
    const record = sieve.rulesOut(folder) ? undefined : attempt(() => peekRecord(host, folder));
    if (!record || record instanceof WaybillError || !ranItsFiles(record)) return undefined;
    return await sieve.hasSameFiles(record) ? record.findings.tests : undefined;
  };
  let standing: Failure[] = [];
  for (const { folder, number } of listRecords(host, project.folder, run).reverse()) {
    if (number > chosenNumber) break;
    if (standing.length === 0 && attempt(() => readOrigin(host, folder)?.failed) === 0) continue;
    const tests = await testsOnTheseFiles(folder);
    if (tests) standing = leftOutBy(tests, standing).concat(failuresOf(tests, basename(folder)));
  }
  const newest = standing.at(-1)?.record;
  const names = standing.filter(({ record }) => record === newest).map(({ name }) => name);
  const tests = describeTally(tallyOf(names));
  return newest && `${tests} failed in ${newest}, on these very files, and did not run again`;
}

/** The results of a stale build, or of files that were edited meanwhile, are of other code. */
function ranItsFiles({ findings: { follows, fingerprints } }: StoredRecord): boolean {
  return !(follows && staleness(follows)) && !fingerprints?.changed_between.includes("files");
}

function failuresOf(tests: StoredTests, record: string): Failure[] {
  return [...Map.groupBy(tests.files, (file) => file.package)].flatMap(([name, files]) => {
    // Beside JUnit files, a CTest entry that names one is counted only while it fails.
    const isCTest = ({ path }: ResultFile): boolean => basename(path) === "Test.xml";
    const extra = files.every(isCTest) ? 0 : sum(files.filter(isCTest), ({ failed }) => failed);
    const among = Math.max(sum(files, ranIn) - extra, 1);
    return files.flatMap(({ failures }) =>
      failures.map((test) => ({ record, package: name, name: test, among }))
    );
  });
}

/**
 * The failures that a later run did not try again.
 *
 * One such as a crash or a failed import stands for tests that could not start, and loses its name
 * once they do. So a name that is gone counts as tried if its package ran no fewer tests.
 */
function leftOutBy(later: StoredTests, failures: readonly Failure[]): Failure[] {
  const files = Map.groupBy(later.files, (file) => file.package);
  const ran = new Map([...files].map(([name, own]) => [name, sum(own, ranIn)]));
  const outcomes = new Map(
    testOutcomes(later).tests.map((test) => [`${test.package}\n${test.name}`, test.outcome]),
  );
  return failures.filter((failure) => {
    const outcome = outcomes.get(`${failure.package}\n${failure.name}`);
    return outcome ? outcome === "skipped" : (ran.get(failure.package) ?? 0) < failure.among;
  });
}

function ranIn({ total, skipped }: ResultFile): number {
  return total - skipped;
}

function sum(files: readonly ResultFile[], count: (file: ResultFile) => number): number {
  return files.reduce((total, file) => total + count(file), 0);
}
