// Refuses the paths with which a new record would be useless.

import { quote, WaybillError } from "../../core/errors.ts";
import { compileExcludes, isExcludedBelow } from "../../core/excludes.ts";
import type { Host } from "../../core/host.ts";
import { isWithin, join, relative } from "../../core/paths.ts";
import { STORE } from "./excludes.ts";
import type { Scope } from "./scope.ts";

export function requirePresent(host: Host, workspace: string, watch: readonly string[]): void {
  const missing = watch.filter((path) => !host.lstat(join(workspace, path)));
  if (missing.length === 0) return;
  const message = `Cannot watch ${missing.slice(0, 20).map(quote).join(", ")}: ` +
    `the workspace ${quote(workspace)} has no such path`;
  throw new WaybillError("not-found", message, {
    remedy: "Check --workspace, or name the paths with --watch, relative to the workspace",
  });
}

/**
 * A record inside what it watches would differ from itself for ever.
 *
 * @param firstNew The topmost folder that writing the record creates, resolved.
 * @param folders Resolved folders, by the workspace-relative path at which the scan sees them.
 */
export function requireUnwatched(
  output: string,
  firstNew: string,
  scope: Scope,
  folders: readonly (readonly [seenAt: string, real: string])[],
): void {
  const isExcluded = compileExcludes([...scope.exclude, STORE]);
  const reaches = (root: string, path: string): boolean =>
    isWithin(root, path) && !isExcludedBelow(isExcluded, root, path, true);
  for (const [seenAt, real] of folders) {
    if (!isWithin(real, firstNew)) continue;
    const root = scope.watch.find((root) => reaches(root, join(seenAt, relative(real, firstNew))));
    if (root === undefined) continue;
    const message = `The record ${quote(output)} would lie inside the watched path ${quote(root)}`;
    throw new WaybillError("usage", message, {
      remedy: "Choose an --output outside it, or --exclude the folder that holds records",
    });
  }
}
