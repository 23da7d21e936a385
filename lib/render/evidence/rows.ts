// An evidence record as a headline and a flat list of findings.

import { formatCount, plural } from "../../core/limits.ts";
import { join } from "../../core/paths.ts";
import type { EnvironmentChange } from "../../evidence/judge/compare.ts";
import { describeUnreadable } from "../../evidence/results/summary.ts";
import type { EvidenceItem } from "../../verify/report.ts";
import { incomplete, type Parts, type Row } from "../row.ts";
import { byFolder, byPhaseAndKind, FILE_CHANGES, type PathGroup, PHASE_TITLES } from "./changes.ts";
import { declaredResult, describeCounts } from "./text.ts";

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
  const { observed, declared } = report, { tests } = observed;
  const phases = byPhaseAndKind(observed.details);
  const stale = new Set("tests_reasons" in report ? report.tests_reasons : []);
  return [
    ...[...observed.reasons, ...stale].map((reason) => incomplete(reason)),
    ...(tests ? describeUnreadable(tests) : []).map((cause) => incomplete(`Cannot read ${cause}`)),
    ...(tests?.failures ?? []).map((subject): Row => ({
      rule: "test-failed",
      level: "error",
      subject,
      message: "failed",
    })),
    ...phases.flatMap(({ phase, files }) =>
      files.flatMap(({ change, paths }) =>
        foldedPaths(paths, foldAbove).map(({ label, count }): Row => ({
          rule: "file-changed",
          level: change === "mode" ? "warning" : "error",
          subject: label,
          message: `${count > 1 ? `${formatCount(count)} entries: ` : ""}${FILE_CHANGES[change]} ${
            PHASE_TITLES[phase]
          }`,
          file: count > 1 ? undefined : join(observed.workspace ?? ".", label),
        }))
      )
    ),
    ...phases.flatMap(({ environment }) => environment).map((change): Row => ({
      rule: "environment-changed",
      level: "warning",
      subject: change.name,
      message: `${describeValue(change)} ${PHASE_TITLES[change.phase]}`,
    })),
    ...declared.exit_code
      ? [
        {
          rule: "declared-failure",
          level: "warning",
          message: `The declared exit code is ${declared.exit_code}.`,
        } as const,
      ]
      : [],
    ...observed.notes.filter(({ message }) => !stale.has(message))
      .map(({ code, message }): Row => ({ rule: code, level: "note", message })),
    ...observed.exclude.length > 0
      ? [
        {
          rule: "excluded",
          level: "note",
          message: `Left out: ${observed.exclude.join(" ")}`,
        } as const,
      ]
      : [],
  ];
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
