// `check`, `diff` and `report`: judging skills against an earlier state.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { basename, dirname, isWithin, join, normalize, resolve } from "../core/paths.ts";
import { replaceFile } from "../core/write.ts";
import { compareBasic, compareDeep } from "./compare.ts";
import { roleOf } from "./discover.ts";
import { WHOLE_SURFACE } from "./fixtures.ts";
import { type Comparison, judge } from "./judge.ts";
import { type Folder, isFolder, loadFolder, loadSkill, requireSome, type Skill } from "./load.ts";
import {
  type Baseline,
  BASELINE_NAME,
  type Lock,
  LOCK_NAME,
  type LockedSkill,
  readBaseline,
  readLock,
  readReport,
  REPORT_NAME,
} from "./stored.ts";
import type {
  Capability,
  DeepSurface,
  Policy,
  SkillFailure,
  SkillFolderReport,
  SkillReport,
} from "./types.ts";

export interface CheckSkillOptions extends Policy {
  /** A skill's file, or a folder of skills. */
  path: string;
  /** Defaults to `.evolveguard-baseline.json` beside a file, or `waybill.lock` in a folder. */
  baseline?: string;
  /** Where to write the report. For a file it defaults to `./evolveguard-report.json`. */
  report?: string;
}

export interface DiffSkillOptions extends Policy {
  /** The file or folder before the edit. */
  old: string;
  /** The file or folder after it. */
  new: string;
}

const NOTHING: DeepSurface = { capabilities: [], scripts: new Map() };

export function defaultBaseline(path: string, folder: boolean): string {
  return folder ? join(path, LOCK_NAME) : join(dirname(path), BASELINE_NAME);
}

/** Judges a file against its baseline, or a folder against its lock, and writes the report. */
export function checkSkill(
  host: Host,
  options: CheckSkillOptions,
): SkillReport | SkillFolderReport {
  const result = judgeSkill(host, options), isFile = !("skills" in result);
  const destination = options.report ?? (isFile ? REPORT_NAME : undefined);
  if (destination === undefined) return result;
  const path = normalize(options.path);
  writeOutput(host, destination, formatJson(result), [
    path,
    options.baseline ?? defaultBaseline(path, !isFile),
  ]);
  return result;
}

/** Writes a file, with its folder, unless it is one of the operation's own inputs. */
export function writeOutput(host: Host, path: string, text: string, inputs: string[]): void {
  const real = host.stat(path) && host.realPath(path);
  if (real && inputs.some((input) => host.realPath(input) === real)) {
    throw new WaybillError("usage", `Cannot write ${quote(path)}: it is also an input`, {
      remedy: "Name another file; this one was left as it is",
    });
  }
  host.makeDirectory(dirname(resolve(host.cwd(), path)));
  replaceFile(host, path, text);
}

/** `checkSkill` without its report file: it writes nothing. */
export function judgeSkill(
  host: Host,
  options: Omit<CheckSkillOptions, "report">,
): SkillReport | SkillFolderReport {
  const path = normalize(options.path), folder = isFolder(host, path);
  const stored = options.baseline ?? defaultBaseline(path, folder);
  if (folder) {
    const now = requireSome(loadFolder(host, path), path);
    return judgeFolder(readLock(host, stored), now, path, options, host.now());
  }
  const skill = loadSkill(host, path), baseline = readBaseline(host, stored);
  return judge(compareWith(baseline, skill, resolve(host.cwd(), path)), options, host.now());
}

/** The file that a baseline is for: the one beside it with the recorded base name. */
export function skillBeside(host: Host, baselinePath: string): string {
  return join(dirname(normalize(baselinePath)), recordedName(readBaseline(host, baselinePath)));
}

/** evolveguard may have run on Windows. */
function recordedName({ skillPath }: Baseline): string {
  return basename(skillPath.replaceAll("\\", "/"));
}

export function compareWith(baseline: Baseline, skill: Skill, path: string): Comparison {
  const notes = [...skill.notes], recorded = recordedName(baseline);
  if (recorded !== basename(path)) notes.push(`the baseline was recorded for ${recorded}`);
  const common = { name: skill.name, path, fixtures: baseline.fixtures, notes };
  if (baseline.deep) return { ...common, differences: compareDeep(baseline.deep, skill.deep) };
  notes.push(
    "the baseline has no deep surface, so only the basic one was judged; " +
      "a fresh baseline of the reviewed skill would see more",
  );
  const older = baseline.basic.map((entry): Capability => ({
    ...entry,
    strength: entry.source === "declared" ? "grant" : "prose",
    evidence: [],
  }));
  return { ...common, differences: compareBasic(older, skill.locatedBasic) };
}

/** Compares two files or two folders. No baseline is read, and nothing is written. */
export function diffSkill(host: Host, options: DiffSkillOptions): SkillReport | SkillFolderReport {
  const [older, newer] = [normalize(options.old), normalize(options.new)];
  const folders = isFolder(host, older);
  if (folders !== isFolder(host, newer)) {
    throw new WaybillError("usage", `Cannot compare ${quote(older)} with ${quote(newer)}`, {
      remedy: "Name two files or two folders, not one of each",
    });
  }
  if (folders) return diffFolders(host, older, newer, options);
  // A copy of a subagent's earlier text is a subagent, wherever it was put.
  const roles = [roleOf(host, older), roleOf(host, newer)];
  const role = roles.includes("subagent") && !roles.includes("skill") ? "subagent" : undefined;
  const before = loadSkill(host, older, role), after = loadSkill(host, newer, role);
  const { name, notes } = after, differences = compareDeep(before.deep, after.deep);
  const path = resolve(host.cwd(), newer);
  return judge({ name, path, notes, fixtures: WHOLE_SURFACE, differences }, options, host.now());
}

function diffFolders(host: Host, older: string, newer: string, policy: Policy): SkillFolderReport {
  const before = loadFolder(host, older), after = loadFolder(host, newer);
  if (before.skills.length + before.failures.length === 0) requireSome(after, newer);
  const skills = after.skills.filter(({ path }) => !isHidden(path, before.failures));
  const lock = { fixtures: WHOLE_SURFACE, skills: before.skills };
  const report = judgeFolder(lock, { ...after, skills }, newer, policy, host.now());
  return folderReport(report.skills, [...failuresIn(older, before), ...report.errors ?? []]);
}

/** Whether a path is, or lies in, something that could not be read. */
function isHidden(path: string, failures: readonly SkillFailure[]): boolean {
  return failures.some((failure) => isWithin(failure.path, path));
}

export function failuresIn(root: string, { failures }: Folder): SkillFailure[] {
  return failures.map(({ path, error }) => ({ path: join(root, path), error }));
}

export function judgeFolder(
  lock: Lock,
  folder: Folder,
  root: string,
  policy: Policy,
  now: Date,
): SkillFolderReport {
  const report = (
    skill: LockedSkill,
    was: DeepSurface,
    is: DeepSurface,
    notes: string[],
  ): SkillReport => {
    const { name } = skill, path = join(root, skill.path), differences = compareDeep(was, is);
    return judge({ name, path, notes, fixtures: lock.fixtures, differences }, policy, now);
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
    const remark = same ? [] : [before ? `moved from ${before.path}` : "this skill is new"];
    return report(skill, before?.deep ?? NOTHING, skill.deep, [...remark, ...skill.notes]);
  });
  for (const skill of gone) {
    reports.push(report(skill, skill.deep, NOTHING, ["this skill is gone"]));
  }
  return folderReport(reports, failuresIn(root, folder));
}

function isNamed({ name }: LockedSkill): boolean {
  return !/^(?:skill|memory)$/i.test(name);
}

function folderReport(skills: SkillReport[], errors: SkillFailure[]): SkillFolderReport {
  if (errors.length > 0) return { skills, errors, exitCode: 2 };
  return { skills, exitCode: skills.some(({ exitCode }) => exitCode === 1) ? 1 : 0 };
}

/** Reads a report that `check`, or evolveguard, wrote. */
export function readSkillReport(
  host: Host,
  options: { file?: string },
): SkillReport | SkillFolderReport {
  return readReport(host, options.file ?? REPORT_NAME);
}
