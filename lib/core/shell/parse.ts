// A parser for POSIX shell and everyday Bash. It takes linear time, and any text gives a result:
// what is broken is read as far as it makes sense. Only nesting past the limit is refused.

import type { Command, Operator, Part, Redirection, Word } from "./syntax.ts";
import { appendPart, emptyWord, WordReader } from "./words.ts";

export type { Assignment, Command, Operator, Part, Redirection, Word } from "./syntax.ts";

const SPACE = /(?:[ \t\r]+|\\\r?\n)/y;
const COMMENT = /#[^\n]*/y;
const KEYWORD =
  /(?:if|then|elif|else|fi|while|until|do|done|for|select|case|esac|function|[!{}]|\[\[)(?=[\s;&|<>()]|$)/y;
const ASSIGNMENT = /[A-Za-z_]\w*(?:\[[^\s\]]{0,200}\])?\+?=/y;
const REDIRECTION = /\d{0,4}(?:<<<|<<-?|<[&>]|>[>&|]|[<>](?!\())|&>>?/y;
const OPERATOR = /&&|\|\||\|&?|;;&?|;&?|&/y;
const EMPTY_PARENTHESES = /\([ \t]*\)/y;

/**
 * Parses shell text into its commands, in order.
 *
 * @param name Names the text in errors.
 * @param firstLine The number of the text's first line.
 */
export function parseShell(text: string, name = "the command", firstLine = 1): Command[] {
  return [...shellCommands(text, name, firstLine)];
}

/** The same commands one at a time, so that a long script is never in memory as a whole. */
export function shellCommands(text: string, name: string, firstLine: number): Iterable<Command> {
  return new Parser(text, { name, pieces: 0 }, firstLine, 0).readScript();
}

/** Groups commands into pipelines. A command without a `|` is a pipeline of one. */
export function pipelines(commands: readonly Command[]): Command[][] {
  const groups: Command[][] = [];
  commands.forEach((command, index) => {
    if (commands[index - 1]?.next === "|") groups.at(-1)?.push(command);
    else groups.push([command]);
  });
  return groups;
}

/** Every expansion in a command's own words, at any depth short of another command. */
export function expansionsOf(command: Command): Part[] {
  const found: Part[] = [];
  const visit = (word: Word | undefined): void => {
    for (const part of word?.parts ?? []) {
      if (part.kind !== "text") found.push(part);
      if (part.kind === "variable") visit(part.operand);
      if (part.kind === "compound") part.words.forEach(visit);
    }
  };
  for (const { value } of command.assignments) visit(value);
  command.words.forEach(visit);
  command.operands.forEach(visit);
  for (const { target, body } of command.redirections) visit(body ?? target);
  return found;
}

function isBlank(command: Command): boolean {
  const { keywords, assignments, words, operands, redirections, subshell, defines } = command;
  return !subshell && defines === undefined &&
    words.length + keywords.length + assignments.length + operands.length + redirections.length ===
      0;
}

class Parser extends WordReader {
  /** Here-documents whose lines start after the next line end. */
  private pending: Redirection[] = [];

  protected readParenthesised(): Command[] {
    return this.nested(() => [...this.readCommands(true)]);
  }

  protected parseInner(text: string, line: number): Command[] {
    return [...new Parser(text, this.script, line, this.depth).readCommands(false)];
  }

  /** A command is held back until its here-documents are read. */
  *readScript(): Generator<Command> {
    const held: Command[] = [];
    for (const command of this.readCommands(false)) {
      if (this.pending.length > 0) {
        held.push(command);
        continue;
      }
      if (held.length > 0) yield* held.splice(0);
      yield command;
      this.script.pieces = 0;
    }
    yield* held;
  }

  private *readCommands(inParentheses: boolean): Generator<Command> {
    let openCases = 0;
    while (this.skipBlankLines()) {
      if (this.skip(")")) {
        if (inParentheses) break;
        continue;
      }
      const command = this.readCommand();
      if (command.keywords.includes("esac") && openCases > 0) openCases--;
      if (command.keywords.at(-1) === "case") {
        openCases++;
        this.skipCasePattern();
      } else {
        const operator = this.take(OPERATOR) ?? ";";
        command.next = toOperator(operator);
        if (openCases > 0 && /^;./.test(operator)) this.skipCasePattern();
      }
      if (!isBlank(command)) yield command;
    }
  }

  /** Moves to the next token on this line, and says whether there is one. */
  private skipSpace(): boolean {
    if (this.text[this.at] === "\n") return false;
    while (this.take(SPACE));
    if (this.text[this.at] === "#") this.take(COMMENT);
    return this.at < this.text.length && this.text[this.at] !== "\n";
  }

  /** Moves to the next token, and says whether there is one. */
  private skipBlankLines(): boolean {
    while (!this.skipSpace()) {
      if (!this.skip("\n")) return false;
      if (this.pending.length === 0) continue;
      for (const redirection of this.pending.splice(0)) this.readDocument(redirection);
    }
    return true;
  }

  private readCommand(): Command {
    this.countPiece();
    const command: Command = {
      keywords: [],
      assignments: [],
      words: [],
      operands: [],
      redirections: [],
      next: ";",
      line: this.line(),
    };
    while (this.skipSpace()) {
      const keyword = this.take(KEYWORD);
      if (!keyword) break;
      this.countPiece();
      command.keywords.push(keyword);
      if (keyword === "function") return this.readFunctionName(command);
      if (keyword === "case") return this.readOperands(command, /in(?=\s|$)/y);
      if (keyword === "for" || keyword === "select") {
        return this.readOperands(command, /(?=do\s|[;&|)])/y);
      }
      if (keyword === "[[") this.readOperands(command, /\]\]/y, /&&\s*|\|\|\s*|[|<>()]/y);
    }
    while (this.skipSpace() && this.readElement(command));
    return command;
  }

  /** Reads one redirection, assignment, word or subshell. False where the command ends. */
  private readElement(command: Command): boolean {
    const { words } = command, start = this.at;
    const operator = this.take(REDIRECTION);
    if (operator) {
      command.redirections.push(this.readRedirection(operator));
    } else if (words.length === 1 && this.take(EMPTY_PARENTHESES)) {
      command.defines = words.pop()?.text;
      return false;
    } else if (this.skip("(")) {
      if (words.length === 0 && !command.subshell && this.text[this.at] !== "(") {
        command.subshell = this.readParenthesised();
      } else for (const word of this.readBracketedWords()) command.operands.push(word);
    } else {
      const target = (words.length === 0 && this.take(ASSIGNMENT)) || "";
      const name = target && target.replace(/[[+=].*/, ""), appends = target.endsWith("+=");
      const word = this.readWord();
      if (this.text[this.at - 1] === "=" && this.text[this.at] === "(") this.readArray(word);
      if (name) command.assignments.push({ name, value: word, appends });
      else if (this.at > start) words.push(word);
    }
    return this.at > start;
  }

  private readArray(word: Word): void {
    const start = this.at++, words = this.readBracketedWords();
    appendPart(word, { kind: "compound", text: this.text.slice(start, this.at), words });
  }

  private readFunctionName(command: Command): Command {
    this.skipSpace();
    command.defines = this.readWord().text;
    this.skipSpace();
    this.take(EMPTY_PARENTHESES);
    return command;
  }

  /** Reads words up to `end` or the end of the line, passing over the `ignored` operators. */
  private readOperands(command: Command, end: RegExp, ignored?: RegExp): Command {
    while (this.skipSpace() && this.take(end) === undefined) {
      if (ignored && this.take(ignored)) continue;
      if (this.skip("(")) {
        for (const word of this.readBracketedWords()) command.operands.push(word);
        continue;
      }
      const start = this.at, word = this.readWord();
      if (this.at === start) break;
      command.operands.push(word);
    }
    return command;
  }

  private skipCasePattern(): void {
    if (!this.skipBlankLines() || this.take(/(?=esac\b)/y) !== undefined) return;
    this.skip("(");
    do {
      this.skipSpace();
      this.readWord();
      if (this.skip("(")) this.readBracketedWords();
      this.skipSpace();
    } while (this.skip("|"));
    this.skip(")");
  }

  private readRedirection(written: string): Redirection {
    this.countPiece();
    const operator = written.replace(/^\d+/, "");
    while (this.take(SPACE));
    const redirection: Redirection = { operator, target: this.readWord() };
    if (operator !== written) redirection.descriptor = parseInt(written);
    if (operator === "<<" || operator === "<<-") this.pending.push(redirection);
    return redirection;
  }

  /** The delimiter may be indented, as it is where a script was pasted into a list. */
  private readDocument(redirection: Redirection): void {
    const line = this.line();
    let body = "";
    while (this.at < this.text.length) {
      const text = this.take(/[^\n]*\n?/y) ?? "";
      if (text.trim() === redirection.target.text) break;
      body += redirection.operator === "<<-" ? text.replace(/^\t+/, "") : text;
    }
    if (redirection.target.quoted) {
      redirection.body = { ...emptyWord(line), quoted: true };
      appendPart(redirection.body, { kind: "text", text: body });
    } else {
      const inner = (): Word =>
        new Parser(body, this.script, line, this.depth).readWord("document");
      redirection.body = this.nested(inner);
    }
  }
}

function toOperator(written: string): Operator {
  if (written === "&&" || written === "||" || written === "&") return written;
  return written.startsWith("|") ? "|" : ";";
}
