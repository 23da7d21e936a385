// The statements of Python or JavaScript, read from top to bottom so as to follow imports and
// simple constants. Every branch is taken, and every loop once.

import { Budget } from "../budget.ts";
import { assign, bindImport, bindParameters, destructure } from "./bindings.ts";
import {
  annotationLength,
  type Declaration,
  readDeclaration,
  readTargets,
  search,
} from "./declarations.ts";
import { Flow } from "./flow.ts";
import { readImport } from "./imports.ts";
import { readOperand } from "./operands.ts";
import type { Definitions, Observer, Pass } from "./pass.ts";
import { Scopes } from "./scopes.ts";
import { isPunctuation, Statement, written } from "./statement.ts";
import type { Code, Dialect, Token } from "./tokens.ts";
import {
  elementsOf,
  type Fields,
  listValue,
  MAX_ITEMS,
  namedValue,
  oneOf,
  spread,
  UNKNOWN,
  type Value,
} from "./value.ts";

/** A function inside more than this many is read as part of the innermost. */
const MAX_FUNCTION_DEPTH = 16;
/** So is one inside two, among more tokens than this, since each level holds a copy of them. */
const MAX_COPIED_TOKENS = 500_000;
const LOCAL = namedValue("(local)");
const NO_FIELDS: Fields = new Map();

export class Evaluator implements Pass {
  readonly scopes: Scopes;
  readonly flow: Flow;
  readonly budget = new Budget();
  element: Value | undefined;
  /** The last class that was declared, and the function being read. */
  private className = "";
  private functionName = "";

  constructor(readonly dialect: Dialect, readonly observer: Observer, earlier?: Definitions) {
    this.scopes = new Scopes(earlier?.scopes);
    this.flow = new Flow(earlier?.flow);
  }

  runAll(code: Code): Definitions {
    for (const tokens of code) this.run(tokens);
    return { scopes: this.scopes, flow: this.flow };
  }

  run(tokens: readonly Token[], isCall = false): Value {
    const items: Value[] = [];
    let fields: Map<string, Value> | undefined;
    for (let at = 0; at < tokens.length; at++) {
      const statement = new Statement(this.dialect, tokens);
      at = this.read(tokens, at, statement, isCall);
      const { result: value, key, target } = statement;
      if (!value) continue;
      if (statement.returns && this.dialect === "python" && tokens[at]?.text === "," && !isCall) {
        const others = this.restOfLine(tokens, at + 1);
        this.flow.returns(this.functionName, listValue([value, ...others.items]));
        at = others.end;
      } else if (statement.returns) this.flow.returns(this.functionName, value);
      if (target && !isCall) assign(this, statement, target, value);
      else if (items.length + (fields?.size ?? 0) >= MAX_ITEMS) continue;
      else if (key !== undefined || target) {
        (fields ??= new Map()).set(key ?? written(target), value);
      } else if (statement.spreads) items.push(...spread(value));
      else items.push(value);
    }
    return listValue(items, fields ?? NO_FIELDS);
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
      const mayBind = kind === "name" || kind === "group";
      const end = mayBind ? this.readBinding(tokens, at, statement, isCall) : at;
      if (end > at) at = end;
      else if (isPunctuation(token)) {
        statement.punctuate(text);
        at++;
      } else {
        const { value, end } = readOperand(this, tokens, at);
        if (statement.each) destructure(this, statement.each, oneOf(elementsOf(value)) ?? UNKNOWN);
        statement.each = undefined;
        statement.add(value, at, end);
        at = end + annotationLength(tokens, end);
      }
    }
    return at;
  }

  /** Reads what binds names other than by `=`. Returns where it ends, or `at` if none starts there. */
  private readBinding(
    tokens: readonly Token[],
    at: number,
    statement: Statement,
    isCall: boolean,
  ): number {
    const { dialect, scopes } = this, imported = readImport(tokens, at, dialect);
    if (imported) {
      for (const alias of imported.aliases) bindImport(this, alias);
      return imported.end;
    }
    const maxDepth = tokens.length > MAX_COPIED_TOKENS ? 2 : MAX_FUNCTION_DEPTH;
    const declared = scopes.depth < maxDepth && readDeclaration(tokens, at, dialect);
    if (declared) return this.readFunction(declared);
    const targets = readTargets(tokens, at, dialect, isCall);
    if (targets?.isLoop) {
      statement.each = targets.target;
      return targets.end;
    }
    if (targets) {
      const { items, end } = this.restOfLine(tokens, targets.end), [only = UNKNOWN, second] = items;
      destructure(this, targets.target, second ? listValue(items) : only, true);
      return end;
    }
    const text = tokens[at]?.text, next = tokens[at + 1];
    if (next?.kind !== "name") return at;
    if (text === "class" || text === "enum") this.flow.classes.add(this.className = next.text);
    else if (text === "global" || text === "nonlocal") {
      if (dialect !== "python") return at;
      const end = search(tokens, at + 1, ({ kind, text }) => kind !== "name" && text !== ",");
      for (const { text } of tokens.slice(at + 1, end)) scopes.share(text);
      return end;
    } else if (text === "as" && dialect === "python") {
      scopes.declare(next.text, statement.result ?? UNKNOWN);
    } else if (text !== "as" && text !== "satisfies") return at;
    return at + 2;
  }

  /** The items of a Python tuple that has no brackets. */
  private restOfLine(
    tokens: readonly Token[],
    start: number,
  ): { items: readonly Value[]; end: number } {
    const end = search(tokens, start, ({ text }) => text === "\n" || text === ";");
    return { items: this.run(tokens.slice(start, end), true).items ?? [], end };
  }

  /** Reads a function's body where it is declared, and returns where that ends. */
  private readFunction(
    { name, parameters, body, isExpression, isMethod, end }: Declaration,
  ): number {
    const { scopes, functionName, element } = this;
    const callee = name === "__init__" || name === "constructor" ? this.className : name;
    if (name && !isMethod) scopes.declare(name, LOCAL);
    this.functionName = name;
    this.element = undefined;
    scopes.within(() => {
      bindParameters(this, parameters, name ? callee : undefined, element);
      const [value] = this.run(body).items ?? [];
      if (isExpression && value) this.flow.returns(name, value);
    });
    this.functionName = functionName;
    return end;
  }
}
