// An evidence record as a headline and a flat list of findings.

import { formatCount, plural } from "../../core/limits.ts";
import { isWithin, join, relative } from "../../core/paths.ts";
import type { EnvironmentChange } from "../../evidence/judge/compare.ts";
import type { Observed } from "../../evidence/judge/report.ts";
import { describeDoubts, type TestSummary } from "../../evidence/results/summary.ts";
import type { EvidenceItem } from "../../verify/report.ts";
import { incomplete, type Parts, type Row } from "../row.ts";
import { shorten } from "../text.ts";
import {
  byFolder,
  byKind,
  FILE_CHANGES,
  type FileGroup,
  fileGroups,
  type PathGroup,
  PHASE_TITLES,
} from "./changes.ts";
import { declaredResult, describeCounts, messageLines } from "./words.ts";

const MAX_EXCERPT_LENGTH = 300;

export function evidenceParts(
  { report: { record_status: status, declared, observed } }: EvidenceItem,
): Parts {
  return [
    status === "changed" ? plural(observed.changes.length, "difference") : status,
    declaredResult(declared),
    observed.tests && `tests: ${describeCounts(observed.tests)}`,
  ];
}

export function evidenceRows({ report }: EvidenceItem, foldAbove: number): Row[] {
  const { observed, declared: { exit_code: exitCode } } = report;
  const reasons = new Set([
    ...observed.reasons,
    ..."tests_reasons" in report ? report.tests_reasons : [],
  ]);
  const declaredFailure: Row = {
    rule: "declared-failure",
    level: "warning",
    message: `The declared exit code is ${exitCode}.`,
  };
  return [
    ...[...reasons].map((reason) => incomplete(reason)),
    ...observed.tests ? testRows(observed.tests) : [],
    ...fileGroups(observed.details).flatMap((group) => fileRows(group, observed, foldAbove)),
    ...observed.details.filter((change) => change.section === "environment").map((change): Row => ({
      rule: "environment-changed",
      level: "warning",
      subject: change.name,
      message: `${describeValue(change)} ${PHASE_TITLES[change.phase]}`,
    })),
    ...exitCode ? [declaredFailure] : [],
    ...observed.notes.filter(({ message }) => !reasons.has(message))
      .map(({ code, message }): Row => ({ rule: code, level: "note", message })),
  ];
}

function testRows(tests: TestSummary): Row[] {
  const { unreadable, unsettled } = describeDoubts(tests);
  return [
    ...unreadable.map((cause) => incomplete(`Cannot read ${cause}`)),
    ...unsettled.map((cause) => incomplete(cause)),
    ...tests.failures.map((subject, at): Row => {
      const said = messageLines(tests.messages[at]).map((line) => line.trim()).join(" ");
      const message = said ? `failed: ${shorten(said, MAX_EXCERPT_LENGTH)}` : "failed";
      return { rule: "test-failed", level: "error", subject, message };
    }),
  ];
}

function fileRows({ phase, section, changes }: FileGroup, observed: Observed, most: number): Row[] {
  return byKind(changes).flatMap(({ change, paths }) =>
    foldedPaths(paths, most).map(({ label, count }): Row => ({
      rule: section === "files" ? "file-changed" : "produced-changed",
      level: change === "mode" ? "warning" : "error",
      subject: label,
      message: (count > 1 ? `${formatCount(count)} entries: ` : "") +
        `${FILE_CHANGES[change]} ${PHASE_TITLES[phase]}`,
      file: count > 1 ? undefined : localPath(label, observed),
    }))
  );
}

/** Where a recorded path was looked for. */
function localPath(path: string, { workspace = ".", map }: Observed): string {
  const mapping = map?.find(({ from }) => isWithin(from, path));
  if (!mapping) return join(workspace, path);
  return join(mapping.to, relative(join("/", mapping.from), join("/", path)));
}

/** Every kind of change gets a few rows at most, so that a common one crowds out no other. */
function foldedPaths(paths: readonly string[], most: number): PathGroup[] {
  const groups = byFolder(paths, most), rest = groups.splice(most);
  const count = rest.reduce((sum, group) => sum + group.count, 0);
  return rest.length > 1 ? [...groups, { label: "elsewhere", count }] : [...groups, ...rest];
}

function describeValue({ before, after, came = [], went = [] }: EnvironmentChange): string {
  const moves = [
    came.length && `gained ${came.join(", ")}`,
    went.length && `lost ${went.join(", ")}`,
  ];
  const shown = (value: string | null): string => value === null ? "unset" : JSON.stringify(value);
  return moves.filter(Boolean).join(" and ") || `went from ${shown(before)} to ${shown(after)}`;
}
