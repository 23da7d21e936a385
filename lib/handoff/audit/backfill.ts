// Whether an input was handed over only after it had been used.

import { isBefore, type Moment } from "../../core/moment.ts";
import { isWithin, relative } from "../../core/paths.ts";
import { HANDOFFS } from "../folder.ts";
import { type LoggedEvent, showsRead } from "../observed/log/events.ts";
import { type Claim, claimsUse } from "../reported/claims.ts";
import { type Handoff, isAutomatic } from "../supplied/records.ts";
import type { Supply, Versions } from "../supplied/supplies.ts";
import type { Activity } from "./access.ts";
import type { Facts } from "./gather.ts";
import type { Verdict } from "./report.ts";

/** How far a worker's clock may lag, where the records show that it does. */
const MAX_CLOCK_LAG = 15 * 60_000;

export function judgeBackfill(
  versions: Versions,
  claims: readonly Claim[],
  facts: Facts,
  activity: Activity,
): Verdict {
  if (isAutomatic(facts.handoffs)) return undefined;
  const late = ({ name }: Handoff, after: string): Verdict => [
    "backfilled-handoff",
    `${HANDOFFS}/${name} supplied it only after ${after}`,
  ];
  for (const supply of versions) {
    const { file, handoff } = supply;
    if (facts.supplies.byFile.get(file)?.[0].handoff !== handoff) continue;
    const early = claims.filter((claim) =>
      claimsUse(claim) && isBefore(claim.moment, handoff.moment)
    );
    // Our own record would have noted such a claim, so its time shows that the worker's clock lags.
    const isLagging = handoff.notes !== undefined && !supply.wasClaimed && early.length > 0;
    const dispatched = isLagging ? earlierBy(handoff.moment, MAX_CLOCK_LAG) : handoff.moment;
    const wasClaimed = supply.wasClaimed ||
      early.some(({ moment }) => isBefore(moment, dispatched));
    if (supply === versions[0] && wasClaimed) {
      return late(handoff, "the worker claimed to have used it");
    }
    const inside = isWithin(facts.root, file) ? relative(facts.root, file) : undefined;
    if (wasRead(supply, dispatched, activity) && !activity.isExempt({ file, inside }, handoff)) {
      return late(handoff, "it was read");
    }
  }
  return undefined;
}

function wasRead(supply: Supply, dispatched: Moment | undefined, activity: Activity): boolean {
  const reads = activity.eventsOf(supply.file).filter(showsRead);
  const wasLogged = ({ line }: LoggedEvent): boolean =>
    line <= (supply.handoff.notes?.log_lines ?? Infinity);
  // The record notes a read by anyone, and a coordinator may well read what it then hands over.
  const wasAnothers = activity.othersOf(supply.file).some(showsRead) && !reads.some(wasLogged);
  return (supply.wasRead && !wasAnothers) ||
    reads.some(({ moment }) => isBefore(moment, dispatched));
}

function earlierBy(moment: Moment | undefined, lag: number): Moment | undefined {
  return moment && { ...moment, earliest: moment.earliest - lag };
}
