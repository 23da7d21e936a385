// A scan that met entries that it cannot record. It names them all at once, to save repeated runs.

import { explain, HostError, quote, WaybillError } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";

const MAX_NAMED = 20;

export interface Offender {
  /** Workspace-relative. */
  path: string;
  problem: string;
  remedy: string;
}

/** The offender for an entry that the system would not let us read. */
export function unreadable(path: string, error: WaybillError): Offender {
  if (!(error instanceof HostError)) throw error;
  if (error.errno === "EILSEQ") {
    return {
      path,
      problem: "it is a link to a name that is not UTF-8",
      remedy: "Remove it, or point it elsewhere",
    };
  }
  return error.errno === "ENOENT"
    ? { path, problem: "it vanished during the scan", remedy: "Repeat once the tree is at rest" }
    : { path, problem: error.reason, remedy: error.remedy };
}

export class ScanRefusal extends WaybillError {
  readonly reasons: string[];

  constructor(offenders: Offender[]) {
    super("unsupported", `Cannot scan ${plural(offenders.length, "entry", "entries")}`, {
      remedy: "Mend those named, then repeat the command",
    });
    const named = offenders.sort((a, b) => byCodePoint(a.path, b.path)).slice(0, MAX_NAMED);
    this.reasons = named.map(({ path, problem, remedy }) =>
      explain({ message: `Cannot scan ${quote(path)}: ${problem}`, remedy })
    );
    if (offenders.length > named.length) this.reasons.push(explain(this));
  }
}

/** An error as the `reasons` of an incomplete report. Anything but a typed error is a bug. */
export function reasonsFor(error: unknown): string[] {
  if (error instanceof ScanRefusal) return error.reasons;
  if (error instanceof WaybillError) return [explain(error)];
  throw error;
}
