// A forked rollout replays its parent's records under new timestamps. They are not its own work.

import { isBefore, type Moment, parseMoment } from "../../core/moment.ts";
import { type Json, stringOf } from "../fields.ts";

/** `unknown` is for replayed history whose end cannot be told. */
type Origin = "own" | "inherited" | "unknown";

/** Follows a rollout. A turn is inherited if it began before the thread did. */
export class ForkGate {
  private thread?: { id?: string; created?: Moment };
  private isFork = false;
  private current: Origin = "own";

  sessionMeta(payload: Json): void {
    const id = stringOf(payload.id);
    if (!this.thread) {
      this.thread = { id, created: momentOfId(id) ?? parseMoment(payload.timestamp) };
      this.isFork = stringOf(payload.forked_from_id) !== undefined;
    } else if (id === this.thread.id) this.current = "own";
    else [this.isFork, this.current] = [true, "unknown"];
  }

  turnStarted(payload: Json): void {
    const began = momentOfId(stringOf(payload.turn_id)) ?? parseMoment(payload.started_at);
    const created = this.thread?.created;
    if (!this.isFork) return;
    if (began && created) this.current = isBefore(began, created) ? "inherited" : "own";
    else if (this.current === "inherited" && payload.type === "task_started") {
      this.current = "unknown";
    }
  }

  originOf(timestamp: string | undefined): Origin {
    const isOlder = this.current === "unknown" &&
      isBefore(parseMoment(timestamp), this.thread?.created);
    return isOlder ? "inherited" : this.current;
  }
}

/** A version 7 UUID starts with the millisecond at which it was made. */
function momentOfId(id = ""): Moment | undefined {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/i.exec(id) ?? [];
  if (!high || !low) return undefined;
  const time = parseInt(high + low, 16);
  return { earliest: time, latest: time };
}
