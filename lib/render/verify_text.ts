// A verdict for a terminal.

import type { VerifyReport, VerifyStatus } from "../verify/report.ts";
import { placeOf, type Row, shortPath } from "./row.ts";
import { coverageOf, rowsOf } from "./rows.ts";
import {
  headline,
  HOLDS_CAVEAT,
  notesOf,
  overview,
  signatureSentence,
  worstFirst,
} from "./summary.ts";
import { capped, indent, paragraphs, printable, type Style } from "./text.ts";
import type { Item } from "./verdict.ts";

const MAX_ITEMS = 100, MAX_ROWS = 20, MAX_FILES = 5;

const NEXT: Readonly<Record<VerifyStatus, string>> = {
  holds: HOLDS_CAVEAT,
  differs: "Next: review what differs. --format html --output FILE shows all of it.",
  incomplete: "Next: settle what could not be judged. Until then, do not rely on it.",
};

export function verifyText(report: VerifyReport, style: Style): string {
  const blocks = capped(worstFirst(report.items), MAX_ITEMS, (item) => block(item, report, style));
  return paragraphs(
    [
      `${paintStatus(report.status, style)}: ${overview(report)}`,
      ...indent(report.packs.map((pack) => printable(`${pack.path}: ${signatureSentence(pack)}`))),
      ...indent(capped(report.reasons, MAX_ROWS, printable)),
    ],
    ...blocks.map((text) => [text]),
    notesOf(report).map((note) => style.dim(printable(note))),
    [NEXT[report.status]],
  );
}

export function paintStatus(status: VerifyStatus, style: Style): string {
  return { holds: style.good, differs: style.warn, incomplete: style.bad }[status](status);
}

function block(item: Item, { directory }: VerifyReport, style: Style): string {
  return [
    `${paintStatus(item.status, style)}  ${item.kind}  ${style.bold(printable(item.path))}`,
    ...indent([printable(headline(item)), ...findingLines(item, directory, MAX_ROWS, style)]),
    ...indent(coverageOf(item).map(([label, text]) => style.dim(printable(`· ${label}: ${text}`)))),
  ].join("\n");
}

export function findingLines(item: Item, directory: string, most: number, style: Style): string[] {
  const line = (row: Row): string => {
    const text = printable(
      row.subject === undefined ? row.message : `${row.subject}: ${row.message}`,
    );
    // A record's rows have the file as their subject. A skill's have the skill.
    const place = placeOf(row, directory) ??
      (item.kind === "skill" && row.rule !== "note" && row.file && shortPath(row.file, directory));
    return (row.level === "note" ? style.dim(`· ${text}`) : `- ${text}`) +
      (place ? style.dim(` at ${printable(place)}`) : "");
  };
  return capped(rowsOf(item, MAX_FILES), most, line);
}
