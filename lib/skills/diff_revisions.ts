// `diff` on what is not plain files: two commits, a commit and the working tree, or archives.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, isWithin, join, normalize, relative } from "../core/paths.ts";
import { readProjectFile } from "../core/project_file.ts";
import { type DiffFlags, diffPlaces, diffSkill, type Place } from "./diff.ts";
import { POLICY_KEYS } from "./drift/policy.ts";
import { type ReviewItem, toRead } from "./review_codes.ts";
import { projectFilesFor, readPolicy } from "./project_policy.ts";
import type { Source } from "./sources/bundle.ts";
import { LOCK_NAME } from "./store/files.ts";
import { type Lock, readLockIfAny } from "./store/lock.ts";
import { openIfArchive, openRevisions } from "./trees.ts";
import type { SkillFolderReport, SkillReport } from "./types.ts";
import { isUntouched } from "./untouched.ts";

export interface DiffSkillOptions extends DiffFlags {
  /** The file, folder, lock or archive before the edit. */
  old?: string;
  /** The same after it. */
  new?: string;
  /** In place of `old` and `new`: the git revision before the edit. */
  base?: string;
  /** The revision after it. Defaults to the working tree. */
  head?: string;
  /** With `base`, the file or folder to compare. Defaults to the current folder. */
  path?: string;
}

export async function diffVersions(
  host: Host,
  options: DiffSkillOptions,
): Promise<SkillReport | SkillFolderReport> {
  const { old, new: edited, base, head, path } = options;
  const refuse = (message: string): WaybillError =>
    new WaybillError("usage", message, {
      remedy:
        "Use `waybill skill diff OLD NEW`, or `waybill skill diff --base REF [--head REF] [PATH]`",
    });
  if (base !== undefined) {
    if (edited !== undefined || (old && path)) throw refuse("With --base, name only one path");
    return await diffCommits(host, { ...options, base, path: normalize(path ?? old ?? ".") });
  }
  if (head !== undefined || path !== undefined) throw refuse("--head and --path need --base");
  if (old === undefined || edited === undefined) throw refuse(`${old ? "NEW" : "OLD"} is missing`);
  const sources = [
    await openIfArchive(host, normalize(old)),
    await openIfArchive(host, normalize(edited)),
  ] as const;
  const [oldTop, newTop] = [soleFolder(sources[0], old), soleFolder(sources[1], edited)];
  // Releases are packed in a folder that is named for their version.
  const unwraps = !sources.includes(host) && oldTop && newTop && oldTop !== newTop;
  const paths = unwraps
    ? { old: join(normalize(old), oldTop), new: join(normalize(edited), newTop) }
    : { old, new: edited };
  return diffSkill(host, { ...options, ...paths }, sources);
}

function soleFolder(source: Source, path: string): string | undefined {
  const [first, ...others] = source.stat(path)?.kind === "directory" ? source.list(path) : [];
  return first?.kind === "directory" && others.length === 0 ? first.name : undefined;
}

/** The base's policy and exclusions rule, so that a change cannot excuse itself. */
async function diffCommits(
  host: Host,
  options: DiffFlags & { base: string; head?: string; path: string },
): Promise<SkillReport | SkillFolderReport> {
  const { top, path, base, head } = await openRevisions(host, options), shownAs = options.path;
  const [older, newer] = [base, head].map((source): Place => (
    { source, path, shownAs, isAbsent: !source.stat(path) }
  )) as [Place, Place];
  if (older.isAbsent && newer.isAbsent) {
    throw new WaybillError("not-found", `Neither version has ${quote(shownAs)}`, {
      remedy: "Name a skill, or a folder of skills, in the repository",
    });
  }

  // No commit can alter a project file that lies outside the repository.
  const outer = projectFilesFor(host, path).find((file) => !isWithin(top, file));
  const [oldFile, newFile] = [base, head].map((source) =>
    projectFilesFor(source, path).find((file) => isWithin(top, file))
  );
  const policy = oldFile ? readPolicy(base, oldFile, path) : readPolicy(host, outer, path);
  // Once merged, a broken policy would be the base of every change, even of the one that mends it.
  readPolicy(head, newFile, path);
  const [oldLock, newLock] = [older, newer].map(lockOf);
  const isFile = [base, head].some((source) => source.stat(path)?.kind === "file");
  const shownFile = relative(isFile ? dirname(path) : host.cwd(), newFile ?? oldFile ?? top);
  const review = [
    ...policyChange([base, oldFile], [head, newFile], shownFile),
    ...exclusionChange(oldLock, newLock, join(shownAs, LOCK_NAME)),
  ];
  return diffPlaces(host, older, newer, options, {
    policy,
    exclude: oldLock?.exclude,
    locks: { before: oldLock, after: newLock },
    isUntouched: (skill) => isUntouched(base, head, join(path, skill)),
    review,
  });
}

function lockOf({ source, path }: Place): Lock | undefined {
  if (source.stat(path)?.kind !== "directory") return undefined;
  return readLockIfAny(source, join(path, LOCK_NAME));
}

type ProjectFile = readonly [source: Source, path: string | undefined];

function policyChange(older: ProjectFile, newer: ProjectFile, file: string): ReviewItem[] {
  const valuesOf = ([source, path]: ProjectFile): string[] => {
    const policy = path ? readProjectFile(source, path).get("skills").optional() : undefined;
    return POLICY_KEYS.map((key) => JSON.stringify(policy?.get(key).value) ?? "nothing");
  };
  const was = valuesOf(older), is = valuesOf(newer);
  return POLICY_KEYS.flatMap((key, index) => {
    const message = `the policy's ${key} changed from ${was[index]} to ${is[index]}, ` +
      "which does not count for this change";
    return was[index] === is[index] ? [] : toRead("policy-changed", { file, message });
  });
}

function exclusionChange(
  older: Lock | undefined,
  newer: Lock | undefined,
  file: string,
): ReviewItem[] {
  const [was, is] = [older, newer].map((lock) => JSON.stringify(lock?.exclude ?? []));
  const message = `the lock's exclusions changed from ${was} to ${is}, ` +
    "which does not count for this change";
  return was === is ? [] : [toRead("policy-changed", { file, message })];
}
