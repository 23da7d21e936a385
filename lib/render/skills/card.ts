// Capability changes, each with the line that it comes from.

import { explain } from "../../core/errors.ts";
import { changesOf } from "../../skills/drift/judge.ts";
import type { SkillChange, SkillReport } from "../../skills/types.ts";
import { type SkillItem, skillReports } from "../../verify/report.ts";
import { shortPath } from "../row.ts";
import { type Child, code, list, tag } from "../html/markup.ts";

export function skillCard(item: SkillItem, directory: string): Child {
  const { report } = item;
  const errors = "error" in report ? [report] : "errors" in report ? report.errors ?? [] : [];
  const widens = (skill: SkillReport): number => Number(changesOf(skill).some(isWidening));
  const notable = skillReports(report).filter((skill) =>
    changesOf(skill).length + skill.notes.length > 0
  )
    .sort((a, b) => widens(b) - widens(a));
  return [
    list("ul.alerts", errors, ({ error }) => explain(error)),
    notable.map((skill) =>
      tag(
        "section",
        tag(
          "h3.named",
          skill.skillName,
          " ",
          tag("small", code(shortPath(skill.skillPath, directory))),
        ),
        list(
          "ul.plain",
          changesOf(skill).sort((a, b) => Number(isWidening(b)) - Number(isWidening(a))),
          change,
        ),
        list("ul.plain.muted", skill.notes, (note) => `Note: ${note}`),
      )
    ),
  ];
}

function isWidening({ direction }: SkillChange): boolean {
  return direction === "widened";
}

function change(found: SkillChange): Child {
  const { direction, message, strength, evidence: [place], excerpt } = found;
  return [
    tag(isWidening(found) ? "span.chip.removed" : "span.chip", direction),
    " ",
    tag("strong", message),
    strength && tag("span.muted", ` · ${strength}`),
    place && tag("div.source", tag("span.muted", `${place.file}:${place.line}`), code(excerpt)),
  ];
}
