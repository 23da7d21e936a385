// `check` and `report`: judging skills against what was recorded.

import { attempt, explain } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { basename, dirname, join, normalize, resolve } from "../core/paths.ts";
import { ReportFile } from "../core/report_file.ts";
import type { Capability } from "./capability.ts";
import { compareBasic } from "./drift/compare.ts";
import { compareFolders, type FolderComparison } from "./drift/folder.ts";
import { judge, judgeFolder } from "./drift/judge.ts";
import { applyPolicy, NO_POLICY, type Policy } from "./drift/policy.ts";
import { compareVersions, type Comparison } from "./drift/subject.ts";
import { fromListing, fromLock, requireSome, versionOf } from "./drift/versions.ts";
import { allOf, type ExcludeOption, policyFor, strictnessOf } from "./project_policy.ts";
import type { Skill } from "./sources/gathered.ts";
import { isFolder, listFolder, type Listing, loadSkill } from "./sources/load.ts";
import { type Baseline, readBaseline } from "./store/baseline.ts";
import { defaultBaseline, REPORT_NAME } from "./store/files.ts";
import { EMPTY_LOCK, type Lock, readLock } from "./store/lock.ts";
import { readReport } from "./store/report.ts";
import { dayOf, RULES_VERSION } from "./store/snapshot.ts";
import type { SkillFinding, SkillFolderReport, SkillReport, Strictness } from "./types.ts";

export interface CheckSkillOptions extends Strictness, ExcludeOption {
  /** A skill's file, or a folder of skills. */
  path: string;
  /** Defaults to `.evolveguard-baseline.json` beside a file, or `waybill.lock` in a folder. */
  baseline?: string;
  /** Where to write the report. For a file it defaults to `./evolveguard-report.json`. */
  report?: string;
}

/** Judges a file against its baseline, or a folder against its lock, and writes the report. */
export function checkSkill(
  host: Host,
  options: CheckSkillOptions,
): SkillReport | SkillFolderReport {
  const path = normalize(options.path);
  const inputs = [path, options.baseline ?? defaultBaseline(path, isFolder(host, path))];
  if (options.report !== undefined) {
    const file = new ReportFile(host, options.report, inputs),
      result = judgeSkill(file.host, options);
    host.makeDirectory(dirname(resolve(host.cwd(), options.report)));
    file.write(formatJson(result));
    return result;
  }
  const result = judgeSkill(host, options);
  if ("skills" in result) return result;
  // Nobody asked for this file, so a read-only checkout must not cost the verdict.
  const failure = attempt(() =>
    new ReportFile(host, REPORT_NAME, inputs).write(formatJson(result))
  );
  if (failure) {
    const remedy = "Name another file with --report";
    const message = `the report was not saved. ${explain({ message: failure.message, remedy })}`;
    result.findings.push({ code: "report-not-saved", severity: "low", message });
    result.notes.push(message);
  }
  return result;
}

/** `checkSkill` without its report file: it writes nothing. */
export function judgeSkill(
  host: Host,
  options: Omit<CheckSkillOptions, "report">,
): SkillReport | SkillFolderReport {
  const path = normalize(options.path), folder = isFolder(host, path);
  const stored = options.baseline ?? defaultBaseline(path, folder), policy = policyFor(host, path);
  const judging = { ...strictnessOf(options, policy), now: host.now() };
  if (folder) {
    const lock = readLock(host, stored);
    const exclude = allOf(lock.exclude, policy.exclude, options.exclude);
    const comparison = compareWithLock(host, lock, listFolder(host, path, { exclude }), policy);
    return judgeFolder(comparison, { ...judging, fixtures: lock.fixtures }, exclude);
  }
  const skill = loadSkill(host, path), baseline = readBaseline(host, stored);
  const comparison = compareWithBaseline(host, baseline, { ...skill, path }, policy);
  return judge(comparison, { ...judging, fixtures: baseline.fixtures });
}

/** Without a lock, it only scans. */
export function compareWithLock(
  host: Host,
  lock: Lock | undefined,
  listing: Listing,
  policy: Policy = NO_POLICY,
): FolderComparison {
  const folder = fromListing(host, listing);
  requireSome(folder);
  return compareFolders(fromLock(listing.root, lock ?? EMPTY_LOCK), folder, {
    policy,
    today: dayOf(host.now()),
    locks: { before: lock },
    onlyScans: !lock,
    progress: host.progress,
  });
}

export function compareWithBaseline(
  host: Host,
  baseline: Baseline,
  skill: Skill & { path: string },
  policy: Policy = NO_POLICY,
): Comparison & { name: string; path: string } {
  const { deep, fileName } = baseline, path = resolve(host.cwd(), skill.path);
  const comparison = deep
    ? compareVersions(
      {
        kind: "skill",
        path,
        before: deep,
        after: versionOf(host, skill),
        older: deep.rules < RULES_VERSION ? "rules" : undefined,
      },
      policy,
      dayOf(host.now()),
    )
    : compareBasicOnly(baseline, skill, policy);
  const remarks: SkillFinding[] = fileName === basename(path)
    ? []
    : [{ code: "other-file", message: `the baseline was recorded for ${fileName}` }];
  const findings = [...skill.findings, ...remarks, ...comparison.findings];
  return { ...comparison, name: skill.name, path, findings };
}

function compareBasicOnly(baseline: Baseline, skill: Skill, policy: Policy): Comparison {
  const older = baseline.basic.map((entry): Capability => ({
    ...entry,
    strength: entry.source === "declared" ? "grant" : "prose",
    evidence: [],
  }));
  const found = compareBasic(older, skill.locatedBasic);
  const { differences, findings } = applyPolicy(found, skill.deep.capabilities, policy);
  const message = "the baseline has no deep surface, so only the basic one was judged; " +
    "a fresh baseline of the reviewed skill would see more";
  return { differences, review: [], findings: [{ code: "basic-only", message }, ...findings] };
}

/** The file that a baseline is for: the one beside it with the recorded base name. */
export function skillBeside(host: Host, baselinePath: string): string {
  return join(dirname(normalize(baselinePath)), readBaseline(host, baselinePath).fileName);
}

/** Reads a report that `check`, or evolveguard, wrote. */
export function readSkillReport(
  host: Host,
  options: { file?: string },
): SkillReport | SkillFolderReport {
  return readReport(host, options.file ?? REPORT_NAME);
}
