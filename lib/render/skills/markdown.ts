// The skills' part of a pull-request comment. It is meant to be read in a minute, so what is
// slight is folded away.

import { explain } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import { describe, type Strength } from "../../skills/capability.ts";
import type { ReviewItem } from "../../skills/review_codes.ts";
import type { SkillChange } from "../../skills/types.ts";
import { sentenceOf } from "../../skills/verdict.ts";
import type { SkillItem } from "../../verify/report.ts";
import { code, prose } from "../markdown_text.ts";
import { shortPath } from "../row.ts";
import { capped } from "../text.ts";
import {
  approvedBy,
  grouped,
  hasNews,
  isPast,
  outlineOf,
  type Section,
  sourceLineOf,
} from "./outline.ts";
import { skillParts } from "./rows.ts";

/** Of one skill or unit. */
const MAX_OPEN_GAINS = 4, MAX_BRIEF_GAINS = 6, MAX_OPEN_LINES = 4;
const MAX_OPEN_SECTIONS = 8, MAX_FOLDED = 40;

const LINE_BREAK = "\\\n  ";

const HOW: Readonly<Record<Strength, string>> = {
  grant: "granted",
  auto: "**runs automatically**",
  script: "in a script",
  example: "in an example",
  prose: "in a sentence",
};

export function verdictOf({ report, status }: SkillItem): string {
  return "error" in report || status === "incomplete" ? "incomplete" : report.verdict;
}

/** Returns blocks of Markdown. Any of them may be left out without breaking the others. */
export function skillSection(item: SkillItem, directory: string): string[] {
  const { report } = item, tally = `**${prose(skillParts(item).filter(Boolean).join("; "))}**`;
  if ("error" in report) return [tally, `- ${prose(explain(report.error))}`];
  const { sections, errors, review } = outlineOf(report);
  const news = sections.filter(hasNews), rest = news.splice(MAX_OPEN_SECTIONS);
  const notes = sections.flatMap(({ report, notes }) =>
    notes.map((note) => `- ${code(report.skillName)}: ${prose(sentenceOf(note))}`)
  );
  return [
    tally,
    ...capped(errors, MAX_FOLDED, ({ error }) => prose(explain(error))).map(asBullet),
    ...review.map((item) => reviewLine({ ...item, file: shortPath(item.file, directory) })),
    ...news.flatMap((section) => sectionBlocks(section, directory)),
    ...folded(
      `${plural(rest.length, "more skill or unit", "more skills or units")} changed`,
      sharedLines(rest),
    ),
    ...folded(plural(notes.length, "note"), notes),
  ];
}

function sectionBlocks(section: Section, directory: string): string[] {
  const { report, remark } = section;
  const gains = joined(section.gains, sourceLineOf).map(gainLine);
  const isLong = gains.length > MAX_OPEN_GAINS, brief = inBrief(section.gains);
  const grave = brief.filter(({ severity }) => severity === "high").length;
  // Beside a gain, the slight lines to read are folded. They come last.
  const open = report.review.filter(({ severity }) => gains.length === 0 || severity !== "low");
  const toRead = report.review.map(reviewLine);
  const unread = toRead.splice(Math.min(open.length, MAX_OPEN_LINES));
  const title = `#### ${code(report.skillName)} at ${code(shortPath(report.skillPath, directory))}`;
  return [
    remark ? `${title} (${prose(remark)})` : title,
    ...isLong
      ? capped(brief, Math.min(grave + MAX_BRIEF_GAINS, MAX_FOLDED), gainLine).map(asBullet)
      : gains,
    ...toRead,
    ...lossLines(section),
    ...folded(`${plural(unread.length, toRead.length > 0 ? "more line" : "line")} to read`, unread),
    ...folded("Each gain with its line", isLong ? gains : []),
  ];
}

/** One change often touches many skills alike, so each finding is listed once, with their names. */
function sharedLines(sections: readonly Section[]): string[] {
  const names = new Map<string, Set<string>>();
  for (const section of sections) {
    const { gains, report } = section, toRead = report.review.map(reviewLine);
    for (const line of [...inBrief(gains).map(gainLine), ...toRead, ...lossLines(section)]) {
      const [finding = ""] = line.split(LINE_BREAK);
      names.set(finding, (names.get(finding) ?? new Set<string>()).add(report.skillName));
    }
  }
  return [...names].map(([finding, skills]) => `${finding} in ${code([...skills].join(", "))}`);
}

/** What is not grave takes one line for each tool. */
function inBrief(gains: readonly SkillChange[]): SkillChange[] {
  return joined(gains, (gain) => gain.severity === "high" ? sourceLineOf(gain) : gain.tool);
}

/** Makes one gain of those in a group that came about in the same way. The first lends its line. */
function joined(
  gains: readonly SkillChange[],
  groupOf: (gain: SkillChange) => string | undefined,
): SkillChange[] {
  const leadOf = ({ message }: SkillChange): string | undefined =>
    /^(?:new|stepped) [\w ]+: /.exec(message)?.[0];
  const keyOf = (gain: SkillChange): string | undefined =>
    leadOf(gain) && groupOf(gain) &&
    JSON.stringify([leadOf(gain), groupOf(gain), gain.strength, gain.approval]);
  return grouped(gains, keyOf).flatMap((group) => {
    const names = grouped(group, ({ tool }) => tool).map(namesOf);
    const [first] = group;
    return first && group.length > 1
      ? { ...first, message: leadOf(first) + names.join("; ") }
      : group;
  });
}

/** Gains of one tool, as in `exec.shell git, make`. */
function namesOf(gains: readonly SkillChange[]): string {
  const [first] = gains;
  if (!first || gains.length === 1 || first.code === "grant") return gains.map(describe).join(", ");
  const details = gains.flatMap(({ detail }) => detail ?? []);
  return `${first.tool} ${details.join(", ")}${
    details.length < gains.length ? " and one unnamed" : ""
  }`;
}

function gainLine(gain: SkillChange): string {
  const { severity, strength, message, evidence: [place], excerpt, approval } = gain;
  const label = [severity === "high" && "**high**", strength && HOW[strength]];
  const where = place && `${isPast(gain) ? "was at " : ""}${code(`${place.file}:${place.line}`)}`;
  return bullet([
    [label.filter(Boolean).join(", "), named(message)].filter(Boolean).join(": "),
    where && (excerpt ? `${where} ${code(excerpt)}` : where),
    approval && `**${prose(approvedBy(approval))}:** ${prose(approval.reason)}`,
  ]);
}

function reviewLine({ severity, message, file, line, excerpt }: ReviewItem): string {
  const where = code(line === undefined ? file : `${file}:${line}`);
  return bullet([
    `${severity === "high" ? "**high**, " : ""}to read: ${named(message)}`,
    excerpt ? `${where} ${code(excerpt)}` : where,
  ]);
}

/** A skill that is gone has lost everything, which needs no list. */
function lossLines({ losses, report }: Section): string[] {
  const [first] = losses, isGone = report.findings.some(({ code }) => code === "skill-gone");
  if (!first) return [];
  if (isGone) {
    return [`- narrowed: ${plural(losses.length, "capability", "capabilities")} went with it`];
  }
  const more = losses.length > 1 ? `, and ${losses.length - 1} more` : "";
  return [`- narrowed: ${named(first.message)}${more}`];
}

/** A change's message ends in the names of what it found, which read best as one piece of code. */
function named(message: string): string {
  const [, lead, names] = /^((?!script)[a-z ,]+:) (.+)$/s.exec(message) ?? [];
  return lead && names ? `${lead} ${code(names)}` : prose(message);
}

function bullet(lines: readonly (string | undefined)[]): string {
  return `- ${lines.filter(Boolean).join(LINE_BREAK)}`;
}

/** The line by which `capped` counts the rest is no bullet yet. */
function asBullet(line: string): string {
  return line.startsWith("- ") ? line : `- ${line}`;
}

function folded(summary: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const shown = capped(lines, MAX_FOLDED, (line) => line).map(asBullet);
  return [`<details><summary>${summary}</summary>\n\n${shown.join("\n")}\n\n</details>`];
}
