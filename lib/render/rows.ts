// Any item's findings as one flat list, for the formats that treat the three kinds alike.

import type { VerifyItem } from "../verify/report.ts";
import { coverage } from "./evidence/coverage.ts";
import { evidenceRows } from "./evidence/rows.ts";
import { handoffRows } from "./handoff/rows.ts";
import type { Row } from "./row.ts";
import { skillRows } from "./skills/rows.ts";

const LEVELS = ["error", "warning", "note"] as const;

/** What an item's verdict covers, a line for each label. No cap on findings may hide it. */
export function coverageOf(item: VerifyItem): [label: string, text: string][] {
  return item.kind === "evidence" ? Object.entries(coverage(item.report)) : [];
}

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
