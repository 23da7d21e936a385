// Any item's findings as one flat list, for the formats that treat the three kinds alike.

import { explain } from "../core/errors.ts";
import { formatCount } from "../core/limits.ts";
import { dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import type { EnvironmentChange } from "../evidence/judge/compare.ts";
import { describeUnreadable } from "../evidence/results/summary.ts";
import { changesOf } from "../skills/drift/judge.ts";
import {
  type EvidenceItem,
  type HandoffItem,
  type SkillItem,
  skillReports,
  type VerifyItem,
} from "../verify/report.ts";
import {
  byFolder,
  byPhaseAndKind,
  FILE_CHANGES,
  type PathGroup,
  PHASE_TITLES,
} from "./evidence_changes.ts";

/** All its text is unescaped. */
export interface Row {
  /** Stable within the item's kind. */
  rule: string;
  level: "error" | "warning" | "note";
  /** The file, variable, test, skill or input concerned. */
  subject?: string;
  message: string;
  /** A file to point at: absolute, or relative to the report's directory. */
  file?: string;
  line?: number;
  excerpt?: string;
}

const LEVELS = ["error", "warning", "note"] as const;

/**
 * The weightiest first.
 *
 * @param foldAbove With more changed files of one kind than this, a row stands for a folder.
 */
export function rowsOf(item: VerifyItem, foldAbove: number): Row[] {
  const rows = item.kind === "evidence"
    ? evidenceRows(item, foldAbove)
    : item.kind === "skill"
    ? skillRows(item)
    : handoffRows(item);
  return rows.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

function incomplete(message: string, file?: string): Row {
  return { rule: "incomplete", level: "error", message, file };
}

function evidenceRows({ report }: EvidenceItem, foldAbove: number): Row[] {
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

function skillRows(item: SkillItem): Row[] {
  const { report } = item;
  if ("error" in report) return [incomplete(explain(report.error))];
  return [
    ...("errors" in report ? report.errors ?? [] : []).map(({ path, error }) =>
      incomplete(explain(error), path)
    ),
    ...skillReports(report).flatMap((skill) => [
      ...changesOf(skill).map(({ kind, direction, message, evidence: [place], excerpt }): Row => ({
        rule: direction,
        level: direction === "widened" ? "error" : "warning",
        subject: skill.skillName,
        message,
        // What was removed has no line any more.
        ...place && kind !== "removed"
          ? { file: join(dirname(skill.skillPath), place.file), line: place.line, excerpt }
          : { file: skill.skillPath },
      })),
      ...skill.notes.map((message): Row => ({
        rule: "note",
        level: "note",
        subject: skill.skillName,
        message,
        file: skill.skillPath,
      })),
    ]),
  ];
}

function handoffRows({ report }: HandoffItem): Row[] {
  return [
    ...(report.reasons ?? []).map((reason) => incomplete(reason)),
    ...report.findings.map(({ code, severity, ref, message }): Row => ({
      rule: code,
      level: severity === "gap" ? "error" : "note",
      subject: ref,
      message: `${message} (${code})`,
    })),
  ];
}

/** A path relative to `directory` if it lies there, and else absolute. */
export function shortPath(path: string, directory: string): string {
  const absolute = resolve(directory, path);
  return isWithin(directory, absolute) ? relative(directory, absolute) : absolute;
}

/** `FILE:LINE`, for a row that has a line. */
export function placeOf({ file, line }: Row, directory: string): string | undefined {
  return file && line ? `${shortPath(file, directory)}:${line}` : undefined;
}
