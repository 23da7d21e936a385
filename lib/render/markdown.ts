// A verdict as a pull-request comment.

import { plural } from "../core/limits.ts";
import type { VerifyItem, VerifyReport } from "../verify/report.ts";
import { placeOf, type Row, rowsOf } from "./rows.ts";
import {
  headline,
  HOLDS_CAVEAT,
  KIND_TITLES,
  overview,
  signatureSentence,
  worstFirst,
} from "./summary.ts";
import { capped, printable, shorten } from "./text.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_ROWS = 25, MOST_FILES = 10, MOST_LINE_LENGTH = 600;

export function markdown(report: VerifyReport): string {
  const facts = [
    ...report.packs.map((pack) => `- ${code(pack.path)}: ${prose(signatureSentence(pack))}`),
    ...report.reasons.map((reason) => `- ${prose(reason)}`),
  ];
  const sections = worstFirst(report.items).map((item) => section(item, report.directory));
  const parts = [`## waybill: ${report.status}`, `${overview(report)}.`];
  let room = MOST_CHARACTERS, leftOut = 0;
  for (const part of [...facts, ...sections.flat()]) {
    if ((room -= part.length + 2) > 0) parts.push(part);
    else leftOut++;
  }
  if (leftOut > 0) {
    parts.push(`… and ${plural(leftOut, "more line")}, which \`--format html\` shows.`);
  }
  const isBullet = (part = ""): boolean => part.startsWith("- ");
  return [...parts, `_${HOLDS_CAVEAT}_`]
    .map((part, at, all) => part + (isBullet(part) && isBullet(all[at + 1]) ? "\n" : "\n\n"))
    .join("").slice(0, -1);
}

function section(item: VerifyItem, directory: string): string[] {
  const bullet = (row: Row): string => {
    const place = placeOf(row, directory);
    return (row.level === "note" ? "Note: " : "") +
      (row.subject === undefined ? "" : `${code(row.subject)}: `) + prose(row.message) +
      (place ? ` at ${code(place)}` : "") + (row.excerpt ? `\\\n  ${code(row.excerpt)}` : "");
  };
  return [
    `### ${KIND_TITLES[item.kind]} ${code(item.path)}: ${item.status}`,
    `**${prose(headline(item))}**`,
    ...capped(rowsOf(item, MOST_FILES), MOST_ROWS, bullet).map((line) => `- ${line}`),
  ];
}

/**
 * Users' text as code, where GitHub makes no link, mention or emoji of it.
 *
 * Anything that Markdown or HTML could act on becomes a character reference, which no parser
 * reads as syntax.
 */
function code(raw: string): string {
  const text = printable(shorten(raw, MOST_LINE_LENGTH));
  if (/^[\p{L}\p{N}_./:=,+*@#~-][\p{L}\p{N}_./:=,+*@#~ -]*(?<! )$/u.test(text)) {
    return `\`${text}\``;
  }
  const escaped = text.replace(
    /[!-&(-+:-@[-`{-~]|(?<=www)\./gi,
    (char) => /[a-z]/i.test(char) ? char : `&#${char.charCodeAt(0)};`,
  );
  return `<code>${escaped}</code>`;
}

/** A sentence with users' text in it. Each word that is not plain is set as code. */
function prose(raw: string): string {
  const isPlain = (word: string): boolean =>
    /^[("']?[\p{L}\p{N}][\p{L}\p{N}./,'-]*["')]{0,2}[.,:;]?$/u.test(word) && !/www\./i.test(word);
  const words = shorten(raw, MOST_LINE_LENGTH).split(" ").filter(Boolean);
  // At the start of a bullet, a number and a full stop would open a list.
  return words.map((word, at) =>
    isPlain(word) && !(at === 0 && /^\d+[.)]$/.test(word)) ? word : code(word)
  ).join(" ");
}
