// Any item's findings as one flat list, for the formats that treat the three kinds alike.

import type { VerifyItem } from "../verify/report.ts";
import { evidenceRows } from "./evidence/rows.ts";
import { handoffRows } from "./handoff/rows.ts";
import type { Row } from "./row.ts";
import { skillRows } from "./skills/rows.ts";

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
