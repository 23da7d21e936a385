// Finishes a named run's open record, without being told where it is.

import { attempt, quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { isOpen, peekRecord } from "../evidence/applies.ts";
import { finish, type FinishOptions } from "../evidence/finish.ts";
import { finishOptionsOf, override } from "./flags.ts";
import { noteEnding, readOrigin } from "./origin.ts";
import { listRecords, type RunRecord, type RunReport, shownPath } from "./records.ts";
import { type Project, requireRun } from "./settings.ts";

/** How far back a terminal's own record is looked for: far more than there are terminals. */
const MAX_LOOK_BACK = 32;

/** @param name Needed only when several runs are open, or `flags` name the record. */
export async function finishRun(
  host: Host,
  project: Project,
  name: string | undefined,
  flags: Partial<FinishOptions>,
): Promise<RunReport> {
  const { run: runName, folder } = name !== undefined && flags.record !== undefined
    ? { run: name, folder: flags.record }
    : onlyOpenRecord(host, project, name, flags.exitCode);
  const run = requireRun(project, runName), record = shownPath(host, folder);
  const options = override<FinishOptions>({ ...finishOptionsOf(project, run), record }, flags);
  // A mistake in `only` is for `status` to report. It must not cost the result of a long run.
  const hasOutputs = attempt(() => peekRecord(host, record).scope.produced !== undefined) === true;
  const only = run.only?.filter((section) => section !== "produced" || hasOutputs);
  const report = await finish(host, options, { logOptional: true, only });
  if (report.observed.finished_at !== undefined) noteEnding(host, record);
  return { run: run.name, record, ...report };
}

/** @param exitCode Is repeated in a remedy, as by then `$?` no longer holds it. */
function onlyOpenRecord(
  host: Host,
  project: Project,
  name: string | undefined,
  exitCode: number | undefined,
): RunRecord {
  const names = name === undefined ? [...project.runs.keys()] : [requireRun(project, name).name];
  const byRun = Map.groupBy(listRecords(host, project.folder), ({ run }) => run);
  const all = names.flatMap((run) => awaitingFinish(host, byRun.get(run) ?? []) ?? []);
  // A terminal that has a run's newest record open has given up any that were set aside.
  const hasMovedOn = all.some(({ isOwn, isSetAside }) => isOwn && !isSetAside);
  const open = all.filter(({ isSetAside }) => !(isSetAside && hasMovedOn));
  const [first, second] = open;
  if (first && !second) return first;
  if (first) {
    const runs = open.map(({ run }) => run);
    const result = exitCode === undefined ? "" : ` --exit-code ${exitCode}`;
    throw new WaybillError("conflict", `Several runs are open: ${runs.join(", ")}`, {
      remedy: `Say which one ended, as in \`waybill evidence finish --run ${
        runs.at(-1)
      }${result}\``,
    });
  }
  const subject = name === undefined ? "No run has an" : `The run ${quote(name)} has no`;
  throw new WaybillError("not-found", `${subject} open record`, {
    remedy: `Put \`waybill evidence begin ${name ?? "RUN"}\` before the command, and run both`,
  });
}

/**
 * The newest of one run's records, if it is open.
 *
 * Where this terminal began an older one, and another has begun since, it is this terminal's own.
 * Otherwise the exit code of one run would be stored with the files of another.
 */
function awaitingFinish(
  host: Host,
  records: readonly RunRecord[],
): RunRecord & { isOwn: boolean; isSetAside: boolean } | undefined {
  const own = records.slice(0, MAX_LOOK_BACK).find(({ folder }) =>
    attempt(() => readOrigin(host, folder)?.caller) === host.parentProcessId()
  );
  const open = [own, records[0]].find((record) => record && isOpen(host, record.folder));
  return open && { ...open, isOwn: open === own, isSetAside: open !== records[0] };
}
