// Which lines an edit touched. Lines are matched by content, so the time is linear in the text.

/** The text of each file of a skill or unit, by its relative path. */
export type Texts = ReadonlyMap<string, string>;

const MAX_RANGES = 6;

export interface LineChanges {
  /** Lines of the new text, counted from 1, that the old text lacks or had in another order. */
  added: number[];
  /** How many lines of the old text the new one lacks. */
  removed: number;
  /** The first line of the new text that differs. */
  first: number;
}

/** Compares two versions of a script, in which order and indentation have a meaning. */
export function changedLines(older: string, newer: string): LineChanges {
  const before = older ? older.split("\n") : [], after = newer.split("\n");
  const shortest = Math.min(before.length, after.length);
  let head = 0, tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const unmatched = new Map<string, number>();
  for (const line of before.slice(head, before.length - tail)) {
    unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  }
  const added: number[] = [];
  for (let index = head; index < after.length - tail; index++) {
    const line = after[index] ?? "", left = unmatched.get(line) ?? 0;
    if (left > 0) unmatched.set(line, left - 1);
    else if (line.trim()) added.push(index + 1);
  }
  let removed = 0;
  for (const [line, count] of unmatched) removed += line.trim() ? count : 0;
  return { added, removed, first: Math.min(head + 1, after.length) };
}

/** The files of `texts` that `others` lacks, or has with another text. */
export function differing(texts: Texts, others: Texts): [file: string, text: string][] {
  return [...texts].filter(([file, text]) => others.get(file) !== text);
}

/** Writes ascending line numbers as `3-5, 9`, and cuts a long list short. */
export function formatRanges(lines: readonly number[]): string {
  const ranges: { first: number; last: number }[] = [];
  for (const line of lines) {
    const open = ranges.at(-1);
    // A blank line does not end a range.
    if (open && line <= open.last + 2) open.last = line;
    else ranges.push({ first: line, last: line });
  }
  const shown = ranges.slice(0, MAX_RANGES).map(({ first, last }) =>
    first === last ? `${first}` : `${first}-${last}`
  );
  return shown.join(", ") + (ranges.length > MAX_RANGES ? " and on" : "");
}
