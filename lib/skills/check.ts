// `check`, `diff` and `report`: judging skills against an earlier state.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { basename, dirname, join, normalize, resolve } from "../core/paths.ts";
import type { Capability } from "./capability.ts";
import { compareBasic, compareDeep } from "./drift/compare.ts";
import { roleOf } from "./sources/discover.ts";
import { WHOLE_SURFACE } from "./evolveguard/fixtures.ts";
import { type Comparison, judge } from "./drift/judge.ts";
import { judgeFolder, judgeFolders } from "./drift/judge_folder.ts";
import { isFolder, loadFolder, loadSkill, requireSome, type Skill } from "./sources/load.ts";
import { defaultBaseline, writeOutput } from "./store/output.ts";
import { type Baseline, readBaseline, readLock, readReport, REPORT_NAME } from "./store/stored.ts";
import type { Policy, SkillFolderReport, SkillReport } from "./types.ts";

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

/** Judges a file against its baseline, or a folder against its lock, and writes the report. */
export function checkSkill(
  host: Host,
  options: CheckSkillOptions,
): SkillReport | SkillFolderReport {
  const result = judgeSkill(host, options), isFile = !("skills" in result);
  const destination = options.report ?? (isFile ? REPORT_NAME : undefined);
  if (destination === undefined) return result;
  const path = normalize(options.path);
  const inputs = [path, options.baseline ?? defaultBaseline(path, !isFile)];
  writeOutput(host, destination, formatJson(result), inputs);
  return result;
}

/** `checkSkill` without its report file: it writes nothing. */
export function judgeSkill(
  host: Host,
  options: Omit<CheckSkillOptions, "report">,
): SkillReport | SkillFolderReport {
  const path = normalize(options.path), folder = isFolder(host, path);
  const stored = options.baseline ?? defaultBaseline(path, folder);
  if (folder) {
    const now = requireSome(loadFolder(host, path));
    return judgeFolder(readLock(host, stored), now, options, host.now());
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
  const findings = [...skill.findings], recorded = recordedName(baseline);
  if (recorded !== basename(path)) {
    findings.push({ code: "other-file", message: `the baseline was recorded for ${recorded}` });
  }
  const common = { name: skill.name, path, fixtures: baseline.fixtures, findings };
  if (baseline.deep) return { ...common, differences: compareDeep(baseline.deep, skill.deep) };
  findings.push({
    code: "basic-only",
    message: "the baseline has no deep surface, so only the basic one was judged; " +
      "a fresh baseline of the reviewed skill would see more",
  });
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
  if (folders) {
    const before = loadFolder(host, older), after = loadFolder(host, newer);
    if (before.skills.length + before.failures.length === 0) requireSome(after);
    return judgeFolders(before, after, options, host.now());
  }
  // A copy of a subagent's earlier text is a subagent, wherever it was put.
  const roles = [roleOf(host, older), roleOf(host, newer)];
  const role = roles.includes("subagent") && !roles.includes("skill") ? "subagent" : undefined;
  const before = loadSkill(host, older, role), after = loadSkill(host, newer, role);
  const { name, findings } = after, differences = compareDeep(before.deep, after.deep);
  const path = resolve(host.cwd(), newer);
  return judge({ name, path, findings, fixtures: WHOLE_SURFACE, differences }, options, host.now());
}

/** Reads a report that `check`, or evolveguard, wrote. */
export function readSkillReport(
  host: Host,
  options: { file?: string },
): SkillReport | SkillFolderReport {
  return readReport(host, options.file ?? REPORT_NAME);
}
