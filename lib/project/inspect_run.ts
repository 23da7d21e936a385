// `inspect` and `tests` on the record that speaks for a named run.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { inspect } from "../evidence/inspect.ts";
import { createScanner, type Scanner } from "../evidence/snapshot/scan.ts";
import { judgeTests, type TestsOptions, type TestsReport } from "../evidence/tests.ts";
import { requireRecord } from "./choose.ts";
import { findStandingFailures } from "./failures.ts";
import { termsOf } from "./flags.ts";
import { editedKeys, readOrigin } from "./origin.ts";
import { type RunReport, shownPath } from "./records.ts";
import { type Project, requireRun } from "./settings.ts";
import { Sieve } from "./sieve.ts";

/** With `flags.record`, that record is judged by the run's keys. */
export async function inspectRun(
  host: Host,
  project: Project,
  name: string,
  flags: Partial<TestsOptions>,
  scanner: Scanner = createScanner(host),
): Promise<RunReport> {
  const run = requireRun(project, name), terms = termsOf(project, run, flags);
  const folder = flags.record ??
    (await requireRecord(host, project, run, terms, scanner)).folder;
  const record = shownPath(host, folder);
  return { run: name, record, ...await inspect(host, { ...terms, record }, scanner) };
}

/** Beyond the record itself, it weighs what `status` does: the run's keys, and earlier failures. */
export async function testsOfRun(
  host: Host,
  project: Project,
  name: string = onlyTestRun(project),
  flags: Partial<TestsOptions>,
): Promise<TestsReport> {
  const run = requireRun(project, name), terms = termsOf(project, run, flags);
  const scanner = createScanner(host);
  const inspected = await inspectRun(host, project, name, flags, scanner);
  const report = judgeTests(inspected, terms), { record } = inspected;
  const doubt = (reason: string): TestsReport => ({
    ...report,
    tests_status: "inconclusive",
    tests_reasons: [reason, ...report.tests_reasons],
  });
  const edited = editedKeys(readOrigin(host, record), run);
  if (edited.length > 0) {
    return doubt(`${PROJECT_FILE} has changed the run's ${edited.join(", ")} since this record.`);
  }
  if (report.tests_status !== "no-failures" || flags.record !== undefined) return report;
  const sieve = new Sieve(host, run, terms, scanner);
  const failures = await findStandingFailures(host, project, record, sieve);
  return failures ? doubt(`${failures}.`) : report;
}

function onlyTestRun({ runs, path }: Project): string {
  const names = [...runs.values()].filter((run) => run.testResults?.length).map((run) => run.name);
  const [first, second] = names;
  if (first !== undefined && second === undefined) return first;
  throw first === undefined
    ? new WaybillError("usage", `No run in ${quote(path)} reads test results`, {
      remedy: "Give one the key testResults, or name a run with --run, or a record's folder",
    })
    : new WaybillError("usage", `Several runs read test results: ${names.join(", ")}`, {
      remedy: `Say which, as in --run ${first}`,
    });
}
