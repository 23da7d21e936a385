// Capability changes and lines to read, each with the line that it comes from.

import { explain } from "../../core/errors.ts";
import type { ReviewItem } from "../../skills/review_codes.ts";
import type { SkillChange } from "../../skills/types.ts";
import { sentenceOf, widens } from "../../skills/verdict.ts";
import type { SkillItem } from "../../verify/report.ts";
import { type Child, code, list, tag } from "../html/markup.ts";
import { shortPath } from "../row.ts";
import { approvedBy, outlineOf } from "./outline.ts";

export function skillCard({ report }: SkillItem, directory: string): Child {
  if ("error" in report) return list("ul.alerts", [report.error], explain);
  const { errors, review, sections } = outlineOf(report);
  return [
    list("ul.alerts", errors, ({ error }) => explain(error)),
    list("ul.plain", review, toRead),
    sections.map(({ report: skill, gains, losses, notes, remark }) =>
      tag(
        "section",
        tag(
          "h3.named",
          skill.skillName,
          " ",
          tag("small", code(shortPath(skill.skillPath, directory)), remark && ` · ${remark}`),
        ),
        list("ul.plain", [...gains, ...losses], change),
        list("ul.plain", skill.review, toRead),
        list("ul.plain.muted", notes, (note) => `Note: ${sentenceOf(note)}`),
      )
    ),
  ];
}

function change(found: SkillChange): Child {
  const { direction, message, strength, severity, evidence: [place], excerpt, approval } = found;
  return [
    tag(widens(found) ? "span.chip.removed" : "span.chip", direction),
    " ",
    tag("strong", message),
    [strength, severity].map((word) => word && tag("span.muted", ` · ${word}`)),
    place && source(`${place.file}:${place.line}`, excerpt),
    approval && tag("div.muted", `${approvedBy(approval)}: ${approval.reason}`),
  ];
}

function toRead({ message, file, line, excerpt }: ReviewItem): Child {
  const place = line === undefined ? file : `${file}:${line}`;
  return [tag("span.chip", "to read"), " ", tag("strong", message), source(place, excerpt)];
}

function source(place: string, excerpt?: string): Child {
  return tag("div.source", tag("span.muted", place), code(excerpt));
}
