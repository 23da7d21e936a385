// Records a run from the shell call that makes it.
//
// A record is begun among the conversation's notes, and joins the run's others only when it is
// finished. So a call that is denied, or runs beside another, disturbs nothing.

import { stringOf } from "../../agents/fields.ts";
import type { Happening, ShellEnd } from "../../agents/live.ts";
import { join, resolve } from "../../core/paths.ts";
import { openRecord } from "../../evidence/begin.ts";
import { changedSinceBegin } from "../../evidence/since_begin.ts";
import { createScanner } from "../../evidence/snapshot/scan.ts";
import { beginOptionsOf } from "../../project/begin_run.ts";
import { buildInPlace } from "../../project/choose.ts";
import type { Run } from "../../project/run_settings.ts";
import { requireRun } from "../../project/settings.ts";
import { DELEGATIONS } from "../delegations/notes.ts";
import type { Scene } from "../scene.ts";
import { finishRecords, runsOf } from "./finish.ts";
import { OPEN_CALLS, type OpenCall } from "./open_calls.ts";
import { recognizeRuns } from "./recognize.ts";

export async function beginCall(
  scene: Scene,
  { call, command, folder: named = "." }: Happening & { kind: "shell-start" },
): Promise<void> {
  const { host, project, conversation, event } = scene;
  // The build that this call follows may have ended in the background.
  await settleCalls(scene);
  if (await hasTwinOnOtherFiles(scene, call)) return;
  const folder = resolve(event.cwd, named), id = crypto.randomUUID(), runs: string[] = [];
  for (const run of recognizeRuns(host, project, command, folder).keys()) {
    const buildsToo = run.follows !== undefined && runs.includes(run.follows);
    if (!buildsToo && await lacksBuild(scene, run)) continue;
    // A build in the same call has no record yet, and is tied in when both are finished.
    const own = { ...run, follows: buildsToo ? undefined : run.follows };
    const alone = { ...project, runs: new Map(project.runs).set(run.name, own) };
    const options = await beginOptionsOf(host, alone, run.name);
    const output = join(recordsOf(scene, id), run.name);
    await openRecord(host, { ...options, command, output }, "hook");
    runs.push(run.name);
  }
  if (runs.length === 0) return;
  const open: OpenCall = {
    call,
    id,
    began: host.now().getTime(),
    subagent: event.subagent,
    transcript: stringOf(event.payload.transcript_path),
    command,
    folder,
    runs,
    overtaken: [],
  };
  conversation.update(OPEN_CALLS, (calls) => calls.push(open));
}

/**
 * On Gemini CLI, two subagents' calls of one command look alike, and so do their ends. If the files
 * changed between their starts, the pass of the first could be taken for that of the second.
 */
async function hasTwinOnOtherFiles(scene: Scene, call: string): Promise<boolean> {
  const { host, conversation } = scene;
  const twin = conversation.read(OPEN_CALLS).find((each) => each.call === call && !each.background);
  // Without subagents no calls overlap, so a twin is one that was denied.
  if (!twin || conversation.read(DELEGATIONS).length === 0) return false;
  const record = join(recordsOf(scene, twin.id), twin.runs.at(-1) ?? "");
  try {
    return (await changedSinceBegin(host, { record }, createScanner(host))).length > 0;
  } catch (error) {
    const hasEnded = !conversation.read(OPEN_CALLS).some(({ id }) => id === twin.id);
    if (hasEnded) return false;
    throw error;
  }
}

/** Such a record could never hold. The gate then asks for the build. */
async function lacksBuild({ host, project }: Scene, { follows }: Run): Promise<boolean> {
  return follows !== undefined && !await buildInPlace(host, project, requireRun(project, follows));
}

function recordsOf({ conversation }: Scene, id: string): string {
  return conversation.path(`calls/${id}`);
}

export async function endCall(scene: Scene, call: string): Promise<void> {
  const { host, live, event, conversation } = scene;
  // Of two that look alike, the older is most likely one that was denied.
  const open = conversation.read(OPEN_CALLS).findLast((each) =>
    each.call === call && !each.background
  );
  if (!open) return;
  const end = await (await live.details()).shellEnd(host, event.payload);
  const isDetached = runsOf(scene, open, end).some(([, match]) => match.inBackground);
  const goesOn = end.exit === "running" || end.exit === "detached" ? end.exit : undefined;
  const background = isDetached ? "detached" : goesOn;
  if (!background) {
    // A twin's hook may have taken this one in the meantime.
    return await close(scene, open.id, end) ? undefined : endCall(scene, call);
  }
  conversation.update(OPEN_CALLS, (calls) => {
    const stored = calls.find(({ id }) => id === open.id);
    const rewritten = end.command === open.command ? undefined : end.command;
    if (stored) Object.assign(stored, { background, rewritten, outputFile: end.outputFile });
  });
}

export async function endAnnouncedCalls(scene: Scene, text: string): Promise<void> {
  const ends = (await scene.live.details()).announcedEnds?.(text);
  for (const { id, call, background } of scene.conversation.read(OPEN_CALLS)) {
    const end = ends?.get(call);
    if (end && background === "running") await close(scene, id, end);
  }
}

/**
 * Closes the calls that have ended without an event.
 *
 * One whose end can only be guessed waits for its own agent's stop, and one that still runs for the
 * conversation's end.
 */
export async function settleCalls(scene: Scene): Promise<void> {
  const { host, live, event, conversation } = scene;
  const { kind } = event.happening, details = await live.details();
  for (const open of conversation.read(OPEN_CALLS)) {
    const end: ShellEnd = open.background === "detached"
      ? { exit: "detached", output: "", outputFile: open.outputFile }
      : details.missingEnd(host, event.payload, open);
    const isGuess = end.exit === "detached" || end.exit === "never-ran";
    const isOwnStop = kind.endsWith("stop") && open.subagent === event.subagent;
    const isSettled = kind === "conversation-end" || (isGuess ? isOwnStop : end.exit !== "running");
    if (isSettled) await close(scene, open.id, end, { isLate: true });
  }
}

/** @returns False if another hook has closed the call. */
async function close(
  scene: Scene,
  id: string,
  end: ShellEnd,
  { isLate = false } = {},
): Promise<boolean> {
  const open = scene.conversation.update(OPEN_CALLS, (calls) => take(calls, id, end));
  if (!open) return false;
  const records = recordsOf(scene, id);
  // What was never seen to end must not displace the record of a later call.
  const runs = isLate ? open.runs.filter((run) => !open.overtaken.includes(run)) : open.runs;
  try {
    if (end.exit !== "never-ran") await finishRecords(scene, { ...open, runs }, records, end);
  } finally {
    scene.host.remove(records, { recursive: true });
  }
  return true;
}

function take(calls: OpenCall[], id: string, end: ShellEnd): OpenCall | undefined {
  const at = calls.findIndex((call) => call.id === id), open = calls[at];
  if (!open) return undefined;
  calls.splice(at, 1);
  if (end.exit === "never-ran") return open;
  for (const older of calls.slice(0, at)) {
    older.overtaken = [...new Set([...older.overtaken, ...open.runs])];
  }
  return open;
}
