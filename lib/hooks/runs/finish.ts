// Finishes the records of one shell call, with no more of its result than is known to be theirs.

import type { ShellEnd } from "../../agents/live.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import { join } from "../../core/paths.ts";
import { peekRecord } from "../../evidence/applies.ts";
import { finish, type FinishOptions } from "../../evidence/finish.ts";
import type { EvidenceReport } from "../../evidence/judge/report.ts";
import { adoptRecord } from "../../project/begin_run.ts";
import { judgeRun } from "../../project/judge_run.ts";
import type { Run } from "../../project/run_settings.ts";
import type { Scene } from "../scene.ts";
import { narrowsTheRun } from "./extra_arguments.ts";
import type { Match } from "./match.ts";
import type { OpenCall } from "./open_calls.ts";
import { extraArguments, recognizeRuns } from "./recognize.ts";

/** What `timeout` exits with when it ends its command. */
const TIMED_OUT = 124;
/** A shell adds the number of the signal that killed a command to this. */
const SIGNALLED = 128;
const MAX_EXIT_CODE = 255;

type Result = Pick<FinishOptions, "exitCode" | "outcome">;

/**
 * `undefined` where the exit code is unknown, so that test results decide. A run that may have been
 * cut off gets an outcome instead, since the results of its first tests must not make it hold.
 *
 * @param seconds How long the call lasted.
 */
export function resultOf(match: Match, exit: ShellEnd["exit"], seconds = 0): Result | undefined {
  if (exit === "cut-short" || exit === "running") return { outcome: "unavailable" };
  if (exit === TIMED_OUT && match.timeLimit !== undefined) return { outcome: "timeout" };
  const code = typeof exit === "number" && exit <= MAX_EXIT_CODE ? exit : undefined;
  if (code !== undefined && (code === 0 ? match.ownsSuccess : match.ownsFailure)) {
    return { exitCode: code };
  }
  if (seconds >= (match.timeLimit ?? Infinity)) return { outcome: "timeout" };
  return code !== undefined && code > SIGNALLED ? { outcome: "unavailable" } : undefined;
}

/** The runs that a call was begun for, as the line that really ran made them. */
export function runsOf({ host, project }: Scene, call: OpenCall, end: ShellEnd): [Run, Match][] {
  const asked = recognizeRuns(host, project, call.command, call.folder);
  const line = end.command ?? call.rewritten ?? call.command;
  const ran = line === call.command ? asked : recognizeRuns(host, project, line, call.folder);
  return [...asked].map(([run, match]) => [
    run,
    ran.get(run) ?? { ...match, ownsSuccess: false, ownsFailure: false },
  ]);
}

/** @param records The folder of the call's open records. */
export async function finishRecords(
  scene: Scene,
  call: OpenCall,
  records: string,
  end: ShellEnd,
): Promise<void> {
  const { host, project } = scene, adopted = new Map<string | undefined, string>();
  const hasFile = end.outputFile !== undefined && host.stat(end.outputFile)?.kind === "file";
  const seconds = (host.now().getTime() - call.began) / 1000;
  for (const [run, match] of runsOf(scene, call, end)) {
    const follows = adopted.get(run.follows);
    const lostItsBuild = !follows && call.runs.some((name) => name === run.follows);
    if (!call.runs.includes(run.name) || lostItsBuild) continue;

    const record = join(records, run.name), result = resultOf(match, end.exit, seconds);
    const report = await finish(
      host,
      { record, ...result, ...hasFile && { log: end.outputFile, logTail: true } },
      { logText: hasFile ? undefined : end.output, exitUnknown: !result, follows },
    );
    if (!peekRecord(host, record).ending) {
      const message = `The record of the run ${quote(run.name)} could not be finished`;
      throw new WaybillError("io", message, {
        remedy: report.observed.reasons.join(" ").replace(/\.$/, ""),
      });
    }
    if (sawOtherFiles(match, report) || await wouldHideFailure(scene, run, match)) continue;
    adopted.set(run.name, adoptRecord(host, project, run.name, record));
  }
}

/** As in `git stash; pytest; git stash pop`, whose two snapshots agree. */
function sawOtherFiles({ isEnclosed }: Match, report: EvidenceReport): boolean {
  return isEnclosed && report.observed.changes.length === 0 &&
    report.observed.notes.some(({ code }) => code === "touched");
}

/**
 * A few chosen tests say nothing against a run that has failed on these very files. Where results
 * name the failed tests, the run's status itself keeps them standing until they run again.
 */
async function wouldHideFailure(
  { host, project }: Scene,
  run: Run,
  match: Match,
): Promise<boolean> {
  if (!narrowsTheRun(match.extra)) return false;
  const { report } = await judgeRun(host, project, run.name, { only: ["files"] });
  if (report?.record_status !== "consistent") return false;
  if (!report.declared.exit_code || report.observed.tests?.failed) return false;
  const failed = extraArguments(project, run, report.declared.command ?? "");
  return failed.join("\0") !== match.extra.join("\0");
}
