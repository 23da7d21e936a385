// Decoding of outside JSON, with errors that name the file and the field.

import { isSha256Hex } from "./digest.ts";
import { quote, WaybillError } from "./errors.ts";
import { formatCount, pastLimit } from "./limits.ts";
import { didYouMean } from "./suggest.ts";
import { lineAt } from "./text.ts";

/** Deeper values would overflow the stack when they are written again. */
const MAX_DEPTH = 200;

/** One step into an object or a list. */
export type Key = string | number;

/** Where JSON came from, for errors. */
export interface JsonSource {
  path: string;
  /** The line on which the JSON starts, where it is only a part of the file. */
  line?: number;
  /** The line of the field that these keys lead to, for a file that people edit. */
  lineOf?(keys: readonly Key[]): number;
  /** What to do if it is damaged. */
  remedy: string;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses JSON text, whose fields are then decoded through the {@linkcode Field} returned. */
export function parseJson(text: string, source: JsonSource): Field {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const position = /at position (\d+)/.exec(String(cause))?.[1];
    const cut = /end of JSON/.test(String(cause)) || Number(position) >= text.trimEnd().length;
    const offset = cut ? text.trimEnd().length : position && Number(position);
    const line = typeof offset === "number"
      ? (source.line ?? 1) - 1 + lineAt(text, offset)
      : source.line;
    const problem = !text.trim() ? "it is empty" : cut ? "the JSON is cut short" : "invalid JSON";
    throw malformed({ ...source, line }, problem);
  }
  if (isDeeperThan(value, MAX_DEPTH)) {
    throw pastLimit(`The nesting in ${quote(source.path)}`, `${MAX_DEPTH} levels`, source.remedy);
  }
  return new Field(value, source);
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1));
}

/** The error for a file that cannot be parsed. */
export function malformed(source: JsonSource, problem: string): WaybillError {
  const place = quote(source.path) + (source.line === undefined ? "" : `, line ${source.line}`);
  return new WaybillError("malformed", `Cannot read ${place}: ${problem}`, source);
}

/** A value from outside. Each accessor returns the type that it names, or throws. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly source: JsonSource,
    private readonly parent?: Field,
    private readonly key?: Key,
  ) {}

  /** An error that names this field: `invalid("must be positive")`. */
  invalid(problem: string, remedy: string = this.source.remedy): WaybillError {
    const { path, line, lineOf } = this.source;
    const source = { path, remedy, line: lineOf?.(this.keys()) ?? line };
    return malformed(source, `${this.name() || "the top level"} ${problem}`);
  }

  private keys(): Key[] {
    return this.key === undefined ? [] : [...this.parent?.keys() ?? [], this.key];
  }

  private name(): string {
    const above = this.parent?.name() ?? "";
    if (this.key === undefined) return above;
    if (typeof this.key === "number") return `${above}[${this.key}]`;
    if (!/^[A-Za-z_]\w{0,63}$/.test(this.key)) return `${above}[${quote(this.key)}]`;
    return above ? `${above}.${this.key}` : this.key;
  }

  private expected(what: string): WaybillError {
    return this.invalid(this.value === undefined ? "is missing" : `must be ${what}`);
  }

  /** This field, unless it is absent or null. */
  optional(): Field | undefined {
    return this.value === undefined || this.value === null ? undefined : this;
  }

  object(): Record<string, unknown> {
    if (!isObject(this.value)) throw this.expected("an object");
    return this.value;
  }

  /** An own member, so that `constructor` and `__proto__` are ordinary keys. */
  get(key: string): Field {
    const object = this.object();
    return new Field(Object.hasOwn(object, key) ? object[key] : undefined, this.source, this, key);
  }

  /** This object, unless it has another key. That is refused, with the nearest known one. */
  onlyKeys(known: readonly string[]): Field {
    const stray = Object.keys(this.object()).find((key) => !known.includes(key));
    if (stray === undefined) return this;
    const remedy = `${didYouMean(stray, known)}The keys are ${known.join(", ")}`;
    throw this.get(stray).invalid("is an unknown key", remedy);
  }

  members(): [key: string, member: Field][] {
    return Object.keys(this.object()).map((key) => [key, this.get(key)]);
  }

  items(): Field[] {
    if (!Array.isArray(this.value)) throw this.expected("a list");
    return this.value.map((item: unknown, index) => new Field(item, this.source, this, index));
  }

  string(): string {
    if (typeof this.value !== "string") throw this.expected("a string");
    return this.value;
  }

  sha256(): string {
    if (!isSha256Hex(this.string())) throw this.invalid("must be 64 lower-case hex digits");
    return this.string();
  }

  strings(): string[] {
    return this.items().map((item) => item.string());
  }

  boolean(): boolean {
    if (typeof this.value !== "boolean") throw this.expected("true or false");
    return this.value;
  }

  integer(min = 0, max = Number.MAX_SAFE_INTEGER): number {
    const { value } = this;
    if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) {
      return value;
    }
    const top = max === Number.MAX_SAFE_INTEGER ? "up" : `to ${formatCount(max)}`;
    throw this.expected(`a whole number from ${min} ${top}`);
  }

  oneOf<const T extends string | number | boolean>(choices: readonly T[]): T {
    const found = choices.find((choice) => choice === this.value);
    if (found === undefined) {
      throw this.expected(choices.map((c) => JSON.stringify(c)).join(" or "));
    }
    return found;
  }

  /** A format's version number. One from a later waybill is refused by name, not as damage. */
  version(format: string, newest: number): number {
    const version = this.integer(1);
    if (version <= newest) return version;
    throw new WaybillError(
      "format-too-new",
      `Cannot read ${quote(this.source.path)}: it is ${format} version ${version}, ` +
        `and this waybill reads up to version ${newest}`,
      { remedy: "Use a newer waybill" },
    );
  }
}

/** JSON as waybill stores it: indented by two, with a final newline. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Drops the keys that JSON would, so that the library returns exactly what `--json` prints. */
export function omitUndefined<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, item]) => item !== undefined)) as T;
}
