// Which subagent an event comes from.
//
// Gemini CLI does not say. Where two wait to stop with the same words, their hooks are matched to
// them in order: the host schedules each call, and then stamps its event, on a single thread.

import { textOf } from "../../agents/fields.ts";
import type { Subagent } from "../../agents/live.ts";
import { WaybillError } from "../../core/errors.ts";
import { pause } from "../../core/pause.ts";
import type { Notes } from "../conversation.ts";
import type { Scene } from "../scene.ts";

/** How long a hook waits for its rivals to start. */
const WAITS = 30, WAIT_MS = 100;

interface Queue {
  /** The attempts to stop that have had their hook. */
  answered: string[];
  /** The hooks that have yet to choose. Each is a time, an id, and the attempts that it saw. */
  waiting: { ticket: string; attempts: string[] }[];
}

const QUEUE: Notes<Queue> = {
  file: "stops.json",
  decode: (field) => ({
    answered: field?.get("answered").strings() ?? [],
    waiting: field?.get("waiting").items().map((hook) => ({
      ticket: hook.get("ticket").string(),
      attempts: hook.get("attempts").strings(),
    })) ?? [],
  }),
};

export async function stoppingSubagent(scene: Scene): Promise<Subagent> {
  const { host, live, event } = scene;
  const candidates = (await live.details()).stopping(host, event.payload), [first] = candidates;
  const chosen = first?.attempt === undefined ? first : await takeTurn(scene, candidates);
  if (chosen) return chosen;
  throw new WaybillError("not-found", "The transcript of the subagent that stops cannot be found", {
    remedy: `Check that this version of ${live.name} is supported`,
  });
}

async function takeTurn(
  { conversation, event }: Scene,
  candidates: readonly Subagent[],
): Promise<Subagent | undefined> {
  const ticket = `${textOf(event.payload.timestamp)} ${crypto.randomUUID()}`;
  const attempts = candidates.flatMap(({ attempt }) => attempt ?? []);
  conversation.update(QUEUE, ({ waiting }) => waiting.push({ ticket, attempts }));
  for (let waits = 0;; waits++) {
    const outcome = conversation.update(QUEUE, (queue) => {
      const open = candidates.filter(({ attempt = "" }) => !queue.answered.includes(attempt));
      const hooks = queue.waiting
        .filter((hook) => open.some(({ attempt = "" }) => hook.attempts.includes(attempt)))
        .map((hook) => hook.ticket).sort();
      if (hooks.length < open.length && waits < WAITS) return "wait";
      const chosen = open[hooks.indexOf(ticket)] ?? open.at(-1) ?? candidates.at(-1);
      queue.waiting = queue.waiting.filter((hook) => hook.ticket !== ticket);
      if (chosen?.attempt) queue.answered.push(chosen.attempt);
      return chosen;
    });
    if (outcome !== "wait") return outcome;
    await pause(WAIT_MS);
  }
}
