// Finds the line ranges in a claim's free-text scope.

import { type LineRange, mergeRanges, subtractRanges } from "../ranges.ts";

/** The last line of a range such as `lines 45 to the end`. */
export const THE_END = Number.MAX_SAFE_INTEGER;

/** `1,200` is one number, but `10-20,300-400` is two ranges. */
const NUMBER = String.raw`\d,\d{3}(?!\d)|\d{1,9}`;
const TO = String.raw` ?(?:[-‐‑‒–—−~]{1,2}|\.\.\.?|…|to|through|thru|until) ?`;
const LAST = String.raw`${TO}(?:L|lines? )?(${NUMBER})|(${TO}(?:the )?(?:end|eof)| onwards?)`;
/** A number or a range, unless it is part of a name, a date, a decimal or a percentage. */
const SPAN = String.raw`(L)?(${NUMBER})(?:${LAST})?(?![\w%]|[-./]\d)`;
const LINE_WORD = "(?:lines?|ll?|lns?)";
const TOKEN = new RegExp(
  String.raw`${SPAN}|${LINE_WORD}(?![\p{L}])|\d[\w.%/-]*|\p{L}+(?:-\d[\d.-]*)?|\S`,
  "giu",
);

const LINES = new RegExp(`^${LINE_WORD}$`);
/** What numbers count besides lines: any plural, and these. */
const UNIT =
  /^(?:\p{L}{2,}[^s]s|p|pp|page|§|section|chapter|part|paragraph|step|item|row|figure|slide|v|version|year)$/u;
/** After a number these carry a list on. After a word they start something new. */
const JOINER = /^(?:and|plus|also|then|[,&+])$/;
/** These leave open what the next numbers count. */
const FILLER = /^(?:from|numbers?|[.#[\]-])$/;
const NEGATION = /^(?:not|except|excluding|skipped|skipping|without|omitted|omitting)$/;

/** What the words so far say about the next number. */
interface Context {
  counts: "lines" | "unsaid" | "other";
  negated: boolean;
}

const FRESH: Context = { counts: "unsaid", negated: false };

/**
 * The lines that a scope names: `lines 45-130`, `L3-L9`, `10–20, 30-40`, `first 40 lines`.
 *
 * Ranges of other things (`pages 3-5`) and lines that it excludes (`not lines 1-9`) are left out.
 */
export function scopeRanges(scope: string): LineRange[] {
  const text = scope.replace(/\s+/g, (space) => space.includes("\n") ? "; " : " ")
    .replace(/\bbetween (lines )?(\d{1,9}) and /gi, "$1$2-");
  const named: LineRange[] = [];
  const excluded: LineRange[] = [];
  let context = FRESH, previous = "";
  for (const match of text.matchAll(TOKEN)) {
    const [token, prefix, from, to, toTheEnd] = match;
    const word = token.toLowerCase();
    const end = match.index + token.length;
    const following = text.slice(end, end + 7);
    if (from === undefined) {
      const endsSentence = word === "." && previous.length > 3 && following.startsWith(" ");
      context = endsSentence ? FRESH : after(word, previous, context);
    } else {
      if (prefix) context = { ...context, counts: "lines" };
      const a = toNumber(from);
      const b = toTheEnd ? THE_END : toNumber(to ?? from);
      const ranges = context.negated ? excluded : named;
      const isRange = (to ?? toTheEnd) !== undefined;
      if (!isRange && /^ lines\b/i.test(following)) {
        if (previous === "first") ranges.push([1, a]);
      } else if (context.counts === "lines" || (context.counts === "unsaid" && isRange)) {
        ranges.push([Math.max(Math.min(a, b), 1), Math.max(a, b)]);
      }
    }
    previous = word;
  }
  return subtractRanges(mergeRanges(named), mergeRanges(excluded));
}

function after(word: string, previous: string, context: Context): Context {
  const isAllBut = word === "but" && /^(?:all|everything)$/.test(previous);
  if (NEGATION.test(word) || isAllBut) return { ...context, negated: true };
  if (LINES.test(word)) return { ...context, counts: "lines" };
  if (word === ":") {
    // A colon follows a label, as in `not read: 5-9`, or else ends a remark.
    const isLabel = LINES.test(previous) || NEGATION.test(previous) || previous === "read";
    return isLabel ? context : FRESH;
  }
  if (/^(?:[;)]|only|but)$/.test(word)) return FRESH;
  if (JOINER.test(word)) return /\d/.test(previous) || JOINER.test(previous) ? context : FRESH;
  if (FILLER.test(word)) return context;
  return { ...context, counts: UNIT.test(word) ? "other" : "unsaid" };
}

function toNumber(digits: string): number {
  return Number(digits.replaceAll(",", ""));
}
