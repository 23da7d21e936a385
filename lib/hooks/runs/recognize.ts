// Which of a project's runs a shell call makes.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, isWithin, join } from "../../core/paths.ts";
import { PROJECT_FILE } from "../../core/project_file.ts";
import { workspaceOf } from "../../project/flags.ts";
import type { Run } from "../../project/run_settings.ts";
import type { Project } from "../../project/settings.ts";
import { type Match, matchRun, type Place, telltales, VERBATIM } from "./match.ts";
import { type Step, stepsOf } from "./steps.ts";

/** A folder that holds one of these is another checkout, or another project. */
const BOUNDARIES = [".git", PROJECT_FILE];

/**
 * In the project's order, so a build comes before the run that follows it.
 *
 * @param folder Where the call starts.
 */
export function recognizeRuns(
  host: Host,
  project: Project,
  command: string,
  folder: string,
): Map<Run, Match> {
  const home = host.env("HOME"), call = stepsOf(command, folder, home);
  const surroundings = { root: project.folder, placeOf: placeOf.bind(undefined, host) };
  const found = new Map<Run, Match>();
  for (const run of project.runs.values()) {
    const starts = [...new Set([project.folder, workspaceOf(project, run)])];
    const isVerbatim = command.trim() === run.command.trim() &&
      starts.some((start) => placeOf(host, folder, start) === "same");
    const [first, second] = starts
      .map((start) => matchRun(call, stepsOf(run.command, start, home), surroundings));
    const match = isVerbatim ? VERBATIM : second?.ownsSuccess ? second : first ?? second;
    // Beside the line's own record, which has the exit code, one without it would only be worse.
    if (match && (match.ownsSuccess || !call.some(finishesRecord))) found.set(run, match);
  }
  return found;
}

function finishesRecord({ words: [program = "", group, verb] }: Step): boolean {
  return basename(program) === "waybill" && group === "evidence" && verb === "finish";
}

/** For each run, the words without which no call can be making it. */
export function telltalesOf({ runs, folder }: Project): string[][] {
  return Array.from(runs.values(), ({ command }) => telltales(stepsOf(command, folder), folder));
}

/** What a recorded command line added to its run's own command. */
export function extraArguments(project: Project, run: Run, command: string): string[] {
  const [call, own] = [stepsOf(command, project.folder), stepsOf(run.command, project.folder)];
  return matchRun(call, own, { root: project.folder, placeOf: () => "same" })?.extra ?? [];
}

/** In a subfolder the same words may run all of the tests, some of them, or another script. */
function placeOf(host: Host, actual: string | undefined, expected: string | undefined): Place {
  if (actual === expected || expected === undefined) return "same";
  if (actual === undefined) return "unsure";
  const [here, there] = [realPathOf(host, actual), realPathOf(host, expected)];
  if (here === there) return "same";
  if (!isWithin(there, here)) return "elsewhere";
  for (let at = here; at !== there; at = dirname(at)) {
    if (BOUNDARIES.some((name) => host.lstat(join(at, name)))) return "elsewhere";
  }
  return "unsure";
}

function realPathOf(host: Host, path: string): string {
  const real = attempt(() => host.realPath(path));
  return real instanceof WaybillError ? path : real;
}
