// Every version of every input, by ref and by file.

import { isBefore, type Moment, parseMoment } from "../../core/moment.ts";
import { addTo } from "../multimap.ts";
import {
  comparableVersion,
  type Handoff,
  type HandoffNotes,
  type RecordedInput,
} from "./records.ts";

/** One input of one handoff. */
export interface Supply extends RecordedInput {
  /** As `Tree.fileOf` names it. */
  file: string;
  /** The version, where it can be compared. */
  digest?: string;
  handoff: Handoff;
  /** What its record noted: that it had been claimed, or read, before it was supplied. */
  wasClaimed: boolean;
  wasRead: boolean;
}

/** Oldest first. */
export type Versions = readonly [Supply, ...Supply[]];

export interface Supplies {
  byRef: ReadonlyMap<string, Versions>;
  byFile: ReadonlyMap<string, Versions>;
}

export function indexSupplies(
  handoffs: readonly Handoff[],
  fileOf: (path: string) => string,
): Supplies {
  const byRef = new Map<string, [Supply, ...Supply[]]>();
  const byFile: typeof byRef = new Map();
  for (const handoff of handoffs) {
    const claimed = new Set(handoff.notes?.already_claimed);
    const read = new Set(handoff.notes?.already_read);
    for (const input of handoff.inputs) {
      const supply = {
        ...input,
        file: fileOf(input.path ?? input.ref),
        digest: comparableVersion(input.version),
        handoff,
        wasClaimed: claimed.has(input.ref),
        wasRead: read.has(input.ref),
      };
      addTo(byRef, input.ref, supply);
      addTo(byFile, supply.file, supply);
    }
  }
  return { byRef, byFile };
}

/** What dates an event or a claim. Records note the last two, for those that have no time. */
interface Dated {
  moment?: Moment;
  /** An event's line in the log. */
  line?: number;
  responseDigest?: string;
}

/** The version that was current then: the newest that is not known to have come later. */
export function versionAt(versions: Versions, { moment, line, responseDigest }: Dated): Supply {
  const wasLogged = ({ log_lines, log_until }: HandoffNotes): boolean => {
    if (line === undefined || line > log_lines) return false;
    return !moment || (log_until !== null && !isBefore(parseMoment(log_until), moment));
  };
  const wasNoted = (notes: HandoffNotes): boolean =>
    responseDigest === undefined ? wasLogged(notes) : notes.responses.includes(responseDigest);
  const cameLater = ({ handoff: { moment: dispatched, notes } }: Supply): boolean =>
    isBefore(moment, dispatched) || (notes !== undefined && wasNoted(notes));
  return versions.findLast((supply) => !cameLater(supply)) ?? versions[0];
}

export function isSameVersion(a: Supply, b: Supply): boolean {
  return (a.digest ?? a.version) === (b.digest ?? b.version);
}
