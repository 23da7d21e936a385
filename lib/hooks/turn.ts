// A turn runs from the user's prompt to the agent's stop. Its notes are the files as they were at its
// start, and how often each agent has been sent back.

import type { Stop } from "../agents/live.ts";
import { attempt, WaybillError } from "../core/errors.ts";
import type { FileChange } from "../evidence/judge/compare.ts";
import type { Scanner } from "../evidence/snapshot/scan.ts";
import { workspaceOf } from "../project/flags.ts";
import { requireRun } from "../project/settings.ts";
import type { Notes } from "./conversation.ts";
import { lineageOf } from "./runs/lineage.ts";
import type { Scene } from "./scene.ts";

/** Starts every reason, so that a host which resubmits one as a prompt starts no turn by it. */
export const SENT_BACK = "waybill sent you back";
export const MAIN_AGENT = "main";
/** An open record, which is never finished. */
const SNAPSHOT = "turn-start";

interface Turn {
  /** The host's own name for it, if it has one. */
  id?: string;
  /** In milliseconds since the epoch. */
  began: number;
  /** `lost`: the state folder was removed while the agent worked. */
  snapshot: "taken" | "none" | "lost";
  /** An agent's id, once for each time that it was sent back. */
  sentBack: string[];
  /** The folders of the subagents that were let go with required reading left. */
  unread: string[];
}

export const TURN: Notes<Turn> = {
  file: "turn.json",
  decode: (field) => ({
    id: field?.get("id").optional()?.string(),
    began: field?.get("began").integer() ?? 0,
    snapshot: field?.get("snapshot").oneOf(["taken", "none", "lost"]) ?? "none",
    sentBack: field?.get("sentBack").strings() ?? [],
    unread: field?.get("unread").strings() ?? [],
  }),
};

/** Whether a prompt is only waybill's own reason, or was typed while the agent was still at work. */
export function continuesTurn(
  { conversation }: Scene,
  prompt: { text: string; turn?: string },
): boolean {
  const turn = attempt(() => conversation.read(TURN));
  if (turn instanceof WaybillError) return false;
  if (prompt.text.includes(SENT_BACK) && turn.sentBack.includes(MAIN_AGENT)) return true;
  return prompt.turn !== undefined && prompt.turn === turn.id &&
    conversation.timeOf("acted") !== undefined && conversation.timeOf("stopped") === undefined;
}

export async function beginTurn(scene: Scene, id?: string): Promise<void> {
  const { host, conversation, project } = scene, output = conversation.path(SNAPSHOT);
  // The last turn's snapshot stops counting first, in case this one cannot be taken.
  resetTurn(scene, "none", id);
  conversation.unmark("acted");
  conversation.unmark("stopped");
  host.remove(output, { recursive: true });
  if (project.gate.tests === undefined) return;

  const run = requireRun(project, project.gate.tests);
  const { openRecord } = await import("../evidence/begin.ts");
  // A build's outputs are no watched files, even where they lie among them.
  const produced = lineageOf(project, run).flatMap((each) => each.produced ?? []);
  const filesOnly = { produced, follows: undefined, git: undefined, testResults: undefined };
  const workspace = workspaceOf(project, run);
  await openRecord(host, { ...run, ...filesOnly, workspace, output, scope: SNAPSHOT }, "hook");
  conversation.update(TURN, (turn) => turn.snapshot = "taken");
}

export function resetTurn(
  { host, conversation }: Scene,
  snapshot: Turn["snapshot"],
  id?: string,
): void {
  conversation.write(TURN, { id, began: host.now().getTime(), snapshot, sentBack: [], unread: [] });
}

/** The snapshot is most of a conversation's size, and a resumed one takes another. */
export function endConversation({ host, conversation }: Scene): void {
  host.remove(conversation.path(TURN.file));
  host.remove(conversation.path(SNAPSHOT), { recursive: true });
}

/** `undefined` where there is no snapshot to compare with. */
export async function changesOfTurn(
  { host, conversation }: Scene,
  scanner: Scanner,
): Promise<FileChange[] | undefined> {
  const { snapshot, began } = conversation.read(TURN);
  if (snapshot !== "taken") return undefined;
  const isBystander = conversation.timeOf("acted") === undefined &&
    conversation.others().some((other) => (other.timeOf("acted") ?? 0) >= began);
  if (isBystander) return [];
  const { changedSinceBegin } = await import("../evidence/since_begin.ts");
  return changedSinceBegin(host, { record: conversation.path(SNAPSHOT) }, scanner);
}

/**
 * Counts one more sending back. The count is on disk before the agent hears of it, so no failure
 * can make a loop. Where the count was removed, only the host can tell that it stood at 0.
 *
 * @returns The opening of the reason, or `undefined` once the agent must be let go.
 */
export function countSendingBack(
  { conversation, project }: Scene,
  stop: Stop,
  agent: string,
): string | undefined {
  return conversation.update(TURN, ({ snapshot, sentBack }) => {
    if (snapshot === "lost" && !stop.isFirst) return undefined;
    const count = sentBack.filter((id) => id === agent).length + 1;
    if (count > project.gate.sendBack) return undefined;
    sentBack.push(agent);
    return `${SENT_BACK} (${count} of ${project.gate.sendBack})`;
  });
}
