// Required reading: `--must-read PATH[:RANGE]`.

import { quote, WaybillError } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import { clampRanges, type LineRange } from "../ranges.ts";

export interface Requirement {
  path: string;
  /** Absent where the whole file is required. */
  ranges?: LineRange[];
}

/** `40`, `40-120` or `40-`, which runs to the end. People also write `L40` and an en dash. */
const RANGE = /^L?(\d{1,9})(?:([-–])(?:L?(\d{1,9}))?)?$/;

/** Splits `PATH[:RANGE[,RANGE]...]`. What follows the last colon is part of the path unless it is such a list. */
export function parseRequirement(word: string): Requirement {
  const colon = word.lastIndexOf(":");
  const ranges: LineRange[] = [];
  if (colon <= 0) return { path: word };
  for (const piece of word.slice(colon + 1).split(",")) {
    const [, first, dash, last] = RANGE.exec(piece.trim()) ?? [];
    if (first === undefined) return { path: word };
    ranges.push([Number(first), Number(last ?? (dash ? Infinity : first))]);
  }
  return { path: word.slice(0, colon), ranges };
}

/**
 * The required lines of a file of `count` lines. A range that runs past the end is cut there.
 *
 * @throws For a range that holds no line, since it would be met by reading nothing.
 */
export function requiredLines({ path, ranges }: Requirement, count: number): LineRange[] {
  const empty = ranges?.find((range) => clampRanges([range], count).length === 0);
  if (!empty) return clampRanges(ranges ?? [[1, count]], count);
  const problem = empty[0] > count
    ? `has ${plural(count, "line")}, so line ${empty[0]} cannot be required`
    : `has no lines from ${empty[0]} to ${empty[1]}`;
  throw new WaybillError("usage", `The file ${quote(path)} ${problem}`, {
    remedy: "Give PATH:FIRST-LAST, with lines counted from 1",
  });
}
