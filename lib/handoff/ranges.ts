// Sets of lines, as lists of ranges.

import type { Field } from "../core/json.ts";

/** The lines `first` to `last`, counted from 1, both included. */
export type LineRange = [first: number, last: number];

/** Every line of any file. */
export const ALL_LINES: LineRange[] = [[1, Infinity]];

/** Sorts ranges, joins those that touch, and drops the empty ones. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const [first, last] of [...ranges].sort((a, b) => a[0] - b[0])) {
    if (last < first) continue;
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

/** Reads a stored list of `[first, last]`. */
export function decodeRanges(list: Field): LineRange[] {
  return mergeRanges(
    list.items().map((range) => {
      const [first, last] = range.items();
      if (!first || !last) throw range.invalid("must be a first and a last line");
      return [first.integer(1), last.integer(first.integer(1))];
    }),
  );
}

/** Merges ranges, and cuts them to a file of `count` lines. */
export function clampRanges(ranges: readonly LineRange[], count = Infinity): LineRange[] {
  return mergeRanges(ranges.map(([first, last]) => [Math.max(first, 1), Math.min(last, count)]));
}

/** The lines of `wanted` that `present` lacks. Both must be merged. */
export function subtractRanges(
  wanted: readonly LineRange[],
  present: readonly LineRange[],
): LineRange[] {
  const missing: LineRange[] = [];
  let next = 0;
  for (const [first, last] of wanted) {
    let from = first;
    for (let range = present[next]; range && range[0] <= last; range = present[++next]) {
      if (range[0] > from) missing.push([from, range[0] - 1]);
      from = Math.max(from, range[1] + 1);
      if (from > last) break;
    }
    if (from <= last) missing.push([from, last]);
  }
  return missing;
}

/** The lines that two merged sets share. */
export function intersectRanges(a: readonly LineRange[], b: readonly LineRange[]): LineRange[] {
  return subtractRanges(a, subtractRanges(a, b));
}

/** Of the lines in merged ranges, those from the index `from` up to `to`, as in `Array.slice`. */
export function sliceRanges(ranges: readonly LineRange[], from: number, to: number): LineRange[] {
  const sliced: LineRange[] = [];
  let before = 0;
  for (const [first, last] of ranges) {
    const start = first + Math.max(from - before, 0);
    const end = Math.min(first + to - before - 1, last);
    if (start <= end) sliced.push([start, end]);
    before += last - first + 1;
  }
  return sliced;
}

/** The ranges that hold exactly these line numbers. */
export function rangesOf(numbers: readonly number[]): LineRange[] {
  return mergeRanges(numbers.map((number) => [number, number]));
}

export function countLines(ranges: readonly LineRange[]): number {
  return ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0);
}

/** `1-40, 52`, with at most `most` ranges spelled out. */
export function formatRanges(ranges: readonly LineRange[], most = 20): string {
  const shown = ranges.slice(0, most).map(([a, b]) => a === b ? `${a}` : `${a}-${b}`).join(", ");
  return ranges.length > most ? `${shown} and ${ranges.length - most} more ranges` : shown;
}
