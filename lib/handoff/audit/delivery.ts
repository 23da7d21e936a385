// What the log shows of one version of one input.

import { idOf } from "../../agents/calls.ts";
import { doubtOf, isDoubtful, type LoggedEvent, showsRead } from "../observed/log/events.ts";
import { ALL_LINES, clampRanges, type LineRange, subtractRanges } from "../ranges.ts";
import { isSameVersion, type Supply, versionAt } from "../supplied/supplies.ts";
import type { Activity } from "./access.ts";
import type { Facts } from "./gather.ts";
import type { AuditedInput } from "./report.ts";

export interface Delivery {
  /** How many of the worker's events name it. */
  events: number;
  /** Whether any of them is a read that showed something, or all of an empty file. */
  wasRead: boolean;
  wasSearched: boolean;
  /** The lines credited to the worker. */
  lines: LineRange[];
  /** Those of them that a command printed, and that no record shows sent. */
  assumed: LineRange[];
  /** Some of them rest on a hook alone, which runs before the host cuts or drops a result. */
  isProvisional: boolean;
  /** The lines that say nothing, as far as they are known. */
  blank: LineRange[];
  /** The other lines that may have reached it. */
  doubted: LineRange[];
  /** A call on it could not be resolved, and may have shown a part of some line. */
  isObscured: boolean;
  /** A read has no known extent, as that of an image has none. */
  isUnmeasured: boolean;
  /** The lines delivered to each agent, the worker or not. */
  byAgent: { agent: string; lines: LineRange[] }[];
}

export function deliveryOf(supply: Supply, facts: Facts, activity: Activity): Delivery {
  const versions = facts.supplies.byFile.get(supply.file) ?? [supply];
  const concerns = (event: LoggedEvent): boolean =>
    event.version
      ? event.version === supply.digest
      : isSameVersion(versionAt(versions, event), supply);
  const own = activity.eventsOf(supply.file).filter(concerns);
  const others = activity.othersOf(supply.file).filter(concerns);
  const count = describeSupply(supply, facts).lines ?? Infinity;
  const linesOf = (events: readonly LoggedEvent[]): LineRange[] =>
    clampRanges(events.flatMap(({ ranges }) => ranges ?? []), count);

  // Where the worker is only guessed, it may be any of the others.
  const rivals = facts.log?.isGuess ? others : [];
  const possible = activity.isInDoubt(supply.file)
    ? ALL_LINES
    : [...own, ...rivals].flatMap(doubtOf).concat(linesOf(rivals));
  const lines = linesOf(own);
  const blanks = facts.blanks.get(supply.file);
  const onlyFrom = (mark: "assumed" | "provisional"): LineRange[] =>
    subtractRanges(lines, linesOf(own.filter((event) => !event[mark])));
  return {
    events: own.length,
    wasRead: own.some((event) => count === 0 ? event.access === "read" : showsRead(event)),
    wasSearched: own.some(({ access }) => access === "search"),
    lines,
    assumed: onlyFrom("assumed"),
    isProvisional: onlyFrom("provisional").length > 0,
    blank: blanks && blanks.version === supply.digest ? blanks.lines : [],
    doubted: subtractRanges(clampRanges(possible, Math.max(count, 1)), lines),
    isObscured: own.some(isDoubtful),
    isUnmeasured: own.some(({ access, ranges }) => access === "read" && !ranges),
    byAgent: [...Map.groupBy([...own, ...others], ({ call }) => idOf(call))]
      .flatMap(([agent, events]) => agent === undefined ? [] : { agent, lines: linesOf(events) })
      .filter((share) => share.lines.length > 0),
  };
}

/** Others' records have no line count, so the file gives it unless it is known to have changed. */
export function describeSupply(supply: Supply, facts: Facts): AuditedInput["supplied"] {
  const found = facts.current.get(supply.file);
  const { handoff } = supply;
  const now = found === "absent" || (supply.digest && supply.digest !== found?.version)
    ? undefined
    : found;
  return {
    path: supply.path ?? supply.ref,
    version: supply.version ?? null,
    size: supply.size ?? now?.size ?? null,
    lines: supply.lines ?? now?.lines ?? null,
    handoff_id: handoff.id ?? null,
    sequence: handoff.sequence,
    dispatched_at: handoff.dispatchedAt ?? null,
  };
}
