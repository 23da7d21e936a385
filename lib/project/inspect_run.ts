// `inspect` and `tests` on the record that speaks for a named run.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { inspect } from "../evidence/inspect.ts";
import { createScanner } from "../evidence/snapshot/scan.ts";
import { judgeTests, type TestsOptions, type TestsReport } from "../evidence/tests.ts";
import { requireRecord } from "./choose.ts";
import { termsOf } from "./flags.ts";
import { editedKeys, readOrigin } from "./origin.ts";
import { type RunReport, shownPath } from "./records.ts";
import { type Project, requireRun } from "./settings.ts";

/** With `flags.record`, that record is judged by the run's keys. */
export async function inspectRun(
  host: Host,
  project: Project,
  name: string,
  flags: Partial<TestsOptions>,
): Promise<RunReport> {
  const run = requireRun(project, name), terms = termsOf(project, run, flags);
  const scanner = createScanner(host);
  const folder = flags.record ??
    (await requireRecord(host, project, run, terms, scanner)).folder;
  const record = shownPath(host, folder);
  return { run: name, record, ...await inspect(host, { ...terms, record }, scanner) };
}

export async function testsOfRun(
  host: Host,
  project: Project,
  name: string = onlyTestRun(project),
  flags: Partial<TestsOptions>,
): Promise<TestsReport> {
  const run = requireRun(project, name), inspected = await inspectRun(host, project, name, flags);
  const report = judgeTests(inspected, termsOf(project, run, flags));
  const edited = editedKeys(readOrigin(host, inspected.record), run);
  if (edited.length === 0) return report;
  const reason = `${PROJECT_FILE} has changed the run's ${edited.join(", ")} since this record.`;
  return {
    ...report,
    tests_status: "inconclusive",
    tests_reasons: [reason, ...report.tests_reasons],
  };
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
