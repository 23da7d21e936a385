// A skill report as a headline and a flat list of findings.

import { explain } from "../../core/errors.ts";
import { formatCount, plural } from "../../core/limits.ts";
import { dirname, join } from "../../core/paths.ts";
import { changesOf, sentenceOf } from "../../skills/drift/judge.ts";
import { type SkillItem, skillReports } from "../../verify/report.ts";
import { incomplete, type Parts, type Row } from "../row.ts";

export function skillParts(item: SkillItem): Parts {
  if ("error" in item.report) return ["could not be read"];
  const reports = skillReports(item.report), changes = reports.flatMap(changesOf);
  const widened = changes.filter(({ direction }) => direction === "widened").length;
  const unread = "errors" in item.report && item.report.errors?.length;
  return [
    plural(reports.length, "skill"),
    changes.length === 0
      ? "no capability gained or lost"
      : `${formatCount(widened)} widened, ${formatCount(changes.length - widened)} narrowed`,
    unread ? `${formatCount(unread)} could not be read` : undefined,
  ];
}

export function skillRows(item: SkillItem): Row[] {
  const { report } = item;
  if ("error" in report) return [incomplete(explain(report.error))];
  return [
    ...("errors" in report ? report.errors ?? [] : []).map(({ path, error }) =>
      incomplete(explain(error), path)
    ),
    ...skillReports(report).flatMap((skill) => [
      ...changesOf(skill).map(({ kind, direction, message, evidence: [place], excerpt }): Row => ({
        rule: direction,
        level: direction === "widened" ? "error" : "warning",
        subject: skill.skillName,
        message,
        // What was removed has no line any more.
        ...place && kind !== "removed"
          ? { file: join(dirname(skill.skillPath), place.file), line: place.line, excerpt }
          : { file: skill.skillPath },
      })),
      ...skill.findings.map((finding): Row => ({
        rule: finding.code,
        level: "note",
        subject: skill.skillName,
        message: sentenceOf(finding),
        file: skill.skillPath,
      })),
    ]),
  ];
}
