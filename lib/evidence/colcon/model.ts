// ROS packages, as far as their folders show them. Nothing here knows what depends on what.

import { basename, dirname } from "../../core/paths.ts";

/** A folder with a `package.xml`. */
export interface Package {
  name: string;
  /** Workspace-relative. */
  path: string;
  /** colcon passes over it: it lies in another package, or below a marker such as COLCON_IGNORE. */
  ignored?: boolean;
}

/** When colcon last built each package, in milliseconds, by its workspace-relative build folder. */
export type BuildDates = Record<string, number>;

const IGNORE_MARKERS: readonly string[] = ["COLCON_IGNORE", "AMENT_IGNORE", "CATKIN_IGNORE"];

/** Whether a file makes colcon pass over its folder. */
export function isIgnoreMarker(path: string): boolean {
  return IGNORE_MARKERS.includes(basename(path));
}

export function isPackageManifest(path: string): boolean {
  return basename(path) === "package.xml";
}

/** The value of `path` itself, or else of the nearest folder above it that has one. */
export function nearest<T>(byFolder: ReadonlyMap<string, T>, path: string): T | undefined {
  for (let at = path;; at = dirname(at)) {
    const found = byFolder.get(at);
    if (found !== undefined || at === dirname(at)) return found;
  }
}
