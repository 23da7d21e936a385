// Finds the checkouts that a scan went through, and sorts what it found among them.

import { attempt } from "../../core/errors.ts";
import { isCheckout, nearest } from "../../core/git/folders.ts";
import { below } from "../../core/git/patterns.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, isWithin, join, relative } from "../../core/paths.ts";
import type { Scan } from "../snapshot/scan.ts";
import type { Scope } from "../snapshot/scope.ts";
import { splitAtMissing } from "../snapshot/workspace.ts";

/** A checkout, with what the scan saw in it. */
export interface Sighting {
  /** Resolved. The other paths are from there. */
  top: string;
  areas: Area[];
  /** Files and links. */
  found: string[];
  /** The tops of the checkouts inside it. */
  inner: string[];
}

/** A watched part of a checkout. */
interface Area {
  sighting: Sighting;
  /** Where it is in the workspace, and where in the checkout. */
  seenAt: string;
  prefix: string;
}

/** The scan enters a checkout at a watched path, through a link, or at a folder with a `.git`. */
export function findCheckouts(host: Host, workspace: string, scope: Scope, scan: Scan): Sighting[] {
  const sightings = new Map<string, Sighting>();
  // One whose `.git` cannot be looked at will be `unknown`.
  const mayBeCheckout = (folder: string): boolean =>
    attempt(() => isCheckout(host, folder)) !== false;
  const areaAt = (seenAt: string, real: string): Area | undefined => {
    const top = nearest(real, mayBeCheckout);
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
    if (roots.has(path) || scan.linkedFolders.has(path) || !mayBeCheckout(real)) continue;
    note(path, "inner");
    folders.set(path, areaAt(path, real));
  }
  for (const path of scan.leaves()) note(path, "found");
  return [...sightings.values()];
}
