// What the formats of a verdict show: that of `verify`, or that of `status` with its named runs.

import type { RunStatus } from "../project/judge_run.ts";
import type { VerifyItem, VerifyReport, VerifyStatus } from "../verify/report.ts";

export interface RunItem {
  kind: "run";
  /** The run's name. */
  path: string;
  status: VerifyStatus;
  run: RunStatus;
  /** When it was judged. */
  now: string;
  /** The project file. */
  file: string;
}

export type Item = VerifyItem | RunItem;

export interface Verdict extends Omit<VerifyReport, "items"> {
  items: Item[];
  /** Clauses that name the items by status, in place of a count of them. */
  tally?: string[];
  judgedAt?: string;
  /** They alter no status. */
  notes?: string[];
  /** The command line to type next. */
  next?: string | null;
}
