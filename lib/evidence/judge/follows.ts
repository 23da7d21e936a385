// Ties a run to the record of its build.

import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { isWithin, resolve } from "../../core/paths.ts";
import { addTo, compare, type Tally } from "./compare.ts";
import { compileExcludes, isExcludedBelow } from "../snapshot/excludes.ts";
import { staleness } from "./notes.ts";
import type { FollowedBuild } from "../record/model.ts";
import { decodeRecord, readManifest, requireEnding } from "../record/read.ts";
import type { Scanner } from "../snapshot/scan.ts";
import type { Scope } from "../snapshot/scope.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Roots } from "../snapshot/workspace.ts";

/**
 * Compares what a build watched with the workspace now, whatever the new run watches.
 *
 * The build may have seen either of its snapshots, so the sources must match both. The answer is
 * stored, so that the new record can be judged without the build's.
 */
export async function followBuild(
  host: Host,
  scanner: Scanner,
  folder: string,
  roots: Roots,
  run: Scope,
): Promise<FollowedBuild> {
  const build = decodeRecord(host, readManifest(host, folder));
  const { after, result } = requireEnding(build, folder);
  const links = run.links === "record" ? run.links : build.scope.links;
  const scan = await scanner(roots[0], { ...build.scope, links });
  const now: Snapshot = { roots, environment: new Map(), entries: () => scan.entries() };
  // Compared loosely, as neither a umask nor an empty folder makes a build stale.
  const changed = [build.before, after].flatMap((seen) =>
    compare("since-finish", seen, now, true).files.map(({ name }) => name)
  );
  const tally: Tally = { count: 0, examples: [] };
  // What the run leaves out, such as a cache that the build made, is no source to it.
  const isExcluded = compileExcludes(run.exclude);
  for (const path of sortedUnique(changed)) {
    const root = build.scope.watch.find((root) => isWithin(root, path)) ?? path;
    if (!isExcludedBelow(isExcluded, root, path, false)) addTo(tally, path);
  }
  return {
    record: resolve(host.cwd(), folder),
    record_digest: build.digest,
    declared: { outcome: result.outcome, exit_code: result.exit_code },
    sources_changed: tally,
    follows_stale: Boolean(build.findings.follows && staleness(build.findings.follows)),
  };
}
