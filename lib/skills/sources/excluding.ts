// A view of a folder in which the paths that `--exclude` names do not exist.

import { compileExcludes, isExcludedBelow, trimExcludes } from "../../core/excludes.ts";
import { isWithin, join, relative, resolve } from "../../core/paths.ts";
import type { Source } from "./bundle.ts";

/** Whether a path, relative to the folder, is left out. */
export type IsExcluded = (path: string, isDirectory?: boolean) => boolean;

export function compileExclusions(patterns: readonly string[]): IsExcluded {
  if (patterns.length === 0) return () => false;
  const excluder = compileExcludes(trimExcludes(patterns));
  return (path, isDirectory = false) =>
    path !== "." && isExcludedBelow(excluder, ".", path, isDirectory);
}

export function excluding(source: Source, root: string, isExcluded: IsExcluded): Source {
  const top = resolve(source.cwd(), root);
  const hides = (path: string, kind: string | undefined): boolean => {
    const absolute = resolve(source.cwd(), path);
    return isWithin(top, absolute) && isExcluded(relative(top, absolute), kind === "directory");
  };
  return {
    cwd: () => source.cwd(),
    lstat: (path) => source.lstat(path),
    readLink: (path) => source.readLink(path),
    realPath: (path) => source.realPath(path),
    open: (path) => source.open(path),
    sha256: () => source.sha256(),
    progress: (describe) => source.progress(describe),
    list: (path) => source.list(path).filter(({ name, kind }) => !hides(join(path, name), kind)),
    stat(path) {
      const info = source.stat(path);
      return hides(path, info?.kind) ? undefined : info;
    },
  };
}
