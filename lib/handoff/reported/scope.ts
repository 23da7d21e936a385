// Finds the line ranges in a claim's free-text scope.

import { type LineRange, mergeRanges, subtractRanges } from "../ranges.ts";

/** `1,200` is one number, but `10-20,300-400` is two ranges. */
const NUMBER = String.raw`(\d,\d{3}(?!\d)|\d{1,9})`;
const TO = String.raw` ?(?:[-‐‑‒–—−]{1,2}|\.\.\.?|…|to|through|thru) ?`;
/** A number or a range, unless it is part of a name, a date, a decimal or a percentage. */
const SPAN = String.raw`(L)?${NUMBER}(?:${TO}(?:L|lines? )?${NUMBER})?(?![\w%]|[-./]\d)`;
const TOKEN = new RegExp(String.raw`${SPAN}|\d[\w.%/-]*|\p{L}+(?:-\d[\d.-]*)?|\S`, "giu");

const LINE_WORD = /^(?:lines?|ll?|lns?)$/;
/** Words that carry a list on, and leave open what its numbers count. */
const FILLER = /^(?:and|plus|also|then|from|numbers?|[,&+:.#[\]-])$/;
/** Words after which a bare range means lines. After `pages` or `sections` it does not. */
const NEUTRAL = /^(?:at|in|of|just|read|reviewed|checked|ranges?|[()=—–])$/;
const NEGATION = /^(?:not|except|excluding|skipped|skipping|without|omitted|omitting|but)$/;

/**
 * The lines that a scope names: `lines 45-130`, `L3-L9`, `10–20, 30-40`, `first 40 lines`.
 *
 * Ranges of other things (`pages 3-5`) and lines that it excludes (`not lines 1-9`) are left out.
 */
export function scopeRanges(scope: string): LineRange[] {
  const text = scope.replace(/\s+/g, " "), named: LineRange[] = [], excluded: LineRange[] = [];
  let counting: "lines" | "unsaid" | "other" = "unsaid", negated = false, previous = "";
  for (const match of text.matchAll(TOKEN)) {
    const [token, prefix, from, to] = match, word = token.toLowerCase();
    const end = match.index + token.length;
    if (from !== undefined) {
      const a = toNumber(from), b = toNumber(to ?? from);
      const isCount = /^ lines\b/i.test(text.slice(end, end + 7)) && to === undefined;
      if (prefix) counting = "lines";
      const meansLines = counting === "lines" || (counting === "unsaid" && to !== undefined);
      const ranges = negated ? excluded : named;
      if (isCount && previous === "first") ranges.push([1, a]);
      else if (!isCount && meansLines) {
        ranges.push([Math.max(Math.min(a, b), 1), Math.max(a, b)]);
      }
    } else if (LINE_WORD.test(word)) counting = "lines";
    else if (word === ";" || (word === "." && previous.length > 3 && text[end] === " ")) {
      [counting, negated] = ["unsaid", false];
    } else if (NEGATION.test(word)) negated = true;
    else if (word === "only") [counting, negated] = ["unsaid", false];
    else if (word === ":" && counting === "other") [counting, negated] = ["unsaid", false];
    else if (NEUTRAL.test(word)) counting = "unsaid";
    else if (word === "," && counting === "other" && !/\d/.test(previous)) counting = "unsaid";
    else if (!FILLER.test(word)) counting = "other";
    previous = word;
  }
  return subtractRanges(mergeRanges(named), mergeRanges(excluded));
}

function toNumber(digits: string): number {
  return Number(digits.replaceAll(",", ""));
}
