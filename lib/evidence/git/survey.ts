// `begin --git`: says of each checkout that a scan went through where it stands.

import type { Codecs } from "../../core/codecs.ts";
import { attempt, explain, WaybillError } from "../../core/errors.ts";
import { compileExcludes, type Excluder, isExcludedBelow } from "../../core/excludes.ts";
import { below } from "../../core/git/patterns.ts";
import { Repository } from "../../core/git/repository.ts";
import { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { byCodePoint, sortedUnique } from "../../core/order.ts";
import { isWithin, join, relative } from "../../core/paths.ts";
import { isAlwaysExcluded } from "../snapshot/excludes.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Scope } from "../snapshot/scope.ts";
import { positionOf, remoteOf } from "./identity.ts";
import type { Checkout } from "./model.ts";
import { findCheckouts, type Sighting } from "./sightings.ts";
import { type Status, statusOf } from "./status.ts";

const MAX_LISTED_PATHS = 100;

type Identity = Pick<Checkout, "commit" | "branch" | "remote">;

/** Whatever cannot be read makes that one checkout `unknown`. */
export async function surveyCheckouts(
  host: Host,
  workspace: string,
  scope: Scope,
  scan: Scan,
): Promise<Checkout[]> {
  const sightings = findCheckouts(host, workspace, scope, scan);
  if (sightings.length === 0) return [];
  const codecs = await host.codecs(), excludes = compileExcludes(scope.exclude);
  const isExcluded: Excluder = (path, name, isDirectory) =>
    isAlwaysExcluded(name) || excludes(path, name, isDirectory);
  const statuses = new Map<string, Status>();
  // Inner ones come first, as a submodule's state is a part of its parent's.
  return sightings.sort((a, b) => b.top.length - a.top.length).flatMap((sighting) => {
    const seenAt = sighting.areas.find(({ prefix }) => prefix === ".")?.seenAt;
    const { identity, status } = examine(host, codecs, sighting, isExcluded, statuses);
    statuses.set(sighting.top, status);
    const state = stateOf(status);
    // A repository further up that ignores the watched paths says nothing about them.
    if (seenAt === undefined && state.state === "clean" && !status.tracksWatched) return [];
    return [{ path: seenAt ?? relative(workspace, sighting.top), ...identity, ...state }];
  }).sort((a, b) => byCodePoint(a.path, b.path));
}

function examine(
  host: Host,
  codecs: Codecs,
  { top, areas, found, inner }: Sighting,
  isExcluded: Excluder,
  statuses: ReadonlyMap<string, Status>,
): { identity: Identity; status: Status } {
  let identity: Identity = { commit: null, branch: null, remote: null };
  const includes = (path: string, isDirectory: boolean): boolean =>
    areas.some(({ seenAt, prefix }) =>
      isWithin(prefix, path) &&
      !isExcludedBelow(isExcluded, seenAt, join(seenAt, below(prefix, path)), isDirectory)
    );
  const status = attempt(() => {
    const repository = new Repository(host, codecs, top);
    const position = positionOf(repository.references);
    identity = { ...position, remote: remoteOf(repository.folders, position.branch) };
    const watched = { prefixes: areas.map(({ prefix }) => prefix), includes, found, inner };
    return statusOf(host, new WorkTree(host, repository), watched, (top) => statuses.get(top));
  });
  if (!(status instanceof WaybillError)) return { identity, status };
  const { commit } = identity;
  return {
    identity,
    status: { commit, changed: [], untracked: [], doubt: status, tracksWatched: true },
  };
}

/** One path that is known to differ settles it, whatever is in doubt about others. */
function stateOf(
  { changed, untracked, doubt }: Status,
): Pick<Checkout, "state" | "modified" | "modified_count" | "reason"> {
  const paths = sortedUnique(changed.concat(untracked));
  const listed = { modified: paths.slice(0, MAX_LISTED_PATHS), modified_count: paths.length };
  if (paths.length > 0) return { state: "modified", ...listed };
  return doubt
    ? { state: "unknown", ...listed, reason: explain(doubt) }
    : { state: "clean", ...listed };
}
