// Evidence reports for a terminal.

import { shellWord } from "../../core/errors.ts";
import { formatCount, plural } from "../../core/limits.ts";
import type { EnvironmentChange } from "../../evidence/judge/compare.ts";
import type { Declared, EvidenceReport, Observed } from "../../evidence/judge/report.ts";
import type { TestCounts } from "../../evidence/results/model.ts";
import { describeUnreadable, type TestSummary } from "../../evidence/results/summary.ts";
import type { TestsReport } from "../../evidence/tests.ts";
import { byFolder, byPhaseAndKind, PHASE_TITLES, type PhaseChanges } from "./changes.ts";
import { capped, columns, indent, paragraphs, printable, shorten, type Style } from "../text.ts";

const MAX_ROWS = 10;
const MAX_VALUE_LENGTH = 200;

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
  const status = report.tests_status;
  const word = status === "no-failures"
    ? style.good("no failures")
    : status === "failures"
    ? style.warn("tests failed")
    : style.bad("inconclusive");
  const next = {
    "no-failures": "These tests ran on the watched files as they are now. Others may exist.",
    failures: "Next: read the failing tests' output in the record's command.log.",
    inconclusive: "Next: do not rely on this run until the causes above are settled.",
  };
  return paragraphs(
    [word, ...indent(report.tests_reasons.map(printable))],
    [verdict(report, folder, style)],
    ...body(report, style),
    [next[status]],
  );
}

/** The declared result, which always stands beside a verdict. */
export function declaredResult({ outcome, exit_code }: Declared): string | undefined {
  if (outcome === undefined) return undefined;
  return outcome === "exited" ? `declared exit code ${exit_code}` : `declared outcome: ${outcome}`;
}

export function describeCounts({ total, failed, skipped }: TestCounts): string {
  return `${formatCount(total - skipped)} ran, ${formatCount(failed)} failed, ` +
    `${formatCount(skipped)} skipped`;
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
    consistent: "matches the workspace",
    changed: `has ${plural(count, "difference")}`,
    incomplete: "cannot be relied on",
  };
  const result = declaredResult(report.declared);
  const aside = result === undefined
    ? ""
    : ` (${report.declared.exit_code === 0 ? result : style.warn(result)})`;
  return `${paint[status](status)}: ${printable(folder)} ${meaning[status]}${aside}`;
}

function body({ declared, observed, record_digest }: EvidenceReport, style: Style): string[][] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.bold(title), ...indent(lines)] : [];
  const phases = byPhaseAndKind(observed.details);
  return [
    indent(observed.reasons.map(printable)),
    ...phases.map((changes) => section(`Files ${PHASE_TITLES[changes.phase]}`, fileRows(changes))),
    ...phases.map(({ phase, environment }) =>
      section(`Environment ${PHASE_TITLES[phase]}`, environment.flatMap(variableLines))
    ),
    section("Test results", observed.tests ? testLines(observed.tests) : []),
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
  const { files_hashed: hashed, log_tail: tail, follows } = observed;
  const count = hashed === undefined ? "" : ` (${plural(hashed, "file")})`;
  return facts({
    workspace: observed.workspace,
    watched: observed.watch.length > 0 &&
      capped(observed.watch, MAX_ROWS, String).join(", ") + count,
    excluded: observed.exclude.join(" "),
    follows: follows && `${follows.record} (${follows.record_digest})`,
    log: tail && `only the last 16 MiB of ${plural(tail.original_size, "byte")} are stored`,
    digest,
  });
}

function fileRows({ files }: PhaseChanges): string[] {
  return files.flatMap(({ change, paths }) => {
    const rows = capped(
      byFolder(paths, MAX_ROWS),
      MAX_ROWS,
      ({ label, count }) => printable(label) + (count > 1 ? `  (${formatCount(count)})` : ""),
    );
    if (paths.length > MAX_ROWS) rows.unshift(`${formatCount(paths.length)} entries, by folder:`);
    return rows.map((row, index) => (index === 0 ? change : "").padEnd(9) + row);
  });
}

function variableLines({ name, before, after, came, went }: EnvironmentChange): string[] {
  const shown = (value: string | null): string =>
    value === null ? "unset" : `"${printable(shorten(value, MAX_VALUE_LENGTH))}"`;
  if (!came || !went || (came.length + went.length === 0 && !(before && after))) {
    return [`${printable(name)}: ${shown(before)} -> ${shown(after)}`];
  }
  const entries = [
    ...capped(came, MAX_ROWS, (path) => `+ ${printable(path)}`),
    ...capped(went, MAX_ROWS, (path) => `- ${printable(path)}`),
  ];
  return entries.length > 0
    ? [`${printable(name)}:`, ...indent(entries)]
    : [`${printable(name)}: the same entries, in another order or number`];
}

function testLines(tests: TestSummary): string[] {
  const packages = Object.entries(tests.packages).sort(([, a], [, b]) => b.failed - a.failed);
  const labelled = (label: string, texts: readonly string[]): string[] =>
    capped(texts, MAX_ROWS, (text) => label.padEnd(12) + printable(text));
  return [
    describeCounts(tests),
    ...indent(
      capped(packages, MAX_ROWS, ([name, own]) => `${printable(name)}: ${describeCounts(own)}`),
    ),
    ...labelled("failed", tests.failures),
    ...labelled("unreadable", describeUnreadable(tests)),
    ...labelled("stale", tests.stale),
  ];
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
        observed.details.some(({ section }) => section === "files")
          ? "Next: review these changes; the declared result does not cover them. --json lists all."
          : observed.details.some(({ phase }) => phase === "between-snapshots")
          ? "Next: check which shell ran the command; begin and finish saw different settings."
          : "Next: inspect from the intended shell. Only settings differ, which need not be a defect.",
      ];
    case "incomplete":
      return ["Next: settle the causes above. Until then, this record shows nothing."];
  }
}
