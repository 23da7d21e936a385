// The patterns of `--exclude`, which read as the lines of a `.gitignore` do.

import { quote, WaybillError } from "./errors.ts";
import { compileGlob, compileWildcard } from "./glob.ts";
import { join } from "./paths.ts";

/** Judges one entry, whose folder is known not to be excluded. */
export type Excluder = (path: string, name: string, isDirectory: boolean) => boolean;

/**
 * Tidies patterns as git tidies the lines of a `.gitignore`, for `compileExcludes`.
 *
 * Comments go, and so do spaces at the end and the patterns that git lets match nothing. Store the
 * result rather than the lines, so that stored patterns keep their meaning.
 */
export function trimExcludes(lines: readonly string[]): string[] {
  return lines.filter((line) => !line.startsWith("#")).map(trimSpaces)
    .filter((pattern) => !isBroken(pattern))
    .map((pattern) => pattern.replace(/(?<=^!?|\/)\*{3,}(?=\/|$)/g, "**"));
}

/** Removes the spaces at a pattern's end, except one that a backslash protects. */
export function trimSpaces(line: string): string {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === "\\") end = ++at + 1;
    else if (line[at] !== " ") end = at + 1;
  }
  return line.slice(0, end);
}

/** Whether a pattern ends in a lone backslash, or has a `[` that is never closed. */
export function isBroken(pattern: string): boolean {
  const plain = pattern.replace(/\/$/, "").replace(/\\.|\[:\w+:\]/gs, "_");
  return plain.endsWith("\\") || plain.lastIndexOf("[") > plain.lastIndexOf("]");
}

/** The pattern that matches one workspace-relative path, and no other. */
export function literalExclude(path: string): string {
  return `/${path.replace(/[*?[\\]/g, "\\$&")}`;
}

/**
 * Compiles patterns as a `.gitignore` at the workspace's top would read them.
 *
 * The last pattern that matches decides. A link is not a directory, wherever it leads.
 */
export function compileExcludes(patterns: readonly string[]): Excluder {
  const rules = patterns.map(compileRule).reverse();
  return (path, name, isDirectory) =>
    rules.find(({ matches }) => matches(path, name, isDirectory))?.excludes ?? false;
}

function compileRule(pattern: string): { matches: Excluder; excludes: boolean } {
  const excludes = !pattern.startsWith("!");
  const onlyDirectories = pattern.endsWith("/");
  const glob = pattern.slice(excludes ? 0 : 1, onlyDirectories ? -1 : undefined);
  if (!glob.trim()) {
    throw new WaybillError("usage", `--exclude ${quote(pattern)} names nothing`, {
      remedy: "Give a pattern such as '*.bag' or 'src/arm/generated/'",
    });
  }
  const anchored = glob.includes("/");
  // Compiled as a glob in either case, which also applies the limit on its length.
  const matchesPath = compileGlob(glob.replace(/^\//, ""));
  const matchesName = anchored ? undefined : compileWildcard(glob);
  return {
    excludes,
    matches: (path, name, isDirectory) =>
      (isDirectory || !onlyDirectories) && (matchesName ? matchesName(name) : matchesPath(path)),
  };
}

/** Whether a path below `root` is left out, itself or through one of its folders. */
export function isExcludedBelow(
  isExcluded: Excluder,
  root: string,
  path: string,
  isDirectory: boolean,
): boolean {
  let at = root;
  const names = (root === "." ? path : path.slice(root.length + 1)).split("/").filter(Boolean);
  return names.some((name, index) =>
    isExcluded(at = join(at, name), name, isDirectory || index < names.length - 1)
  );
}
