// One pass over Python or JavaScript tokens that follows imports and simple constants, and tells
// an observer of each call and each use of a name. Scopes and branches are ignored.

import { listedNames, readImport } from "./imports.ts";
import { names } from "./scan.ts";
import type { Dialect, Token } from "./tokens.ts";
import { HOLE, MAX_VALUE_LENGTH } from "./values.ts";

/** What is known of an expression. */
export interface Value {
  /** As a string, with holes. */
  text: string;
  /** The dotted name that it came from, past aliases, such as `requests.Session().get`. */
  origin?: string;
  /** The items of a list, or the positional arguments of a call. */
  items?: Value[];
  /** The members of an object, or the keyword arguments of a call. */
  fields?: ReadonlyMap<string, Value>;
}

export interface Call {
  /** The origin of what is called. */
  name: string;
  receiver: Value;
  args: Value;
  line: number;
}

export interface Observer {
  /** Returns what is known of the call's result. */
  call(call: Call): Value | undefined;
  /** A member is read, as in `process.env.TOKEN` or `os.environ["TOKEN"]`. */
  member(origin: string, name: string, line: number): void;
  bind(value: Value, line: number): void;
}

export const UNKNOWN: Value = { text: HOLE };

const MAX_ORIGIN_LENGTH = 200;
const MOST_ITEMS = 200;
const TRANSPARENT = names("await new const let var export async return with yield");
const DECLARATIONS = names("def function");
const OPERATORS = names("+ / % || ?? or");

/** One item of a list, or one statement, as it is being read. */
interface Item {
  value?: Value;
  operator?: string;
  /** The tokens of the last operand, which an `=` or a `:` makes a name. */
  operand: readonly Token[];
  operands: number;
  key?: string;
  target?: readonly Token[];
}

export class Evaluator {
  constructor(
    private readonly dialect: Dialect,
    private readonly observer: Observer,
    readonly bindings = new Map<string, Value>(),
  ) {}

  /** Evaluates statements, or what stands between brackets. In a call, `a=b` binds nothing. */
  run(tokens: readonly Token[], isCall = false): Value {
    const items: Value[] = [], fields = new Map<string, Value>();
    let item: Item = { operand: [], operands: 0 };
    const finish = (): void => {
      const { value, target, key } = item, name = key ?? (target && written(target));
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
        item.operator = undefined;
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
    if (at > start) this.bindings.set(tokens[start]?.text ?? "", { text: HOLE, origin: "(local)" });
    parameters.tokens.forEach(({ text }, index) => {
      const isParameter = index === 0 || parameters.tokens[index - 1]?.text === ",";
      if (isParameter && this.bindings.get(text)?.text !== HOLE) this.bindings.delete(text);
    });
    this.run(parameters.tokens);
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
    this.bindings.set(typeof target === "string" ? target : written(target), value);
    this.observer.bind(value, line);
  }

  private member(owner: Value, name: string, line: number): Value {
    const origin = owner.origin ?? "";
    this.observer.member(origin, name, line);
    return owner.fields?.get(name) ??
      { text: HOLE, origin: `${origin}.${name}`.slice(-MAX_ORIGIN_LENGTH) };
  }

  /** Evaluates an operand with the members, calls and subscripts that follow it. */
  private chain(tokens: readonly Token[], start: number): { value: Value; end: number } {
    const first = tokens[start];
    let value = first ? this.atom(first) : UNKNOWN, receiver = UNKNOWN, at = start + 1;
    let path = first?.kind === "name" ? first.text : undefined;
    for (let token; (token = tokens[at]); at++) {
      const next = tokens[at + 1];
      if (token.kind === "mark" && /^\??\.$/.test(token.text) && next?.kind === "name") {
        receiver = value;
        path = path && path.length < MAX_ORIGIN_LENGTH ? `${path}.${next.text}` : undefined;
        const own =
          path && /^(?:self|this|cls)$/.test(first?.text ?? "") && /^[A-Z_]+$/.test(next.text)
            ? this.bindings.get(next.text)
            : undefined;
        value = this.bindings.get(path ?? "") ?? own ?? this.member(value, next.text, next.line);
        at++;
      } else if (token.kind === "group" && token.text === "(") {
        const name = value.origin ?? "", args = this.run(token.tokens, true);
        const line = tokens[at - 1]?.line ?? token.line;
        // `fetch(url) {` declares a method.
        const isMethod = this.dialect === "javascript" && at === start + 1 && next?.text === "{";
        const result = isMethod ? undefined : this.observer.call({ name, receiver, args, line });
        value = { text: HOLE, origin: `${name}()`, ...result };
        receiver = UNKNOWN;
        path = undefined;
      } else if (token.kind === "group" && token.text === "[") {
        receiver = value;
        value = this.member(value, this.run(token.tokens).items?.[0]?.text ?? HOLE, token.line);
        path = undefined;
      } else if (
        token.kind === "string" && first?.kind === "name" && at === start + 1 && first.text === "$"
      ) {
        const args = { text: HOLE, items: [this.atom(token)] };
        this.observer.call({ name: "$", receiver, args, line: token.line });
      } else if (token.kind === "mark" && token.text === "!" && next?.text === ".") continue;
      else break;
    }
    return { value, end: at };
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
      return { text: texts.join("") };
    }
    if (token.kind !== "group") return UNKNOWN;
    const inside = this.run(token.tokens), [only, ...others] = inside.items ?? [];
    return token.text === "(" && only && others.length === 0 ? only : inside;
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
  else if (mark === "=") {
    Object.assign(item, { target: item.operand, value: undefined, operator: undefined });
  } else if (mark === ":" && item.operands === 1 && !item.target) {
    Object.assign(item, { key: written(item.operand), value: undefined });
  }
}

function combine(left: Value, operator: string, right: Value): Value {
  if (operator === "+" && left.items) {
    return { text: HOLE, items: [...left.items, ...right.items ?? [UNKNOWN]].slice(0, MOST_ITEMS) };
  }
  if (left.text.length + right.text.length > MAX_VALUE_LENGTH) return UNKNOWN;
  if (operator === "%") return { text: left.text.replace(/%[sdr]/g, HOLE) };
  if (operator === "+") return { text: left.text + right.text };
  if (operator === "/") return { text: `${left.text}/${right.text}`, origin: "pathlib.Path()" };
  return left.text === HOLE ? { ...left, ...right } : left;
}
