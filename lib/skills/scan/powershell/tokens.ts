// PowerShell as words and marks: enough to tell commands from comments, strings and blocks.

import { lineFinder } from "../../../core/markdown.ts";

export interface Token {
  /** `expandable` is in double quotes, and `literal` in single ones. */
  kind: "word" | "expandable" | "literal" | "open" | "close" | "pipe" | "end";
  /** Without its quotes. */
  text: string;
  line: number;
}

/** Tried in order. The first group, if there is one, is the token's text. */
const PATTERNS: readonly (readonly [Token["kind"] | "skip", RegExp])[] = [
  ["skip", /[^\S\n]+|`\n|<#[^]*?(?:#>|$)|#.*|,\s*/y],
  ["expandable", /@"\n([^]*?)(?:\n"@|$)/y],
  ["literal", /@'\n([^]*?)(?:\n'@|$)/y],
  ["expandable", /"([^"`]*(?:(?:`[^]|"")[^"`]*){0,1000})"?/y],
  ["literal", /'([^']*)'?/y],
  ["end", /[\n;]|&&|\|\|/y],
  ["pipe", /\|\s*/y],
  ["open", /[$@]?\(|@?\{/y],
  ["close", /[)}]/y],
  [
    "word",
    /[-+?]?=|[\d*]?>>?(?:&\d)?|\$[\w:]+(?=[-+]?=)|[^\s;,|(){}"'>]+(?:(?<=\$)\{[\w:]+\}[^\s;,|(){}"'>]*){0,8}/y,
  ],
];

export function* tokensOf(text: string, firstLine: number): Generator<Token> {
  const lineOf = lineFinder(text, firstLine);
  for (let at = 0; at < text.length;) {
    const [kind, match] = matchAt(text, at);
    if (kind !== "skip") yield { kind, text: match?.[1] ?? match?.[0] ?? "", line: lineOf(at) };
    at += match?.[0].length ?? 1;
  }
}

function matchAt(text: string, at: number): [Token["kind"] | "skip", RegExpExecArray?] {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) return [kind, match];
  }
  return ["skip"];
}
