// Tells the result files of this run from those of earlier ones.
//
// Robots boot in 1970 and step their clocks, so a date alone cannot say. What `begin` listed comes
// first: a file that is as it was then is old, whatever its date.

import type { FileInfo } from "../../core/files.ts";
import { isWithin, resolve } from "../../core/paths.ts";
import { storedPath } from "../snapshot/workspace.ts";
import { type ResultListing, stampOf } from "./model.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** How far ahead a file server's clock may be. */
const CLOCK_SKEW_MS = 5000;

/** What is known of a run's start. Times are in milliseconds since the epoch. */
export interface RunStart {
  workspace: string;
  /** Absent where another tool, or an earlier waybill, began the record. */
  listing?: ResultListing;
  /** By waybill's clock. */
  started: number;
  /** By the file system's clock, which dates the results too: when the record was written. */
  recordWritten: number;
}

/**
 * - `new`: written during the run.
 * - `old`: left by an earlier one.
 * - `backdated`: it changed during the run, but is dated before it. Either the clock went back, or
 *   an old file was copied in. It is no evidence of success, and a failure in it counts.
 * - `probably-old`: not listed, and dated so shortly before the run that a step of the clock could
 *   explain it. A failure in it leaves the run in doubt.
 * - `undatable`: not listed, and the clock is plainly not to be trusted.
 */
export type Age = "new" | "old" | "backdated" | "probably-old" | "undatable";

export function isListed({ listing, workspace }: RunStart, path: string): boolean {
  return listing?.folders.some((folder) => isWithin(resolve(workspace, folder), path)) ?? false;
}

export function ageOf(run: RunStart, path: string, info: FileInfo, now: number): Age {
  const { listing, workspace, started, recordWritten } = run, { mtime } = info;
  const clockWentBack = now < started;
  if (isListed(run, path)) {
    if (listing?.files[storedPath(workspace, path)] === stampOf(info)) return "old";
    const isDatedInRun = mtime > started || mtime >= recordWritten;
    return isDatedInRun || (clockWentBack && mtime <= now + CLOCK_SKEW_MS) ? "new" : "backdated";
  }
  const clockLeapt = now - started > 365 * DAY_MS;
  if (clockWentBack || mtime > now + CLOCK_SKEW_MS) return "undatable";
  if (mtime > started && mtime >= recordWritten) {
    return clockLeapt && now - mtime > DAY_MS ? "undatable" : "new";
  }
  return started - mtime < DAY_MS ? "probably-old" : "old";
}
