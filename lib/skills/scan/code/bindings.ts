// How names get their values: by an import, an assignment, a pattern or a call of their function.

import { variablesOf } from "./declarations.ts";
import { type Imported, listedNames } from "./imports.ts";
import { memberOf } from "./operands.ts";
import type { Pass } from "./pass.ts";
import { type Statement, written } from "./statement.ts";
import type { Token } from "./tokens.ts";
import {
  choicesOf,
  isKnown,
  listValue,
  MAX_ITEMS,
  namedValue,
  oneOf,
  sizeOf,
  UNKNOWN,
  type Value,
} from "./value.ts";

/** About as many bytes as one member of a dictionary takes. */
const FIELD_SIZE = 48;

export function bindImport({ scopes, observer }: Pass, { local, module, member }: Imported): void {
  const constants = observer.siblings?.(module);
  if (local === "*") constants?.forEach((value, name) => scopes.set(name, value));
  else if (member === undefined) scopes.set(local, namedValue(module, constants));
  else {
    // In Python, the member of a package may be a module.
    const origin = `${module}.${member}`;
    const fields = observer.siblings?.(module.endsWith(".") ? module + member : origin);
    scopes.set(local, constants?.get(member) ?? namedValue(origin, fields));
  }
}

/**
 * Gives a function's parameters what its callers were seen to pass.
 *
 * @param callee The name that it is called by. Without one, it is given `element`.
 */
export function bindParameters(
  pass: Pass,
  parameters: readonly Token[],
  callee: string | undefined,
  element: Value | undefined,
): void {
  const defaults = pass.run(parameters, true).fields;
  variablesOf(parameters).forEach(({ target, takesRest }, position) => {
    const fallback = defaults?.get(target.text), outer = pass.scopes.get(target.text);
    const given = callee === undefined
      ? position === 0 && element
      : pass.flow.argument(callee, { position, keyword: target.text, takesRest, fallback });
    // A client or a module that is handed on usually keeps its name.
    const namesake = outer?.origin && !isKnown(outer) && outer;
    const known = fallback && (isKnown(fallback) || target.kind === "group") && fallback;
    if (known && target.line) pass.observer.bind?.(target.text, known, target.line);
    destructure(pass, target, given || known || namesake || namedValue(target.text));
  });
}

/** Gives a value to a name, or its parts to the names of `[a, b]` or `{ a, b: c }`. */
export function destructure(pass: Pass, target: Token, value: Value, isAssigned = false): void {
  const { scopes } = pass;
  if (target.kind !== "group" && isAssigned) return scopes.assign(target.text, value, true);
  if (target.kind !== "group") return scopes.declare(target.text, value);
  if (target.text === "{") {
    for (const [local, name] of listedNames(target.tokens)) {
      scopes.declare(local, memberOf(pass, value, name, target.line));
    }
    return;
  }
  variablesOf(target.tokens).forEach(({ target }, position) => {
    const parts = choicesOf(value).map(({ items }) => items?.[position] ?? UNKNOWN);
    destructure(pass, target, oneOf(parts) ?? UNKNOWN, isAssigned);
  });
}

export function assign(
  pass: Pass,
  { key, declares }: Statement,
  target: readonly Token[],
  value: Value,
): void {
  const first = target[0], subscript = target[1], { scopes } = pass;
  if (!first?.line) return;
  if (key === undefined && first.kind === "group") return destructure(pass, first, value);
  let name = key ?? written(target);
  // `except ImportError: requests = None` leaves the module to be used where it is there.
  const { origin } = value;
  const isNothing = origin === "None" || origin === "null" || origin === "undefined";
  if (isNothing && scopes.get(name)?.origin) return;
  if (key === undefined && subscript?.kind === "group" && target.length === 2) {
    const { fields } = scopes.get(first.text) ?? UNKNOWN;
    name = written(subscript.tokens);
    if (subscript.tokens[0]?.kind === "string" && fields && fields.size < MAX_ITEMS) {
      const fits = pass.budget.allows(fields.size * FIELD_SIZE);
      scopes.set(
        first.text,
        fits ? listValue(undefined, new Map(fields).set(name, value)) : UNKNOWN,
      );
    }
  } else {
    const isLocal = pass.dialect === "python" ? /^[a-z_]\w*$/.test(name) : declares;
    scopes.assign(name, pass.budget.allows(sizeOf(value)) ? value : UNKNOWN, isLocal);
  }
  pass.observer.bind?.(name, value, first.line);
}
