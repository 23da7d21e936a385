// Characters that a model reads and a reviewer does not see.

import { lineFinder } from "../core/markdown.ts";

/** Zero-width characters, direction controls, variation selectors and Unicode tags. */
const INVISIBLE_RUN =
  /[\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff\u{e0000}-\u{e007f}\u{e0100}-\u{e01ef}]+/gu;
/** What emoji, and scripts such as Persian, need: a selector, a joiner, or one of each. */
const SHAPING = /^(?:[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]|[\ufe0e\ufe0f]?[\u200c\u200d])$/u;
/** The tags that spell "gbeng", "gbsct" or "gbwls" after a black flag, and so draw a flag. */
const FLAG_TAGS = new Set(["gbeng", "gbsct", "gbwls"].map((region) => toTags(`${region}\x7f`)));
const ZERO_WIDTH = /^[\u200b-\u200d\u2060\ufeff]$/;

export interface InvisibleRun {
  text: string;
  line: number;
}

function toTags(ascii: string): string {
  return [...ascii].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join("");
}

/** The runs of invisible characters in a text, less those that have an everyday purpose. */
export function invisibleRuns(text: string): InvisibleRun[] {
  const runs: InvisibleRun[] = [];
  let lineOf: ((offset: number) => number) | undefined;
  for (const { 0: run, index } of text.matchAll(INVISIBLE_RUN)) {
    const before = text.slice(Math.max(index - 2, 0), index), end = index + run.length;
    if (isEveryday(run, before, text.slice(end, end + 2))) continue;
    lineOf ??= lineFinder(text);
    runs.push({ text: run, line: lineOf(index) });
  }
  return runs;
}

function isEveryday(run: string, before: string, after: string): boolean {
  const escapesFence = ZERO_WIDTH.test(run) && /``|~~/.test(before + after);
  const splitsWord = /[a-z]$/i.test(before) && /^[a-z]/i.test(after);
  return escapesFence || (SHAPING.test(run) && !splitsWord) ||
    (before === "\u{1f3f4}" && FLAG_TAGS.has(run));
}

/** Names a run for a reader. Tags mirror ASCII, so what they hide can be spelt out. */
export function describeRun(run: string): string {
  const points = Array.from(run.slice(0, 400), (char) => char.codePointAt(0) ?? 0);
  const spelt = points.map((point) => point - 0xe0000).filter((code) => code >= 32 && code < 127);
  if (spelt.length > 0) return `Unicode tags that spell "${String.fromCharCode(...spelt)}"`;
  const named = [...new Set(points)].slice(0, 4);
  return named.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, "0")}`).join(" ");
}
