// Ties a run to the record of its build.

import { compileExcludes, isExcludedBelow } from "../../core/excludes.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { isWithin } from "../../core/paths.ts";
import { packagesNotRebuilt } from "../colcon/not_rebuilt.ts";
import type { FollowedBuild } from "../record/model.ts";
import { neighbourAt } from "../record/neighbours.ts";
import type { Finished } from "../record/read.ts";
import { filesOf } from "../snapshot/capture.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Scanner } from "../snapshot/scan.ts";
import { producedScope, type Scope } from "../snapshot/scope.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { tallyOf } from "../tally.ts";
import { compare } from "./compare.ts";
import { staleness } from "./notes.ts";

/**
 * Compares what a build watched and produced with the workspace now, whatever the new run watches.
 *
 * The build may have seen either of its snapshots, so the sources must match both. The answer is
 * stored, so that the new record can be judged without the build's.
 */
export async function followBuild(
  host: Host,
  scanner: Scanner,
  build: Finished,
  roots: Roots,
  run: Scope,
): Promise<FollowedBuild> {
  const { produced, result } = build.ending;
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

  const compared = new Map<string, string[]>();
  const sourcesChanged = ({ folder, before, ending }: Finished): string[] => {
    const changed = compared.get(folder) ??
      changedSince([before, ending.after], filesOf(sources, roots), build.scope, run);
    compared.set(folder, changed);
    return changed;
  };
  const recordAt = neighbourAt(host, build);
  const builds = {
    built: build.findings.built ?? {},
    changedSince(time: number): string[] | undefined {
      const earlier = recordAt(time);
      return earlier && sourcesChanged(earlier);
    },
  };
  const notRebuilt = packagesNotRebuilt(host, roots, sources, { ...builds, holds: () => true });
  // A build of one package may have watched that package alone.
  const holds = (path: string): boolean => build.scope.watch.some((root) => isWithin(root, path));
  if (!run.watch.every(holds)) {
    const wider = await scanner(roots[0], run);
    notRebuilt.push(...packagesNotRebuilt(host, roots, wider, { ...builds, holds }));
  }
  return {
    record: build.folder,
    record_digest: build.digest,
    declared: { outcome: result.outcome, exit_code: result.exit_code },
    sources_changed: tallyOf(sourcesChanged(build)),
    follows_stale: Boolean(build.findings.follows && staleness(build.findings.follows)),
    ...producedChanged?.length ? { produced_changed: tallyOf(producedChanged) } : {},
    ...notRebuilt.length > 0 && { not_rebuilt: tallyOf(sortedUnique(notRebuilt)) },
  };
}

/** What the run leaves out, such as a cache that the build made, does not count. */
function changedSince(
  seen: readonly Snapshot[],
  now: Snapshot,
  build: Scope,
  run: Scope,
): string[] {
  // Compared loosely, as neither a umask nor an empty folder makes a build stale.
  const changed = seen.flatMap((snapshot) =>
    compare("since-finish", snapshot, now, true).files.map(({ name }) => name)
  );
  const isExcluded = compileExcludes(run.exclude),
    roots = [...build.watch, ...build.watchIfPresent];
  return sortedUnique(changed).filter((path) => {
    const root = roots.find((root) => isWithin(root, path) || isWithin(path, root));
    return root !== undefined && !isExcludedBelow(isExcluded, root, path, false);
  });
}
