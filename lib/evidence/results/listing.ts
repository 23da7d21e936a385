// Lists the result files that are there before a run, so that `finish` can tell the new ones
// without trusting a clock.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { discover, MAX_RESULT_FILES } from "./discover.ts";
import { stampOf } from "./freshness.ts";
import type { ResultListing } from "./model.ts";

/**
 * @param tops Resolved folders that exist.
 * @returns `undefined` if they hold too much. `finish` then goes by dates, and says so.
 */
export function listResults(
  host: Host,
  tops: readonly string[],
  workspace: string,
  watch: readonly string[],
): ResultListing["files"] | undefined {
  const found = attempt(() => discover(host, tops, { workspace, watch }, ["CMakeFiles"]));
  if (found instanceof WaybillError || found.candidates.length > MAX_RESULT_FILES) return undefined;
  const paths = found.candidates.flatMap(({ path, announcedBy }) =>
    [path, announcedBy ?? []].flat()
  );
  return Object.fromEntries(paths.flatMap((path) => {
    const file = attempt(() => stampOf(host, workspace, path));
    return !file || file instanceof WaybillError ? [] : [[file.key, file.stamp]];
  }));
}
