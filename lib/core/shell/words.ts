// The lower half of the shell parser: quoting and expansions.

import { quote } from "../errors.ts";
import { formatCount, pastLimit } from "../limits.ts";
import type { Command, Part, Word } from "./syntax.ts";

const MAX_NESTING = 64;
/** The words, quotes and expansions of one command, with all that is nested in it. */
const MAX_PIECES = 500_000;

/** Where a word stands, which decides what ends it and which quotes count. */
type Context = "bare" | "double" | "braces" | "document";

const ORDINARY: Record<Context, RegExp> = {
  bare: /[^ \t\r\n;&|<>()'"`$\\]+/y,
  double: /[^"`$\\]+/y,
  braces: /[^}'"`$\\]+/y,
  document: /[^`$\\]+/y,
};
const VARIABLE = /[A-Za-z_]\w*|[\d@*#?$!-]/y;
const BRACED_VARIABLE = /[#!]?(?:\w+|[@*#?$!-])/y;
const VARIABLE_OPERATOR = /:?[-=+?]|##?|%%?|\/\/?|:/y;
const SINGLE_ESCAPES = new Map([["n", "\n"], ["t", "\t"], ["r", "\r"]]);

export function emptyWord(line: number): Word {
  return { text: "", literal: true, quoted: false, glob: false, parts: [], line };
}

export function appendPart(word: Word, part: Part): void {
  const last = word.parts.at(-1);
  if (part.kind === "text" && last?.kind === "text") last.text += part.text;
  else if (last) word.parts.push(part);
  // Most words have one part, and a list that was pushed to keeps room for many.
  else word.parts = [part];
  word.text += part.text;
  word.literal &&= part.kind === "text";
}

/** A cursor over shell text that only moves forward, and reads words. */
export abstract class WordReader {
  protected at = 0;
  private counted = 0;
  private readonly lastQuote: Record<"'" | '"' | "`", number>;

  /** @param script Names the text in errors, and counts the pieces of the command being read. */
  constructor(
    protected readonly text: string,
    protected readonly script: { name: string; pieces: number },
    private lineNumber: number,
    protected depth: number,
  ) {
    const last = (char: string): number => text.lastIndexOf(char);
    this.lastQuote = { "'": last("'"), '"': last('"'), "`": last("`") };
  }

  /** Reads commands up to and including the `)` that closes them. */
  protected abstract readParenthesised(): Command[];
  /** Parses other text, one level deeper. */
  protected abstract parseInner(text: string, line: number): Command[];

  protected line(): number {
    for (; this.counted < this.at; this.counted++) {
      if (this.text.charCodeAt(this.counted) === 10) this.lineNumber++;
    }
    return this.lineNumber;
  }

  /** Consumes a match of a sticky pattern. */
  protected take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    return this.text.slice(this.at, this.at = pattern.lastIndex);
  }

  /** Consumes one character, if it is the next. */
  protected skip(char: string): boolean {
    if (this.text[this.at] !== char) return false;
    this.at++;
    return true;
  }

  protected countPiece(): void {
    if (++this.script.pieces <= MAX_PIECES) return;
    const subject = `The shell command in ${quote(this.script.name)}, line ${this.line()},`;
    throw pastLimit(subject, `${formatCount(MAX_PIECES)} words and expansions`, "Split it");
  }

  protected nested<T>(read: () => T): T {
    if (++this.depth > MAX_NESTING) {
      const subject = `The shell nesting in ${quote(this.script.name)}, line ${this.line()},`;
      throw pastLimit(subject, `${MAX_NESTING} levels`, "Close the brackets, or nest less deeply");
    }
    const result = read();
    this.depth--;
    return result;
  }

  /** Reads a word, which is empty and consumes nothing at an operator or a space. */
  protected readWord(context: Context = "bare", word = emptyWord(this.line())): Word {
    const add = (text: string): void => appendPart(word, { kind: "text", text });
    while (this.at < this.text.length) {
      const run = this.take(ORDINARY[context]), char = this.text[this.at];
      if (run || char === "$" || char === "`") this.countPiece();
      if (run) {
        word.glob ||= context === "bare" &&
          (/[*?]/.test(run) || (run.includes("[") && run.includes("]")));
        add(run);
      } else if (char === "\\") add(this.readEscape(context, word));
      else if (char === "$") this.readDollar(context, word);
      else if (char === '"' && context === "double") break;
      else if (char === "'" || char === '"' || char === "`") this.readQuoted(char, word);
      else if (
        context === "bare" && (char === "<" || char === ">") && this.text[this.at + 1] === "("
      ) {
        this.readSubstitution(word);
      } else break;
    }
    return word;
  }

  private readEscape(context: Context, word: Word): string {
    const char = this.text[this.at + 1] ?? "";
    this.at += 1 + char.length;
    if (char === "\n") return "";
    word.quoted = true;
    if (context === "bare" || context === "braces") return char;
    return "$`\\".includes(char) || (context === "double" && char === '"') ? char : `\\${char}`;
  }

  /** A quote that nothing closes is an ordinary character, so it hides no later command. */
  private readQuoted(mark: "'" | '"' | "`", word: Word): void {
    const start = this.at, line = this.line();
    this.at++;
    if (start >= this.lastQuote[mark]) return appendPart(word, { kind: "text", text: mark });
    if (mark === "`") {
      const inner = this.takeUntil(mark).replace(/\\([$`\\])/g, "$1");
      const commands = this.nested(() => this.parseInner(inner, line));
      return appendPart(word, { kind: "command", text: this.text.slice(start, this.at), commands });
    }
    word.quoted = true;
    this.countPiece();
    if (mark === '"') this.readWord("double", word);
    else appendPart(word, { kind: "text", text: this.take(/[^']*/y) ?? "" });
    this.take(/['"]/y);
  }

  /** Consumes through the next `mark` that no backslash escapes, and returns what came before. */
  private takeUntil(mark: string): string {
    const { text } = this, start = this.at;
    let end = start;
    while (end < text.length && text[end] !== mark) end += text[end] === "\\" ? 2 : 1;
    this.at = Math.min(end + 1, text.length);
    return text.slice(start, end);
  }

  private readDollar(context: Context, word: Word): void {
    const start = this.at, next = this.text[start + 1];
    if (this.text.startsWith("((", start + 1)) {
      this.at += 2;
      const words = this.readBracketedWords();
      return appendPart(word, { kind: "compound", text: this.text.slice(start, this.at), words });
    }
    if (next === "(") return this.readSubstitution(word);
    if (next === "{") return this.readBracedVariable(word);
    this.at++;
    if (context === "bare" && next === '"') return;
    if (context === "bare" && next === "'") {
      this.at++;
      word.quoted = true;
      const unescape = (_: string, char: string): string => SINGLE_ESCAPES.get(char) ?? char;
      const text = this.takeUntil("'").replace(/\\([ntr\\'"])/g, unescape);
      return appendPart(word, { kind: "text", text });
    }
    const name = this.take(VARIABLE);
    appendPart(
      word,
      name ? { kind: "variable", text: `$${name}`, name } : { kind: "text", text: "$" },
    );
  }

  private readBracedVariable(word: Word): void {
    const start = this.at;
    this.at += 2;
    const name = this.take(BRACED_VARIABLE)?.replace(/^[#!](?=.)/, "") ?? "";
    const operator = this.take(VARIABLE_OPERATOR);
    const operand = this.nested(() => this.readWord("braces"));
    this.skip("}");
    const text = this.text.slice(start, this.at);
    const rest = operator || operand.text ? { operator: operator ?? "", operand } : {};
    appendPart(word, { kind: "variable", text, name, ...rest });
  }

  private readSubstitution(word: Word): void {
    const start = this.at;
    this.at += 2;
    const commands = this.readParenthesised();
    appendPart(word, { kind: "command", text: this.text.slice(start, this.at), commands });
  }

  /** Reads the words of an array or of arithmetic, from after a `(` through its `)`. */
  protected readBracketedWords(): Word[] {
    return this.nested(() => {
      const words: Word[] = [];
      for (let open = 1; open > 0 && this.at < this.text.length;) {
        if (this.take(/[ \t\r\n;&|<>]+|#[ \t][^\n]*/y)) continue;
        const bracket = this.take(/[()]/y);
        if (bracket) open += bracket === "(" ? 1 : -1;
        else words.push(this.readWord());
      }
      return words;
    });
  }
}
