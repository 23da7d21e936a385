// One verdict over many items, each judged by its own rules.

import type { ErrorReport } from "../core/errors.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";
import type { TestsReport } from "../evidence/tests.ts";
import type { HandoffReport } from "../handoff/audit/report.ts";
import type { SkillFolderReport, SkillReport } from "../skills/types.ts";
import type { Signer } from "./signature/check.ts";

/** From the best to the worst. */
export const STATUSES = ["holds", "differs", "incomplete"] as const;

export const EXIT_CODES = { holds: 0, differs: 1, incomplete: 2 } as const;

/** `holds` says that nothing differs, never that a command or its tests went well. */
export type VerifyStatus = typeof STATUSES[number];

interface Item<Kind, Report> {
  kind: Kind;
  /** The record, baseline, lock or delegation folder. In a pack, it starts with the pack's path. */
  path: string;
  status: VerifyStatus;
  /** What the item's own command prints with `--json`. */
  report: Report;
}

export type EvidenceItem = Item<"evidence", EvidenceReport | TestsReport>;
export type SkillItem = Item<"skill", SkillReport | SkillFolderReport | { error: ErrorReport }>;
export type HandoffItem = Item<"handoff", HandoffReport>;
export type VerifyItem = EvidenceItem | SkillItem | HandoffItem;

/** A pack that was opened and found whole. */
export interface CheckedPack {
  path: string;
  sha256: string;
  /** `null` when no signature was checked. */
  signer: Signer | null;
}

/** The verdict on a whole hand-over. */
export interface VerifyReport {
  /** The worst of the items', or `incomplete` if there are `reasons`. */
  status: VerifyStatus;
  items: VerifyItem[];
  /** What could not be searched or opened, and so may hide an item. */
  reasons: string[];
  /** Links that lead nowhere, where nothing suggests a record. They alter no status. */
  dangling?: string[];
  packs: CheckedPack[];
  /** The folder that relative paths start from. */
  directory: string;
}

export function worst(statuses: readonly VerifyStatus[]): VerifyStatus {
  return STATUSES.findLast((status) => statuses.includes(status)) ?? "holds";
}

export function summarize(
  directory: string,
  items: VerifyItem[],
  reasons: string[] = [],
  packs: CheckedPack[] = [],
): VerifyReport {
  const status = reasons.length > 0 ? "incomplete" : worst(items.map((item) => item.status));
  return { status, items, reasons, packs, directory };
}

export function evidenceItem(path: string, report: EvidenceItem["report"]): EvidenceItem {
  const ofRecord = {
    consistent: "holds",
    changed: "differs",
    open: "incomplete",
    incomplete: "incomplete",
  } as const;
  const ofTests = {
    "no-failures": "holds",
    failures: "differs",
    inconclusive: "incomplete",
  } as const;
  const status = worst([
    ofRecord[report.record_status],
    "tests_status" in report ? ofTests[report.tests_status] : "holds",
  ]);
  return { kind: "evidence", path, status, report };
}

/** Drift differs even where `allowDrift` lets the command exit 0. */
export function skillItem(path: string, report: SkillItem["report"]): SkillItem {
  const status = "error" in report
    ? "incomplete"
    : worst([STATUSES[report.exitCode], report.verdict === "drift" ? "differs" : "holds"]);
  return { kind: "skill", path, status, report };
}

/** Skills in which no gain was named, and yet some lines want a reader. They may still hold. */
export function needsReader({ report }: SkillItem): boolean {
  return "verdict" in report && report.verdict === "review";
}

export function handoffItem(path: string, report: HandoffReport): HandoffItem {
  const statuses = { clean: "holds", gaps: "differs", incomplete: "incomplete" } as const;
  return { kind: "handoff", path, status: statuses[report.status], report };
}
