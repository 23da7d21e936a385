// Which format version a record needs. It gets the lowest one whose readers judge it rightly, so
// that older tools read all that they can, and refuse the rest.

import { COLCON_DEFAULTS } from "../snapshot/environment.ts";
import { isPlain } from "../snapshot/scope.ts";
import type { EvidenceRecord } from "./model.ts";

export const NEWEST_VERSION = 3;

/** Whether evidence.py would judge the record as waybill does, if it is small enough. */
export function fitsVersion1(record: EvidenceRecord): boolean {
  return isPlain(record.scope) && !record.findings.follows && !needsVersion3(record);
}

/** Whether the record holds something that a reader of version 2 would overlook or misread. */
export function needsVersion3({ scope, before, ending, findings }: EvidenceRecord): boolean {
  const result = ending?.result;
  return [
    scope.produced !== undefined,
    scope.gitignore !== undefined,
    !scope.seesEnvironment,
    [before, ending?.after].some((snapshot) => snapshot?.environment.has(COLCON_DEFAULTS)),
    findings.test_folders !== undefined,
    findings.follows?.not_rebuilt !== undefined,
    result?.outcome === "unknown",
    result?.outcome === "exited" && result.log_source === null,
  ].includes(true);
}
