// Which lines of a file some output could be showing in an altered form: behind a prefix, in other
// capitals, or escaped. It errs towards more lines, since they are doubted and never credited.

import { addTo } from "../../multimap.ts";
import { type LineRange, rangesOf } from "../../ranges.ts";
import type { InputText } from "./input_text.ts";

/** A shorter line, such as `}` or `else:`, says nothing about where it came from. */
export const MIN_TELLING_LENGTH = 12;

const WORD = /[\p{L}\p{N}]+/gu;
const ESCAPE = /\\+(?:[nrt]|u([\da-fA-F]{4}))/g;

function wordsOf(text: string): string[] {
  const plain = text.replace(
    ESCAPE,
    (_, code) => code ? String.fromCharCode(parseInt(code, 16)) : " ",
  );
  return plain.toLowerCase().match(WORD) ?? [];
}

/** Each word with the one before it. The first stands alone, since anything may precede a line. */
function linksOf(words: readonly string[]): string[] {
  return words.map((word, at) => at === 0 ? word : `${words[at - 1]} ${word}`);
}

/** For each file that was asked about, the numbers of its lines by one link of each. */
const INDEXES = new WeakMap<InputText, Map<string, number[]>>();

/** Each line goes under its least used link, so that a look-up stays short where lines are alike. */
function indexOf(file: InputText): Map<string, number[]> {
  const known = INDEXES.get(file);
  if (known) return known;
  const index = new Map<string, number[]>();
  const use = (link: string): number => index.get(link)?.length ?? 0;
  for (const [at, line] of file.lines.entries()) {
    const [link] = linksOf(wordsOf(line)).sort((a, b) => use(a) - use(b));
    if (link !== undefined) addTo(index, link, at + 1);
  }
  INDEXES.set(file, index);
  return index;
}

/** The words of some output, in their order. */
export class Traces {
  private readonly links: Set<string>;

  constructor(output: string) {
    const words = wordsOf(output);
    this.links = new Set([...words, ...linksOf(words)]);
  }

  /** The lines of at least `minLength` whose words are all there, and the short ones beside them. */
  linesOf(file: InputText, minLength: number): LineRange[] {
    const index = indexOf(file);
    const found = new Set<number>();
    const lengthOf = (number: number): number => file.lines[number - 1]?.length ?? Infinity;
    const isThere = (number: number): boolean =>
      linksOf(wordsOf(file.lines[number - 1] ?? "")).every((link) => this.links.has(link));
    for (const link of this.links) {
      for (const number of index.get(link) ?? []) {
        if (lengthOf(number) >= minLength && isThere(number)) found.add(number);
      }
    }
    // A set's loop also visits what is added during it.
    for (const number of found) {
      for (const next of [number - 1, number + 1]) {
        if (lengthOf(next) < MIN_TELLING_LENGTH && isThere(next)) found.add(next);
      }
    }
    return rangesOf([...found]);
  }
}
