// Applies the ignore rules that a record stores.

import { attempt } from "../../core/errors.ts";
import { isCheckout } from "../../core/git/folders.ts";
import { below, IgnoreRules } from "../../core/git/patterns.ts";
import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import type { Ignorer } from "../snapshot/walk.ts";
import type { IgnoreArea, StoredIgnores } from "./model.ts";
import { WorkTrees } from "./work_trees.ts";

export const IGNORE_FILE = ".gitignore";

/** What git tracks by now is watched too, as far as git's files tell. */
export async function storedIgnorer(host: Host, stored: StoredIgnores): Promise<Ignorer> {
  const trees = new WorkTrees(host, await host.codecs()), kept = new Set(stored.kept);
  const matchers = new Map(stored.areas.map((area) => {
    const patterns = new Map(area.rules.map(({ folder, patterns }) => [folder, patterns]));
    return [area.path, matcherFor(area, (folder) => patterns.get(folder) ?? [])];
  }));
  return (path, isDirectory, real) => {
    let folder = dirname(path);
    while (folder !== "." && !matchers.has(folder)) folder = dirname(folder);
    if (!matchers.get(folder)?.(path, isDirectory) || kept.has(path)) return false;
    if (attempt(() => trees.holdsSources(real, isDirectory)) !== true) return true;
    // A checkout, or a link to one, that has come since has no stored rules.
    if (!isDirectory || isCheckout(host, real)) matchers.set(path, () => false);
    return false;
  };
}

export type AreaMatcher = (path: string, isDirectory: boolean) => boolean;

/** Whether an area's rules match a workspace path. An ignore file that applies never matches. */
export function matcherFor(
  area: IgnoreArea,
  patternsIn: (folder: string) => readonly string[],
): AreaMatcher {
  const rules = new IgnoreRules(patternsIn, area.ignore_case, area.prefix);
  return (path, isDirectory) => {
    const inner = join(area.prefix, below(area.path, path));
    return basename(path) === IGNORE_FILE
      ? rules.ignores(dirname(inner), true)
      : rules.ignores(inner, isDirectory);
  };
}
