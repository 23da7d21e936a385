// One pass over Python or JavaScript tokens that follows imports and simple constants, and tells
// an observer of each call and each use of a name. Scopes are ignored.

import {
  type Declaration,
  parameterNames,
  readDeclaration,
  readLoopVariables,
  typeSyntaxLength,
} from "./declarations.ts";
import {
  type Call,
  choicesOf,
  combine,
  elementsOf,
  fieldOf,
  isKnown,
  mapChoices,
  MOST_ITEMS,
  oneOf,
  orElse,
  UNKNOWN,
  type Value,
} from "./expression.ts";
import { Flow, ownName } from "./flow.ts";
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
  /** A string or a template takes in a name that the code never defines. */
  free?(name: string, line: number): void;
}

/** What one pass learnt that holds wherever in the file it is used. */
export interface Foresight {
  constants: Map<string, Value>;
  flow: Flow;
}

type Group = Extract<Token, { kind: "group" }>;

const MAX_ORIGIN_LENGTH = 200;
const TRANSPARENT = names("await new const let var export async return with yield");
const OPERATORS = names("+ / % || ?? or");
const CONSTANT = /^(?:[A-Z][A-Z\d_]+$|self\.|this\.)/;
const LONGEST_PART = 512;

/** One item of a list, or one statement, as it is being read. */
interface Item {
  value?: Value;
  operator?: string;
  /** The tokens of the last operand, which an `=` or a `:` makes a name. */
  operand: readonly Token[];
  operands: number;
  key?: string;
  target?: readonly Token[];
  /** The variables of a `for`, which take each element of the next operand. */
  each?: readonly string[];
  /** The statement gives its function's result. */
  returns?: boolean;
  /** The first result of a conditional expression. */
  other?: Value;
}

export class Evaluator {
  private readonly bindings: Map<string, Value>;
  /** The names not read since they were assigned. Another assignment is then another branch's. */
  private readonly unread = new Set<string>();
  private readonly flow = new Flow();
  /** The last of each that was declared. */
  private className = "";
  private functionName = "";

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
      const value = other && item.value ? orElse(item.value, other) : item.value;
      const name = key ?? (target && written(target));
      if (value && item.returns) this.flow.returns(this.functionName, value);
      if (value && target && !isCall) this.assign(key ?? target, value, target[0]?.line ?? 0);
      else if (value && name !== undefined) fields.set(name, value);
      else if (value && items.length < MOST_ITEMS) items.push(value);
      item = { operand: [], operands: 0 };
    };
    for (let at = 0, token; (token = tokens[at]);) {
      const { kind, text } = token, imported = readImport(tokens, at, this.dialect);
      const declared = readDeclaration(tokens, at, this.dialect);
      const loop = readLoopVariables(tokens, at);
      if (imported) {
        for (const [local, origin] of imported.aliases) {
          this.bindings.set(local, { text: HOLE, origin });
        }
        at = imported.end;
      } else if (declared) {
        this.declare(declared);
        item.returns ||= declared.isExpression;
        at = declared.end;
      } else if (kind === "name" && text === "class") {
        this.className = tokens[++at]?.text ?? "";
      } else if (
        (item.target || item.returns) && item.value &&
        text === (this.dialect === "python" ? "if" : ":")
      ) {
        item.other = item.value;
        at++;
      } else if (loop) {
        item.each = loop.variables;
        at = loop.end;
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
        if (item.each) this.iterate(item.each, elementsOf(value));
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
  private declare({ name, parameters }: Declaration): void {
    const callee = /^(?:__init__|constructor)$/.test(name) ? this.className : name;
    const list = parameterNames(parameters);
    this.functionName = name;
    this.unread.clear();
    this.bindings.set(name, { text: HOLE, origin: "(local)" });
    for (const parameter of list) {
      // A client or a module that is handed on usually keeps its name.
      const known = this.bindings.get(parameter);
      if (!known?.origin || isKnown(known)) this.bindings.delete(parameter);
    }
    this.run(parameters);
    list.forEach((parameter, position) => {
      const fallback = this.bindings.get(parameter);
      const given = this.earlier?.flow.argument(callee, position, parameter, fallback);
      if (!given) return;
      this.bindings.set(parameter, given);
      this.flow.count(given);
    });
  }

  /** Several variables share out each element, as in `for name, text in files.items()`. */
  private iterate(variables: readonly string[], elements: readonly Value[]): void {
    variables.forEach((name, position) => {
      const values = variables.length > 1
        ? elements.map(({ items }) => items?.[position] ?? UNKNOWN)
        : elements;
      this.bindings.set(name, oneOf(values) ?? UNKNOWN);
    });
  }

  private assign(target: string | readonly Token[], value: Value, line: number): void {
    const pattern = typeof target === "string" ? undefined : target[0];
    if (pattern?.kind === "group" && pattern.text === "{") {
      for (const [local, name] of listedNames(pattern.tokens)) {
        this.bindings.set(local, this.member(value, name, line));
      }
      return;
    }
    const subscript = typeof target !== "string" && target.length === 2 ? target[1] : undefined;
    if (pattern && subscript?.kind === "group") {
      return this.assignField(pattern.text, written(subscript.tokens), value, subscript);
    }
    const name = typeof target === "string" ? target : written(target);
    const other = this.unread.has(name) ? this.bindings.get(name) : undefined;
    this.bindings.set(name, other && isKnown(other) ? orElse(value, other) : value);
    this.unread.add(name);
    this.observer.bind?.(name, value, line);
  }

  private assignField(name: string, key: string, value: Value, subscript: Group): void {
    const { fields } = this.bindings.get(name) ?? UNKNOWN;
    if (subscript.tokens[0]?.kind === "string" && fields && fields.size < MOST_ITEMS) {
      this.bindings.set(name, { text: HOLE, fields: new Map(fields).set(key, value) });
    }
    this.observer.bind?.(key, value, subscript.line);
  }

  private member(owner: Value, name: string, line: number): Value {
    const origin = owner.origin ?? "";
    return this.observer.member?.(origin, name, line) ?? fieldOf(owner, name) ??
      { text: HOLE, origin: `${origin}.${name}`.slice(-MAX_ORIGIN_LENGTH) };
  }

  /** Evaluates an operand with the members, calls and subscripts that follow it. */
  private chain(tokens: readonly Token[], start: number): { value: Value; end: number } {
    const first = tokens[start];
    let value = first ? this.atom(first) : UNKNOWN, receiver = UNKNOWN, at = start + 1;
    let path = first?.kind === "name" ? first.text : undefined;
    for (let token; (token = tokens[at]); at++) {
      const next = tokens[at + 1];
      if (path && token.text !== "=") this.unread.delete(path);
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
        // In an interface, `fetch(url: string)` declares a method.
        const isMethod = this.dialect === "javascript" && at === start + 1 &&
          token.tokens[1]?.text === ":";
        const result = isMethod ? undefined : this.call(path ?? "", { name, receiver, args, line });
        value = { text: HOLE, origin: `${name}()`.slice(-MAX_ORIGIN_LENGTH), ...result };
        receiver = UNKNOWN;
        path = undefined;
      } else if (token.kind === "group" && token.text === "[") {
        receiver = value;
        const key = this.run(token.tokens).items?.[0] ?? UNKNOWN;
        value = mapChoices(key, ({ text }) => this.member(receiver, text, token.line));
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
    if (path && at === tokens.length) this.unread.delete(path);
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
    const own = ownName(path) ?? "";
    return this.flow.see(path, call) ?? result ?? this.flow.result(own) ??
      this.earlier?.flow.result(own);
  }

  private atom(token: Token): Value {
    if (token.kind === "name") {
      return this.bindings.get(token.text) ?? { text: HOLE, origin: token.text };
    }
    if (token.kind === "string") return this.template(token.parts, token.line);
    if (token.kind !== "group") return UNKNOWN;
    const loop = this.dialect === "python"
      ? token.tokens.findIndex(({ text }) => text === "for")
      : -1;
    if (loop > 0) return this.comprehension(token.tokens.slice(0, loop), token.tokens.slice(loop));
    const inside = this.run(token.tokens), [only, ...others] = inside.items ?? [];
    return token.text === "(" && only && others.length === 0 ? only : inside;
  }

  /** `[f(x) for x in xs]` and `{k: f(v) for k, v in pairs}`. The loop comes last, and runs first. */
  private comprehension(head: readonly Token[], loop: readonly Token[]): Value {
    this.run(loop);
    const colon = head.findIndex(({ text }) => text === ":");
    const value = this.run(head.slice(colon + 1)).items?.[0] ?? UNKNOWN;
    if (colon < 0) return { text: HOLE, items: [...choicesOf(value)] };
    const keys = choicesOf(this.run(head.slice(0, colon)).items?.[0] ?? UNKNOWN);
    return { text: HOLE, fields: new Map(keys.map(({ text }) => [text, value])) };
  }

  private template(parts: readonly (string | Token[])[], line: number): Value {
    const values = parts.map((part): Value => {
      if (typeof part === "string") return { text: part };
      const value = this.run(part).items?.[0] ?? UNKNOWN;
      if (value.origin && value.origin === part[0]?.text) this.observer.free?.(value.origin, line);
      return mapChoices(value, ({ text }) => text.length > LONGEST_PART ? UNKNOWN : { text });
    });
    const text = values.map((value) => value.text).join("");
    const isShort = text.length <= LONGEST_PART && values.length <= LONGEST_PART;
    if (!isShort || !values.some(({ choices }) => choices)) return { text, line };
    return values.reduce((left, right) => combine(left, "+", right), { text: "", line });
  }
}

/** A name as it was written, such as `self.url` or the `"url"` of an object. */
function written(tokens: readonly Token[]): string {
  return tokens.map((token) => token.kind === "string" ? String(token.parts[0]) : token.text).join(
    "",
  );
}

function punctuate(item: Item, mark: string): void {
  if (OPERATORS.has(mark)) item.operator = mark;
  else if (mark === "return") Object.assign(item, { returns: true, key: undefined });
  else if (mark === "+=") Object.assign(item, { target: item.operand, operator: "+" });
  else if (mark === "=") {
    Object.assign(item, { target: item.operand, value: undefined, operator: undefined });
  } else if (mark === ":" && item.operands === 1 && !item.target) {
    Object.assign(item, { key: written(item.operand), value: undefined });
  }
}
