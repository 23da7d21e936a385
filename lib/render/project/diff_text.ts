// `evidence diff` for a terminal.

import { plural } from "../../core/limits.ts";
import type { DiffReport } from "../../project/diff.ts";
import { position } from "../checkouts.ts";
import { fileLines, variableLines } from "../evidence/changes_text.ts";
import { declaredResult, describeCounts } from "../evidence/words.ts";
import { capped, columns, indent, paragraphs, printable, shorten, type Style } from "../text.ts";
import { describeDate } from "../time.ts";

const MAX_ROWS = 15, MAX_VALUE_LENGTH = 200;
const LABEL_WIDTH = 15;

export function diffText(report: DiffReport, style: Style): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [style.bold(title), ...indent(lines)] : [];
  const phase = "since-finish";
  const files = (wanted: string): string[] =>
    fileLines(
      report.files.filter(({ section }) => section === wanted).map((file) => ({ ...file, phase })),
    );
  const variables = report.settings.flatMap((one) =>
    variableLines({ ...one, phase, section: "environment", change: "value" })
  );
  const options = report.options.map(({ name, before, after }) =>
    printable(
      `--${name}: ${
        [before, after].map((text) => shorten(text || "none", MAX_VALUE_LENGTH)).join(" -> ")
      }`,
    )
  );
  return paragraphs(
    [verdict(report, style), ...indent([...sideLines(report), ...report.reasons.map(printable)])],
    section("Tests", testLines(report)),
    section("Commits", capped(commitLines(report), MAX_ROWS, String)),
    section("Files", files("files")),
    section("Produced files", files("produced")),
    section("Settings", [...options, ...variables]),
  );
}

function verdict({ status, tests, files, old, new: newer }: DiffReport, style: Style): string {
  const changed = plural(files.length, "file differs", "files differ");
  if (status === "incomplete") {
    return `${style.bad(status)}: the tests cannot be compared in full; ${changed}`;
  }
  if (!old.tests && !newer.tests) return `${style.bold("no test results")}: ${changed}`;
  const counts = Object.entries(tests).filter(([, names]) => names.length > 0)
    .map(([kind, names]) => `${plural(names.length, "test")} ${kind.replace("_", " ")}`);
  return status === "regressed"
    ? `${style.warn(status)}: ${counts.join(", ")}; ${changed}`
    : `${style.good("no regression")}: no test newly failed, was skipped or vanished; ${changed}`;
}

function sideLines(report: DiffReport): string[] {
  return columns((["old", "new"] as const).map((label) => {
    const { record, finished_at: finished, declared, tests } = report[label];
    const counts = tests ? describeCounts(tests) : "";
    return [
      label,
      printable(record),
      describeDate(finished),
      declaredResult(declared) ?? "",
      counts,
    ];
  }));
}

function testLines({ tests, other_tests: others }: DiffReport): string[] {
  return Object.entries({ ...tests, ...others }).flatMap(([kind, names]) =>
    capped(names, MAX_ROWS, printable)
      .map((line, at) => (at === 0 ? kind.replace("_", " ") : "").padEnd(LABEL_WIDTH) + line)
  );
}

function commitLines({ commits }: DiffReport): string[] {
  return columns(commits.map(({ name, before, after }) => {
    const ends = [before, after].map((end) =>
      end ? `${position(end.commit, end.branch)}, ${end.state}` : "absent"
    );
    return [name, ends.join(" -> ")].map(printable);
  }));
}
