// Evidence reports for a terminal.

import { shellWord } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import type { EvidenceReport, Observed } from "../../evidence/judge/report.ts";
import type { TestsReport } from "../../evidence/tests.ts";
import { columns, indent, paragraphs, printable, type Style } from "../text.ts";
import { environmentGroups, fileGroups } from "./changes.ts";
import { fileLines, variableLines } from "./changes_text.ts";
import { packageFacts, placeFacts } from "./coverage.ts";
import { testLines } from "./tests_text.ts";
import { declaredResult, describeCounts } from "./words.ts";

export function evidenceText(report: EvidenceReport, folder: string, style: Style): string {
  return paragraphs(
    [verdict(report, folder, style)],
    ...body(report, style),
    nextSteps(report, folder),
  );
}

/** For `begin` or `finish` when it could not do its work, which says nothing against the record. */
export function refusalText(report: EvidenceReport, command: string, style: Style): string {
  return paragraphs(
    [
      `${style.bad("incomplete")}: ${command} did not succeed`,
      ...indent(report.observed.reasons.map(printable)),
    ],
    ["A record that was open is still open, and no new one is left half written."],
  );
}

export function testsText(report: TestsReport, folder: string, style: Style): string {
  const { tests_status: status, observed: { tests } } = report;
  const word = status === "no-failures"
    ? style.good("no failures")
    : status === "failures"
    ? style.warn("tests failed")
    : style.bad("inconclusive");
  const next = {
    "no-failures": report.observed.judged.includes("files") && !report.observed.map
      ? "These tests ran on the watched files as they are now. Others may exist."
      : "These tests ran. Whether they ran on the sources as they are now was not judged in full.",
    failures: "Next: mend the failing tests, and run them again. --json has more of each message.",
    inconclusive: "Next: do not rely on this run until the causes above are settled.",
  };
  return paragraphs(
    [
      tests ? `${word}: ${describeCounts(tests)}` : word,
      ...indent(report.tests_reasons.map(printable)),
    ],
    [verdict(report, folder, style)],
    ...body(report, style),
    [next[status]],
  );
}

function verdict(report: EvidenceReport, folder: string, style: Style): string {
  const status = report.record_status, count = report.observed.changes.length;
  const paint = {
    open: style.bold,
    consistent: style.good,
    changed: style.warn,
    incomplete: style.bad,
  };
  const meaning = {
    open: "was begun",
    consistent: isPartial(report.observed) ? "matches in what was judged" : "matches the workspace",
    changed: `has ${plural(count, "difference")}`,
    incomplete: "cannot be relied on",
  };
  const result = declaredResult(report.declared);
  const aside = result === undefined
    ? ""
    : ` (${report.declared.exit_code === 0 ? result : style.warn(result)})`;
  return `${paint[status](status)}: ${printable(folder)} ${meaning[status]}${aside}`;
}

function isPartial({ not_judged, map }: Observed): boolean {
  return not_judged.length > 0 || map !== undefined;
}

function body({ declared, observed, record_digest }: EvidenceReport, style: Style): string[][] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.bold(title), ...indent(lines)] : [];
  return [
    indent(observed.reasons.map(printable)),
    ...fileGroups(observed.details).map(({ title, changes }) => section(title, fileLines(changes))),
    ...environmentGroups(observed.details)
      .map(({ title, changes }) => section(title, changes.flatMap(variableLines))),
    section("Packages", facts(packageFacts(observed))),
    section("Test results", testLines(observed)),
    section("Notes", observed.notes.map(({ code, message }) => `${code}: ${printable(message)}`)),
    section("Declared", facts({ command: declared.command, scope: declared.scope })),
    section("Observed", observedFacts(observed, record_digest)),
  ];
}

function facts(values: Record<string, string | false | null | undefined>): string[] {
  return columns(
    Object.entries(values).flatMap(([k, value]) => value ? [[k, printable(value)]] : []),
  );
}

function observedFacts(observed: Observed, digest: string | null): string[] {
  const { log_tail: tail, follows } = observed;
  return facts({
    ...placeFacts(observed),
    follows: follows && `${follows.record} (${follows.record_digest})`,
    log: tail && `only the last 16 MiB of ${plural(tail.original_size, "byte")} are stored`,
    digest,
  });
}

function nextSteps({ record_status, observed }: EvidenceReport, folder: string): string[] {
  const record = printable(shellWord(folder));
  switch (record_status) {
    case "open":
      return [
        "Next: run the command with its output in a log, then",
        `  waybill evidence finish ${record} --exit-code CODE --log FILE`,
      ];
    case "consistent":
      return [
        "The record still applies. That does not mean that the tests or the robot work.",
        ...observed.tests ? [`Next: waybill evidence tests ${record}`] : [],
      ];
    case "changed":
      return [
        observed.details.some(({ section }) => section !== "environment")
          ? "Next: review these changes; the declared result does not cover them. --json lists all."
          : observed.details.some(({ phase }) => phase === "between-snapshots")
          ? "Next: check which shell ran the command; begin and finish saw different settings."
          : "Next: inspect from the intended shell, or with --only files. Only settings differ, " +
            "which need not be a defect.",
      ];
    case "incomplete":
      return ["Next: settle the causes above. Until then, this record shows nothing."];
  }
}
