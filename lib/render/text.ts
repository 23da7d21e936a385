// What all terminal reports share. Users' text must pass through `printable` on its way in.

import { formatCount } from "../core/limits.ts";

type Paint = (text: string) => string;

export interface Style {
  bold: Paint;
  dim: Paint;
  /** For what holds. */
  good: Paint;
  /** For what differs. */
  warn: Paint;
  /** For what could not be judged. */
  bad: Paint;
}

export function createStyle(colour: boolean): Style {
  const paint = (code: string): Paint => (text) => colour ? `\x1b[${code}m${text}\x1b[0m` : text;
  return {
    bold: paint("1"),
    dim: paint("2"),
    good: paint("1;32"),
    warn: paint("1;33"),
    bad: paint("1;31"),
  };
}

/** Controls, line separators, and the marks that reorder or hide the text around them. */
const UNPRINTABLE =
  // deno-lint-ignore no-control-regex
  /[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/;

/** Azure Pipelines and GitHub Actions obey `##[…]` wherever it stands in a log. */
const ESCAPED = new RegExp(`${UNPRINTABLE.source}|(?<=#)#(?=(?:vso)?\\[)`, "g");

/** Escapes every character that could move the cursor, start a line or disguise a name. */
export function printable(text: string): string {
  return text.replace(
    ESCAPED,
    (char) => char === "\n" ? "\\n" : char === "\t" ? "\\t" : unicodeEscape(char),
  );
}

/** Escapes the same characters in JSON text, whose meaning does not change. */
export function printableJson(json: string): string {
  return json.replace(ESCAPED, (char) => char === "\n" ? char : unicodeEscape(char));
}

/** GitHub Actions runs a line that starts with `::`. Only a finished text shows what starts a line. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*):(?=:)/gm, `$1${unicodeEscape(":")}`);
}

function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Renders the first `most` items, then one line that counts the rest. */
export function capped<T>(
  items: readonly T[],
  most: number,
  render: (item: T) => string,
): string[] {
  if (items.length <= most + 1) return items.map(render);
  return [...items.slice(0, most).map(render), `… and ${formatCount(items.length - most)} more`];
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Aligns rows in columns. Only a row's last cell may be coloured. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => widths[index] = Math.max(widths[index] ?? 0, cell.length));
  }
  return rows.map((row) =>
    row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ").trimEnd()
  );
}

/** Joins blocks of lines with a blank line between them, leaving out the empty ones. */
export function paragraphs(...blocks: readonly (readonly string[])[]): string {
  return `${
    blocks.filter((block) => block.length).map((block) => block.join("\n")).join("\n\n")
  }\n`;
}

/** Cuts text to `most` characters, and marks the cut. */
export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
