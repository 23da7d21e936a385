// Where the index differs from the commit that is checked out.

import { hexOf } from "../../core/bytes.ts";
import { MODE } from "../../core/git/object.ts";
import type { WorkTree } from "../../core/git/work_tree.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { isWithin, join } from "../../core/paths.ts";
import { MAX_ENTRIES } from "../snapshot/model.ts";

/** The paths that are added, changed or removed. It reads only the trees on the way to `prefixes`. */
export function stagedPaths(
  { repository, index }: WorkTree,
  prefixes: readonly string[],
): string[] {
  const { id: commit } = repository.references.head();
  const top = commit && repository.commit(commit).tree;
  if (top && top === index.tree) return [];

  const unmatched = new Map(index.entries.map((entry) => [entry.path, entry]));
  const staged: string[] = [], folders = top ? [{ folder: ".", tree: top }] : [];
  let count = 0;
  for (const { folder, tree } of folders) {
    for (const { name, mode, id } of repository.tree(tree)) {
      const path = join(folder, name), key = mode === MODE.directory ? `${path}/` : path;
      const entry = unmatched.get(key);
      unmatched.delete(key);
      if (entry || mode !== MODE.directory) {
        if (entry?.mode !== mode || hexOf(entry.id) !== id) staged.push(path);
      } else if (prefixes.some((prefix) => isWithin(prefix, path) || isWithin(path, prefix))) {
        folders.push({ folder: path, tree: id });
      }
      if (++count > MAX_ENTRIES) {
        throw pastLimit(
          `The number of files in commit ${commit}`,
          formatCount(MAX_ENTRIES),
          "Watch less",
        );
      }
    }
  }
  return staged.concat([...unmatched.keys()]);
}
