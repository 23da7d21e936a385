// What the shell parser returns.

/** A piece of a word. An expansion's `text` is as it was written. */
export type Part =
  | { kind: "text"; text: string }
  /** `$NAME` or `${NAME…}`. In `${NAME:-x}` the operator is `:-` and the operand `x`. */
  | { kind: "variable"; text: string; name: string; operator?: string; operand?: Word }
  /** `$(…)`, backticks, `<(…)` or `>(…)`. */
  | { kind: "command"; text: string; commands: Command[] }
  /** `$((…))`, or the `(…)` of an array. */
  | { kind: "compound"; text: string; words: Word[] };

export interface Word {
  /** With quoting removed, and expansions left as written. */
  text: string;
  /** It holds no variable, substitution or arithmetic. It may still hold a glob or a `~`. */
  literal: boolean;
  /** Some of it was quoted or escaped. */
  quoted: boolean;
  /** It holds an unquoted `*`, `?` or `[…]`. */
  glob: boolean;
  parts: Part[];
  line: number;
}

export interface Assignment {
  name: string;
  value: Word;
  /** It is written with `+=`. */
  appends: boolean;
}

export interface Redirection {
  /** One of `<` `>` `>>` `>|` `<>` `<&` `>&` `&>` `&>>` `<<` `<<-` `<<<`. */
  operator: string;
  /** The number before the operator, as in `2>`. */
  descriptor?: number;
  /** For a here-document, its delimiter. */
  target: Word;
  /** A here-document's lines. Under a quoted delimiter it is always literal. */
  body?: Word;
}

/** What ends a command. A line end is `;`, and so is the end of the text. `|&` is `|`. */
export type Operator = ";" | "&" | "&&" | "||" | "|";

/**
 * One command. Branches and loops are flattened: their commands follow each other, and carry the
 * reserved words, so `done > log` is a command with a keyword, a redirection and no words.
 */
export interface Command {
  /** The reserved words before it, such as `if`, `then`, `for`, `do`, `fi`, `!` and `{`. */
  keywords: string[];
  assignments: Assignment[];
  /** The program and its arguments. Empty where nothing is run. */
  words: Word[];
  /** Words that are expanded but not run: those of `for`, `case`, `[[ ]]` and `(( ))`. */
  operands: Word[];
  redirections: Redirection[];
  /** The commands of `( … )`. */
  subshell?: Command[];
  /** The function that it declares. The function's commands follow, in `{` and `}`. */
  defines?: string;
  /** The operator after it. */
  next: Operator;
  line: number;
}
