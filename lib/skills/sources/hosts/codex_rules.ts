// Codex's `*.rules`. They are Starlark, of which only calls of `prefix_rule` on literals are read.

import { Cursor } from "../../../core/cursor.ts";
import { attempt, WaybillError } from "../../../core/errors.ts";
import { parseJsonc } from "../../../core/jsonc.ts";
import { TreeField } from "../../../core/tree_field.ts";
import { MAX_RULES } from "../../limits.ts";
import type { Declarations, Format } from "../declarations.ts";
import { decided, type Decision } from "../readers.ts";

const DECISIONS = new Map<unknown, Decision>([
  [undefined, "allow"],
  ["allow", "allow"],
  ["prompt", "ask"],
  ["forbidden", "deny"],
]);
const REMEDY = "Correct the rule";

export const codexRules: Format = (text, into) => {
  const cursor = new Cursor(text, into.path);
  for (cursor.take(/\s+/y); cursor.char; cursor.take(/\s+/y)) {
    const { line } = cursor, tokens = readStatement(cursor);
    if (tokens.length === 0 || statePrefixRule(tokens, line, into)) continue;
    into.unknown.push({ key: tokens[0] ?? "", value: tokens.join(" "), line });
  }
};

/** The tokens up to the first line end outside brackets, with each string spelt as in JSON. */
function readStatement(cursor: Cursor): string[] {
  const tokens: string[] = [], { line } = cursor;
  for (let depth = 0; depth > 0 || (cursor.char && cursor.char !== "\n");) {
    if (!cursor.char) throw cursor.invalid("a bracket is never closed", REMEDY, line);
    if (cursor.take(/[^\S\n]+|\n|#.*/y)) continue;
    const token = cursor.peek(/["']/y) ? readString(cursor) : cursor.take(/\w+|[^]/y) ?? "";
    depth += /^[([{]/.test(token) ? 1 : /^[)\]}]/.test(token) ? -1 : 0;
    tokens.push(token);
  }
  return tokens;
}

function readString(cursor: Cursor): string {
  const { line } = cursor, mark = cursor.take(/"""|'''|["']/y) ?? "";
  let text = "";
  while (!cursor.text.startsWith(mark, cursor.at)) {
    const piece = cursor.take(mark.length === 3 ? /[^"'\\]+|\\?[^]/y : /[^"'\\\n]+|\\?./y);
    if (!piece) throw cursor.invalid("a quote is never closed", REMEDY, line);
    text += piece.replace(/^\\(["'\\])$/, "$1");
  }
  cursor.at += mark.length;
  return JSON.stringify(text);
}

/** False if the statement is anything but such a call. */
function statePrefixRule(tokens: readonly string[], line: number, into: Declarations): boolean {
  if (tokens[0] !== "prefix_rule" || tokens[1] !== "(" || tokens.at(-1) !== ")") return false;
  // Named arguments with literal values are a JSON object in other punctuation.
  const members = tokens.slice(2, -1).map((token, at, all) =>
    all[at + 1] === "=" ? JSON.stringify(token) : token === "=" ? ":" : token
  );
  const parsed = attempt(() => parseJsonc(`{${members.join(" ")}}`, into.path));
  if (parsed instanceof WaybillError) return false;
  const call = new TreeField(parsed.root, into.path), pattern = call.get("pattern");
  const decision = DECISIONS.get(call.get("decision")?.value);
  if (!decision || pattern?.node.kind !== "list") return false;
  let prefixes = [""];
  for (const word of pattern.items()) {
    // A list in a pattern gives the words that may stand at that place.
    const choices = word.leaves();
    if (prefixes.length * choices.length > MAX_RULES) return false;
    prefixes = prefixes.flatMap((prefix) => choices.map(({ value }) => `${prefix}${value} `));
  }
  for (const prefix of prefixes) {
    into.grant(decided(decision, { tool: "prefix_rule", detail: `${prefix}*` }, line));
  }
  return true;
}
