// What hooks, or an import of a call still open, put into the log, and when a transcript replaces it.

import { type LineRange, mergeRanges, subtractRanges } from "../../ranges.ts";
import {
  agentKey,
  type CallIdentity,
  callKey,
  doubtOf,
  type Effect,
  isDoubtful,
} from "../log/events.ts";

export class ProvisionalCalls {
  private readonly calls = new Map<string, { call: CallIdentity; effects: Effect[] }>();
  /** By agent, the calls from before this import, in order. */
  private earlier = new Map<string, CallIdentity[]>();
  /** The calls whose ids this import has met. */
  private readonly met = new Set<string>();
  /** By agent and path, the lines that this import could not check, since the file had changed. */
  private readonly unchecked = new Map<string, LineRange[]>();

  get size(): number {
    return this.calls.size;
  }

  has(call: CallIdentity): boolean {
    return this.calls.has(callKey(call));
  }

  hold(call: CallIdentity, effects: readonly Effect[]): void {
    const key = callKey(call);
    const held = this.calls.get(key) ?? { call, effects: [] };
    for (const effect of effects) held.effects.push(effect);
    this.calls.set(key, held);
  }

  delete(call: CallIdentity): boolean {
    return this.calls.delete(callKey(call));
  }

  /** What hooks log from now on is newer than the transcripts. */
  startImport(): void {
    this.earlier = Map.groupBy(Array.from(this.calls.values(), ({ call }) => call), agentKey);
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
    const key = callKey(call);
    const held = this.calls.get(key)?.effects;
    if (!held) return false;
    this.met.add(key);
    const gists = new Set(held.map(gist));
    const differing = later.filter((one) => !gists.has(gist(one)));
    if (differing.length === 0) return later.length === gists.size;
    const agreed = new Set(later.map(gist));
    return differing.every(isUnchecked) &&
      this.vouches(call, held.filter((one) => !agreed.has(gist(one))));
  }

  /** Whether the hook has credited lines to calls that the agent's transcript has yet to record. */
  isAhead(agent: CallIdentity): boolean {
    return this.unmet(agent).toCome.some((call) => earnsLines(this.effectsOf(call)));
  }

  /** Removes and returns the earlier calls of an agent that its transcript has under no such id. */
  takeStale(agent: CallIdentity): CallIdentity[] {
    const stale = this.unmet(agent).passed
      .filter((call) => !this.vouches(call, this.effectsOf(call)));
    for (const call of stale) this.delete(call);
    return stale;
  }

  private effectsOf(call: CallIdentity): readonly Effect[] {
    return this.calls.get(callKey(call))?.effects ?? [];
  }

  /** Where a transcript shares ids with the hook, calls past the last shared one are yet to come. */
  private unmet(agent: CallIdentity): { passed: CallIdentity[]; toCome: CallIdentity[] } {
    const own = this.earlier.get(agentKey(agent)) ?? [];
    const lastMet = own.findLastIndex((call) => this.met.has(callKey(call)));
    const end = lastMet < 0 ? own.length : lastMet;
    const isUnmet = (call: CallIdentity): boolean => this.has(call) && !this.met.has(callKey(call));
    return { passed: own.slice(0, end).filter(isUnmet), toCome: own.slice(end).filter(isUnmet) };
  }

  /** Whether effects earned lines, and only such as the transcript could not check. */
  private vouches(call: CallIdentity, effects: readonly Effect[]): boolean {
    const isOpen = (effect: Effect): boolean =>
      subtractRanges(effect.ranges ?? [], this.unchecked.get(fileKey(call, effect)) ?? [])
        .length === 0;
    return earnsLines(effects) && effects.every(isOpen);
  }
}

function earnsLines(effects: readonly Effect[]): boolean {
  return effects.some(({ ranges }) => ranges?.length);
}

function isUnchecked({ access, version }: Effect): boolean {
  return access === "opaque" && version === undefined;
}

function fileKey(call: CallIdentity, { path = "" }: Effect): string {
  return agentKey(call) + path;
}

function gist(effect: Effect): string {
  const { access, path, ranges } = effect;
  return JSON.stringify([access, path, ranges, doubtOf(effect), isDoubtful(effect)]);
}
