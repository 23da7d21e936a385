// A result is recorded before it is sent, and a run that is cut off never sends its last ones.

import { type Call, unsent } from "./calls.ts";

/** More results than this never wait for one request. */
const MAX_WAITING = 256;

/**
 * Holds results until the model's next response.
 *
 * Current hosts say which response each record belongs to, and there a result needs a later one.
 * In older formats, a result at the end counts as sent unless a record says otherwise.
 */
export class Outbox {
  private waiting: { call: Call; isSent: boolean }[] = [];
  private lastResponse?: string | number;

  /** Returns the calls that had to make room. */
  hold(calls: readonly Call[]): Call[] {
    for (const call of calls) this.waiting.push({ call, isSent: this.lastResponse === undefined });
    return this.waiting.splice(0, this.waiting.length - MAX_WAITING).map(({ call }) => call);
  }

  /**
   * The model of that agent has said something. Returns the calls that it must have been sent.
   *
   * @param response Which response this is a part of. Calls may end while theirs still streams.
   */
  answered(agent: string | undefined, response?: string | number): Call[] {
    if (response !== undefined && response === this.lastResponse) return [];
    this.lastResponse = response ?? this.lastResponse;
    const sent = this.waiting.filter(({ call }) => call.agent === agent);
    this.waiting = this.waiting.filter(({ call }) => call.agent !== agent);
    return sent.map(({ call }) => call);
  }

  /** A request is on its way, so the transcript may end just before its response. */
  requested(): void {
    for (const entry of this.waiting) entry.isSent = true;
  }

  /** That agent's next request was never made, or was refused. */
  cutOff(agent: string | undefined): void {
    for (const entry of this.waiting) if (entry.call.agent === agent) entry.isSent = false;
  }

  end(): Call[] {
    return this.waiting.splice(0).map(({ call, isSent }) => isSent ? call : unsent(call));
  }
}
