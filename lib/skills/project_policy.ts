// Which waybill.json applies to a path, and what it and the flags together say.

import type { Files } from "../core/files.ts";
import { dirname, isWithin, relative, resolve } from "../core/paths.ts";
import { findProjectFile, readProjectFile } from "../core/project_file.ts";
import { decodePolicy, NO_POLICY, type Policy } from "./drift/policy.ts";
import type { Strictness } from "./types.ts";

export interface ExcludeOption {
  /** Paths below a folder to leave out, written like the lines of a `.gitignore` in it. */
  exclude?: string[];
}

/** The project file nearest to the current folder, then that nearest to `path`. The first applies. */
export function projectFilesFor(files: Files, path: string): string[] {
  const target = resolve(files.cwd(), path);
  const folder = files.stat(target)?.kind === "directory" ? target : dirname(target);
  return [files.cwd(), folder].flatMap((start) => findProjectFile(files, start) ?? []);
}

/** The policy in `projectFile`, with its exclusions made relative to `root`. */
export function readPolicy(files: Files, projectFile: string | undefined, root: string): Policy {
  const field = projectFile && readProjectFile(files, projectFile).get("skills").optional();
  if (!projectFile || !field) return NO_POLICY;
  const policy = decodePolicy(field), folder = resolve(files.cwd(), root);
  const way = relative(dirname(projectFile), folder);
  return { ...policy, exclude: policy.exclude?.flatMap((pattern) => rebase(pattern, way)) };
}

export function policyFor(files: Files, path: string): Policy {
  return readPolicy(files, projectFilesFor(files, path)[0], path);
}

/** A pattern as seen from `folder`. One that is anchored outside that folder has no such form. */
function rebase(pattern: string, folder: string): string[] {
  const isAnchored = /\/./.test(pattern) && !pattern.startsWith("**/");
  if (folder === "." || !isAnchored) return [pattern];
  const path = pattern.replace(/^\.?\//, "");
  return isWithin(folder, path) && path !== folder ? [path.slice(folder.length)] : [];
}

/** A flag overrides the policy's key. */
export function strictnessOf(flags: Strictness, policy: Policy): Strictness {
  const { allowDrift, strict, failOn = policy.failOn, allowNarrowing = policy.allowNarrowing } =
    flags;
  return { allowDrift, strict, failOn, allowNarrowing };
}

/** Joins lists of patterns. An empty pattern is none, so that `--exclude ""` can clear a lock's. */
export function allOf(...lists: readonly (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))].filter(Boolean);
}
