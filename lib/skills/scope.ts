// How one path glob relates to another.

import { compileGlob } from "../core/glob.ts";
import { normalize } from "../core/paths.ts";

/** Where a normalised glob starts: at the root, at home, some way up, or here. */
function anchorOf(glob: string): string {
  return /^(?:\/|~|(?:\.\.(?:\/|$))*)/.exec(glob)?.[0] ?? "";
}

/** Whether `glob` matches `text`, read as a path. */
export function globMatches(glob: string, text: string): boolean {
  const pattern = normalize(glob), path = normalize(text);
  return pattern === path || (anchorOf(pattern) === anchorOf(path) && compileGlob(pattern)(path));
}

/**
 * Whether every path that `inner` matches is matched by `outer`. In doubt it is not.
 *
 * Each wildcard of `inner` becomes something that only a wildcard as wide can match.
 */
export function scopeContains(outer: string, inner: string): boolean {
  const wide = normalize(outer), narrow = normalize(inner);
  if (wide === narrow || wide === "/**") return true;
  if (/[?[]/.test(wide) && /[*?[]/.test(narrow)) return false;
  const manyFolders = Array(wide.split("/").length + 1).fill("*").join("/");
  const sample = narrow.split("/").map((segment) => segment === "**" ? manyFolders : segment);
  const fewest = narrow.replace(/(?<=^|\/)\*\*\//g, "");
  return globMatches(wide, sample.join("/")) && globMatches(wide, fewest);
}

/**
 * The glob that the path in a rule such as `Edit(src/**)` stands for. As in a `.gitignore`, a bare
 * name matches at any depth. `/x` starts at the project, and only `//x` at the root.
 */
function globOfPathRule(path: string, restricts: boolean): string {
  if (path.startsWith("/")) return path.startsWith("//") ? path.slice(1) : `.${path}`;
  const glob = normalize(path);
  // In a rule that denies or asks, `name/**` is as bare as `name`.
  const name = restricts ? glob.replace(/\/\*\*$/, "") : glob;
  return name.includes("/") || anchorOf(glob) !== "" || name === "**" ? glob : `**/${glob}`;
}

/** Whether one rule's path covers another's. A rule covers all that is below what it matches. */
export function pathRuleContains(outer: string, inner: string, restrict: boolean): boolean {
  const wide = globOfPathRule(outer, restrict), narrow = globOfPathRule(inner, restrict);
  return scopeContains(wide, narrow) || scopeContains(`${wide}/**`, narrow);
}
