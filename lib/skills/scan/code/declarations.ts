// Where Python and JavaScript declare a function or variables.

import { names } from "../../../core/names.ts";
import { before, type Dialect, group, type Token } from "./tokens.ts";

export interface Declaration {
  /** Empty for a function without one. */
  name: string;
  parameters: readonly Token[];
  body: readonly Token[];
  /** Its body is one expression, which it returns. */
  isExpression: boolean;
  /** Its name is a member's, and hides no other. */
  isMethod?: boolean;
  end: number;
}

/** What is followed by brackets and a block without being a method. */
const STATEMENTS = names("if for while switch catch with await return");
const BEFORE_METHOD = /^(?:[,;*{(\n]|async|static|get|set|private|public|protected|override)$/;
const MAX_TYPE_TOKENS = 30;
const MAX_TARGETS = 8;

/** Reads the function, of any spelling, that starts at a token. */
export function readDeclaration(
  tokens: readonly Token[],
  at: number,
  dialect: Dialect,
): Declaration | undefined {
  if (dialect === "python") return readDef(tokens, at);
  const kind = tokens[at]?.kind, text = tokens[at]?.text ?? "";
  if (kind === "name" && tokens[at + 1]?.text === "=") {
    return readFunction(tokens, at + (tokens[at + 2]?.text === "async" ? 3 : 2), text);
  }
  const anonymous = readFunction(tokens, at, "");
  if (anonymous || kind !== "name" || STATEMENTS.has(text)) return anonymous;
  const method = BEFORE_METHOD.test(before(tokens, at)?.text ?? ",") &&
    readBlock(tokens, at + 1, text);
  return method ? { ...method, isMethod: true } : undefined;
}

function readDef(tokens: readonly Token[], at: number): Declaration | undefined {
  const parameters = tokens[at]?.text === "def" && parenthesised(tokens[at + 2]);
  if (!parameters) return undefined;
  const margin = before(tokens, before(tokens, at)?.text === "async" ? at - 1 : at)?.indent ?? 0;
  const end = search(tokens, at + 3, ({ kind, indent }) => kind === "end" && indent <= margin);
  const name = tokens[at + 1]?.text ?? "";
  const isMethod = /^(?:self|cls)$/.test(parameters[0]?.text ?? "");
  return { name, parameters, body: tokens.slice(at + 3, end), isExpression: false, isMethod, end };
}

/** `function f(a) {…}`, `(a) => …` or `a => …`. */
function readFunction(tokens: readonly Token[], at: number, name: string): Declaration | undefined {
  const first = tokens[at], second = tokens[at + 1];
  if (first?.text === "function") {
    const isNamed = second?.kind === "name";
    return readBlock(tokens, at + (isNamed ? 2 : 1), name || (isNamed ? second.text : ""));
  }
  const listed = parenthesised(first), arrow = listed ? pastResultType(tokens, at + 1) : at + 1;
  if (!first || tokens[arrow]?.text !== "=>") return undefined;
  const parameters = listed ?? [first];
  const start = arrow + (tokens[arrow + 1]?.kind === "end" ? 2 : 1), block = tokens[start];
  if (block?.kind === "group" && block.text === "{") {
    return { name, parameters, body: block.tokens, isExpression: false, end: start + 1 };
  }
  const end = search(tokens, start, ({ text }) => /^[,;\n]$/.test(text));
  return { name, parameters, body: tokens.slice(start, end), isExpression: true, end };
}

/** `<T>(a): T {…}`. */
function readBlock(tokens: readonly Token[], at: number, name: string): Declaration | undefined {
  const list = at + typeSyntaxLength(tokens, at), parameters = parenthesised(tokens[list]);
  if (!parameters) return undefined;
  const start = pastResultType(tokens, list + 1), block = tokens[start];
  if (block?.kind !== "group" || block.text !== "{") return undefined;
  return { name, parameters, body: block.tokens, isExpression: false, end: start + 1 };
}

/** Where the next token of some kind is, or else the end. */
export function search(
  tokens: readonly Token[],
  start: number,
  isIt: (token: Token) => boolean,
): number {
  let at = start;
  for (let token; (token = tokens[at]) && !isIt(token);) at++;
  return at;
}

function parenthesised(token: Token | undefined): readonly Token[] | undefined {
  return token?.kind === "group" && token.text === "(" ? token.tokens : undefined;
}

/** Skips TypeScript's `: Promise<T>`. */
function pastResultType(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text !== ":") return at;
  const rest = tokens.slice(at + 2, at + MAX_TYPE_TOKENS);
  const end = rest.findIndex(({ text }, index) =>
    /^(?:[;(\n]|=>)$/.test(text) || (text === "{" && !/^[<|,]$/.test(rest[index - 1]?.text ?? ""))
  );
  return end < 0 ? at : at + 2 + end;
}

/** One name, or one pattern of names, that is given a value. */
export interface Variable {
  target: Token;
  /** It is `*rest` or `...rest`. */
  takesRest: boolean;
}

/** The parameters of a function, or the names of a pattern, in order. */
export function variablesOf(list: readonly Token[]): Variable[] {
  return list.flatMap((token, at) => {
    if ((at > 0 && list[at - 1]?.text !== ",") || /^(?:self|cls)$/.test(token.text)) return [];
    const takesRest = token.text === "*" || token.text === "...";
    const isModifier = /^(?:private|public|protected|readonly)$/.test(token.text);
    return { target: (takesRest || isModifier ? list[at + 1] : token) ?? token, takesRest };
  });
}

/** Reads the `a, b in` of a Python loop, its `a, b =`, or the `a of` of a JavaScript loop. */
export function readTargets(
  tokens: readonly Token[],
  at: number,
  dialect: Dialect,
  isCall: boolean,
): { target: Token; isLoop: boolean; end: number } | undefined {
  const first = tokens[at], previous = before(tokens, at);
  if (!first?.line) return undefined;
  if (dialect === "javascript") {
    return tokens[at + 1]?.text === "of" ? { target: first, isLoop: true, end: at + 2 } : undefined;
  }
  const isLoop = previous?.text === "for";
  if (
    !isLoop && (isCall || tokens[at + 1]?.text !== "," || (previous && previous.kind !== "end"))
  ) {
    return undefined;
  }
  let length = 1;
  while (length < 2 * MAX_TARGETS - 1 && tokens[at + length]?.text === ",") length += 2;
  if (tokens[at + length]?.text !== (isLoop ? "in" : "=")) return undefined;
  const target = length === 1 ? first : group("[", tokens.slice(at, at + length), first.line);
  return { target, isLoop, end: at + length + 1 };
}

/** How many tokens are TypeScript's own: the `!` of `a!.b`, or the `<T>` of `get<T>(…)`. */
export function typeSyntaxLength(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text === "!" && tokens[at + 1]?.text === ".") return 1;
  if (tokens[at]?.text !== "<") return 0;
  const rest = tokens.slice(at, at + MAX_TYPE_TOKENS);
  const end = rest.findIndex(({ kind, text }) => text === "(" || text === ";" || kind === "end");
  return rest[end]?.text === "(" && rest[end - 1]?.text === ">" ? end : 0;
}

/** How many tokens are the `: Map<A, B>` of `const a: Map<A, B> = …`. */
export function annotationLength(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text !== ":" || !/^(?:const|let|var)$/.test(before(tokens, at - 1)?.text ?? "")) {
    return 0;
  }
  const rest = tokens.slice(at, at + MAX_TYPE_TOKENS);
  const end = rest.findIndex(({ text }) => /^[=;\n]$/.test(text));
  return rest[end]?.text === "=" ? end : 0;
}
