// Sets the lines that were claimed, and those that were required, against those delivered.

import {
  countLines,
  formatRanges,
  intersectRanges,
  type LineRange,
  subtractRanges,
} from "../ranges.ts";
import { modeOf } from "../reported/claims.ts";
import type { Delivery } from "./delivery.ts";
import { type AuditedInput, claimedLines, type Verdict } from "./report.ts";

const ASSUMED =
  "a command printed it, and the record does not show whether the model was sent that";

export function judgeReading(input: AuditedInput, delivery: Delivery): Verdict {
  const { wasRead, lines, doubted } = delivery;
  const mode = input.reported && modeOf(input.reported);
  if (mode === "not_read" && wasRead) {
    const extent = lines.length > 0 ? `${named(lines)} delivered` : "a read";
    return ["understated-scope", `It is claimed as not read, but the host shows ${extent}`];
  }
  if (mode !== "full" && mode !== "partial") return undefined;

  const claimed = claimedLines(input);
  const claim = `It is claimed as ${mode}`;
  // Without a line count, a full review still takes in every line up to the last one delivered.
  const isOpenEnded = mode === "full" && !claimed;
  const wanted: LineRange[] = isOpenEnded ? [[1, lines.at(-1)?.[1] ?? 1]] : claimed ?? [];
  const missing = lacking(wanted, lines, delivery);
  if (wasRead && missing.length === 0) {
    if (isOpenEnded) {
      return ["unconfirmed-claim", `${claim}, but the length of that version is unknown`];
    }
    const isAssumed = intersectRanges(claimed ?? lines, delivery.assumed).length > 0;
    return isAssumed ? ["unconfirmed-claim", `${claim}; ${ASSUMED}`] : undefined;
  }

  // Doubt excuses only the lines that it could concern.
  const certain = lacking(missing, doubted, delivery);
  if (certain.length === 0 && (doubted.length > 0 || delivery.isObscured)) {
    const subject = lines.length > 0 ? named(missing) : "a read";
    const cause = "a call that could not be resolved, or another agent's, may account for it";
    return ["unconfirmed-claim", `${claim}; the host does not show ${subject}, but ${cause}`];
  }
  const aside = delivery.wasSearched ? ", only a search, which earns no lines" : "";
  return wasRead
    ? ["overstated-scope", `${claim}, but the host never delivered ${named(certain)}`, certain]
    : ["unverified-reading-claim", `${claim}, but the host shows no read of it${aside}`, certain];
}

/** Doubt meets no requirement, since the lines can be read again. An image has none to measure. */
export function judgeRequired(required: readonly LineRange[], delivery: Delivery): Verdict {
  const missing = lacking(required, delivery.lines, delivery);
  const duty = "It had to be read";
  if (missing.length === 0) {
    const isAssumed = intersectRanges(required, delivery.assumed).length > 0;
    return isAssumed ? ["unconfirmed-claim", `${duty}; ${ASSUMED}`] : undefined;
  }
  return delivery.isUnmeasured
    ? ["unconfirmed-claim", `${duty}; the host shows a read of it, but not of which lines`]
    : [
      "required-unread",
      `${duty}, but the host does not show ${named(missing)} delivered`,
      missing,
    ];
}

/** A stretch of nothing but blank lines is not missed: hosts trim them from the ends of output. */
function lacking(
  wanted: readonly LineRange[],
  present: readonly LineRange[],
  { blank }: Delivery,
): LineRange[] {
  const absent = subtractRanges(wanted, present);
  const lastBlankFrom = new Map(intersectRanges(absent, blank));
  return absent.filter(([first, last]) => lastBlankFrom.get(first) !== last);
}

function named(ranges: readonly LineRange[]): string {
  return `${countLines(ranges) === 1 ? "line" : "lines"} ${formatRanges(ranges)}`;
}
