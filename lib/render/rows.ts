// Any item's findings as one flat list, for the formats that treat the three kinds alike.

import { coverage } from "./evidence/coverage.ts";
import { evidenceRows } from "./evidence/rows.ts";
import { handoffRows } from "./handoff/rows.ts";
import { runRows } from "./project/run.ts";
import type { Row } from "./row.ts";
import { skillRows } from "./skills/rows.ts";
import type { Item } from "./verdict.ts";

const LEVELS = ["error", "warning", "note"] as const;

/** What an item's verdict covers, a line for each label. No cap on findings may hide it. */
export function coverageOf(item: Item): [label: string, text: string][] {
  const report = item.kind === "run" ? item.run.report : item.kind === "evidence" && item.report;
  return report ? Object.entries(coverage(report)) : [];
}

/**
 * The weightiest first.
 *
 * @param foldAbove With more changed files of one kind than this, a row stands for a folder.
 */
export function rowsOf(item: Item, foldAbove: number): Row[] {
  const rows = item.kind === "run"
    ? runRows(item, foldAbove)
    : item.kind === "evidence"
    ? evidenceRows(item, foldAbove)
    : item.kind === "skill"
    ? skillRows(item)
    : handoffRows(item);
  return rows.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}
