// Python and JavaScript as trees of tokens: enough to tell code from comments and strings.
// Broken code, as examples often are, still gives a tree.

import { quote } from "../../../core/errors.ts";
import { pastLimit } from "../../../core/limits.ts";
import { lineFinder } from "../../../core/markdown.ts";
import { MAX_CODE_NESTING } from "../../limits.ts";

export type Dialect = "python" | "javascript";

export type Token =
  /** Numbers and regular expressions are `other`. */
  | { kind: "name" | "mark" | "other"; text: string; line: number }
  /** A line end that may end a statement, with the indentation of the next line of code. */
  | { kind: "end"; text: "\n"; indent: number; line: number }
  /** `text` is the opening bracket. */
  | { kind: "group"; text: string; tokens: Token[]; line: number }
  /** `parts` are its text and, in a template or an f-string, its expressions. */
  | { kind: "string"; text: ""; parts: (string | Token[])[]; line: number };

const SKIPPED: Record<Dialect, RegExp> = {
  python: /[^\S\n]+|\\\n|#[^\n]*/y,
  javascript: /[^\S\n]+|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|#![^\n]*/y,
};
const OPENING_QUOTE: Record<Dialect, RegExp> = {
  python: /[rRbBfFuUtT]{0,2}(?:"""|'''|["'])/y,
  // The `'` of `<p>Don't</p>` opens nothing.
  javascript: /["`]|(?<![a-z])'|'(?!(?:t|s|re|ll|ve)[ <])/y,
};
const NAME = /[\p{L}_$#][\p{L}\p{N}_$]*/uy;
const MARK = /=>|[=!<>+*/%|&:-]==?|\|\||\?\?|\?\.|\.\.\.|[^]/y;
const REGULAR_EXPRESSION = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\/[a-z]*/y;
/** A line that starts with one of these continues the last. */
const CONTINUES = /^(?:\??\.|\|\||\?\?|[+?:])$/;
const CLOSERS = new Map([["(", ")"], ["[", "]"], ["{", "}"]]);
const ESCAPES = new Map([["n", "\n"], ["t", "\t"], ["\n", ""]]);

export function tokenise(text: string, dialect: Dialect, path: string, firstLine: number): Token[] {
  return new Tokeniser(text, dialect, path, lineFinder(text, firstLine)).readUntil("", 0);
}

class Tokeniser {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private readonly path: string,
    private readonly lineOf: (offset: number) => number,
  ) {}

  private take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Reads tokens through `closer`. Any other closing bracket ends a group too. */
  readUntil(closer: string, depth: number): Token[] {
    if (depth > MAX_CODE_NESTING) {
      const place = `${quote(this.path)}, line ${this.lineOf(this.at)},`;
      const remedy = "Close the brackets, or nest less deeply";
      throw pastLimit(`The nesting of brackets in ${place}`, `${MAX_CODE_NESTING} levels`, remedy);
    }
    const tokens: Token[] = [];
    const hasStatements = closer === "" || (closer === "}" && this.dialect === "javascript");
    while (this.at < this.text.length) {
      if (this.take(SKIPPED[this.dialect])) continue;
      const token = this.readToken(tokens.at(-1), depth);
      if (token.kind === "mark" && closer && ")]}".includes(token.text)) break;
      if (token.kind === "end" && !hasStatements) continue;
      const isJoined = token.kind === "end" || CONTINUES.test(token.text);
      if (isJoined && tokens.at(-1)?.kind === "end") tokens.pop();
      tokens.push(token);
    }
    return tokens;
  }

  private readToken(previous: Token | undefined, depth: number): Token {
    const line = this.lineOf(this.at), opening = this.take(OPENING_QUOTE[this.dialect]);
    if (opening) return { kind: "string", text: "", parts: this.readString(opening, depth), line };
    const name = this.take(NAME);
    if (name) return { kind: "name", text: name, line };
    const other = this.take(/\d[\w.]*/y) ??
      (this.mayStartRegex(previous) ? this.take(REGULAR_EXPRESSION) : undefined);
    if (other) return { kind: "other", text: other, line };
    const text = this.take(MARK) ?? "", closer = CLOSERS.get(text);
    if (closer) return { kind: "group", text, tokens: this.readUntil(closer, depth + 1), line };
    if (text !== "\n") return { kind: "mark", text, line };
    return { kind: "end", text, indent: this.take(/[ \t]+/y)?.length ?? 0, line };
  }

  private mayStartRegex(previous: Token | undefined): boolean {
    if (this.dialect !== "javascript" || this.text[this.at] !== "/") return false;
    if (!previous || previous.kind === "end") return true;
    return previous.kind === "mark"
      ? previous.text !== "<"
      : /^(?:return|case|typeof)$/.test(previous.text);
  }

  /** A one-line string that is never closed ends with its line. */
  private readString(opening: string, depth: number): (string | Token[])[] {
    const closer = opening.replace(/^\w+/, ""), prefix = opening.slice(0, -closer.length);
    const isRaw = /r/i.test(prefix), isFormat = /[ft]/i.test(prefix);
    const spansLines = closer.length === 3 || closer === "`";
    const parts: (string | Token[])[] = [];
    let text = "";
    for (;;) {
      text += this.take(/[^\\\n"'`${]+/y) ?? "";
      const char = this.text.charAt(this.at);
      if (char === "" || (char === "\n" && !spansLines)) break;
      if (this.text.startsWith(closer, this.at)) {
        this.at += closer.length;
        break;
      }
      if (char === "\\") {
        const escape = this.take(/\\[^]?/y) ?? "";
        text += isRaw ? escape : ESCAPES.get(escape.slice(1)) ?? escape.slice(1);
      } else if (isFormat && this.take(/\{\{/y)) text += "{";
      else if (closer === "`" && this.take(/\$\{/y)) {
        parts.push(text, this.readUntil("}", depth + 1));
        text = "";
      } else if (isFormat && char === "{") {
        parts.push(text, this.readField(depth));
        text = "";
      } else text += this.text.charAt(this.at++);
    }
    return [...parts, text];
  }

  /** An f-string's field is cut out first, since its format, as in `{n:#x}`, is not code. */
  private readField(depth: number): Token[] {
    const line = this.lineOf(this.at), field = this.take(/\{[^{}\n]{0,500}\}|\{/y) ?? "";
    const inner = new Tokeniser(field.slice(1, -1), "python", this.path, () => line);
    return inner.readUntil("}", depth + 1);
  }
}
