// A verdict as a pull-request comment.

import { plural } from "../core/limits.ts";
import { needsReader, type SkillItem } from "../verify/report.ts";
import { code, prose } from "./markdown_text.ts";
import { skillSection, verdictOf } from "./skills/markdown.ts";
import { placeOf, type Row } from "./row.ts";
import { coverageOf, rowsOf } from "./rows.ts";
import {
  headline,
  HOLDS_CAVEAT,
  KIND_TITLES,
  notesOf,
  overviewSentence,
  signatureSentence,
  worstFirst,
} from "./summary.ts";
import { capped } from "./text.ts";
import type { Item, Verdict } from "./verdict.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_CHARACTERS = 60_000;
const MAX_ROWS = 25, MAX_FILES = 10;

export function markdown(report: Verdict): string {
  const facts = [
    ...report.packs.map((pack) => `- ${code(pack.path)}: ${prose(signatureSentence(pack))}`),
    ...[...report.reasons, ...notesOf(report)].map((text) => `- ${prose(text)}`),
    ...report.next ? [`Next: ${code(report.next)}`] : [],
  ];
  const sections = worstFirst(report.items).map((item) => section(item, report.directory));
  const hasLines = report.status === "holds" &&
    report.items.some((item) => item.kind === "skill" && needsReader(item));
  const title = `## waybill: ${report.status}${hasLines ? ", with lines to read" : ""}`;
  const blocks = [title, overviewSentence(report), ...facts, ...sections.flat()];
  return comment(blocks, [`_${HOLDS_CAVEAT}_`]);
}

/** The comment of a `skill` command, which has one verdict and needs no overview. */
export function skillComment(item: SkillItem, directory: string): string {
  const verdict = verdictOf(item), isAllowed = verdict === "drift" && item.status === "holds";
  const title = `## waybill: ${verdict}${isAllowed ? " (allowed)" : ""} in ${code(item.path)}`;
  return comment([title, ...skillSection(item, directory)]);
}

/** Joins as many blocks as a comment has room for. */
function comment(blocks: readonly string[], footer: readonly string[] = []): string {
  const parts: string[] = [];
  let room = MAX_CHARACTERS, leftOut = 0;
  for (const part of blocks) {
    if ((room -= part.length + 2) > 0) parts.push(part);
    else leftOut++;
  }
  if (leftOut > 0) {
    parts.push(`… and ${plural(leftOut, "more line")}, which \`--format html\` shows.`);
  }
  const isBullet = (part = ""): boolean => part.startsWith("- ");
  return [...parts, ...footer]
    .map((part, at, all) => part + (isBullet(part) && isBullet(all[at + 1]) ? "\n" : "\n\n"))
    .join("").slice(0, -1);
}

function section(item: Item, directory: string): string[] {
  if (item.kind === "skill") {
    return [`### Skills ${code(item.path)}: ${verdictOf(item)}`, ...skillSection(item, directory)];
  }
  const bullet = (row: Row): string => {
    const place = placeOf(row, directory);
    return (row.level === "note" ? "Note: " : "") +
      (row.subject === undefined ? "" : `${code(row.subject)}: `) + prose(row.message) +
      (place ? ` at ${code(place)}` : "") + (row.excerpt ? `\\\n  ${code(row.excerpt)}` : "");
  };
  return [
    `### ${KIND_TITLES[item.kind]} ${code(item.path)}: ${item.status}`,
    `**${prose(headline(item))}**`,
    ...capped(rowsOf(item, MAX_FILES), MAX_ROWS, bullet).map((line) => `- ${line}`),
    ...coverageOf(item).map(([label, text]) => `- _${label}:_ ${code(text)}`),
  ];
}
