// What is known of an expression in Python or JavaScript, and how such values combine.

import { HOLE, MAX_VALUE_LENGTH } from "./values.ts";

export interface Value {
  /** As a string, with holes. */
  text: string;
  /** The dotted name that it came from, past aliases, such as `requests.Session().get`. */
  origin?: string;
  /** The items of a list, or the positional arguments of a call. */
  items?: Value[];
  /** The members of an object, or the keyword arguments of a call. */
  fields?: ReadonlyMap<string, Value>;
  /** What it may be, for a loop's variable or a parameter. */
  choices?: Value[];
  /** Where a string was written. */
  line?: number;
}

export interface Call {
  /** The origin of what is called. */
  name: string;
  receiver: Value;
  args: Value;
  line: number;
}

export const UNKNOWN: Value = { text: HOLE };

/** As many items of a list as are kept. */
export const MOST_ITEMS = 200;
/** As many values of one variable as are followed. */
export const MOST_CHOICES = 32;

/** A value that is one of several. It is `undefined` where nothing is known of any. */
export function oneOf(values: readonly Value[]): Value | undefined {
  const choices = values.slice(0, MOST_CHOICES).flatMap((value) => value.choices ?? [value])
    .slice(0, MOST_CHOICES);
  if (!choices.some(({ text, items }) => text !== HOLE || items?.length)) return undefined;
  return choices.length === 1 ? choices[0] : { text: HOLE, choices };
}

/** Applies a binary operator. Of `a || b`, the first that is known stands for both. */
export function combine(left: Value, operator: string, right: Value): Value {
  if (operator === "+" && left.items) {
    return { text: HOLE, items: [...left.items, ...right.items ?? [UNKNOWN]].slice(0, MOST_ITEMS) };
  }
  if (left.text.length + right.text.length > MAX_VALUE_LENGTH) return UNKNOWN;
  if (operator === "%") {
    return filled(left.text, /%[sdr]/g, right.items ? right : { ...right, items: [right] });
  }
  if (operator === "+") return { text: left.text + right.text };
  if (operator === "/") return { text: `${left.text}/${right.text}`, origin: "pathlib.Path()" };
  return left.text === HOLE ? { ...left, ...right } : left;
}

/** A format string with its arguments put in. The first group of `field` is a field's name. */
export function filled(format: string, field: RegExp, { items, fields }: Value): Value {
  let position = 0;
  const text = format.slice(0, MAX_VALUE_LENGTH).replace(field, (_, name) => {
    const value = fields?.get(name) ?? items?.[position++] ?? UNKNOWN;
    return value.text.length > 512 ? HOLE : value.text;
  });
  return text.length > MAX_VALUE_LENGTH ? UNKNOWN : { text };
}
