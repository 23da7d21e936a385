// Pairs the skills of a folder with their earlier selves, and judges each.

import { basename, isWithin, join } from "../../core/paths.ts";
import { compareDeep } from "./compare.ts";
import { WHOLE_SURFACE } from "../evolveguard/fixtures.ts";
import { judge } from "./judge.ts";
import { failuresIn, type Folder } from "../sources/load.ts";
import type { Lock, LockedSkill } from "../store/stored.ts";
import type {
  DeepSurface,
  Policy,
  SkillFailure,
  SkillFinding,
  SkillFolderReport,
  SkillReport,
} from "../types.ts";

const NOTHING: DeepSurface = { capabilities: [], scripts: new Map() };

/** Whether a path is, or lies in, something that could not be read. */
function isHidden(path: string, failures: readonly SkillFailure[]): boolean {
  return failures.some((failure) => isWithin(failure.path, path));
}

export function judgeFolder(
  lock: Lock,
  folder: Folder,
  policy: Policy,
  now: Date,
): SkillFolderReport {
  const report = (
    skill: LockedSkill,
    was: DeepSurface,
    is: DeepSurface,
    findings: SkillFinding[],
  ): SkillReport => {
    const { name } = skill,
      path = join(folder.root, skill.path),
      differences = compareDeep(was, is);
    return judge({ name, path, findings, fixtures: lock.fixtures, differences }, policy, now);
  };
  const locked = new Map(lock.skills.map((skill) => [skill.path, skill]));
  const present = new Set(folder.skills.map(({ path }) => path));
  const gone = new Set(
    lock.skills.filter(({ path }) => !present.has(path) && !isHidden(path, folder.failures)),
  );
  // A skill that states its own name keeps its history when it moves.
  const nameOf = ({ name, path }: LockedSkill): string => `${basename(path)}/${name}`;
  const movable = new Map([...gone].filter(isNamed).map((skill) => [nameOf(skill), skill]));

  const reports = folder.skills.map((skill) => {
    const same = locked.get(skill.path), moved = same ? undefined : movable.get(nameOf(skill));
    const before = same ?? (moved && gone.delete(moved) ? moved : undefined);
    const remark = before
      ? { code: "skill-moved", message: `moved from ${before.path}` }
      : { code: "skill-new", message: "this skill is new" };
    return report(skill, before?.deep ?? NOTHING, skill.deep, [
      ...same ? [] : [remark],
      ...skill.findings,
    ]);
  });
  for (const skill of gone) {
    reports.push(
      report(skill, skill.deep, NOTHING, [{ code: "skill-gone", message: "this skill is gone" }]),
    );
  }
  return folderReport(reports, failuresIn(folder));
}

function isNamed({ name }: LockedSkill): boolean {
  return !/^(?:skill|memory)$/i.test(name);
}

function folderReport(skills: SkillReport[], errors: SkillFailure[]): SkillFolderReport {
  if (errors.length > 0) return { skills, errors, exitCode: 2 };
  return { skills, exitCode: skills.some(({ exitCode }) => exitCode === 1) ? 1 : 0 };
}

/** Judges one folder against another. A skill that either side cannot read is an error. */
export function judgeFolders(
  before: Folder,
  after: Folder,
  policy: Policy,
  now: Date,
): SkillFolderReport {
  const skills = after.skills.filter(({ path }) => !isHidden(path, before.failures));
  const lock = { fixtures: WHOLE_SURFACE, skills: before.skills };
  const report = judgeFolder(lock, { ...after, skills }, policy, now);
  return folderReport(report.skills, [...failuresIn(before), ...report.errors ?? []]);
}
