// The value of one operand: a name, a string or brackets, with the members, calls and subscripts
// that follow it.

import { names } from "../../../core/names.ts";
import { typeSyntaxLength } from "./declarations.ts";
import type { Pass } from "./pass.ts";
import type { StringPart, Token } from "./tokens.ts";
import {
  asPart,
  type Call,
  choicesOf,
  concatenate,
  elementsOf,
  fieldOf,
  isKnown,
  listValue,
  mapChoices,
  MAX_ITEMS,
  namedValue,
  oneOf,
  sizeOf,
  spread,
  textValue,
  UNKNOWN,
  type Value,
} from "./value.ts";

const MAX_ORIGIN_LENGTH = 200;
/** Methods that give each element of a list to a function. */
const ITERATES = names("map flatMap forEach filter some every find");
/** Methods that make a list longer. */
const GROWS = names("append push extend");
/** What runs the template that follows it as a shell command. */
const SHELL_TAGS = names("$ Bun.$ execa");

export function readOperand(
  pass: Pass,
  tokens: readonly Token[],
  start: number,
): { value: Value; end: number } {
  const { scopes, flow, dialect } = pass, first = tokens[start];
  let value = first ? atom(pass, first) : UNKNOWN, receiver = UNKNOWN, at = start + 1;
  // The operand so far, while it is only names and dots, and the last of those names.
  let path = first?.kind === "name" ? first.text : "", last = path;
  for (let token; (token = tokens[at]); at++) {
    const { kind, text, line } = token, next = tokens[at + 1];
    if (path && text !== "=") scopes.markRead(path);
    if ((text === "." || text === "?.") && next?.kind === "name") {
      receiver = value;
      last = next.text;
      path = path && path.length < MAX_ORIGIN_LENGTH ? `${path}.${last}` : "";
      const member = memberOf(pass, value, last, next.line);
      value = (path && (scopes.get(path) ?? flow.option(path))) || member;
      at++;
    } else if (text === "?." && next?.kind === "group") {
      continue;
    } else if (kind === "group" && text === "(") {
      if (isKnown(receiver) && ITERATES.has(last)) pass.element = oneOf(elementsOf(receiver));
      const call = { name: value.origin ?? "", receiver, args: pass.run(token.tokens, true), line };
      pass.element = undefined;
      // In an interface, `fetch(url: string)` declares a method.
      const isDeclared = dialect === "javascript" && at === start + 1 &&
        token.tokens[1]?.text === ":";
      const result = isDeclared ? undefined : resultOf(pass, path, last, call);
      const origin = result?.origin ?? shortened(`${call.name}()`);
      value = result ? { ...result, origin } : namedValue(origin);
      receiver = UNKNOWN;
      path = last = "";
    } else if (kind === "group" && text === "[") {
      receiver = value;
      value = subscript(pass, value, token);
      path = last = "";
    } else if (kind === "string" && SHELL_TAGS.has(path)) {
      pass.observer.call({ name: "$", receiver, args: listValue([atom(pass, token)]), line });
    } else {
      const skipped = dialect === "javascript" ? typeSyntaxLength(tokens, at) : 0;
      if (skipped === 0) break;
      at += skipped - 1;
    }
  }
  if (path && at === tokens.length) scopes.markRead(path);
  const isFollowed = first?.kind !== "name" || pass.budget.allows(sizeOf(value));
  return { value: isFollowed ? value : UNKNOWN, end: at };
}

export function memberOf(
  { scopes, flow, observer }: Pass,
  owner: Value,
  name: string,
  line: number,
): Value {
  const origin = owner.origin ?? "";
  // Every class of the file shares one set of members.
  const own = flow.isOwn(origin) &&
    (scopes.get(`self.${name}`) ?? scopes.get(`this.${name}`) ?? scopes.get(name));
  return observer.member?.(origin, name, line) ?? fieldOf(owner, name) ??
    (name === "href" && isKnown(owner) ? owner : undefined) ??
    (own && isKnown(own) ? own : undefined) ??
    namedValue(shortened(`${origin}.${name}`));
}

function shortened(origin: string): string {
  return origin.length > MAX_ORIGIN_LENGTH ? origin.slice(-MAX_ORIGIN_LENGTH) : origin;
}

function evaluate(pass: Pass, expression: readonly Token[]): Value {
  return pass.run(expression).items?.[0] ?? UNKNOWN;
}

function subscript(pass: Pass, owner: Value, { tokens, line }: Token): Value {
  return mapChoices(evaluate(pass, tokens), ({ text }) => memberOf(pass, owner, text, line));
}

/** @param path What is called, as it was written, and `method` its last name. */
function resultOf(pass: Pass, path: string, method: string, call: Call): Value | undefined {
  const { observer } = pass, { items } = call.receiver, given = call.args.items ?? [];
  if (items && path && GROWS.has(method) && items.length < MAX_ITEMS) {
    const added = method === "extend" ? spread(given[0] ?? UNKNOWN) : given;
    const list = listValue([...items, ...added]);
    pass.scopes.set(
      path.slice(0, -`.${method}`.length),
      pass.budget.allows(sizeOf(list)) ? list : UNKNOWN,
    );
  }
  const result = observer.call(call);
  const fields = call.name === "require" && observer.siblings?.(result?.origin ?? "");
  if (fields) return { ...result ?? UNKNOWN, fields };
  return pass.flow.see(method, path !== "" && path === method, call) ?? result;
}

function atom(pass: Pass, { kind, text, tokens, parts, line }: Token): Value {
  if (kind === "name") return pass.scopes.get(text) ?? namedValue(text);
  if (kind === "string") return template(pass, parts, line);
  if (kind !== "group") return /^\d{2,5}$/.test(text) ? { ...UNKNOWN, digits: text } : UNKNOWN;
  const loop = pass.dialect === "python" ? tokens.findIndex(({ text }) => text === "for") : -1;
  if (loop > 0) return comprehension(pass, tokens.slice(0, loop), tokens.slice(loop));
  const inside = pass.run(tokens);
  return (text === "(" && inside.items?.length === 1 && inside.items[0]) || inside;
}

/** `[f(x) for x in xs]` and `{k: f(v) for k, v in pairs}`. The loop comes last, and runs first. */
function comprehension(pass: Pass, head: readonly Token[], loop: readonly Token[]): Value {
  pass.run(loop);
  const colon = head.findIndex(({ text }) => text === ":");
  const value = evaluate(pass, head.slice(colon + 1));
  if (colon < 0) return listValue(choicesOf(value));
  const keys = choicesOf(evaluate(pass, head.slice(0, colon)));
  return listValue(undefined, new Map(keys.map(({ text }) => [text, value])));
}

function template(pass: Pass, parts: readonly StringPart[], line: number): Value {
  const [only] = parts;
  if (parts.length === 1 && typeof only === "string") return textValue(only, line);
  const values = parts.map((part): Value | string => {
    if (typeof part === "string") return part;
    const value = evaluate(pass, part);
    if (value.origin && value.origin === part[0]?.text) pass.observer.free?.(value.origin, line);
    return value.choices ? value : asPart(value);
  });
  return concatenate(values, line);
}
