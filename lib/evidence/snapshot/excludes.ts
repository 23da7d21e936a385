// Which entries below a watched path are left out.

import { quote, WaybillError } from "../../core/errors.ts";
import { compileGlob, compileWildcard } from "../../core/glob.ts";
import { join } from "../../core/paths.ts";

/** Judges one entry, whose folder is known not to be excluded. */
export type Excluder = (path: string, name: string, isDirectory: boolean) => boolean;

/** The folder in which a project keeps its records. */
export const STORE = ".waybill";

/** What no record ever holds. */
export function isAlwaysExcluded(name: string): boolean {
  return name === ".git" || name === STORE || name === "__pycache__" ||
    (name.length > 4 && name.endsWith(".pyc"));
}

/**
 * Drops what git drops from the lines of a `.gitignore`: comments, and spaces at the end that no
 * backslash protects. A record stores the result, so its patterns keep their meaning.
 */
export function trimExcludes(lines: readonly string[]): string[] {
  return lines.filter((line) => !line.startsWith("#")).map((line) => {
    let end = 0;
    for (let at = 0; at < line.length; at++) {
      if (line[at] === "\\") end = ++at + 1;
      else if (line[at] !== " ") end = at + 1;
    }
    return line.slice(0, end);
  });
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
