// Python and JavaScript as trees of tokens: enough to tell code from comments and strings.
// Broken code, as examples often are, still gives a tree.

import { quote } from "../../../core/errors.ts";
import { names } from "../../../core/names.ts";
import { formatCount, KIB, pastLimit } from "../../../core/limits.ts";
import { MAX_CODE_GROUPS, MAX_CODE_NESTING } from "../../limits.ts";

export type Dialect = "python" | "javascript";

/** All kinds have all members, since the engine reads objects of one shape fastest. */
export interface Token {
  /** Numbers and regular expressions are `other`. An `end` is a line end that may end a statement. */
  kind: "name" | "mark" | "other" | "end" | "group" | "string";
  /** Of a group, its opening bracket. Empty for a string. */
  text: string;
  /** Where a name, a group or a string starts. The other kinds have 0, and are shared. */
  line: number;
  /** After an `end`, the indentation of the next line of code. */
  indent: number;
  /** What a group holds. */
  tokens: readonly Token[];
  /** A string's text and, in a template or an f-string, its expressions. */
  parts: readonly StringPart[];
}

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
/** The second characters of the marks that have several. */
const MARK_GOES_ON = "=>|?.";
const REGULAR_EXPRESSION = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\/[a-z]*/y;
/** A line that starts with one of these continues the last. */
const CONTINUES = names(". ?. || ?? + ? :");
const ESCAPES = new Map([["n", "\n"], ["t", "\t"], ["\n", ""]]);

const SECTION_TOKENS = 10_000, MAX_KEPT_SECTIONS = 10;
const LONG_TEXT = 512 * KIB, MAX_SHARED_WORDS = 10_000;

const NONE: readonly never[] = [];
const ASCII_MARKS = Array.from(
  { length: 128 },
  (_, code) => token("mark", String.fromCharCode(code)),
);
const LINE_ENDS = Array.from({ length: 200 }, (_, indent) => token("end", "\n", 0, indent));

function token(kind: Token["kind"], text: string, line = 0, indent = 0): Token {
  return { kind, text, line, indent, tokens: NONE, parts: NONE };
}

export function group(bracket: string, tokens: readonly Token[], line: number): Token {
  return { kind: "group", text: bracket, line, indent: 0, tokens, parts: NONE };
}

function string(parts: readonly StringPart[], line: number): Token {
  return { kind: "string", text: "", line, indent: 0, tokens: NONE, parts };
}

/** The token before a place. A negative index would make every later look-up slow. */
export function before(tokens: readonly Token[], at: number): Token | undefined {
  return at > 0 ? tokens[at - 1] : undefined;
}

/**
 * The tokens of a text, in sections that each end between two statements of the top level. A text
 * of many sections is tokenised anew for each pass, so that it is never in memory as a whole.
 */
export function tokenise(text: string, dialect: Dialect, path: string, firstLine: number): Code {
  const sections = (): Generator<readonly Token[]> => {
    const words = text.length > LONG_TEXT ? new Map() : undefined;
    return new Tokeniser(text, dialect, { path, groups: 0, words }, firstLine).readSections();
  };
  const kept: (readonly Token[])[] = [];
  for (const section of sections()) {
    if (kept.push(section) > MAX_KEPT_SECTIONS) return { [Symbol.iterator]: sections };
  }
  return kept;
}

/** What the tokenisers of one file share. */
interface Source {
  path: string;
  /** The strings and brackets of the section being read. */
  groups: number;
  /** In a long text, the last token for each word, which a later one may share. */
  words: Map<string, Token> | undefined;
}

class Tokeniser {
  private at = 0;
  private readonly end: number;
  private nextBreak: number;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private readonly file: Source,
    private lineNumber: number,
  ) {
    this.end = text.length;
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
    while (this.at < this.end) {
      yield this.readUntil("", 0);
      this.file.groups = 0;
    }
  }

  /** Reads tokens through `closer`. Any other closing bracket ends a group too. */
  private readUntil(closer: string, depth: number): readonly Token[] {
    this.requireRoom(depth);
    const tokens: Token[] = [];
    const hasStatements = closer === "" || (closer === "}" && this.dialect === "javascript");
    while (this.at < this.end) {
      const previous = before(tokens, tokens.length), token = this.readToken(previous, depth);
      if (!token || (token.kind === "end" && !hasStatements)) continue;
      if (closer && (token.text === ")" || token.text === "]" || token.text === "}")) break;
      if (previous?.kind === "end" && (token.kind === "end" || CONTINUES.has(token.text))) {
        tokens.pop();
      }
      tokens.push(token);
      if (!closer && tokens.length > SECTION_TOKENS && this.endsSection(token, previous)) break;
    }
    // A copy has no room to grow, which in a short list is most of its size.
    return tokens.length === 0 ? NONE : closer ? tokens.slice() : tokens;
  }

  private endsSection(token: Token, previous: Token | undefined): boolean {
    const isLineEnd = token.kind === "end" && token.indent === 0 &&
      (previous?.kind !== "mark" || previous.text === ";");
    const isEnd = isLineEnd || (token.text === ";" && this.dialect === "javascript");
    return isEnd && /\w/.test(this.text.charAt(this.at));
  }

  /** A long text has millions of tokens, so one that repeats is made once. */
  private word(kind: Token["kind"], text: string, line = 0): Token {
    const { words } = this.file, last = words?.get(text);
    if (last?.line === line) return last;
    const made = token(kind, last?.text ?? text, line);
    if (words?.size === MAX_SHARED_WORDS) words.clear();
    words?.set(text, made);
    return made;
  }

  private readMark(): Token {
    const mayGoOn = MARK_GOES_ON.includes(this.text.charAt(this.at + 1));
    const text = mayGoOn ? this.take(MARK) ?? "" : this.text.charAt(this.at++);
    return (text.length === 1 && ASCII_MARKS[text.charCodeAt(0)]) || this.word("mark", text);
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
        const start = ++this.at;
        while (this.text[this.at] === " " || this.text[this.at] === "\t") this.at++;
        return LINE_ENDS[this.at - start] ?? token("end", "\n", 0, this.at - start);
      }
      case "(":
      case "[":
      case "{": {
        const line = this.line();
        this.at++;
        const tokens = this.readUntil(char === "(" ? ")" : char === "[" ? "]" : "}", depth + 1);
        return group(char, tokens, line);
      }
      case ")":
      case "]":
      case "}":
      case ",":
      case ".":
      case ":":
      case "=":
        return this.readMark();
      default:
        return this.readWord(previous, depth);
    }
  }

  private readWord(previous: Token | undefined, depth: number): Token | undefined {
    const line = this.line(), plain = this.take(ASCII_NAME);
    if (plain) return this.word("name", plain, line);
    if (this.take(SKIPPED[this.dialect])) return undefined;
    const opening = this.take(OPENING_QUOTE[this.dialect]);
    if (opening) return string(this.readString(opening, depth), line);
    const name = this.take(NAME);
    if (name) return token("name", name, line);
    const other = this.take(/\d[\w.]*/y) ??
      (this.mayStartRegex(previous) ? this.take(REGULAR_EXPRESSION) : undefined);
    return other ? this.word("other", other) : this.readMark();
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
