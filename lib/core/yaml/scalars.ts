// YAML's three kinds of scalar: plain, quoted and block.

import { quote } from "../errors.ts";
import type { TreeScalar } from "../tree.ts";
import type { Cursor } from "../cursor.ts";

export const QUOTE_IT = "Put the whole value in quotes";

const ESCAPES = new Map(Object.entries({
  "0": "\0",
  a: "\x07",
  b: "\b",
  t: "\t",
  "\t": "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1b",
  " ": " ",
  '"': '"',
  "/": "/",
  "\\": "\\",
  N: "\x85",
  _: "\xa0",
  L: "\u2028",
  P: "\u2029",
}));

/** The text of a line up to a comment; in a flow collection, also up to its punctuation. */
const PLAIN_LINE = /(?:[^\n#]|(?<![ \t\n])#)*/y;
const PLAIN_FLOW_LINE = /(?:[^\n#:,[\]{}]|(?<![ \t\n])#|:(?![\s,[\]{}]|$))*/y;
const LINE_BREAKS = /\n[ \t\n]*/y;

/** One line break folds into a space, and each further one is kept. */
function fold(breaks: string): string {
  return "\n".repeat(breaks.split("\n").length - 2) || " ";
}

function indentAfter(breaks: string): number {
  return /^ */.exec(breaks.slice(breaks.lastIndexOf("\n") + 1))?.[0].length ?? 0;
}

/** Refuses what cannot start a plain scalar. */
export function requirePlainStart(cursor: Cursor): void {
  if (!cursor.peek(/[@`%,\]}|>&*!]|[-:?](?=\s|$)/y)) return;
  throw cursor.invalid(`a YAML value cannot start with ${quote(cursor.char)}`, QUOTE_IT);
}

/** Reads a plain scalar, which goes on over the lines indented more than `indent`. */
export function readPlain(cursor: Cursor, indent: number, within: "block" | "flow"): TreeScalar {
  requirePlainStart(cursor);
  const { line } = cursor;
  let text = "", gap = "";
  for (;;) {
    const piece = cursor.take(within === "block" ? PLAIN_LINE : PLAIN_FLOW_LINE)?.trimEnd();
    if (!piece) break;
    if (/:(?:[ \t]|$)/.test(piece)) {
      const remedy = `${QUOTE_IT}, or check the indentation`;
      throw cursor.invalid('an unquoted YAML value holds ": "', remedy);
    }
    text += gap + piece;
    const breaks = cursor.peek(LINE_BREAKS);
    if (!breaks || indentAfter(breaks) <= indent) break;
    cursor.take(LINE_BREAKS);
    gap = fold(breaks);
  }
  return { kind: "scalar", text, plain: true, line };
}

export function readQuoted(cursor: Cursor, indent: number): TreeScalar {
  const { line } = cursor, single = cursor.take(/['"]/y) === "'";
  let text = "";
  for (;;) {
    const run = cursor.take(single ? /[^'\n]*/y : /[^"\\\n]*/y) ?? "";
    // In double quotes, a backslash joins its line to the next.
    const isJoined = !single && cursor.take(/\\(?=\n)/y), breaks = cursor.take(LINE_BREAKS);
    text += breaks && !isJoined ? run.trimEnd() + fold(breaks) : run;
    if (!cursor.char || (breaks && indentAfter(breaks) <= indent)) {
      throw cursor.invalid("a quote is never closed", "Close it, and indent its later lines", line);
    }
    if (breaks) continue;
    if (single && cursor.take(/''/y)) text += "'";
    else if (cursor.take(/\\/y)) text += readEscape(cursor);
    else break;
  }
  cursor.take(/['"]/y);
  return { kind: "scalar", text, plain: false, line };
}

function readEscape(cursor: Cursor): string {
  const hex = cursor.take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y);
  if (hex) return String.fromCodePoint(parseInt(hex.slice(1), 16));
  const escaped = ESCAPES.get(cursor.take(/./y) ?? "");
  if (escaped !== undefined) return escaped;
  throw cursor.invalid(
    "unknown escape in double quotes",
    "Double the backslash, or use single quotes",
  );
}

/** Reads a `|` or `>` scalar. Its `line` is that of its first line of text. */
export function readBlockScalar(cursor: Cursor, indent: number): TreeScalar {
  const header = cursor.take(/[|>](?:[+-][1-9]?|[1-9][+-]?)?/y) ?? "";
  if (cursor.take(/(?:[ \t]+(?:#[^\n]*)?)?(?=\n|$)/y) === undefined) {
    throw cursor.invalid(`text follows ${quote(header)} on its line`, QUOTE_IT);
  }
  const line = cursor.line + 1, stated = /\d/.exec(header)?.[0], lines: string[] = [];
  let margin = stated ? Math.max(indent, 0) + Number(stated) : undefined, widestBlank = 0;
  for (let next; (next = cursor.peek(/\n(?!$)[^\n]*/y)?.slice(1)) !== undefined;) {
    const spaces = next.search(/[^ ]/);
    if (spaces >= 0 && spaces < (margin ??= Math.max(spaces, indent + 1))) break;
    if (margin === undefined) widestBlank = Math.max(widestBlank, next.length);
    else if (widestBlank > margin) {
      throw cursor.invalid("a blank line is indented more than the text after it", "Empty it");
    }
    lines.push(next.slice(margin ?? Infinity));
    cursor.take(/\n[^\n]*/y);
  }
  const body = lines.slice(0, lines.findLastIndex((text) => text !== "") + 1);
  const kept = header.includes("+") ? lines.length - body.length : 0;
  const ending = header.includes("-") ? "" : "\n".repeat(kept + Number(body.length > 0));
  const text = header.startsWith("|") ? body.join("\n") : foldLines(body);
  return { kind: "scalar", text: text + ending, plain: false, line };
}

/** Lines are joined by spaces, except around blank and further indented ones. */
function foldLines(lines: readonly string[]): string {
  let text = "", previous: string | undefined, blanks = 0;
  for (const line of lines) {
    if (line === "") {
      blanks++;
      continue;
    }
    if (previous === undefined) text += "\n".repeat(blanks);
    else if (/^[ \t]/.test(previous) || /^[ \t]/.test(line)) text += "\n".repeat(blanks + 1);
    else text += "\n".repeat(blanks) || " ";
    text += line;
    previous = line;
    blanks = 0;
  }
  return text;
}
