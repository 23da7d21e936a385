// Ties a run to the record of its build.

import { compileExcludes, isExcludedBelow } from "../../core/excludes.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { isWithin, resolve } from "../../core/paths.ts";
import { packagesNotRebuilt } from "../colcon/not_rebuilt.ts";
import type { Ending, FollowedBuild, StoredRecord } from "../record/model.ts";
import { decodeRecord, readManifest, requireEnding } from "../record/read.ts";
import { filesOf } from "../snapshot/capture.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Scanner } from "../snapshot/scan.ts";
import { producedScope, type Scope } from "../snapshot/scope.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { type Tally, tallyOf } from "../tally.ts";
import { compare } from "./compare.ts";
import { staleness } from "./notes.ts";

export type Build = StoredRecord & { folder: string; ending: Ending };

export function readBuild(host: Host, folder: string): Build {
  const record = decodeRecord(host, readManifest(host, folder));
  return { ...record, folder: resolve(host.cwd(), folder), ending: requireEnding(record, folder) };
}

/**
 * Compares what a build watched and produced with the workspace now, whatever the new run watches.
 *
 * The build may have seen either of its snapshots, so the sources must match both. The answer is
 * stored, so that the new record can be judged without the build's.
 */
export async function followBuild(
  host: Host,
  scanner: Scanner,
  build: Build,
  roots: Roots,
  run: Scope,
): Promise<FollowedBuild> {
  const { after, produced, result, finishedAt } = build.ending;
  const links = run.links === "record" ? run.links : build.scope.links;
  const sources = await scanner(roots[0], { ...build.scope, links });
  const outputs = produced && await scanner(roots[0], producedScope(run));
  const producedChanged = outputs &&
    changedSince(
      [produced],
      filesOf(outputs, roots),
      producedScope(build.scope),
      producedScope(run),
    );
  const period = { start: Date.parse(build.startedAt), end: Date.parse(finishedAt) };
  const notRebuilt = packagesNotRebuilt(host, roots, sources, period);
  return {
    record: build.folder,
    record_digest: build.digest,
    declared: { outcome: result.outcome, exit_code: result.exit_code },
    sources_changed: changedSince([build.before, after], filesOf(sources, roots), build.scope, run),
    follows_stale: Boolean(build.findings.follows && staleness(build.findings.follows)),
    ...producedChanged?.count ? { produced_changed: producedChanged } : {},
    ...notRebuilt.length > 0 && { not_rebuilt: tallyOf(notRebuilt) },
  };
}

/** What the run leaves out, such as a cache that the build made, does not count. */
function changedSince(seen: readonly Snapshot[], now: Snapshot, build: Scope, run: Scope): Tally {
  // Compared loosely, as neither a umask nor an empty folder makes a build stale.
  const changed = seen.flatMap((snapshot) =>
    compare("since-finish", snapshot, now, true).files.map(({ name }) => name)
  );
  const isExcluded = compileExcludes(run.exclude),
    roots = [...build.watch, ...build.watchIfPresent];
  return tallyOf(
    sortedUnique(changed).filter((path) => {
      const root = roots.find((root) => isWithin(root, path) || isWithin(path, root));
      return root !== undefined && !isExcludedBelow(isExcluded, root, path, false);
    }),
  );
}
