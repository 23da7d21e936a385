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
const MAX_EXIT_CODE = 255;

type Result = Pick<FinishOptions, "exitCode" | "outcome">;

/** `undefined` where the exit code is unknown. */
export function resultOf(match: Match, exit: ShellEnd["exit"]): Result | undefined {
  if (exit === "cut-short") return { outcome: "unavailable" };
  if (typeof exit !== "number" || exit > MAX_EXIT_CODE) return undefined;
  if (exit === TIMED_OUT && match.isTimed) return { outcome: "timeout" };
  return (exit === 0 ? match.ownsSuccess : match.ownsFailure) ? { exitCode: exit } : undefined;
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
  for (const [run, match] of recognizeRuns(host, project, call.command, call.folder)) {
    const follows = adopted.get(run.follows);
    const lostItsBuild = !follows && call.runs.some((name) => name === run.follows);
    if (!call.runs.includes(run.name) || lostItsBuild) continue;

    const record = join(records, run.name), result = resultOf(match, end.exit);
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

/** A few chosen tests say nothing against others that have failed on these very files. */
async function wouldHideFailure(
  { host, project }: Scene,
  run: Run,
  match: Match,
): Promise<boolean> {
  if (!narrowsTheRun(match.extra)) return false;
  const { status, report } = await judgeRun(host, project, run.name, { only: ["files"] });
  if (status !== "differs" || report?.record_status !== "consistent") return false;
  const failed = extraArguments(project, run, report.declared.command ?? "");
  return failed.join("\0") !== match.extra.join("\0");
}
