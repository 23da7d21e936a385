// Finds the checkouts that a scan went through, and says of each where it stands.

import type { Codecs } from "../../core/codecs.ts";
import { attempt, explain, WaybillError } from "../../core/errors.ts";
import { compileExcludes, type Excluder, isExcludedBelow } from "../../core/excludes.ts";
import { isCheckout, nearest } from "../../core/git/folders.ts";
import { below } from "../../core/git/patterns.ts";
import { Repository } from "../../core/git/repository.ts";
import { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { byCodePoint, sortedUnique } from "../../core/order.ts";
import { basename, dirname, isWithin, join, relative } from "../../core/paths.ts";
import { isAlwaysExcluded } from "../snapshot/excludes.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Scope } from "../snapshot/scope.ts";
import { splitAtMissing } from "../snapshot/workspace.ts";
import { positionOf, remoteOf } from "./identity.ts";
import type { Checkout } from "./model.ts";
import { type Status, statusOf } from "./status.ts";

const MAX_LISTED_PATHS = 100;

/** A checkout, with what the scan saw in it. */
interface Sighting {
  top: string;
  areas: Area[];
  found: string[];
  inner: string[];
}

/** A watched part of a checkout. */
interface Area {
  sighting: Sighting;
  /** Where it is in the workspace, and where in the checkout. */
  seenAt: string;
  prefix: string;
}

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
): { identity: Pick<Checkout, "commit" | "branch" | "remote">; status: Status } {
  let identity: Pick<Checkout, "commit" | "branch" | "remote"> = {
    commit: null,
    branch: null,
    remote: null,
  };
  const includes = (path: string, isDirectory: boolean): boolean =>
    areas.some(({ seenAt, prefix }) =>
      isWithin(prefix, path) &&
      !isExcludedBelow(isExcluded, seenAt, join(seenAt, below(prefix, path)), isDirectory)
    );
  const status = attempt(() => {
    const repository = new Repository(host, codecs, top),
      position = positionOf(repository.references);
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

/** The scan enters a checkout at a watched path, through a link, or at a folder with a `.git`. */
function findCheckouts(host: Host, workspace: string, scope: Scope, scan: Scan): Sighting[] {
  const sightings = new Map<string, Sighting>();
  const areaAt = (seenAt: string, real: string): Area | undefined => {
    // What cannot be looked at may be a checkout, which will then be `unknown`.
    const top = nearest(real, (folder) => attempt(() => isCheckout(host, folder)) !== false);
    if (top === undefined) return undefined;
    const sighting = sightings.get(top) ?? { top, areas: [], found: [], inner: [] };
    const area = { sighting, seenAt, prefix: relative(top, real) };
    sightings.set(top, sighting);
    sighting.areas.push(area);
    return area;
  };

  // A watched path that is a link counts twice: as itself, and for what it leads to.
  const roots = new Map([...scope.watch, ...scope.watchIfPresent].map((root) => {
    const path = join(workspace, root);
    return [root, areaAt(root, join(splitAtMissing(host, dirname(path)).real, basename(path)))];
  }));
  const folders = new Map(roots);
  for (const [path, real] of scan.linkedFolders) {
    if (scope.watch.some((root) => isWithin(root, path))) folders.set(path, areaAt(path, real));
  }
  const areaInside = (folder: string): Area | undefined => {
    if (!folders.has(folder)) {
      folders.set(folder, folder === "." ? undefined : areaInside(dirname(folder)));
    }
    return folders.get(folder);
  };
  const note = (path: string, list: "found" | "inner"): void => {
    const area = roots.get(path) ?? areaInside(dirname(path));
    area?.sighting[list].push(join(area.prefix, below(area.seenAt, path)));
  };

  for (const [path, real] of scan.gitFolders) {
    if (roots.has(path) || scan.linkedFolders.has(path) || !isCheckout(host, real)) continue;
    note(path, "inner");
    folders.set(path, areaAt(path, real));
  }
  for (const path of scan.leaves()) note(path, "found");
  return [...sightings.values()];
}
