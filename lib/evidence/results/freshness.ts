// Tells the result files of this run from those of earlier ones.
//
// Robots boot in 1970 and step their clocks, so a date alone cannot say. What `begin` listed comes
// first: a file that is as it was then is old, whatever its date.

import type { Host } from "../../core/host.ts";
import { isWithin, resolve } from "../../core/paths.ts";
import { storedPath } from "../snapshot/workspace.ts";
import type { ResultListing } from "./model.ts";

const DAY_MS = 24 * 60 * 60 * 1000, YEAR_MS = 365 * DAY_MS;
/** How far ahead a file server's clock may be. */
export const CLOCK_SKEW_MS = 5000;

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
 * - `probably-old`: not listed, and a step of the clock could explain its date, which is shortly
 *   before the run or in 1970. A failure in it leaves the run in doubt.
 * - `undatable`: not listed, and the clock is plainly not to be trusted.
 */
export type Age = "new" | "old" | "backdated" | "probably-old" | "undatable";

interface Stamped {
  /** The same by whatever links the file is reached. */
  key: string;
  /** Differs once the file is written again, even with the same bytes and whatever the clock says. */
  stamp: string;
  mtime: number;
}

/** A link that dangles stands for itself. `undefined` if nothing is there. */
export function stampOf(host: Host, workspace: string, path: string): Stamped | undefined {
  const target = host.stat(path), info = target ?? host.lstat(path);
  if (!info) return undefined;
  const key = storedPath(workspace, target ? host.realPath(path) : path);
  return { key, stamp: `${info.mtime} ${info.size}`, mtime: info.mtime };
}

export function isListed({ listing, workspace }: RunStart, path: string): boolean {
  return listing?.folders.some((folder) => isWithin(resolve(workspace, folder), path)) ?? false;
}

export function ageOf(run: RunStart, path: string, file: Stamped, now: number): Age {
  const { listing, started, recordWritten } = run, { mtime } = file;
  const clockWentBack = now < started;
  if (isListed(run, path)) {
    if (listing?.files[file.key] === file.stamp) return "old";
    const isDatedInRun = mtime > started || mtime >= recordWritten;
    return isDatedInRun || (clockWentBack && mtime <= now + CLOCK_SKEW_MS) ? "new" : "backdated";
  }
  if (clockWentBack || mtime > now + CLOCK_SKEW_MS) return "undatable";
  if (mtime > started && mtime >= recordWritten) {
    // Once a clock has leapt from 1970 to today, every earlier result is dated in the run.
    return mtime - recordWritten > YEAR_MS ? "undatable" : "new";
  }
  return started - mtime < DAY_MS || mtime < YEAR_MS ? "probably-old" : "old";
}
