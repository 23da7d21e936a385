// Checks the values given to a command, whether by flags, by an MCP client or by a script.

import { quote, WaybillError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import type { Option, Options, Values } from "./command.ts";

/** How the caller spells things, for errors. */
export interface Dialect {
  name(key: string, option: Option): string;
  /** Where to read about the options. */
  remedy: string;
}

/** Returns `values` if they fit `options`. A value that is `undefined` counts as not given. */
export function checkValues(
  options: Options,
  values: unknown,
  dialect: Dialect,
): Values {
  const refuse = (message: string, hint = ""): WaybillError =>
    new WaybillError("usage", message, { remedy: hint + dialect.remedy });
  if (!isObject(values)) throw refuse("The options must be an object");
  for (const [key, value] of Object.entries(values)) {
    if (value === undefined || Object.hasOwn(options, key)) continue;
    throw refuse(`Unknown option ${quote(key)}`, didYouMean(key, Object.keys(options)));
  }
  const missing: string[] = [];
  for (const [key, option] of Object.entries(options)) {
    const value = values[key], name = dialect.name(key, option);
    if (value === undefined || (option.many && Array.isArray(value) && value.length === 0)) {
      if (option.required) missing.push(name);
      continue;
    }
    const items = option.many ? value : [value];
    if (!Array.isArray(items)) throw refuse(`${name} must be a list`);
    for (const item of items as unknown[]) {
      const expected = mismatch(option, item);
      if (expected === undefined) continue;
      const given = typeof item === "string" ? quote(item) : typeof item === "number" ? item : null;
      throw refuse(
        `${name} must be ${expected}${given === null ? "" : `, not ${given}`}`,
        typeof item === "string" ? didYouMean(item, option.choices ?? []) : "",
      );
    }
  }
  if (missing.length > 0) throw refuse(`Missing ${missing.join(", ")}`);
  return values;
}

/** What a value should have been, or `undefined` if it fits. */
function mismatch(option: Option, value: unknown): string | undefined {
  if (option.choices) {
    return option.choices.some((choice) => choice === value)
      ? undefined
      : `one of ${option.choices.join(", ")}`;
  }
  switch (option.type) {
    case "switch":
    case "boolean":
      return typeof value === "boolean" ? undefined : "true or false";
    case "integer": {
      const [min, max] = option.range ?? [0, Number.MAX_SAFE_INTEGER];
      return typeof value === "number" && Number.isInteger(value) && value >= min && value <= max
        ? undefined
        : `a whole number from ${min} to ${max}`;
    }
    case "path":
      // An empty path is usually an unset shell variable, and would mean the current folder.
      return typeof value === "string" && value && !value.includes("\0") ? undefined : "a path";
    case "text":
      return typeof value === "string" ? undefined : "text";
  }
}
