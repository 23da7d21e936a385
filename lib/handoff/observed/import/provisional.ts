// What hooks, or an import of a call still open, put into the log, and when a transcript replaces it.

import { idOf } from "../../../agents/calls.ts";
import { type LineRange, mergeRanges, subtractRanges } from "../../ranges.ts";
import { type CallIdentity, callKey, doubtOf, type Effect, isDoubtful } from "../log/events.ts";

export class ProvisionalCalls {
  private readonly calls = new Map<string, { call: CallIdentity; effects: Effect[] }>();
  /** The calls from before this import, in order, and whether it has met their ids. */
  private readonly earlier = new Map<string, { call: CallIdentity; isMet: boolean }>();
  /** By agent and path, the lines that this import could not check, since the file had changed. */
  private readonly unchecked = new Map<string, LineRange[]>();

  get size(): number {
    return this.calls.size;
  }

  has(call: CallIdentity): boolean {
    return this.calls.has(callKey(call));
  }

  hold(call: CallIdentity, effects: readonly Effect[]): void {
    const key = callKey(call), held = this.calls.get(key) ?? { call, effects: [] };
    for (const effect of effects) held.effects.push(effect);
    this.calls.set(key, held);
  }

  delete(call: CallIdentity): boolean {
    return this.calls.delete(callKey(call));
  }

  /** What hooks log from now on is newer than the transcripts. */
  startImport(): void {
    for (const [key, { call }] of this.calls) this.earlier.set(key, { call, isMet: false });
  }

  /**
   * Takes note of a transcript's account of a call, and says whether the provisional one stands. It
   * does where they agree, and where only the hook saw the file before it changed.
   */
  stands(call: CallIdentity, later: readonly Effect[]): boolean {
    if (this.calls.size === 0) return false;
    for (const effect of later.filter(isUnchecked)) {
      const key = fileKey(call, effect);
      this.unchecked.set(key, mergeRanges([...this.unchecked.get(key) ?? [], ...doubtOf(effect)]));
    }
    const key = callKey(call), held = this.calls.get(key)?.effects, met = this.earlier.get(key);
    if (met) met.isMet = true;
    if (!held) return false;
    const gists = new Set(held.map(gist)), differing = later.filter((one) => !gists.has(gist(one)));
    if (differing.length === 0) return later.length === gists.size;
    const agreed = new Set(later.map(gist));
    return differing.every(isUnchecked) &&
      this.vouches(call, held.filter((one) => !agreed.has(gist(one))));
  }

  /**
   * Removes and returns the earlier calls of these agents that their transcript does not have under
   * the same id. Where it shares ids with the hook, calls past the last shared one are yet to come.
   */
  takeStale(agents: readonly CallIdentity[]): CallIdentity[] {
    const byAgent = Map.groupBy(this.earlier.values(), ({ call }) => agentKey(call));
    return agents.flatMap((agent) => {
      const own = byAgent.get(agentKey(agent)) ?? [],
        last = own.findLastIndex(({ isMet }) => isMet);
      return (last < 0 ? own : own.slice(0, last)).flatMap(({ call, isMet }) => {
        const held = this.calls.get(callKey(call))?.effects;
        return held && !isMet && !this.vouches(call, held) && this.delete(call) ? [call] : [];
      });
    });
  }

  /** Whether effects earned lines, and only such as the transcript could not check. */
  private vouches(call: CallIdentity, effects: readonly Effect[]): boolean {
    const isOpen = (effect: Effect): boolean =>
      subtractRanges(effect.ranges ?? [], this.unchecked.get(fileKey(call, effect)) ?? [])
        .length === 0;
    return effects.some(({ ranges }) => ranges?.length) && effects.every(isOpen);
  }
}

function isUnchecked({ access, version }: Effect): boolean {
  return access === "opaque" && version === undefined;
}

function agentKey(call: CallIdentity): string {
  return JSON.stringify([call.host, idOf(call)]);
}

function fileKey(call: CallIdentity, { path = "" }: Effect): string {
  return agentKey(call) + path;
}

function gist(effect: Effect): string {
  const { access, path, ranges } = effect;
  return JSON.stringify([access, path, ranges, doubtOf(effect), isDoubtful(effect)]);
}
