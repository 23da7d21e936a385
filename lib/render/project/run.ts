// A named run, for the formats that treat all kinds of item alike. The text is unescaped.

import { basename } from "../../core/paths.ts";
import type { RunStatus } from "../../project/judge_run.ts";
import type { EvidenceItem } from "../../verify/report.ts";
import { evidenceRows } from "../evidence/rows.ts";
import { declaredResult, describeCounts } from "../evidence/words.ts";
import { incomplete, type Parts, type Row } from "../row.ts";
import { describeAge } from "../time.ts";
import type { RunItem } from "../verdict.ts";

/** The run's record, with no reason but the run's own: files that moved on are no doubt here. */
export function recordOf({ status, record, report, reasons }: RunStatus): EvidenceItem | undefined {
  if (record === null || report === null) return undefined;
  const observed = { ...report.observed, reasons };
  return {
    kind: "evidence",
    path: record,
    status,
    report: { ...report, observed, tests_reasons: [] },
  };
}

/** As `test-3, 12 minutes ago`. */
export function describeRecord({ record, report }: RunStatus, now: string): string | undefined {
  const finished = report?.observed.finished_at;
  if (record === null) return undefined;
  return basename(record) + (finished === undefined ? "" : `, ${describeAge(finished, now)}`);
}

export function runParts({ run, now }: RunItem): Parts {
  const { declared = {}, observed } = run.report ?? {};
  return [
    run.summary,
    describeRecord(run, now),
    declaredResult(declared),
    observed?.tests && `tests: ${describeCounts(observed.tests)}`,
  ];
}

export function runNotes({ open, notes }: RunStatus): string[] {
  const awaited = open === null ? [] : [
    `${basename(open)} is open. Finish it when its command ends, or begin again.`,
  ];
  return [...notes, ...awaited];
}

export function runRows({ run, path: subject, status, file }: RunItem, foldAbove: number): Row[] {
  const record = recordOf(run);
  const rows = record
    ? evidenceRows(record, foldAbove)
    : run.reasons.map((text) => incomplete(text));
  const isExplained = status === "holds" || rows.some(({ level }) => level === "error");
  return [
    ...isExplained
      ? []
      : [{ rule: status, level: "error", subject, message: run.summary, file } as const],
    ...rows,
    ...runNotes(run).map((message): Row => ({ rule: "note", level: "note", message })),
  ];
}
