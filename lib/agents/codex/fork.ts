// A forked rollout replays its parent's records under new timestamps. They are not its own work,
// though its model may have been sent them.

import { isBefore, type Moment, parseMoment } from "../../core/moment.ts";
import { countOf, type Json, stringOf } from "../fields.ts";

/**
 * `inherited` history is marked as a part of the fork's own context. `replayed` history is not, and
 * is also what a record counts as where the end of the replay cannot be told.
 */
export type Origin = "own" | "inherited" | "replayed";

/** Follows a rollout. A turn is replayed if it began before the thread did. */
export class ForkGate {
  private thread?: { id?: string; created?: Moment; firstOwn?: number };
  private isFork = false;
  private isReplaying = false;

  sessionMeta(payload: Json): void {
    const id = stringOf(payload.id);
    if (this.thread) {
      this.isReplaying = id !== this.thread.id;
      this.isFork ||= this.isReplaying;
      return;
    }
    const created = momentOfId(id) ?? parseMoment(payload.timestamp);
    this.thread = { id, created, firstOwn: countOf(payload.subagent_history_start_ordinal) };
    this.isFork = stringOf(payload.forked_from_id) !== undefined;
  }

  turnStarted(payload: Json): void {
    const began = momentOfId(stringOf(payload.turn_id)) ?? parseMoment(payload.started_at);
    const created = this.thread?.created;
    if (this.isFork && began && created) this.isReplaying = isBefore(began, created);
  }

  originOf(record: Json): Origin {
    const ordinal = countOf(record.ordinal);
    const firstOwn = this.thread?.firstOwn;
    if (ordinal === undefined || firstOwn === undefined) {
      return this.isReplaying ? "replayed" : "own";
    }
    return ordinal < firstOwn ? "inherited" : "own";
  }
}

/** A version 7 UUID starts with the millisecond at which it was made. */
function momentOfId(id = ""): Moment | undefined {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/i.exec(id) ?? [];
  if (!high || !low) return undefined;
  const time = parseInt(high + low, 16);
  return { earliest: time, latest: time };
}
