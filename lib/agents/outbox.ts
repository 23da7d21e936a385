import { type Call, unsent } from "./calls.ts";

/** More results than this never wait for one request. */
const MAX_WAITING = 64;

/** Holds results until the model's next turn, since a run that is cut off never sends its last. */
export class Outbox {
  private waiting: { call: Call; isCutOff?: true }[] = [];

  /** Returns the calls that had to make room. */
  hold(calls: readonly Call[]): Call[] {
    for (const call of calls) this.waiting.push({ call });
    return this.waiting.splice(0, this.waiting.length - MAX_WAITING).map(({ call }) => call);
  }

  /** The model of that agent has answered, so it was sent all that waited for it. */
  answered(agent: string | undefined): Call[] {
    const sent = this.waiting.filter(({ call }) => call.agent === agent);
    this.waiting = this.waiting.filter(({ call }) => call.agent !== agent);
    return sent.map(({ call }) => call);
  }

  cutOff(agent: string | undefined): void {
    for (const entry of this.waiting) if (entry.call.agent === agent) entry.isCutOff = true;
  }

  /** A transcript that merely ends may be one that is still being written. */
  end(): Call[] {
    return this.waiting.splice(0).map(({ call, isCutOff }) => isCutOff ? unsent(call) : call);
  }
}
