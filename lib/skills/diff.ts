// `diff`: comparing two versions that are both at hand. No baseline is read, and nothing is written.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, isWithin, normalize, resolve } from "../core/paths.ts";
import { compareFolders, type Locks, type Terms } from "./drift/folder.ts";
import { judge, judgeFolder, type Judging } from "./drift/judge.ts";
import type { Policy } from "./drift/policy.ts";
import { ABSENT, compareVersions } from "./drift/subject.ts";
import {
  type FolderVersion,
  fromListing,
  fromLock,
  requireSome,
  versionOf,
} from "./drift/versions.ts";
import { WHOLE_SURFACE } from "./evolveguard/fixtures.ts";
import type { ReviewItem } from "./review_codes.ts";
import {
  allOf,
  type ExcludeOption,
  projectFilesFor,
  readPolicy,
  strictnessOf,
} from "./project_policy.ts";
import type { Source } from "./sources/bundle.ts";
import { roleOf } from "./sources/discover.ts";
import { isFolder, listFolder, loadSkill } from "./sources/load.ts";
import { EMPTY_LOCK, type Lock, readLock } from "./store/lock.ts";
import { dayOf } from "./store/snapshot.ts";
import type { SkillFolderReport, SkillReport, Strictness } from "./types.ts";

export interface DiffFlags extends Strictness, ExcludeOption {
  /** Exit 0 on gains that the newer side's lock approves. They are still reported. */
  allowApproved?: boolean;
}

/** One side: a file, a folder or a lock. */
export interface Place {
  source: Source;
  path: string;
  /** What reports call it, where that is not `path`. */
  shownAs?: string;
  /** It is not in this commit, so all that the other side has was added or removed. */
  isAbsent?: boolean;
}

/** What a comparison is judged by, besides its flags. */
export interface Ground {
  policy: Policy;
  exclude?: readonly string[];
  /** The locks that lie in the two folders. */
  locks?: Locks;
  isUntouched?: Terms["isUntouched"];
  /** What is already known to need a reader. */
  review?: readonly ReviewItem[];
}

/** Compares two files, or two of folders and locks. */
export function diffSkill(
  host: Host,
  options: DiffFlags & { old: string; new: string },
  [oldSource, newSource]: readonly [Source, Source] = [host, host],
): SkillReport | SkillFolderReport {
  const older = { source: oldSource, path: normalize(options.old) };
  const newer = { source: newSource, path: normalize(options.new) };
  const [oldPath, newPath] = [resolve(host.cwd(), older.path), resolve(host.cwd(), newer.path)];
  // A change must not excuse itself, so a project file that only the newer side has is passed over.
  const projectFile = projectFilesFor(host, oldPath)
    .find((file) => isWithin(oldPath, file) || !isWithin(newPath, file));
  const holdsOlder = projectFile && isWithin(dirname(projectFile), oldPath);
  const policy = readPolicy(host, projectFile, holdsOlder ? oldPath : newPath);
  return diffPlaces(host, older, newer, options, { policy });
}

export function diffPlaces(
  host: Host,
  older: Place,
  newer: Place,
  flags: DiffFlags,
  ground: Ground,
): SkillReport | SkillFolderReport {
  const shapes = [older, newer].flatMap((place) => place.isAbsent ? [] : holdsMany(place));
  if (new Set(shapes).size > 1) {
    throw new WaybillError(
      "usage",
      `Cannot compare ${quote(older.path)} with ${quote(newer.path)}`,
      {
        remedy: "Name two files or two folders, not one of each. A lock or an archive is a folder",
      },
    );
  }
  const judging: Judging = {
    ...strictnessOf(flags, ground.policy),
    allowApproved: flags.allowApproved,
    fixtures: WHOLE_SURFACE,
    now: host.now(),
  };
  if (!shapes[0]) return diffFiles(host, older, newer, judging, ground);
  const exclude = allOf(ground.exclude, ground.policy.exclude, flags.exclude);
  return diffFolders(host, older, newer, judging, { ...ground, exclude });
}

function isLock({ source, path }: Place): boolean {
  return path.endsWith(".lock") && source.stat(path)?.kind === "file";
}

function holdsMany(place: Place): boolean {
  return isFolder(place.source, place.path) || isLock(place);
}

function diffFiles(
  host: Host,
  older: Place,
  newer: Place,
  judging: Judging,
  { policy, review = [] }: Ground,
): SkillReport {
  // A copy of a subagent's earlier text is a subagent, wherever it was put.
  const roles = [older, newer].map(({ source, path, isAbsent }) =>
    !isAbsent && roleOf(source, path)
  );
  const role = roles.includes("subagent") && !roles.includes("skill") ? "subagent" : undefined;
  const [was, is] = [older, newer].map(({ source, path, isAbsent }) =>
    isAbsent ? undefined : loadSkill(source, path, role)
  );
  const before = was ? versionOf(host, was) : ABSENT, after = is ? versionOf(host, is) : ABSENT;
  const path = resolve(host.cwd(), newer.shownAs ?? newer.path), name = (is ?? was)?.name ?? "";
  const comparison = compareVersions(
    { kind: "skill", path, before, after },
    policy,
    dayOf(judging.now),
  );
  const findings = [...is?.findings ?? [], ...comparison.findings];
  return judge(
    { ...comparison, name, path, findings, review: [...review, ...comparison.review] },
    judging,
  );
}

function diffFolders(
  host: Host,
  older: Place,
  newer: Place,
  judging: Judging,
  ground: Ground,
): SkillFolderReport {
  const [oldLock, newLock] = [older, newer].map((place) =>
    place.isAbsent ? EMPTY_LOCK : isLock(place) ? readLock(place.source, place.path) : undefined
  );
  const exclude = allOf(oldLock?.exclude, ground.exclude);
  const versionAt = (place: Place, lock?: Lock): FolderVersion => {
    const { source, path, shownAs = path, isAbsent } = place;
    if (lock) return fromLock(isAbsent ? shownAs : dirname(shownAs), lock);
    return { ...fromListing(host, listFolder(source, path, { exclude })), root: shownAs };
  };
  const before = versionAt(older, oldLock), after = versionAt(newer, newLock);
  requireSome(before, after);
  const comparison = compareFolders(before, after, {
    policy: ground.policy,
    today: dayOf(judging.now),
    locks: ground.locks ?? { before: oldLock, after: newLock },
    isUntouched: ground.isUntouched,
    progress: host.progress,
  });
  return judgeFolder(comparison, judging, exclude, ground.review);
}
