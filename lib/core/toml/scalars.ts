// TOML's strings, numbers, booleans and dates.

// deno-lint-ignore-file no-control-regex

import type { Cursor } from "../cursor.ts";
import type { TreeScalar } from "../tree.ts";

export const REMEDY = "Correct the TOML";

const ESCAPES = new Map(
  Object.entries({ b: "\b", t: "\t", n: "\n", f: "\f", r: "\r", e: "\x1b", '"': '"', "\\": "\\" }),
);
const CODE_POINT = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/y;
/** Text that stands for itself in every kind of string. */
const ORDINARY = /[^"'\\\x00-\x08\n-\x1f\x7f]+/y;

/** A value that is not a string. Only a date has a space in it, before its time. */
const BARE_VALUE = /\d{4}-\d\d-\d\d \d\d:[\w:.+-]{1,100}|[\w:.+-]{1,1000}/y;
const DIGITS = String.raw`\d(?:_?\d)*`;
const DECIMAL = String.raw`(?:0|[1-9](?:_?\d)*)(?:\.${DIGITS})?(?:[eE][+-]?${DIGITS})?`;
const OTHER_BASE = "0x[0-9a-fA-F](?:_?[0-9a-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*";
const DATE = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const MINUTE = String.raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const TIME = String.raw`${MINUTE}(?::(?:[0-5]\d|60)(?:\.\d+)?)?`;
const MOMENT = `${DATE}(?:[Tt ]${TIME}(?:[Zz]|[+-]${MINUTE})?)?|${TIME}`;
const VALID_BARE_VALUE = new RegExp(
  `^(?:true|false|[+-]?(?:${DECIMAL}|inf|nan)|${OTHER_BASE}|${MOMENT})$`,
);

/** Reads a number, a boolean or a date, which keeps its spelling but for underscores. */
export function readBareValue(cursor: Cursor): TreeScalar {
  const text = cursor.peek(BARE_VALUE);
  if (text === undefined) throw cursor.expected("a value", REMEDY);
  if (!VALID_BARE_VALUE.test(text)) {
    throw cursor.invalid("a value is not a number, a boolean or a date", "Put text in quotes");
  }
  cursor.take(BARE_VALUE);
  return { kind: "scalar", text: text.replaceAll("_", ""), plain: true, line: cursor.line };
}

/** Reads a string in any of the four quotings. Its `line` is that of its first line of text. */
export function readString(cursor: Cursor): TreeScalar {
  const opener = cursor.take(/"""|'''|["']/y) ?? "", mark = opener.charAt(0);
  const isMultiline = opener.length === 3, openedOn = cursor.line;
  const closer = isMultiline ? /"{3,5}|'{3,5}/y : /["']/y;
  if (isMultiline) cursor.take(/\n/y);
  const { line } = cursor;
  for (let text = "";;) {
    text += cursor.take(ORDINARY) ?? "";
    const { char } = cursor, closing = char === mark && cursor.take(closer);
    // Up to two quotes before the closing three belong to the text.
    if (closing) return { kind: "scalar", text: text + closing.slice(3), plain: false, line };
    if (char === "\\" && mark === '"') text += readEscape(cursor, isMultiline);
    else if (char === "" || (char === "\n" && !isMultiline)) {
      throw cursor.invalid("a quote is never closed", `Close it with ${opener}`, openedOn);
    } else if (cursor.take(/["'\\\n]/y)) text += char;
    else throw cursor.invalid("a string holds a control character", "Write it as an escape");
  }
}

function readEscape(cursor: Cursor, isMultiline: boolean): string {
  if (isMultiline && cursor.take(/\\[ \t]*\n[ \t\n]*/y)) return "";
  cursor.take(/\\/y);
  const hex = cursor.take(CODE_POINT), point = parseInt(hex?.slice(1) ?? "", 16);
  if (point < 0xd800 || (point > 0xdfff && point <= 0x10ffff)) return String.fromCodePoint(point);
  const escaped = hex ? undefined : ESCAPES.get(cursor.take(/./y) ?? "");
  if (escaped !== undefined) return escaped;
  throw cursor.invalid("unknown escape", "Double the backslash, or use single quotes");
}
