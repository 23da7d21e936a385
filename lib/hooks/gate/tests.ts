// The gate for the main agent: if its turn changed watched files, the run `gate.tests` must hold.

import type { Stop } from "../../agents/live.ts";
import { quote } from "../../core/errors.ts";
import { dirname } from "../../core/paths.ts";
import { findProjectFile, PROJECT_FILE } from "../../core/project_file.ts";
import { createScanner } from "../../evidence/snapshot/scan.ts";
import { judgeRun } from "../../project/judge_run.ts";
import { readOrigin } from "../../project/origin.ts";
import type { Run } from "../../project/run_settings.ts";
import { type Project, requireRun } from "../../project/settings.ts";
import type { Reply } from "../event.ts";
import { narrowsTheRun } from "../runs/extra_arguments.ts";
import { lineageOf } from "../runs/lineage.ts";
import { OPEN_CALLS } from "../runs/open_calls.ts";
import { isProjectEdited, type Scene } from "../scene.ts";
import { changesOfTurn, countSendingBack, MAIN_AGENT, TURN } from "../turn.ts";
import { packagesLeftOut, type Shortfall, shortfallOf } from "./shortfall.ts";
import { clipped, someOf } from "./wording.ts";

/** The events at which a failure of waybill's own may have cost the agent its record. */
const RECORDING_EVENTS = ["shell-start", "shell-end", "wake-up"];

export async function gateTests(scene: Scene, stop: Stop): Promise<Reply> {
  const { host, project, conversation, event } = scene, { tests } = project.gate;
  const reply = tests === undefined ? {} : await judgeTurn(scene, stop, requireRun(project, tests));
  if (reply.sendBack) return reply;

  const tell = reply.tell ?? [], { unread } = conversation.read(TURN);
  if (unread.length > 0) tell.push(`waybill: required reading is still open in ${someOf(unread)}.`);
  if (isProjectEdited(scene)) {
    tell.push(`waybill: ${PROJECT_FILE} has changed. This conversation keeps to the earlier one.`);
  }
  const nearest = findProjectFile(host, event.cwd) ?? project.path;
  if (nearest !== project.path && conversation.timeOf("acted") !== undefined) {
    const folder = quote(clipped(dirname(nearest)));
    tell.push(`waybill: the agent stopped in ${folder}, whose own runs were not checked.`);
  }
  return tell.length > 0 ? { tell } : {};
}

async function judgeTurn(scene: Scene, stop: Stop, run: Run): Promise<Reply> {
  const { host, project, conversation } = scene, scanner = createScanner(host);
  const only = sectionsOf(project, run);
  const standing = await judgeRun(host, project, run.name, { scanner, only });
  const holds = standing.status === "holds", command = standing.report?.declared.command;
  const extra = holds ? await addedArguments(project, run, command) : [];
  if (holds && !standing.partial && !narrowsTheRun(extra)) return {};

  const changes = await changesOfTurn(scene, scanner);
  if (changes?.length === 0) return {};
  if (holds) {
    const shortfall = standing.record !== null && readOrigin(host, standing.record)?.narrowed
      ? { summary: "was recorded for only some of its files", details: [] }
      : packagesLeftOut(standing, extra, changes ?? []);
    if (shortfall) return holdBack(scene, stop, run, shortfall);
    const line = quote(clipped(command ?? ""));
    return { tell: [`waybill: the run ${quote(run.name)} holds, but was narrowed: ${line}.`] };
  }

  const needed = lineageOf(project, run).map(({ name }) => name);
  const isRunning = conversation.read(OPEN_CALLS)
    .some(({ runs }) => runs.some((name) => needed.includes(name)));
  // On Claude Code, to stop is how an agent waits. Its next stop is judged as a part of this turn.
  if (stop.wakesFor?.subagent || (stop.wakesFor?.shell && isRunning)) {
    const open = `the run ${quote(run.name)} does not hold yet`;
    return { tell: [`waybill: ${open}. It is checked again when the background work ends.`] };
  }
  return holdBack(scene, stop, run, shortfallOf(standing, changes ?? [], isRunning));
}

/** Loads the shell's parser only for a command that is not the run's very text. */
async function addedArguments(project: Project, run: Run, command?: string): Promise<string[]> {
  if (command === undefined || command === run.command) return [];
  return (await import("../runs/recognize.ts")).extraArguments(project, run, command);
}

/** Sends the agent back or, where that would be once too often or unfair, tells the user. */
function holdBack(scene: Scene, stop: Stop, run: Run, shortfall: Shortfall): Reply {
  const { summary, details, next, hasFailed } = shortfall;
  const { project, conversation, health } = scene, { snapshot, began } = conversation.read(TURN);
  const cause = snapshot === "taken" ? "files changed" : "files may have changed";
  const problem = `${cause} in this turn, and the run ${quote(run.name)} ${summary}.`;
  const lineage = lineageOf(project, run);
  // To mend a failure is to edit, after which every build is stale.
  const first = hasFailed ? 0 : lineage.findIndex(({ name }) => name === (next ?? run.name));
  const commands = lineage.slice(first).map(({ command }) => `  ${command}`);

  const isFair = snapshot !== "none" && !health.hasFailedSince(began, RECORDING_EVENTS);
  const opening = isFair && countSendingBack(scene, stop, MAIN_AGENT);
  if (!opening) return { tell: [`waybill: ${problem}`, ...details, "Still to run:", ...commands] };
  const subject = commands.length > 1 ? "each of these" : "this";
  return {
    sendBack: [
      `${opening}: ${problem}`,
      ...details,
      ...hasFailed ? ["Mend the cause, or tell the user why you cannot."] : [],
      `Run ${subject} in ${quote(project.folder)}, in a call of its own and with no pipe:`,
      ...commands,
    ],
  };
}

/** A hook does not see the shell's environment, so not even a person's record is judged by it. */
function sectionsOf(project: Project, run: Run): Run["only"] {
  const hasOutputs = lineageOf(project, run).some(({ produced }) => produced?.length);
  return hasOutputs && (run.only?.includes("produced") ?? true) ? ["files", "produced"] : ["files"];
}
