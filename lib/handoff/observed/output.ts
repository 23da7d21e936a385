// Finds a file's lines in the text that a call delivered. Each line of it counts for one at most.

import { type LineRange, rangesOf } from "../ranges.ts";
import { type InputText, trimmedLines } from "./library.ts";

/** What `nl`, `cat -n` and `awk` put before a line. */
const LINE_NUMBER = /^\d{1,9}(?:\t|$| ?[:|→]| )/;
/** What hosts leave where they cut out the middle. */
const CUT =
  /\d (?:tokens|chars|characters|bytes|lines) (?:truncated|omitted)|omitted \d+ of \d|\[truncated\]/i;
/** A shorter stretch could be chance, unless it stands at a cut. */
export const MIN_RUN = 3;

export class Output {
  /** A line that has been accounted for is `undefined`. */
  private readonly plain: (string | undefined)[];
  private unnumbered?: (string | undefined)[];

  constructor(text: string) {
    this.plain = trimmedLines(text);
  }

  /** The lines, as delivered or without their numbers. */
  lines(numbered = false): readonly (string | undefined)[] {
    if (!numbered) return this.plain;
    return this.unnumbered ??= this.plain.map((line) => line?.replace(LINE_NUMBER, "").trim());
  }

  /** The lines that are neither blank nor accounted for. */
  leftover(): string[] {
    return this.plain.filter((line): line is string => !!line);
  }

  isCut(): boolean {
    return this.plain.some(marksCut);
  }

  take(start: number, count: number): void {
    this.plain.fill(undefined, start, start + count);
    this.unnumbered?.fill(undefined, start, start + count);
  }

  /** Takes a selection of a file's lines if all of it is there, and says whether it was. */
  takeWhole(file: InputText, selection: readonly LineRange[], numbered: boolean): boolean {
    const { core, all } = select(file, selection), lines = this.lines(numbered);
    if (core.length === 0) return lines.filter((line) => line === "").length >= all.length;
    const { end, length } = longestPrefix(core, lines);
    if (length === core.length) {
      this.take(end - length, length);
      return true;
    }
    if (!file.endsOpen || all.at(-1) !== file.lines.length || length < core.length - 1) {
      return false;
    }
    const last = core.at(-1) ?? "";
    const joined = length > 0 ? end : lines.findIndex((line) => line?.startsWith(last));
    if (!lines[joined]?.startsWith(last)) return false;
    const rest = lines[joined].slice(last.length).trim();
    this.take(joined - length, length);
    this.plain[joined] = rest;
    if (this.unnumbered) this.unnumbered[joined] = rest.replace(LINE_NUMBER, "").trim();
    return true;
  }

  /** Takes the start of a selection from before a cut, and its end from after one. */
  takeEnds(file: InputText, selection: readonly LineRange[], numbered: boolean): LineRange[] {
    const { core, all, skipped } = select(file, selection), lines = this.lines(numbered);
    const firstCut = this.plain.findIndex(marksCut), lastCut = this.plain.findLastIndex(marksCut);
    // The line beside a cut may itself be cut short, and a blank line may set the mark apart.
    const isSure = (length: number, distance: number): boolean =>
      length >= MIN_RUN || (length > 0 && distance <= 2);
    let numbers: number[] = [];

    const before = firstCut < 0 ? lines : lines.slice(0, firstCut);
    const head = longestPrefix(core, before);
    if (isSure(head.length, firstCut < 0 ? Infinity : firstCut - head.end)) {
      this.take(head.end - head.length, head.length);
      numbers = all.slice(0, skipped + head.length);
    }
    if (lastCut < 0) return rangesOf(numbers);

    const after = lines.slice(lastCut + 1).reverse();
    const tail = longestPrefix([...core].reverse(), after);
    if (isSure(tail.length, after.length - tail.end)) {
      this.take(lines.length - tail.end, tail.length);
      numbers = numbers.concat(all.slice(skipped + core.length - tail.length));
    }
    return rangesOf(numbers);
  }
}

function marksCut(line: string | undefined): boolean {
  return line !== undefined && CUT.test(line);
}

/** A selection's line numbers, and its text without the blank lines at its ends. */
function select(
  file: InputText,
  selection: readonly LineRange[],
): { all: number[]; core: string[]; skipped: number } {
  const all = selection.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
  );
  const texts = all.map((number) => file.lines[number - 1] ?? "");
  const skipped = Math.max(texts.findIndex(Boolean), 0);
  return { all, core: texts.slice(skipped, texts.findLastIndex(Boolean) + 1), skipped };
}

/** The first of the longest stretches of `lines` that start `pattern`, by Knuth-Morris-Pratt. */
function longestPrefix(
  pattern: readonly string[],
  lines: readonly (string | undefined)[],
): { end: number; length: number } {
  const border = new Int32Array(Math.min(pattern.length, lines.length) + 1);
  const extend = (length: number, line: string | undefined): number => {
    while (length > 0 && pattern[length] !== line) length = border[length] ?? 0;
    return pattern[length] === line ? length + 1 : 0;
  };
  for (let at = 2; at < border.length; at++) {
    border[at] = extend(border[at - 1] ?? 0, pattern[at - 1]);
  }
  let best = { end: 0, length: 0 };
  for (let at = 0, length = 0; at < lines.length && best.length < pattern.length; at++) {
    length = extend(length, lines[at]);
    if (length > best.length) best = { end: at + 1, length };
  }
  return best;
}
