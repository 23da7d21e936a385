// A skill report as a headline and a flat list of findings.

import { explain } from "../../core/errors.ts";
import { formatCount } from "../../core/limits.ts";
import { kindName, kindOf, type Severity } from "../../skills/capability.ts";
import { CAUSES } from "../../skills/drift/difference.ts";
import { REVIEW_REASONS, type ReviewItem } from "../../skills/review_codes.ts";
import type { SkillChange } from "../../skills/types.ts";
import type { SkillItem } from "../../verify/report.ts";
import { incomplete, type Parts, type Row } from "../row.ts";
import { approvedBy, isPast, outlineOf, type Section, subjectsOf, tallyOf } from "./outline.ts";

const LEVELS: Readonly<Record<Severity, Row["level"]>> = {
  high: "error",
  medium: "warning",
  low: "note",
};
const ABOUT = new Map(
  Object.entries({ ...CAUSES, ...REVIEW_REASONS }).map(([code, { about }]) => [code, about]),
);

export function skillParts({ report }: SkillItem): Parts {
  if ("error" in report) return ["could not be read"];
  if (!("skills" in report)) return ["1 skill", tallyOf(report)];
  const { errors, exclude } = report;
  return [
    subjectsOf(report),
    tallyOf(report),
    errors && `${formatCount(errors.length)} could not be read`,
    exclude && `left out: ${exclude.join(", ")}`,
  ];
}

export function skillRows({ report }: SkillItem): Row[] {
  if ("error" in report) return [incomplete(explain(report.error))];
  const { errors, review, sections } = outlineOf(report);
  return [
    ...errors.map(({ path, error }) => incomplete(explain(error), path)),
    ...review.map(reviewRow),
    ...sections.flatMap((section) =>
      sectionRows(section).map((row) => ({ ...row, subject: section.report.skillName }))
    ),
  ];
}

function sectionRows({ report, gains, losses, notes, pathOf }: Section): Row[] {
  const changeRow = (change: SkillChange): Row => {
    const { code = change.direction, severity = "medium", evidence: [place], excerpt, approval } =
      change;
    return {
      rule: code,
      about: code === kindName(change)
        ? `New: ${kindOf(change).summary.toLowerCase()}.`
        : ABOUT.get(code),
      level: LEVELS[severity],
      message: change.message + (approval ? ` (${approvedBy(approval)}: ${approval.reason})` : ""),
      ...place && !isPast(change)
        ? { file: pathOf(place.file), line: place.line, excerpt }
        : { file: place ? pathOf(place.file) : report.skillPath },
    };
  };
  return [
    ...[...gains, ...losses].map(changeRow),
    ...report.review.map((item) => ({ ...reviewRow(item), file: pathOf(item.file) })),
    ...notes.map(({ code, message, place }): Row => ({
      rule: code,
      about: ABOUT.get(code),
      level: "note",
      message,
      file: place ? pathOf(place.file) : report.skillPath,
      line: place?.line,
    })),
  ];
}

function reviewRow({ code, severity, message, file, line, excerpt }: ReviewItem): Row {
  const level = LEVELS[severity], about = ABOUT.get(code);
  return { rule: code, about, level, message: `to read: ${message}`, file, line, excerpt };
}
