// Finds a file's lines in the text that a call delivered. Each line of it counts for one at most.

import { countLines, type LineRange, mergeRanges, sliceRanges } from "../../ranges.ts";
import { type InputText, trimmedLines } from "./input_text.ts";

/** What `nl`, `cat -n` and `awk` put before a line. */
const LINE_NUMBER = /^\d{1,9}(?:\t|$| ?[:|→]| )/;
/** What hosts leave where they cut out the middle. */
const CUT =
  /\d (?:tokens|chars|characters|bytes|lines) (?:truncated|omitted)|omitted \d+ of \d|\[truncated\]/i;
/** A shorter stretch could be chance, unless it stands at a cut. */
export const MIN_RUN = 3;
/** Blank lines that a host may have trimmed from the ends. */
const MAX_TRIMMED = 4;

export class Output {
  /** A line that has been accounted for is `undefined`. */
  private readonly plain: (string | undefined)[];
  private unnumbered?: (string | undefined)[];

  /** In characters, as it was delivered. */
  readonly length: number;

  constructor(text: string) {
    this.length = text.length;
    this.plain = trimmedLines(text);
  }

  /** The lines, as delivered or without their numbers. */
  lines(numbered = false): readonly (string | undefined)[] {
    if (!numbered) return this.plain;
    return this.unnumbered ??= this.plain.map((line) => line && withoutNumber(line));
  }

  /** The values of `numbered` that are worth a search. */
  forms(): boolean[] {
    return this.plain.some((line) => line && LINE_NUMBER.test(line)) ? [false, true] : [false];
  }

  /** How many lines are neither blank nor accounted for. */
  leftover(): number {
    return this.plain.reduce((count, line) => line ? count + 1 : count, 0);
  }

  /** The text of those lines. */
  leftoverText(): string {
    return this.plain.filter(Boolean).join("\n");
  }

  /** The part of a selection that there is room for: its start before a cut, and its end after one. */
  roomFor(selection: readonly LineRange[]): LineRange[] {
    const { plain } = this;
    const firstCut = plain.findIndex(marksCut);
    if (firstCut < 0) return sliceRanges(selection, 0, plain.length + MAX_TRIMMED);
    const after = plain.length - 1 - plain.findLastIndex(marksCut);
    const tail = sliceRanges(selection, Math.max(countLines(selection) - after, 0), Infinity);
    return mergeRanges([...sliceRanges(selection, 0, firstCut), ...tail]);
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
    const { from, to } = coreOf(file, selection);
    const lines = this.lines(numbered);
    if (from === to) return lines.filter((line) => line === "").length >= countLines(selection);
    if (to - from > lines.length) return false;
    const core = textsOf(file, sliceRanges(selection, from, to));
    const { end, length } = longestPrefix(core, lines);
    if (length === core.length) {
      this.take(end - length, length);
      return true;
    }
    const joinsNext = file.endsOpen && selection.at(-1)?.[1] === file.lines.length;
    if (!joinsNext || length < core.length - 1) return false;
    const last = core.at(-1) ?? "";
    const joined = length > 0 ? end : lines.findIndex((line) => line?.startsWith(last));
    if (!lines[joined]?.startsWith(last)) return false;
    const rest = lines[joined].slice(last.length).trim();
    this.take(joined - length, length);
    this.plain[joined] = rest;
    if (this.unnumbered) this.unnumbered[joined] = withoutNumber(rest);
    return true;
  }

  /** Takes the start of a selection from before a cut, and its end from after one. */
  takeEnds(file: InputText, selection: readonly LineRange[], numbered: boolean): LineRange[] {
    const { from, to } = coreOf(file, selection);
    const lines = this.lines(numbered);
    // No more of a long file is looked at than the output could hold.
    const most = Math.min(to - from, lines.length);
    const firstCut = this.plain.findIndex(marksCut);
    const lastCut = this.plain.findLastIndex(marksCut);
    // The line beside a cut may itself be cut short, and a blank line may set the mark apart.
    const isSure = (length: number, distance: number): boolean =>
      length >= MIN_RUN || (length > 0 && distance <= 2);
    let taken: LineRange[] = [];

    const before = firstCut < 0 ? lines : lines.slice(0, firstCut);
    const head = longestPrefix(textsOf(file, sliceRanges(selection, from, from + most)), before);
    if (isSure(head.length, firstCut < 0 ? Infinity : firstCut - head.end)) {
      this.take(head.end - head.length, head.length);
      taken = sliceRanges(selection, 0, from + head.length);
    }
    if (lastCut < 0) return taken;

    const after = lines.slice(lastCut + 1).reverse();
    const tail = longestPrefix(
      textsOf(file, sliceRanges(selection, to - most, to)).reverse(),
      after,
    );
    if (isSure(tail.length, after.length - tail.end)) {
      this.take(lines.length - tail.end, tail.length);
      taken = taken.concat(sliceRanges(selection, to - tail.length, Infinity));
    }
    return mergeRanges(taken);
  }
}

function withoutNumber(line: string): string {
  return line.replace(LINE_NUMBER, "").trim();
}

function marksCut(line: string | undefined): boolean {
  return line !== undefined && CUT.test(line);
}

/** Where a selection's text starts and ends, without the blank lines that hosts trim. */
function coreOf(file: InputText, selection: readonly LineRange[]): { from: number; to: number } {
  const isBlank = (at: number): boolean => !textsOf(file, sliceRanges(selection, at, at + 1))[0];
  let from = 0, to = countLines(selection);
  while (from < to && isBlank(from)) from++;
  while (from < to && isBlank(to - 1)) to--;
  return { from, to };
}

function textsOf(file: InputText, ranges: readonly LineRange[]): string[] {
  return ranges.flatMap(([first, last]) => file.lines.slice(first - 1, last));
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
