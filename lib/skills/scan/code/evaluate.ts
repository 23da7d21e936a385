// One pass over Python or JavaScript tokens that follows imports and simple constants, and tells
// an observer of each call and each use of a name. Every branch is taken, and every loop once.

import {
  annotationLength,
  type Declaration,
  readDeclaration,
  readTargets,
  search,
  typeSyntaxLength,
  variablesOf,
} from "./declarations.ts";
import {
  type Call,
  choicesOf,
  concatenate,
  elementsOf,
  fieldOf,
  isKnown,
  mapChoices,
  MAX_ITEMS,
  oneOf,
  spread,
  UNKNOWN,
  type Value,
} from "./value.ts";
import { Flow } from "./flow.ts";
import { type Imported, listedNames, readImport } from "./imports.ts";
import type { Siblings } from "./siblings.ts";
import { Scopes } from "./scopes.ts";
import { isPunctuation, Statement, written } from "./statement.ts";
import type { Code, Dialect, StringPart, Token } from "./tokens.ts";
import { HOLE } from "../../details.ts";

export interface Observer {
  readonly siblings?: Siblings;
  /** Returns what is known of the call's result. */
  call(call: Call): Value | undefined;
  /** A member is read, as in `process.env.TOKEN` or `os.environ["TOKEN"]`. */
  member?(origin: string, name: string, line: number): Value | undefined;
  bind?(name: string, value: Value, line: number): void;
  /** A string or a template takes in a name that the code never defines. */
  free?(name: string, line: number): void;
}

/** What one pass learnt that holds wherever in the file it is used. */
export interface Definitions {
  globals: Scopes;
  flow: Flow;
}

const MAX_ORIGIN_LENGTH = 200;
/** A function inside more than this many is read as part of the innermost. */
const DEEPEST_FUNCTION = 16;
const LOCAL: Value = { text: HOLE, origin: "(local)" };
const NO_FIELDS: ReadonlyMap<string, Value> = new Map();
/** Methods that give each element of a list to a function. */
const ITERATES = /\.(?:map|flatMap|forEach|filter|some|every|find)$/;

function shortened(origin: string): string {
  return origin.length > MAX_ORIGIN_LENGTH ? origin.slice(-MAX_ORIGIN_LENGTH) : origin;
}

export class Evaluator {
  private readonly scopes: Scopes;
  private readonly flow: Flow;
  /** The last class that was declared, and the function being read. */
  private className = "";
  private functionName = "";
  /** What a function without a name is called with. */
  private element?: Value;

  constructor(
    private readonly dialect: Dialect,
    private readonly observer: Observer,
    earlier?: Definitions,
  ) {
    this.scopes = new Scopes(earlier?.globals);
    this.flow = new Flow(earlier?.flow);
  }

  runAll(code: Code): Definitions {
    for (const tokens of code) this.run(tokens);
    return { globals: this.scopes, flow: this.flow };
  }

  /** Evaluates statements, or what stands between brackets. In a call, `a=b` binds nothing. */
  run(tokens: readonly Token[], isCall = false): Value {
    const items: Value[] = [];
    let fields: Map<string, Value> | undefined;
    for (let at = 0; at < tokens.length; at++) {
      const statement = new Statement(this.dialect);
      at = this.read(tokens, at, statement, isCall);
      const { result: value, key, target } = statement;
      if (!value) continue;
      if (statement.returns && this.dialect === "python" && tokens[at]?.text === "," && !isCall) {
        const others = this.restOfLine(tokens, at + 1);
        this.flow.returns(this.functionName, { text: HOLE, items: [value, ...others.items] });
        at = others.end;
      } else if (statement.returns) this.flow.returns(this.functionName, value);
      if (target && !isCall) this.assign(statement, target, value);
      else if (items.length + (fields?.size ?? 0) >= MAX_ITEMS) continue;
      else if (key !== undefined || target) {
        (fields ??= new Map()).set(key ?? written(target), value);
      } else if (statement.spreads) items.push(...spread(value));
      else items.push(value);
    }
    return { text: HOLE, items, fields: fields ?? NO_FIELDS };
  }

  private evaluate(expression: readonly Token[]): Value {
    return this.run(expression).items?.[0] ?? UNKNOWN;
  }

  /** Reads one statement, and returns the place of the mark that ends it. */
  private read(
    tokens: readonly Token[],
    at: number,
    statement: Statement,
    isCall: boolean,
  ): number {
    for (let token; (token = tokens[at]);) {
      const { kind, text } = token;
      if (text === "," || text === ";" || (kind === "end" && !statement.isOpen)) break;
      const end = this.readSyntax(tokens, at, statement, isCall);
      if (end > at) at = end;
      else if (isPunctuation(token)) statement.punctuate(tokens[at++]?.text ?? "");
      else {
        const { value, end } = this.chain(tokens, at);
        if (statement.each) this.destructure(statement.each, oneOf(elementsOf(value)) ?? UNKNOWN);
        statement.each = undefined;
        statement.add(value, tokens.slice(at, end));
        at = end + annotationLength(tokens, end);
      }
    }
    return at;
  }

  /** Reads what binds names other than by `=`. Returns where it ends, or `at` if none starts there. */
  private readSyntax(
    tokens: readonly Token[],
    at: number,
    statement: Statement,
    isCall: boolean,
  ): number {
    const { dialect, scopes } = this, { kind, text } = tokens[at] ?? {};
    if (kind !== "name" && kind !== "group") return at;
    const imported = readImport(tokens, at, dialect), next = tokens[at + 1]?.text ?? "";
    if (imported) {
      for (const alias of imported.aliases) this.import(alias);
      return imported.end;
    }
    const declared = scopes.depth < DEEPEST_FUNCTION && readDeclaration(tokens, at, dialect);
    if (declared) return this.declare(declared);
    const targets = readTargets(tokens, at, dialect);
    if (targets?.isLoop) {
      statement.each = targets.target;
      return targets.end;
    }
    if (targets && !isCall) {
      const { items, end } = this.restOfLine(tokens, targets.end), [only = UNKNOWN, second] = items;
      this.destructure(targets.target, second ? { text: HOLE, items } : only, true);
      return end;
    }
    if (tokens[at + 1]?.kind !== "name") return at;
    if (text === "class" || text === "enum") this.flow.classes.add(this.className = next);
    else if (text === "global" || text === "nonlocal") {
      if (dialect !== "python") return at;
      const end = search(tokens, at + 1, ({ kind, text }) => kind !== "name" && text !== ",");
      for (const { text } of tokens.slice(at + 1, end)) scopes.share(text);
      return end;
    } else if (text === "as" && dialect === "python") {
      scopes.declare(next, statement.result ?? UNKNOWN);
    } else if (text !== "as" && text !== "satisfies") return at;
    return at + 2;
  }

  private import({ local, module, member }: Imported): void {
    const { scopes, observer } = this, constants = observer.siblings?.(module);
    const origin = member === undefined ? module : `${module}.${member}`;
    if (local === "*") constants?.forEach((value, name) => scopes.set(name, value));
    else if (member === undefined) scopes.set(local, { text: HOLE, origin, fields: constants });
    else {
      // In Python, the member of a package may be a module.
      const fields = observer.siblings?.(module.endsWith(".") ? module + member : origin);
      scopes.set(local, constants?.get(member) ?? { text: HOLE, origin, fields });
    }
  }

  /** The items of a Python tuple that has no brackets. */
  private restOfLine(tokens: readonly Token[], start: number): { items: Value[]; end: number } {
    const end = search(tokens, start, ({ text }) => text === "\n" || text === ";");
    return { items: this.run(tokens.slice(start, end), true).items ?? [], end };
  }

  /** Reads a function's body, with what its callers were seen to give it. */
  private declare({ name, parameters, body, isExpression, isMethod, end }: Declaration): number {
    const { scopes, flow, functionName, element } = this;
    const callee = /^(?:__init__|constructor)$/.test(name) ? this.className : name;
    if (name && !isMethod) scopes.declare(name, LOCAL);
    this.functionName = name;
    this.element = undefined;
    scopes.within(() => {
      const defaults = this.run(parameters, true).fields;
      variablesOf(parameters).forEach(({ target, takesRest }, position) => {
        const fallback = defaults?.get(target.text), outer = scopes.get(target.text);
        const given = name
          ? flow.argument(callee, { position, keyword: target.text, takesRest, fallback })
          : position === 0 && element;
        // A client or a module that is handed on usually keeps its name.
        const namesake = outer?.origin && !isKnown(outer) ? outer : undefined;
        const unknown = { text: HOLE, origin: target.text };
        const known = fallback && (isKnown(fallback) || target.kind === "group")
          ? fallback
          : undefined;
        if (known && "line" in target) this.observer.bind?.(target.text, known, target.line);
        this.destructure(target, given || known || namesake || unknown);
      });
      const [value] = this.run(body).items ?? [];
      if (isExpression && value) flow.returns(name, value);
    });
    this.functionName = functionName;
    return end;
  }

  /** Gives a value to a name, or its parts to the names of `[a, b]` or `{ a, b: c }`. */
  private destructure(target: Token, value: Value, isAssigned = false): void {
    if (target.kind !== "group" && isAssigned) return this.scopes.assign(target.text, value, true);
    if (target.kind !== "group") return this.scopes.declare(target.text, value);
    if (target.text === "{") {
      for (const [local, name] of listedNames(target.tokens)) {
        this.scopes.declare(local, this.member(value, name, target.line));
      }
      return;
    }
    variablesOf(target.tokens).forEach(({ target }, position) => {
      const parts = choicesOf(value).map(({ items }) => items?.[position] ?? UNKNOWN);
      this.destructure(target, oneOf(parts) ?? UNKNOWN, isAssigned);
    });
  }

  private assign({ key, declares }: Statement, target: readonly Token[], value: Value): void {
    const first = target[0], subscript = target[1], { scopes } = this;
    if (!first || !("line" in first)) return;
    if (key === undefined && first.kind === "group") return this.destructure(first, value);
    let name = key ?? written(target);
    // `except ImportError: requests = None` leaves the module to be used where it is there.
    const isNothing = value.origin === "None" || value.origin === "null" ||
      value.origin === "undefined";
    if (isNothing && scopes.get(name)?.origin) return;
    if (key === undefined && subscript?.kind === "group" && target.length === 2) {
      const { fields } = scopes.get(first.text) ?? UNKNOWN;
      name = written(subscript.tokens);
      if (subscript.tokens[0]?.kind === "string" && fields && fields.size < MAX_ITEMS) {
        scopes.set(first.text, { text: HOLE, fields: new Map(fields).set(name, value) });
      }
    } else {
      const isLocal = this.dialect === "python" ? /^[a-z_]\w*$/.test(name) : declares;
      scopes.assign(name, value, isLocal);
    }
    this.observer.bind?.(name, value, first.line);
  }

  private member(owner: Value, name: string, line: number): Value {
    const origin = owner.origin ?? "", { scopes } = this;
    // Every class of the file shares one set of members.
    const own = this.flow.isOwn(origin) &&
      (scopes.get(`self.${name}`) ?? scopes.get(`this.${name}`) ?? scopes.get(name));
    return this.observer.member?.(origin, name, line) ?? fieldOf(owner, name) ??
      (name === "href" && isKnown(owner) ? owner : undefined) ??
      (own && isKnown(own) ? own : undefined) ??
      { text: HOLE, origin: shortened(`${origin}.${name}`) };
  }

  /** Evaluates an operand with the members, calls and subscripts that follow it. */
  private chain(tokens: readonly Token[], start: number): { value: Value; end: number } {
    const first = tokens[start];
    let value = first ? this.atom(first) : UNKNOWN, receiver = UNKNOWN, at = start + 1;
    let path = first?.kind === "name" ? first.text : undefined;
    for (let token; (token = tokens[at]); at++) {
      const next = tokens[at + 1];
      if (path && token.text !== "=") this.scopes.markRead(path);
      if ((token.text === "." || token.text === "?.") && next?.kind === "name") {
        receiver = value;
        path = path && path.length < MAX_ORIGIN_LENGTH ? `${path}.${next.text}` : undefined;
        const member = this.member(value, next.text, next.line);
        value = (path && (this.scopes.get(path) ?? this.flow.option(path))) || member;
        at++;
      } else if (token.text === "?." && next?.kind === "group") {
        continue;
      } else if (token.kind === "group" && token.text === "(") {
        const name = value.origin ?? "", { line } = token;
        if (isKnown(receiver) && ITERATES.test(name)) this.element = oneOf(elementsOf(receiver));
        const args = this.run(token.tokens, true);
        this.element = undefined;
        // In an interface, `fetch(url: string)` declares a method.
        const isMethod = this.dialect === "javascript" && at === start + 1 &&
          token.tokens[1]?.text === ":";
        const result = isMethod ? undefined : this.call(path ?? "", { name, receiver, args, line });
        const origin = shortened(`${name}()`);
        value = result ? { origin, ...result } : { text: HOLE, origin };
        receiver = UNKNOWN;
        path = undefined;
      } else if (token.kind === "group" && token.text === "[") {
        receiver = value;
        const key = this.evaluate(token.tokens);
        value = mapChoices(key, ({ text }) => this.member(receiver, text, token.line));
        path = undefined;
      } else if (token.kind === "string" && path && /^(?:(?:Bun\.)?\$|execa)$/.test(path)) {
        const args = { text: HOLE, items: [this.atom(token)] };
        this.observer.call({ name: "$", receiver, args, line: token.line });
      } else {
        const skipped = this.dialect === "javascript" ? typeSyntaxLength(tokens, at) : 0;
        if (skipped === 0) break;
        at += skipped - 1;
      }
    }
    if (path && at === tokens.length) this.scopes.markRead(path);
    return { value, end: at };
  }

  /** @param path The name that is called, as it was written. */
  private call(path: string, call: Call): Value | undefined {
    const { items } = call.receiver, given = call.args.items ?? [];
    const growth = items && /^(.+)\.(append|push|extend)$/.exec(path);
    if (growth && items.length < MAX_ITEMS) {
      const [, list = "", method] = growth;
      const added = method === "extend" ? spread(given[0] ?? UNKNOWN) : given;
      this.scopes.set(list, { text: HOLE, items: [...items, ...added] });
    }
    const result = this.observer.call(call);
    const fields = call.name === "require" && this.observer.siblings?.(result?.origin ?? "");
    if (fields) return { text: HOLE, ...result, fields };
    return this.flow.see(path, call) ?? result;
  }

  private atom(token: Token): Value {
    if (token.kind === "name") {
      return this.scopes.get(token.text) ?? { text: HOLE, origin: token.text };
    }
    if (token.kind === "string") return this.template(token.parts, token.line);
    if (token.kind === "other" && /^\d{2,5}$/.test(token.text)) {
      return { text: HOLE, digits: token.text };
    }
    if (token.kind !== "group") return UNKNOWN;
    const { tokens } = token;
    const loop = this.dialect === "python" ? tokens.findIndex(({ text }) => text === "for") : -1;
    if (loop > 0) return this.comprehension(tokens.slice(0, loop), tokens.slice(loop));
    const inside = this.run(tokens);
    return (token.text === "(" && inside.items?.length === 1 && inside.items[0]) || inside;
  }

  /** `[f(x) for x in xs]` and `{k: f(v) for k, v in pairs}`. The loop comes last, and runs first. */
  private comprehension(head: readonly Token[], loop: readonly Token[]): Value {
    this.run(loop);
    const colon = head.findIndex(({ text }) => text === ":"),
      value = this.evaluate(head.slice(colon + 1));
    if (colon < 0) return { text: HOLE, items: [...choicesOf(value)] };
    const keys = choicesOf(this.evaluate(head.slice(0, colon)));
    return { text: HOLE, fields: new Map(keys.map(({ text }) => [text, value])) };
  }

  private template(parts: readonly StringPart[], line: number): Value {
    if (parts.length === 1) return { text: String(parts[0]), line };
    const values = parts.map((part): Value | string => {
      if (typeof part === "string") return part;
      const value = this.evaluate(part);
      if (value.origin && value.origin === part[0]?.text) this.observer.free?.(value.origin, line);
      return value;
    });
    return concatenate(values, line);
  }
}
