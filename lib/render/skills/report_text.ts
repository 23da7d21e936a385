// A skill report for a terminal: the verdict, what widened, and the lines to read.

import type { ReviewItem } from "../../skills/review_codes.ts";
import type {
  SkillChange,
  SkillFailure,
  SkillFolderReport,
  SkillReport,
} from "../../skills/types.ts";
import { sentenceOf } from "../../skills/verdict.ts";
import { capped, indent, paragraphs, printable, type Style } from "../text.ts";
import {
  approvedBy,
  grouped,
  isPast,
  type Outline,
  outlineOf,
  type Section,
  sourceLineOf,
  subjectsOf,
  tallyOf,
} from "./outline.ts";

const MAX_GAINS = 50;
const MAX_MINOR = 10;
export const MAX_SKILLS = 100;

export function renderSkillReport(result: SkillReport | SkillFolderReport, style: Style): string {
  const isFolder = "skills" in result, outline = outlineOf(result);
  const { sections, errors, review, exclude } = outline;
  const subject = isFolder ? subjectsOf(result) : printable(result.skillName);
  const label = errors.length > 0 ? `${incomplete(errors, style)};` : {
    pass: `${style.good("PASS")} `,
    review: `${style.warn("REVIEW")} `,
    drift: `${style.warn("DRIFT")} `,
  }[result.verdict];
  const isAllowed = result.exitCode === 0 &&
    sections.some(({ gains, losses }) => gains.length + losses.length > 0);
  return paragraphs(
    [
      `${label} ${subject}: ${tallyOf(result)}${isAllowed ? " (allowed)" : ""}`,
      ...excludeLines(exclude, style),
    ],
    ...failureBlocks(errors, style),
    reviewLines(review, style),
    ...isFolder ? sectionBlocks(sections, style) : sections.map((one) => sectionLines(one, style)),
    nextStep(result, outline),
  );
}

function nextStep(result: SkillReport | SkillFolderReport, outline: Outline): string[] {
  if (outline.errors.length > 0) return ["Fix what could not be read, then check again."];
  const toRead = [...outline.review, ...outline.sections.flatMap(({ report }) => report.review)];
  const gains = outline.sections.flatMap(({ gains }) => gains).filter(({ approval }) => !approval);
  const approve = "skills" in result ? ", or keep it with `waybill skill approve`" : "";
  const failsOnLosses = result.verdict === "drift" && result.exitCode === 1 &&
    outline.sections.every(({ gains }) => gains.length === 0);
  return [
    gains.length > 0 &&
    `Review each line marked +. Undo what should not have been gained${approve}.`,
    failsOnLosses && "Nothing widened. If the losses are meant, --allow-narrowing passes them.",
    toRead.length > 0 && "Read each line marked ?, since no rule can vouch for it.",
    toRead.some(({ code }) => code === "not-covered") &&
    "An older waybill wrote this lock. `waybill skill record`, on a tree that you trust, brings it up to date.",
  ].filter((line) => line !== false);
}

export function incomplete(errors: readonly SkillFailure[], style: Style): string {
  return `${style.bad("INCOMPLETE")}  ${errors.length} could not be read`;
}

export function excludeLines(exclude: readonly string[], style: Style): string[] {
  return exclude.length > 0 ? [style.dim(printable(`Left out: ${exclude.join(", ")}`))] : [];
}

export function failureBlocks(errors: readonly SkillFailure[], style: Style): string[][] {
  return cappedBlocks(errors, ({ error }) => [
    `${style.bad("!")} ${printable(error.message)}.`,
    `  ${printable(error.remedy)}.`,
  ]);
}

export function cappedBlocks<T>(items: readonly T[], render: (item: T) => string[]): string[][] {
  return capped(items, MAX_SKILLS, (item) => render(item).join("\n")).map((block) => [block]);
}

export function heading(name: string, path: string, style: Style): string {
  return `${style.bold(printable(name))}  ${style.dim(printable(path))}`;
}

export function sectionBlocks(sections: readonly Section[], style: Style): string[][] {
  return cappedBlocks(sections, (section) => [
    heading(section.report.skillName, section.report.skillPath, style),
    ...indent(sectionLines(section, style)),
  ]);
}

function sectionLines({ report, gains, losses, notes, remark }: Section, style: Style): string[] {
  const drifted = report.results.filter(({ verdict }) => verdict === "DRIFT");
  const ids = capped(drifted, MAX_MINOR, ({ id }) => printable(id)).join(", ");
  const fixtures = `fixtures: ${report.summary.pass} pass, ${drifted.length} drift`;
  return [
    ...noteLines(remark ? [remark] : [], style),
    ...gainLines(gains, style),
    ...reviewLines(report.review, style),
    ...capped(losses, MAX_MINOR, ({ message }) => `- ${printable(message)}`),
    ...noteLines(notes.map(sentenceOf), style),
    ...report.results.length > 1 ? [ids ? `${fixtures} (${ids})` : fixtures] : [],
  ];
}

/** The gains that come from one line of source stand together above it. */
export function gainLines(gains: readonly SkillChange[], style: Style): string[] {
  const ordered = grouped(gains, sourceLineOf).flatMap((group) =>
    group.map((gain, at) => ({ gain, isLast: at === group.length - 1 }))
  );
  return capped(ordered, MAX_GAINS, ({ gain, isLast }) => {
    const { message, strength, severity, excerpt, approval } = gain, place = sourceLineOf(gain);
    const tags = [strength !== "grant" && strength, severity === "high" && severity].filter(
      Boolean,
    );
    const how = tags.length > 0 ? style.dim(`  [${tags.join(", ")}]`) : "";
    return [
      `${style.warn("+")} ${style.bold(printable(message))}${how}`,
      approval && `    ${printable(`${approvedBy(approval)}: ${approval.reason}`)}`,
      isLast && place && sourceLine(`${isPast(gain) ? "was at " : ""}${place}`, excerpt, style),
    ].filter(Boolean).join("\n");
  }).flatMap((text) => text.split("\n"));
}

export function reviewLines(items: readonly ReviewItem[], style: Style): string[] {
  return capped(items, MAX_MINOR, ({ message, file, line, excerpt }) => {
    const place = line === undefined ? file : `${file}:${line}`;
    return `${style.warn("?")} ${printable(message)}\n${sourceLine(place, excerpt, style)}`;
  }).flatMap((text) => text.split("\n"));
}

function sourceLine(place: string, excerpt: string | undefined, style: Style): string {
  return `    ${style.dim(printable(place))}  ${printable(excerpt ?? "")}`.trimEnd();
}

export function noteLines(notes: readonly string[], style: Style): string[] {
  return capped(notes, MAX_MINOR, (note) => style.dim(`note: ${printable(note)}`));
}
