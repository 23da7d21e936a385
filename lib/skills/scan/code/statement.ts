// One statement, or one item of a list, as its operands and marks are read from left to right.

import { names } from "../../../core/names.ts";
import { combine, orElse, type Value } from "./value.ts";
import type { Dialect, Token } from "./tokens.ts";

const OPERATORS = names("+ / % || ?? or");
const DECLARERS = names("const let var");
/** Words that are no operand. */
const KEYWORDS = names(
  "await new export async return with yield if else or const let var " +
    "private public protected readonly static",
);

export function isPunctuation({ kind, text }: Token): boolean {
  return kind === "name" ? KEYWORDS.has(text) : kind === "mark" || kind === "end";
}

/** A name as it was written, such as `self.url` or the `"url"` of an object. */
export function written(tokens: readonly Token[] = []): string {
  let name = "";
  for (const token of tokens) name += token.kind === "string" ? token.parts[0] : token.text;
  return name;
}

export class Statement {
  /** What stands before a `:`, and before an `=`. */
  key?: string;
  target?: readonly Token[];
  /** The variables of a `for`, which take each element of the next operand. */
  each?: Token;
  declares = false;
  returns = false;
  /** It is `*a` or `...a`. */
  spreads = false;
  /** A line end does not end it, as more must follow. */
  isOpen = false;

  private value?: Value;
  private operator?: string;
  /** Where the last operand starts and ends, which an `=` or a `:` makes a name. */
  private start = 0;
  private end = 0;
  private operands = 0;
  /** The results of a conditional expression's earlier branches. */
  private other?: Value;
  private asks = false;

  constructor(private readonly dialect: Dialect, private readonly tokens: readonly Token[]) {}

  get result(): Value | undefined {
    return this.value && this.other ? orElse(this.value, this.other) : this.value;
  }

  add(value: Value, start: number, end: number): void {
    const isAdjacent = this.end > this.start && this.tokens[start]?.kind === "string" &&
      this.tokens[this.end - 1]?.kind === "string";
    const operator = this.operator ?? (isAdjacent ? "+" : undefined);
    this.value = this.value && operator ? combine(this.value, operator, value) : value;
    this.operator = undefined;
    this.start = start;
    this.end = end;
    this.operands++;
    this.isOpen = false;
  }

  punctuate(mark: string): void {
    const { start, end } = this, isPython = this.dialect === "python";
    this.start = end;
    this.isOpen = false;
    if (OPERATORS.has(mark)) {
      this.operator = mark;
      this.isOpen = true;
      return;
    }
    switch (mark) {
      case "=":
        this.value = this.other = this.operator = undefined;
        return this.assignsTo(start, end);
      case "+=":
        this.operator = "+";
        return this.assignsTo(start, end);
      case ":":
        this.isOpen = this.asks;
        if (this.asks) this.other = this.result;
        else if (this.operands === 1 && end > start && !this.target) {
          this.key = written(this.tokens.slice(start, end));
          this.value = undefined;
        }
        return;
      case "?":
        this.asks = !isPython;
        this.isOpen = true;
        return;
      case "\n":
        this.isOpen = true;
        return;
      case "if":
        if (isPython) this.other = this.result;
        return;
      case "return":
        this.returns = true;
        this.key = undefined;
        return;
      case "*":
      case "...":
        this.spreads = this.operands === 0;
        return;
      default:
        this.declares ||= DECLARERS.has(mark);
    }
  }

  private assignsTo(start: number, end: number): void {
    this.target = this.tokens.slice(start, end);
    this.isOpen = true;
  }
}
