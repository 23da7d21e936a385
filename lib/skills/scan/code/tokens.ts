// Python and JavaScript as trees of tokens: enough to tell code from comments and strings.
// Broken code, as examples often are, still gives a tree.

import { quote } from "../../../core/errors.ts";
import { names } from "../../../core/names.ts";
import { formatCount, KIB, pastLimit } from "../../../core/limits.ts";
import { MAX_CODE_GROUPS, MAX_CODE_NESTING } from "../../limits.ts";

export type Dialect = "python" | "javascript";

export type Token =
  | { kind: "name"; text: string; line: number }
  /** Numbers and regular expressions are `other`. */
  | { kind: "mark" | "other"; text: string }
  /** A line end that may end a statement, with the indentation of the next line of code. */
  | { kind: "end"; text: "\n"; indent: number }
  /** `text` is the opening bracket. */
  | { kind: "group"; text: string; tokens: readonly Token[]; line: number }
  /** `parts` are its text and, in a template or an f-string, its expressions. */
  | { kind: "string"; text: ""; parts: readonly StringPart[]; line: number };

export type Code = Iterable<readonly Token[]>;
export type StringPart = string | readonly Token[];

const SKIPPED: Record<Dialect, RegExp> = {
  python: /[^\S\n]+|\\\n|#[^\n]*/y,
  javascript: /[^\S\n]+|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|#![^\n]*/y,
};
const OPENING_QUOTE: Record<Dialect, RegExp> = {
  python: /[rRbBfFuUtT]{0,2}(?:"""|'''|["'])/y,
  // The `'` of `<p>Don't</p>` opens nothing.
  javascript: /["`]|(?<![a-z])'|'(?!(?:t|s|re|ll|ve)[ <])/y,
};
const ASCII_NAME = /[A-Za-z_][\w$]*(?![\w$"'\x80-\uffff])/y;
const NAME = /[\p{L}_$#][\p{L}\p{N}_$]*/uy;
const MARK = /=>|[=!<>+*/%|&:-]==?|\|\||\?\?|\?\.|\.\.\.|[^]/y;
const REGULAR_EXPRESSION = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\/[a-z]*/y;
/** A line that starts with one of these continues the last. */
const CONTINUES = names(". ?. || ?? + ? :");
const ESCAPES = new Map([["n", "\n"], ["t", "\t"], ["\n", ""]]);

const MAX_KEPT_TEXT = 512 * KIB, SECTION_TOKENS = 10_000, MAX_SHARED_WORDS = 10_000;

/** Tokens that have no line are made once, and shared. */
const MARKS = new Map<string, Token>();
const LINE_ENDS = Array.from({ length: 200 }, (_, indent) => lineEnd(indent));
const NO_TOKENS: readonly Token[] = [];

function lineEnd(indent: number): Token {
  return { kind: "end", text: "\n", indent };
}

function mark(text: string): Token {
  const token = MARKS.get(text) ?? { kind: "mark", text };
  if (text < "\x80") MARKS.set(text, token);
  return token;
}

/** The token before a place. A negative index would make every later look-up slow. */
export function before(tokens: readonly Token[], at: number): Token | undefined {
  return at > 0 ? tokens[at - 1] : undefined;
}

/**
 * The tokens of a text, in sections that each end between two statements of the top level. A long
 * text is tokenised anew for each pass, so that it is never in memory as a whole.
 */
export function tokenise(text: string, dialect: Dialect, path: string, firstLine: number): Code {
  const sections = (): Generator<readonly Token[]> =>
    new Tokeniser(text, dialect, { path, groups: 0, words: new Map() }, firstLine).readSections();
  return text.length > MAX_KEPT_TEXT ? { [Symbol.iterator]: sections } : [...sections()];
}

/** What the tokenisers of one file share. */
interface Source {
  path: string;
  /** The strings and brackets of the section being read. */
  groups: number;
  /** The last token for each name and number, which a later one may share. */
  words: Map<string, Token>;
}

class Tokeniser {
  private at = 0;
  private nextBreak: number;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private readonly file: Source,
    private lineNumber: number,
  ) {
    this.nextBreak = text.indexOf("\n");
  }

  private line(): number {
    while (this.nextBreak >= 0 && this.nextBreak < this.at) {
      this.nextBreak = this.text.indexOf("\n", this.nextBreak + 1);
      this.lineNumber++;
    }
    return this.lineNumber;
  }

  private take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  *readSections(): Generator<readonly Token[]> {
    while (this.at < this.text.length) {
      yield this.readUntil("", 0);
      this.file.groups = 0;
    }
  }

  /** Reads tokens through `closer`. Any other closing bracket ends a group too. */
  private readUntil(closer: string, depth: number): readonly Token[] {
    this.requireRoom(depth);
    const tokens: Token[] = [];
    const hasStatements = closer === "" || (closer === "}" && this.dialect === "javascript");
    while (this.at < this.text.length) {
      const previous = before(tokens, tokens.length), token = this.readToken(previous, depth);
      if (!token || (token.kind === "end" && !hasStatements)) continue;
      if (token.kind === "mark" && closer && ")]}".includes(token.text)) break;
      if (previous?.kind === "end" && (token.kind === "end" || CONTINUES.has(token.text))) {
        tokens.pop();
      }
      tokens.push(token);
      if (!closer && tokens.length > SECTION_TOKENS && this.endsSection(token, previous)) break;
    }
    // A copy has no room to grow, which in a short list is most of its size.
    return tokens.length === 0 ? NO_TOKENS : closer ? tokens.slice() : tokens;
  }

  private endsSection(token: Token, previous: Token | undefined): boolean {
    const isLineEnd = token.kind === "end" && token.indent === 0 &&
      (previous?.kind !== "mark" || previous.text === ";");
    const isEnd = isLineEnd || (token.text === ";" && this.dialect === "javascript");
    return isEnd && /\w/.test(this.text.charAt(this.at));
  }

  /** A token for a name or a number, made of as little that is new as can be. */
  private word(kind: "name" | "other", text: string, line: number): Token {
    const { words } = this.file, last = words.get(text);
    if (last && (last.kind !== "name" || last.line === line)) return last;
    const token: Token = kind === "name"
      ? { kind, text: last?.text ?? text, line }
      : { kind, text };
    if (words.size >= MAX_SHARED_WORDS) words.clear();
    words.set(text, token);
    return token;
  }

  private requireRoom(depth: number): void {
    if (depth <= MAX_CODE_NESTING && ++this.file.groups <= MAX_CODE_GROUPS) return;
    const place = `${quote(this.file.path)}, line ${this.line()},`;
    if (depth > MAX_CODE_NESTING) {
      const remedy = "Close the brackets, or nest less deeply";
      throw pastLimit(`The nesting of brackets in ${place}`, `${MAX_CODE_NESTING} levels`, remedy);
    }
    const subject = `The number of strings and brackets of the statement in ${place}`;
    throw pastLimit(subject, formatCount(MAX_CODE_GROUPS), "Move the data into a file of its own");
  }

  /** Reads a token, or passes over space or a comment. The commonest cases need no pattern. */
  private readToken(previous: Token | undefined, depth: number): Token | undefined {
    const char = this.text.charAt(this.at);
    switch (char) {
      case " ":
        this.at++;
        return undefined;
      case "\n": {
        this.at++;
        const indent = this.take(/[ \t]+/y)?.length ?? 0;
        return LINE_ENDS[indent] ?? lineEnd(indent);
      }
      case "(":
      case "[":
      case "{": {
        const line = this.line();
        this.at++;
        const tokens = this.readUntil(char === "(" ? ")" : char === "[" ? "]" : "}", depth + 1);
        return { kind: "group", text: char, tokens, line };
      }
      case ")":
      case "]":
      case "}":
      case ",":
        this.at++;
        return mark(char);
      case ".":
      case ":":
      case "=":
        return mark(this.take(MARK) ?? char);
      default:
        return this.readWord(previous, depth);
    }
  }

  private readWord(previous: Token | undefined, depth: number): Token | undefined {
    const line = this.line(), plain = this.take(ASCII_NAME);
    if (plain) return this.word("name", plain, line);
    if (this.take(SKIPPED[this.dialect])) return undefined;
    const opening = this.take(OPENING_QUOTE[this.dialect]);
    if (opening) return { kind: "string", text: "", parts: this.readString(opening, depth), line };
    const name = this.take(NAME);
    if (name) return { kind: "name", text: name, line };
    const other = this.take(/\d[\w.]*/y) ??
      (this.mayStartRegex(previous) ? this.take(REGULAR_EXPRESSION) : undefined);
    return other ? this.word("other", other, line) : mark(this.take(MARK) ?? "");
  }

  private mayStartRegex(previous: Token | undefined): boolean {
    if (this.dialect !== "javascript" || this.text[this.at] !== "/") return false;
    if (!previous || previous.kind === "end") return true;
    return previous.kind === "mark"
      ? previous.text !== "<"
      : /^(?:return|case|typeof)$/.test(previous.text);
  }

  /** A one-line string that is never closed ends with its line. */
  private readString(opening: string, depth: number): StringPart[] {
    this.requireRoom(depth);
    const closer = opening.length === 1 ? opening : opening.replace(/^\w+/, "");
    const prefix = opening.slice(0, -closer.length).toLowerCase();
    const isRaw = prefix.includes("r"), isFormat = prefix.includes("f") || prefix.includes("t");
    const spansLines = closer.length === 3 || closer === "`";
    const parts: StringPart[] = [];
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
    return parts.length === 0 ? [text] : parts.concat(text);
  }

  /** An f-string's field is cut out first, since its format, as in `{n:#x}`, is not code. */
  private readField(depth: number): readonly Token[] {
    const line = this.line(), field = this.take(/\{[^{}\n]{0,500}\}|\{/y) ?? "";
    const inner = new Tokeniser(field.slice(1, -1), "python", this.file, line);
    return inner.readUntil("}", depth + 1);
  }
}
