// Does the work that an event asks for. Each kind imports its own code, so that a stop loads no more
// than the gate needs.

import { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname } from "../core/paths.ts";
import { findProjectFile, PROJECT_FILE } from "../core/project_file.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import { reasonsFor, ScanRefusal } from "../evidence/snapshot/refusal.ts";
import { DELEGATIONS } from "./delegations/notes.ts";
import { isAction, type Reply } from "./event.ts";
import { Health } from "./health.ts";
import { OPEN_CALLS } from "./runs/open_calls.ts";
import { openConversation, projectOf, type Scene } from "./scene.ts";
import { beginTurn, continuesTurn, endConversation, resetTurn } from "./turn.ts";

const runs = () => import("./runs/record.ts");
const delegations = () => import("./delegations/record.ts");

/** The folder of the project in which a new conversation belongs. */
export function nearestProject(host: Host, starts: readonly string[]): string {
  const [file] = starts.flatMap((start) => findProjectFile(host, start) ?? []);
  if (file !== undefined) return dirname(file);
  throw new WaybillError("not-found", `There is no ${PROJECT_FILE} here or in a folder above`, {
    remedy: "Restore it, or take the hooks out with `waybill init --remove --host HOST`",
  });
}

export async function handle(start: Omit<Scene, "health" | "project">): Promise<Reply> {
  const { host, agent, conversation, event: { happening } } = start;
  const health = new Health(host, conversation.root, agent);
  const hadState = health.isPrepared;
  health.prepare();
  health.noteFiring();
  const isNew = !conversation.exists && await openConversation(host, conversation);
  const scene = { ...start, health, project: projectOf(host, conversation) };
  if (happening.kind === "conversation-start") {
    if (isNew) health.forgetFailures();
    return {};
  }
  const work = async (): Promise<Reply> => {
    if (isNew && happening.kind !== "prompt") await joinLate(scene, hadState);
    if (isAction(happening)) conversation.mark("acted");
    return await respond(scene) ?? {};
  };
  try {
    // A host that exits may kill its last hook, which then has left nothing unchecked.
    return await (happening.kind === "conversation-end"
      ? work()
      : health.whileBusy(happening.kind, work));
  } catch (error) {
    throw error instanceof ScanRefusal ? namingFirstEntry(error) : error;
  }
}

/** A refused scan keeps its entries apart from its message, which is all that a hook shows. */
function namingFirstEntry(refusal: ScanRefusal): WaybillError {
  const [first = ""] = reasonsFor(refusal);
  return new WaybillError(refusal.code, refusal.message, { remedy: first.replace(/\.$/, "") });
}

/** A conversation that is first heard of in mid-turn has just got its hooks, or lost its notes. */
async function joinLate(scene: Scene, hadState: boolean): Promise<void> {
  const { kind } = scene.event.happening;
  const isOver = kind === "stop" || kind === "conversation-end";
  // A snapshot that is taken at a stop would only hide what the turn has changed.
  if (hadState) return isOver ? undefined : await beginTurn(scene);
  resetTurn(scene, "lost");
  const message =
    `${STATE_FOLDER} was removed during a conversation, with all that it had recorded`;
  scene.health.noteFailure(
    "lost-notes",
    new WaybillError("not-found", message, {
      remedy: "Review that work, and start a new conversation",
    }),
  );
}

async function respond(scene: Scene): Promise<Reply | void> {
  const { happening } = scene.event;
  switch (happening.kind) {
    case "prompt":
      return continuesTurn(scene, happening) ? undefined : await beginTurn(scene, happening.turn);
    case "shell-start":
      return await (await runs()).beginCall(scene, happening);
    case "shell-end":
      return await (await runs()).endCall(scene, happening.call);
    case "wake-up":
      return await (await runs()).endAnnouncedCalls(scene, happening.text);
    case "delegate-start":
      return (await delegations()).beginDelegation(scene, happening);
    case "delegate-more":
      return (await delegations()).extendDelegation(scene, happening);
    case "delegate-end":
      return (await delegations()).endDelegatingCall(scene, happening);
    case "subagent-stop":
      if (scene.event.subagent !== undefined) await settle(scene);
      return await (await import("./gate/reading.ts")).gateReading(scene, happening);
    case "stop":
      scene.conversation.mark("stopped");
      await settle(scene);
      return await (await import("./gate/tests.ts")).gateTests(scene, happening);
    case "conversation-end":
      await settle(scene);
      return endConversation(scene);
  }
}

/** Closes what an agent that stops has left open. */
async function settle(scene: Scene): Promise<void> {
  const { conversation, event } = scene;
  if (conversation.read(OPEN_CALLS).length > 0) await (await runs()).settleCalls(scene);
  const isUnheardOf = conversation.read(DELEGATIONS)
    .some(({ subagent, parent }) => subagent === undefined && parent === event.subagent);
  if (isUnheardOf) await (await delegations()).settleDelegations(scene);
}
