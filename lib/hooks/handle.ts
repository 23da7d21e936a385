// Does the work that an event asks for. Each kind imports its own code, so that a stop loads no more
// than the gate needs.

import { WaybillError } from "../core/errors.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import { reasonsFor, ScanRefusal } from "../evidence/snapshot/refusal.ts";
import { DELEGATIONS } from "./delegations/notes.ts";
import { isAction, type Reply } from "./event.ts";
import { OPEN_CALLS } from "./runs/open_calls.ts";
import { openConversation, projectOf, type Scene } from "./scene.ts";
import { beginTurn, endConversation, isRetry, resetTurn } from "./turn.ts";

const runs = () => import("./runs/record.ts");
const delegations = () => import("./delegations/record.ts");

export async function handle(start: Omit<Scene, "project">): Promise<Reply> {
  const { host, conversation, health, event: { happening } } = start;
  const hadState = health.isPrepared;
  health.noteFiring();
  const isNew = !conversation.exists && await openConversation(host, conversation);
  const scene = { ...start, project: projectOf(host, conversation) };
  if (isNew && happening.kind === "conversation-start") health.forgetFailures();
  try {
    return await health.whileBusy(happening.kind, async () => {
      if (isNew) await joinLate(scene, hadState);
      if (isAction(happening)) conversation.noteAction();
      return await respond(scene) ?? {};
    });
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
  if (kind === "conversation-start" || kind === "prompt") return;
  // A snapshot that is taken at a stop would only hide what the turn has changed.
  if (hadState) return kind === "stop" ? undefined : await beginTurn(scene);
  // The count went with the notes, so only the host can tell that this agent was sent back before.
  resetTurn(scene, scene.event.payload.stop_hook_active ? "none" : "lost");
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
      return isRetry(scene, happening.text) ? undefined : await beginTurn(scene);
    case "shell-start":
      return await (await runs()).beginCall(scene, happening);
    case "shell-end":
      return await (await runs()).endCall(scene, happening.call);
    case "wake-up":
      return await (await runs()).endAnnouncedCalls(scene, happening.text);
    case "delegate-start":
      return (await delegations()).beginDelegation(scene, happening);
    case "delegate-end":
      return (await delegations()).endDelegatingCall(scene, happening);
    case "subagent-stop":
      if (scene.event.subagent !== undefined) await settle(scene);
      return await (await import("./gate/reading.ts")).gateReading(scene);
    case "stop":
      await settle(scene);
      return await (await import("./gate/tests.ts")).gateTests(scene);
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
