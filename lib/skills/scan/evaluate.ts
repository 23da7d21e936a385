// One pass over Python or JavaScript tokens that follows imports and simple constants, and tells
// an observer of each call and each use of a name. Scopes and branches are ignored.

import { type Call, combine, MOST_ITEMS, oneOf, UNKNOWN, type Value } from "./expression.ts";
import { Flow } from "./flow.ts";
import { listedNames, readImport } from "./imports.ts";
import { names } from "./scan.ts";
import type { Dialect, Token } from "./tokens.ts";
import { HOLE } from "./values.ts";

export interface Observer {
  /** Returns what is known of the call's result. */
  call(call: Call): Value | undefined;
  /** A member is read, as in `process.env.TOKEN` or `os.environ["TOKEN"]`. */
  member?(origin: string, name: string, line: number): Value | undefined;
  bind?(name: string, value: Value, line: number): void;
}

/** What one pass learnt that holds wherever in the file it is used. */
interface Foresight {
  constants: Map<string, Value>;
  flow: Flow;
}

const MAX_ORIGIN_LENGTH = 200;
const TRANSPARENT = names("await new const let var export async return with yield");
const DECLARATIONS = names("def function");
const OPERATORS = names("+ / % || ?? or");
const CONSTANT = /^(?:[A-Z][A-Z\d_]+$|self\.|this\.)/;
const LONGEST_TYPE = 30;

/** One item of a list, or one statement, as it is being read. */
interface Item {
  value?: Value;
  operator?: string;
  /** The tokens of the last operand, which an `=` or a `:` makes a name. */
  operand: readonly Token[];
  operands: number;
  key?: string;
  target?: readonly Token[];
  /** The variable of a `for`, which takes each item of the next operand. */
  each?: string;
  /** The first result of a conditional expression. */
  other?: Value;
}

export class Evaluator {
  private readonly bindings: Map<string, Value>;
  private readonly flow = new Flow();

  constructor(
    private readonly dialect: Dialect,
    private readonly observer: Observer,
    private readonly earlier?: Foresight,
  ) {
    this.bindings = earlier?.constants ?? new Map();
  }

  foresight(): Foresight {
    const constants = new Map([...this.bindings].filter(([name]) => CONSTANT.test(name)));
    return { constants, flow: this.flow };
  }

  /** Evaluates statements, or what stands between brackets. In a call, `a=b` binds nothing. */
  run(tokens: readonly Token[], isCall = false): Value {
    const items: Value[] = [], fields = new Map<string, Value>();
    let item: Item = { operand: [], operands: 0 };
    const finish = (): void => {
      const { other, target, key } = item;
      const choices = other && item.value && oneOf([other, item.value])?.choices;
      const value = item.value && choices ? { ...item.value, choices } : item.value;
      const name = key ?? (target && written(target));
      if (value && target && !isCall) this.assign(key ?? target, value, target[0]?.line ?? 0);
      else if (value && name !== undefined) fields.set(name, value);
      else if (value && items.length < MOST_ITEMS) items.push(value);
      item = { operand: [], operands: 0 };
    };
    for (let at = 0, token; (token = tokens[at]);) {
      const { kind, text } = token, imported = readImport(tokens, at, this.dialect);
      if (imported) {
        for (const [local, origin] of imported.aliases) {
          this.bindings.set(local, { text: HOLE, origin });
        }
        at = imported.end;
      } else if (kind === "name" && DECLARATIONS.has(text)) {
        at = this.declare(tokens, at + 1);
      } else if (item.target && item.value && text === (this.dialect === "python" ? "if" : ":")) {
        item.other = item.value;
        at++;
      } else if (isLoopVariable(tokens, at)) {
        item.each = text;
        at += 2;
      } else if (kind === "name" && text === "as" && this.dialect === "python") {
        this.bindings.set(tokens[at + 1]?.text ?? "", item.value ?? UNKNOWN);
        at += 2;
      } else if (kind === "name" && text === "as") {
        at += 2;
      } else if (
        kind === "mark" || kind === "end" || OPERATORS.has(text) || TRANSPARENT.has(text)
      ) {
        const continues = item.operator !== undefined || (item.target && !item.value);
        if (text === "," || text === ";" || (kind === "end" && !continues)) finish();
        else punctuate(item, text);
        at++;
      } else {
        const { value, end } = this.chain(tokens, at), { operator, value: left } = item;
        const isAdjacent = kind === "string" && tokens[at - 1]?.kind === "string";
        item.value = left && (operator || isAdjacent)
          ? combine(left, operator ?? "+", value)
          : value;
        if (item.each) this.bindings.set(item.each, oneOf(value.items ?? []) ?? UNKNOWN);
        item.each = item.operator = undefined;
        item.operand = tokens.slice(at, end);
        item.operands++;
        at = end;
      }
    }
    finish();
    return { text: HOLE, items, fields };
  }

  /** A function's parameters hide constants of the same name, and its own name is no call. */
  private declare(tokens: readonly Token[], start: number): number {
    const at = tokens[start]?.kind === "name" ? start + 1 : start, parameters = tokens[at];
    if (parameters?.kind !== "group") return at;
    const name = at > start ? tokens[start]?.text ?? "" : "";
    this.bindings.set(name, { text: HOLE, origin: "(local)" });
    const list = parameters.tokens
      .filter((_, index) => index === 0 || parameters.tokens[index - 1]?.text === ",")
      .map(({ text }) => text).filter((text) => text !== "self" && text !== "cls");
    for (const parameter of list) {
      // A client or a module that is handed on usually keeps its name.
      const known = this.bindings.get(parameter);
      if (known?.text !== HOLE || !known.origin) this.bindings.delete(parameter);
    }
    this.run(parameters.tokens);
    list.forEach((parameter, position) => {
      const fallback = this.bindings.get(parameter);
      const given = this.earlier?.flow.argument(name, position, parameter, fallback);
      if (given) this.bindings.set(parameter, given);
    });
    return at + 1;
  }

  private assign(target: string | readonly Token[], value: Value, line: number): void {
    const pattern = typeof target === "string" ? undefined : target[0];
    if (pattern?.kind === "group" && pattern.text === "{") {
      for (const [local, name] of listedNames(pattern.tokens)) {
        this.bindings.set(local, this.member(value, name, line));
      }
      return;
    }
    const name = typeof target === "string" ? target : written(target);
    this.bindings.set(name, value);
    this.observer.bind?.(name, value, line);
  }

  private member(owner: Value, name: string, line: number): Value {
    const origin = owner.origin ?? "";
    return this.observer.member?.(origin, name, line) ?? owner.fields?.get(name) ??
      { text: HOLE, origin: `${origin}.${name}`.slice(-MAX_ORIGIN_LENGTH) };
  }

  /** Evaluates an operand with the members, calls and subscripts that follow it. */
  private chain(tokens: readonly Token[], start: number): { value: Value; end: number } {
    const first = tokens[start];
    let value = first ? this.atom(first) : UNKNOWN, receiver = UNKNOWN, at = start + 1;
    let path = first?.kind === "name" ? first.text : undefined;
    for (let token; (token = tokens[at]); at++) {
      const next = tokens[at + 1];
      if (
        token.kind === "mark" && (token.text === "." || token.text === "?.") &&
        next?.kind === "name"
      ) {
        receiver = value;
        path = path && path.length < MAX_ORIGIN_LENGTH ? `${path}.${next.text}` : undefined;
        value = (path && this.lookUp(path)) || this.member(value, next.text, next.line);
        at++;
      } else if (token.kind === "group" && token.text === "(") {
        const name = value.origin ?? "", args = this.run(token.tokens, true);
        const line = tokens[at - 1]?.line ?? token.line;
        // `fetch(url) {` and `fetch(url: string)` declare a method.
        const isMethod = this.dialect === "javascript" && at === start + 1 &&
          (next?.text === "{" || token.tokens[1]?.text === ":");
        const result = isMethod ? undefined : this.call(path ?? "", { name, receiver, args, line });
        value = { text: HOLE, origin: `${name}()`.slice(-MAX_ORIGIN_LENGTH), ...result };
        receiver = UNKNOWN;
        path = undefined;
      } else if (token.kind === "group" && token.text === "[") {
        receiver = value;
        value = this.member(value, this.run(token.tokens).items?.[0]?.text ?? HOLE, token.line);
        path = undefined;
      } else if (token.kind === "string" && (path === "$" || path === "Bun.$")) {
        const args = { text: HOLE, items: [this.atom(token)] };
        this.observer.call({ name: "$", receiver, args, line: token.line });
      } else {
        const skipped = this.dialect === "javascript" ? typeSyntaxLength(tokens, at) : 0;
        if (skipped === 0) break;
        at += skipped - 1;
      }
    }
    return { value, end: at };
  }

  /** The value of a dotted name. `self.URL` may be a constant of the class. */
  private lookUp(path: string): Value | undefined {
    const constant = /^(?:self|this|cls)\.([A-Z_]+)$/.exec(path)?.[1];
    return this.bindings.get(path) ?? (constant ? this.bindings.get(constant) : undefined) ??
      this.flow.option(path) ?? this.earlier?.flow.option(path);
  }

  /** @param path The name that is called, as it was written. */
  private call(path: string, call: Call): Value | undefined {
    const { items } = call.receiver, given = call.args.items ?? [];
    const [, list, method] = (items && /^(.+)\.(append|push|extend)$/.exec(path)) ?? [];
    if (list && items && items.length < MOST_ITEMS) {
      const added = method === "extend" ? given[0]?.items ?? [UNKNOWN] : given;
      this.bindings.set(list, { text: HOLE, items: [...items, ...added] });
    }
    const result = this.observer.call(call);
    return this.flow.see(path, call) ?? result;
  }

  private atom(token: Token): Value {
    if (token.kind === "name") {
      return this.bindings.get(token.text) ?? { text: HOLE, origin: token.text };
    }
    if (token.kind === "string") {
      const texts = token.parts.map((part) => {
        const text = typeof part === "string" ? part : this.run(part).items?.[0]?.text ?? HOLE;
        return typeof part === "string" || text.length <= 512 ? text : HOLE;
      });
      return { text: texts.join(""), line: token.line };
    }
    if (token.kind !== "group") return UNKNOWN;
    const inside = this.run(token.tokens), [only, ...others] = inside.items ?? [];
    return token.text === "(" && only && others.length === 0 ? only : inside;
  }
}

/** Whether a token is the `x` of `for x in` or of `const x of`. */
function isLoopVariable(tokens: readonly Token[], at: number): boolean {
  const next = tokens[at]?.kind === "name" && tokens[at + 1]?.text;
  return next === "of" || (next === "in" && tokens[at - 1]?.text === "for");
}

/** How many tokens are TypeScript's own: the `!` of `a!.b`, or the `<T>` of `get<T>(…)`. */
function typeSyntaxLength(tokens: readonly Token[], at: number): number {
  if (tokens[at]?.text === "!" && tokens[at + 1]?.text === ".") return 1;
  if (tokens[at]?.text !== "<") return 0;
  const rest = tokens.slice(at, at + LONGEST_TYPE);
  const end = rest.findIndex(({ kind, text }) => text === "(" || text === ";" || kind === "end");
  return rest[end]?.text === "(" && rest[end - 1]?.text === ">" ? end : 0;
}

/** A name as it was written, such as `self.url` or the `"url"` of an object. */
function written(tokens: readonly Token[]): string {
  return tokens.map((token) => token.kind === "string" ? String(token.parts[0]) : token.text).join(
    "",
  );
}

function punctuate(item: Item, mark: string): void {
  if (OPERATORS.has(mark)) item.operator = mark;
  else if (mark === "+=") Object.assign(item, { target: item.operand, operator: "+" });
  else if (mark === "=") {
    Object.assign(item, { target: item.operand, value: undefined, operator: undefined });
  } else if (mark === ":" && item.operands === 1 && !item.target) {
    Object.assign(item, { key: written(item.operand), value: undefined });
  }
}
