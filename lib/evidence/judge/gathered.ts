// What `begin`, `finish` and `inspect` hand to the pure functions that judge and report.

import type { Package } from "../colcon/model.ts";
import type { ObservedCheckout } from "../git/model.ts";
import type { EvidenceRecord } from "../record/model.ts";
import type { Change } from "./compare.ts";
import type { SinceFinish } from "./differences.ts";
import type { Terms } from "./terms.ts";

export interface Gathered {
  record: EvidenceRecord;
  digest: string;
  /** The tree that was looked at. Absent where only mapped folders were. */
  workspace?: string;
  terms: Terms;
  filesHashed: number;
  /** Of both phases, in the order of a report. Those that the terms leave aside may be among them. */
  changes: Change[];
  packages: Package[];
  /** The recorded checkouts, where the commits now were read too. */
  git?: ObservedCheckout[];
  /** Absent unless the workspace was scanned after `finish`. */
  since?: Pick<SinceFinish, "fileCount" | "filesRemoved">;
}
