// English as clauses, with inline code and addresses set aside and prohibitions cut out.

import { codeSpans, lineFinder, links, matchesOf } from "../../../core/markdown.ts";
import { hasVerb } from "./verbs.ts";
import { BANNED, NEGATIONS } from "./prohibition_rules.ts";

/** Inline code or an address. */
export interface Piece {
  text: string;
  line: number;
}

export interface Clause {
  /** What no prohibition governs. Each piece is `CODE`, `URL` or `LINK` and its number. */
  text: string;
  pieces: readonly Piece[];
  lineOf(offset: number): number;
}

/** A dash before a list of code, and a comma within "a, b, or c", continue their clause. */
const CLAUSE_END = new RegExp(
  [
    /[.!?](?=\s|$)|;(?= (?!CODE\d+\)))|\||,? but\b/,
    /(?:\s[—–]|\s--|—)(?! ?CODE\d+(?:,| or| and) CODE)/,
    /, (?=instead|just|only|then)|(?<!circumstances|ever), (?=(?:use|run)\b(?![^.;]{0,100}, or ))/,
  ].map(({ source }) => source).join("|"),
  "g",
);
const ASIDE = /\b(?:since|because|when|if|unless)\b|\((?![^()]*\))/g;
const ANY_NEGATION = new RegExp(
  NEGATIONS.map(({ pattern }) => `(${pattern.source})`).join("|"),
  "i",
);
/** As many prohibitions in one clause as are told apart. The last governs all the rest. */
const MAX_NEGATIONS = 8;
const CONDITION =
  /^\W*(?:if|when|unless|where|once|in case|to avoid|without|instead of|rather than)\b[^,:]{0,200}[,:]/i;

/** A longer paragraph is read in parts, which end with a line or a sentence where they can. */
const MAX_PARAGRAPH = 50_000;
const PART = new RegExp(`[^]{1,${MAX_PARAGRAPH}}(?:$|\\n|\\. )|[^]{${MAX_PARAGRAPH}}`, "g");

/** The full stop of an abbreviation, and the brackets around an address. */
const IDLE_MARK = /\.(?<=\b(?:e\.g|i\.e|etc|vs)\.)|<(?=URL\d+>)|>(?<=<URL\d+>)/g;
const EMPHASIS = /(?<!\S)([*_])([A-Za-z][A-Za-z ’']{0,40})\1(?!\w)/g;

/** Text without any of these names nothing. Each starts with a rare character, which is quick to find. */
const MAY_NAME =
  /[`/]|_[A-Z](?<=[A-Z]..)|\.\w(?<=\w..)|nstall|CLI|-g |[Rr]un |curl|wget|(?:CODE|URL|LINK)\d/;

const HAS_PIECE = /(?:CODE|URL)\d/;

export function mayName(text: string): boolean {
  return MAY_NAME.test(text);
}

/** The clauses of a paragraph that may name something, and that hold a piece or a verb. */
export function* clausesOf(paragraph: string, firstLine: number): Generator<Clause> {
  if (paragraph.length <= MAX_PARAGRAPH) return yield* clausesOfPart(paragraph, firstLine);
  const lineOf = lineFinder(paragraph, firstLine);
  for (const { 0: part, index } of paragraph.matchAll(PART)) {
    yield* clausesOfPart(part, lineOf(index));
  }
}

function* clausesOfPart(paragraph: string, firstLine: number): Generator<Clause> {
  const { masked, pieces } = mask(paragraph, firstLine), lineOf = lineFinder(masked, firstLine);
  const flat = masked.replaceAll("\n", " ");
  const ends = matchesOf(CLAUSE_END, flat).map((end) => end.index + end[0].length);
  let start = 0;
  for (const end of [...ends, flat.length]) {
    const from = start, text = flat.slice(from, start = end);
    if (mayName(text) && (HAS_PIECE.test(text) || hasVerb(text))) {
      yield {
        text: affirmed(text),
        pieces,
        lineOf: (at) => lineOf(from + at),
      };
    }
  }
}

/** Replaces inline code and addresses by numbered markers, so that only English is left. */
function mask(text: string, firstLine: number): { masked: string; pieces: Piece[] } {
  const lineOf = lineFinder(text, firstLine), pieces: Piece[] = [];
  const found = [
    ...codeSpans(text).map(({ text, start, end }) => ({ kind: "CODE", text, start, end })),
    ...links(text).map(({ label, target, start, end }) => (
      { kind: label ? "LINK" : "URL", text: target, start, end }
    )),
  ].sort((a, b) => a.start - b.start);
  let masked = "", at = 0;
  for (const { kind, text: content, start, end } of found) {
    if (start < at) continue;
    const isTool = kind === "CODE" && /^(?:WebFetch|curl|wget)$/.test(content);
    const breaks = "\n".repeat(lineOf(end) - lineOf(start));
    masked += text.slice(at, start) + (isTool ? content : kind + pieces.length) + breaks;
    pieces.push({ text: content.trim(), line: lineOf(start) });
    at = end;
  }
  const plain = withoutEmphasis(masked + text.slice(at));
  return { masked: plain.replace(IDLE_MARK, ""), pieces };
}

/** The part of a clause that no prohibition governs. A condition's "not" forbids nothing. */
export function affirmed(clause: string): string {
  const ban = BANNED.exec(clause);
  if (ban) {
    // It speaks of its own subject, and leaves an order that comes before that.
    const subject = matchesOf(ASIDE, clause.slice(0, ban.index)).at(-1)?.index ?? 0;
    return cut(clause.slice(0, subject));
  }
  const condition = CONDITION.exec(clause)?.[0] ?? "";
  return cut(condition) + cut(clause.slice(condition.length));
}

/** Blanks what prohibitions govern, and keeps every offset. */
function cut(text: string, depth = 1): string {
  const found = ANY_NEGATION.exec(text);
  if (!found) return text;
  const { until } = NEGATIONS.find((_, index) => found[index + 1] !== undefined) ?? {};
  const start = found.index + found[0].length;
  const resumed = depth < MAX_NEGATIONS ? until?.exec(text.slice(start)) : undefined;
  const end = resumed ? start + resumed.index + resumed[0].length : text.length;
  return `${text.slice(0, found.index).padEnd(end - 1)},${cut(text.slice(end), depth + 1)}`;
}

export function withoutEmphasis(text: string): string {
  const plain = text.includes("**") ? text.replaceAll("**", "") : text;
  return plain.includes("*") || plain.includes("_") ? plain.replace(EMPHASIS, "$2") : plain;
}
