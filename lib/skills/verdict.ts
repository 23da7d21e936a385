// What can be read off a report, for those that judge a folder and those that show one.

import { byStrength, SEVERITIES, type Severity } from "./capability.ts";
import {
  type SkillChange,
  type SkillFinding,
  type SkillFolderReport,
  type SkillReport,
  type SkillVerdict,
  VERDICTS,
} from "./types.ts";

/** The report of each unit and skill. A unit's hooks run without being asked, so it comes first. */
export function reportsIn(report: SkillReport | SkillFolderReport): SkillReport[] {
  return "skills" in report ? [...report.config, ...report.skills] : [report];
}

export function folderVerdict(
  { skills, config, review, errors = [] }: Omit<SkillFolderReport, "verdict" | "exitCode">,
): SkillVerdict {
  const found = new Set([...skills, ...config].map(({ verdict }) => verdict));
  if (review.length + errors.length > 0) found.add("review");
  return VERDICTS.findLast((verdict) => found.has(verdict)) ?? "pass";
}

/** Sorts the gravest first. evolveguard's changes have no severity, and count as `medium`. */
export function bySeverity(a: { severity?: Severity }, b: { severity?: Severity }): number {
  return SEVERITIES.indexOf(a.severity ?? "medium") - SEVERITIES.indexOf(b.severity ?? "medium");
}

export function widens({ direction }: SkillChange): boolean {
  return direction === "widened";
}

/** Each change of a report once, however many fixtures saw it: what widened first, gravest first. */
export function changesOf(report: SkillReport): SkillChange[] {
  const all = [...report.results.flatMap(({ changes }) => changes), ...report.surfaceChanges];
  const key = ({ code, tool, detail, direction }: SkillChange): string =>
    JSON.stringify([code, tool, detail, direction]);
  return [...new Map(all.map((change) => [key(change), change])).values()]
    .sort((a, b) => Number(widens(b)) - Number(widens(a)) || bySeverity(a, b) || byStrength(a, b));
}

export function sentenceOf({ message, place }: SkillFinding): string {
  return place ? `${message} (${place.file}:${place.line})` : message;
}
