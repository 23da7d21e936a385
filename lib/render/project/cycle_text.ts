// `begin` and `finish` of a named run. They stand around every run, so they say little.

import { plural } from "../../core/limits.ts";
import type { EvidenceReport } from "../../evidence/judge/report.ts";
import { declaredResult } from "../evidence/words.ts";
import { indent, paragraphs, printable, type Style } from "../text.ts";
import { briefTestLines } from "./tests_text.ts";

/** For a record that is open, or in which nothing changed while the command ran. */
export function cycleText(report: EvidenceReport, record: string, style: Style): string {
  return (report.record_status === "open" ? begunText : finishedText)(report, record, style);
}

function begunText({ observed }: EvidenceReport, record: string, style: Style): string {
  return paragraphs([
    `${style.bold("open")}: ${printable(record)}, ${
      plural(observed.files_hashed ?? 0, "file")
    } hashed`,
    ...indent(observed.notes.map(({ message }) => style.warn(printable(message)))),
    "When the command has ended: waybill evidence finish --exit-code $?",
  ]);
}

function finishedText(
  { declared, observed }: EvidenceReport,
  record: string,
  style: Style,
): string {
  const result = declaredResult(declared) ?? "";
  return paragraphs([
    `${style.bold("finished")}: ${printable(record)}, ${
      declared.exit_code ? style.warn(result) : result
    }`,
    ...indent([
      ...briefTestLines(observed),
      ...observed.notes.map(({ message }) => printable(message)),
    ]),
    "Next: waybill status",
  ]);
}
