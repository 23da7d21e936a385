// Where a workspace is, and how paths relate to it.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../../core/paths.ts";

/** A workspace's resolved path, then the paths through links by which it is known. */
export type Roots = readonly [real: string, ...aliases: string[]];

/** Finds a workspace. Its aliases matter because setup scripts put them into variables. */
export function locateWorkspace(host: Host, path: string): Roots {
  if (host.stat(path)?.kind !== "directory") {
    throw new WaybillError("not-found", `The workspace ${quote(path)} is not a directory`, {
      remedy: "Name the workspace with --workspace",
    });
  }
  const real = host.realPath(path);
  const shellCwd = attempt(() => host.env("PWD"));
  const alias = resolve(typeof shellCwd === "string" ? shellCwd : "/", path);
  const isAlias = alias.startsWith("/") && attempt(() => host.realPath(alias)) === real;
  return isAlias && alias !== real ? [real, alias] : [real];
}

/** Finds the workspace of a record, which keeps its recorded aliases unless it has moved. */
export function locateAgain(host: Host, recorded: Roots, path = recorded[0]): Roots {
  const found = locateWorkspace(host, path);
  return found[0] === recorded[0] ? [...recorded, ...found] : found;
}

/** Makes paths workspace-relative, normalised, unique and sorted. */
export function normalizePaths(
  host: Host,
  roots: Roots,
  paths: readonly string[],
  role: "watched" | "produced",
): string[] {
  return sortedUnique(paths.map((path) => {
    const inside = (absolute: string): string | undefined => {
      const root = roots.find((root) => isWithin(root, absolute));
      return root && relative(root, absolute);
    };
    const absolute = resolve(roots[0], path);
    const found = inside(absolute) ??
      inside(join(splitAtMissing(host, dirname(absolute)).real, basename(absolute)));
    if (found !== undefined) return found;
    throw new WaybillError("usage", `The ${role} path ${quote(path)} leaves the workspace`, {
      remedy: "Choose a --workspace that holds it, or link to it and pass --links record",
    });
  }));
}

/** An absolute path as records store it: relative, where it lies in the workspace. */
export function storedPath(workspace: string, path: string): string {
  return isWithin(workspace, path) ? relative(workspace, path) : path;
}

/** Turns an exclude that starts with the workspace's absolute path into one anchored at its top. */
export function anchorInWorkspace(pattern: string, roots: Roots): string {
  const root = roots.find((root) => pattern.startsWith(`${root}/`));
  // In a workspace named /src, the pattern /src/x is anchored already.
  return root && dirname(root) !== "/" ? pattern.slice(root.length) : pattern;
}

/**
 * Resolves an absolute path that need not exist.
 *
 * @returns The whole path, and its first part that creating it would add.
 */
export function splitAtMissing(host: Host, path: string): { real: string; firstNew: string } {
  const missing: string[] = [];
  let present = path;
  for (; !host.stat(present); present = dirname(present)) missing.unshift(basename(present));
  const base = host.realPath(present);
  return { real: missing.reduce(join, base), firstNew: join(base, missing[0] ?? ".") };
}

/** Stands for the workspace in a value made portable. No variable or link can hold it. */
export const WORKSPACE_MARK = "\0";

/** Replaces the workspace's path with a mark wherever a whole path starts with it. */
export function markWorkspace(value: string, roots: readonly string[]): string {
  const longestFirst = roots.filter((root) => root !== "/").sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return value;
  const names = longestFirst.map((root) => root.replace(/[^\w/]/g, "\\$&")).join("|");
  const edge = `[\\s:,;="'<>]`;
  const pattern = new RegExp(`(?<=^|${edge}|file://)(?:${names})(?=$|/|${edge})`, "g");
  return value.replace(pattern, WORKSPACE_MARK);
}
