// `record`: accepting all that a skill, or a folder of skills, can do now.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { basename, dirname, join, normalize, resolve } from "../core/paths.ts";
import { compareWithBaseline, compareWithLock } from "./check.ts";
import { notOutgrown, stillApplying } from "./drift/approvals.ts";
import { bySubject, type FolderComparison, subjectKey } from "./drift/folder.ts";
import { judge, judgeFolder } from "./drift/judge.ts";
import { readFixtures, WHOLE_SURFACE } from "./evolveguard/fixtures.ts";
import { listComparison } from "./inventory.ts";
import { allOf, type ExcludeOption, policyFor } from "./project_policy.ts";
import { isFolder, listFolder, loadSkill } from "./sources/load.ts";
import { type Baseline, readBaseline, toBaseline } from "./store/baseline.ts";
import { defaultBaseline, holdsSomething, writeOutput } from "./store/files.ts";
import { EMPTY_LOCK, formatLock, type Lock, type Locked, readLockIfAny } from "./store/lock.ts";
import { RULES_VERSION, snapshotOf } from "./store/snapshot.ts";
import type { Fixture, RecordedSkill, RecordedSkillFolder } from "./types.ts";

export interface RecordSkillOptions extends ExcludeOption {
  /** A skill's file, or a folder of skills. */
  path: string;
  /** A JSON file of fixtures. Without it, those stored are kept, or else one covers everything. */
  fixtures?: string;
  /** Defaults to `.evolveguard-baseline.json` beside a file, or `waybill.lock` in a folder. */
  baseline?: string;
}

/**
 * Writes a file's baseline or a folder's lock. What is there already must be readable, so that
 * what is being accepted can be said, and so that no other file is overwritten.
 */
export function recordSkill(
  host: Host,
  options: RecordSkillOptions,
): RecordedSkill | RecordedSkillFolder {
  const path = normalize(options.path);
  const fixtures = options.fixtures ? readFixtures(host, options.fixtures) : undefined;
  return (isFolder(host, path) ? recordFolder : recordFile)(host, { ...options, path }, fixtures);
}

function recordFile(
  host: Host,
  options: RecordSkillOptions,
  given?: readonly Fixture[],
): RecordedSkill {
  const { path, baseline: baselinePath = defaultBaseline(path, false) } = options;
  const skill = { ...loadSkill(host, path), path: resolve(host.cwd(), path) }, now = host.now();
  const previous = holdsSomething(host, baselinePath)
    ? readBaseline(host, baselinePath)
    : undefined;
  if (previous && options.baseline === undefined) refuseSibling(host, path, previous);
  const accepted = previous &&
    judge(compareWithBaseline(host, previous, skill), { fixtures: previous.fixtures, now });

  const snapshot = snapshotOf(host, skill.deep, skill.texts);
  const baseline = toBaseline(
    { ...skill, snapshot },
    given ?? previous?.fixtures ?? WHOLE_SURFACE,
    now,
  );
  writeOutput(host, baselinePath, formatJson(baseline), [path]);
  return { baseline, baselinePath, ...accepted ? { accepted } : {} };
}

/** A folder has room for one baseline. Replacing a neighbour's would leave that file unguarded. */
function refuseSibling(host: Host, path: string, { fileName }: Baseline): void {
  const sibling = join(dirname(path), fileName);
  if (fileName === basename(path) || !host.stat(sibling)) return;
  const problem = `the baseline beside it guards ${quote(sibling)}, and was left as it is`;
  throw new WaybillError("conflict", `Cannot record ${quote(path)}: ${problem}`, {
    remedy: "Name their folder, for one lock that holds both, or give this file its own --baseline",
  });
}

function recordFolder(
  host: Host,
  options: RecordSkillOptions,
  given?: readonly Fixture[],
): RecordedSkillFolder {
  const { path: root, baseline: lockPath = defaultBaseline(root, true) } = options;
  const previous = readLockIfAny(host, lockPath), old = previous ?? EMPTY_LOCK;
  const stated = [options.exclude, policyFor(host, root).exclude];
  const exclude = stated.some(Boolean) ? allOf(...stated) : old.exclude;
  const comparison = compareWithLock(host, previous, listFolder(host, root, { exclude }));
  // What an older lock let pass as not covered cannot be left out of a new one.
  comparison.errors.push(...comparison.uncovered);
  const result = { ...listComparison(comparison, exclude), lockPath };
  if (result.errors) return result;

  const now = host.now(), subjects = lockedSubjects(comparison, old);
  const fixtures = given ?? old.fixtures;
  writeOutput(
    host,
    lockPath,
    formatLock({ rules: RULES_VERSION, exclude, fixtures, subjects }),
    [],
  );
  if (!previous) return result;
  const { skills, config } = judgeFolder(comparison, { fixtures: old.fixtures, now }, exclude);
  return { ...result, accepted: skills, acceptedConfig: config };
}

/** Each keeps the approvals that still apply, also where it moved. */
function lockedSubjects({ subjects }: FolderComparison, old: Lock): Locked[] {
  const earlier = bySubject(old);
  return subjects.flatMap(({ kind, path, oldPath = path, name, snapshot, differences }) => {
    if (!snapshot) return [];
    const had = earlier.get(subjectKey({ kind, path: oldPath }))?.approvals ?? [];
    const approvals = stillApplying(notOutgrown(had, differences), snapshot.capabilities);
    return { kind, path, name, snapshot, approvals };
  });
}
