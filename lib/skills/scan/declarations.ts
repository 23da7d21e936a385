// Where Python and JavaScript declare a function or a loop's variables.

import { names } from "./scan.ts";
import type { Dialect, Token } from "./tokens.ts";

export interface Declaration {
  /** Empty for a function without one. */
  name: string;
  parameters: readonly Token[];
  /** Its body is one expression, which it returns. */
  isExpression: boolean;
  /** Where its body, or the type of its result, starts. */
  end: number;
}

/** What is followed by brackets and a block without being a method. */
const STATEMENTS = names("if for while switch catch with await return");
const LONGEST_TYPE = 30;
const MOST_LOOP_VARIABLES = 8;

/** Reads the `def`, `function`, named arrow function or method that starts at a token, if one does. */
export function readDeclaration(
  tokens: readonly Token[],
  at: number,
  dialect: Dialect,
): Declaration | undefined {
  const first = tokens[at], second = tokens[at + 1];
  if (first?.kind !== "name") return undefined;
  if (first.text === (dialect === "python" ? "def" : "function")) {
    const name = second?.kind === "name" ? second.text : "", list = at + (name ? 2 : 1);
    const parameters = parenthesised(tokens[list]);
    return { name, parameters: parameters ?? [], isExpression: false, end: list + +!!parameters };
  }
  if (dialect === "python" || STATEMENTS.has(first.text)) return undefined;
  const isAssigned = second?.text === "=";
  const list = at + (!isAssigned ? 1 : tokens[at + 2]?.text === "async" ? 3 : 2);
  const parameters = parenthesised(tokens[list]);
  if (!parameters) return undefined;
  const body = pastResultType(tokens, list + 1), name = first.text;
  if (!isAssigned) {
    const isMethod = tokens[body]?.text === "{" &&
      !/^(?:\?|case)$/.test(tokens[at - 1]?.text ?? "");
    return isMethod ? { name, parameters, isExpression: false, end: body } : undefined;
  }
  if (tokens[body]?.text !== "=>") return undefined;
  return { name, parameters, isExpression: tokens[body + 1]?.text !== "{", end: body + 1 };
}

function parenthesised(token: Token | undefined): readonly Token[] | undefined {
  return token?.kind === "group" && token.text === "(" ? token.tokens : undefined;
}

/** Skips TypeScript's `: Promise<T>`. */
function pastResultType(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text !== ":") return at;
  const rest = tokens.slice(at + 2, at + LONGEST_TYPE);
  const end = rest.findIndex(({ text }) => /^(?:[{;(\n]|=>)$/.test(text));
  return end < 0 ? at : at + 2 + end;
}

/** The names of a function's parameters, in order. */
export function parameterNames(parameters: readonly Token[]): string[] {
  return parameters.filter((_, index) => index === 0 || parameters[index - 1]?.text === ",")
    .map(({ text }) => text).filter((text) => text !== "self" && text !== "cls");
}

/** Reads the `a, b in` of a Python loop, or the `a of` or `[a, b] of` of a JavaScript one. */
export function readLoopVariables(
  tokens: readonly Token[],
  at: number,
): { variables: string[]; end: number } | undefined {
  const first = tokens[at];
  let length = first && tokens[at + 1]?.text === "of" ? 1 : -1;
  if (tokens[at - 1]?.text === "for") {
    const head = tokens.slice(at, at + 2 * MOST_LOOP_VARIABLES);
    length = head.findIndex(({ text }, index) => index % 2 === 1 && text !== ",");
    if (head[length]?.text !== "in") return undefined;
  }
  if (length < 1) return undefined;
  const listed = first?.kind === "group" && length === 1
    ? first.tokens
    : tokens.slice(at, at + length);
  return { variables: parameterNames(listed), end: at + length + 1 };
}

/** How many tokens are TypeScript's own: the `!` of `a!.b`, or the `<T>` of `get<T>(…)`. */
export function typeSyntaxLength(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text === "!" && tokens[at + 1]?.text === ".") return 1;
  if (tokens[at]?.text !== "<") return 0;
  const rest = tokens.slice(at, at + LONGEST_TYPE);
  const end = rest.findIndex(({ kind, text }) => text === "(" || text === ";" || kind === "end");
  return rest[end]?.text === "(" && rest[end - 1]?.text === ">" ? end : 0;
}
