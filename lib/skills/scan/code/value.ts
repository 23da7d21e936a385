// What is known of an expression in Python or JavaScript, and how such values combine.

import { HOLE, MAX_PART_LENGTH, MAX_VALUE_LENGTH } from "../../details.ts";

/** Every value has all members, since the engine reads objects of one shape fastest. */
export interface Value {
  /** As a string, with holes. */
  readonly text: string;
  /** The dotted name that it came from, past aliases, such as `requests.Session().get`. */
  readonly origin: string | undefined;
  /** The items of a list, or the positional arguments of a call. */
  readonly items: readonly Value[] | undefined;
  /** The members of an object, or the keyword arguments of a call. */
  readonly fields: Fields | undefined;
  /** What it may be, for a loop's variable or a parameter. */
  readonly choices: readonly Value[] | undefined;
  /** A whole number as it was written, which may be a port. It is no part of any text. */
  readonly digits: string | undefined;
  /** It is only a default, for the environment or a caller to replace. */
  readonly isDefault: boolean;
  /** Where a string was written. */
  readonly line: number | undefined;
}

export type Fields = ReadonlyMap<string, Value>;

export interface Call {
  /** The origin of what is called. */
  name: string;
  receiver: Value;
  args: Value;
  line: number;
}

function made(
  text: string,
  origin?: string,
  items?: Value["items"],
  fields?: Fields,
  line?: number,
): Value {
  return {
    text,
    origin,
    items,
    fields,
    choices: undefined,
    digits: undefined,
    isDefault: false,
    line,
  };
}

export const UNKNOWN = made(HOLE);

export function textValue(text: string, line?: number): Value {
  return made(text, undefined, undefined, undefined, line);
}

/** Something that is only known by where it came from and, for a module, by its constants. */
export function namedValue(origin: string, fields?: Fields): Value {
  return made(HOLE, origin, undefined, fields);
}

/** A list, an object, or the arguments of a call, which may be both. */
export function listValue(items: Value["items"], fields?: Fields): Value {
  return made(HOLE, undefined, items, fields);
}

/** The origin of a path that was put together. */
export const PATH = "pathlib.Path()";
/** As many items of a list as are kept. */
export const MAX_ITEMS = 200;
/** As many values of one variable as are followed. */
export const MAX_CHOICES = 48;
/** As many parts of one text, or lists of one variable, as are followed together. */
const MAX_PARTS = 16;
const ITEM_SIZE = 32, CHOICE_SIZE = 100;

export function choicesOf(value: Value): readonly Value[] {
  return value.choices ?? [value];
}

export function isKnown({ text, items, fields, choices }: Value): boolean {
  return text !== HOLE || !!items?.length || !!fields?.size || choices !== undefined;
}

/** About as many bytes as a value that is made from this one takes. */
export function sizeOf({ text, items, choices }: Value): number {
  let size = text.length + (items?.length ?? 0) * ITEM_SIZE;
  if (choices) { for (const choice of choices) size += CHOICE_SIZE + choice.text.length; }
  return size;
}

/** A value that is one of several. It is `undefined` where nothing is known of any. */
export function oneOf(values: readonly Value[]): Value | undefined {
  const distinct = new Map<Value | string, Value>();
  for (const value of values) {
    for (const choice of choicesOf(value)) {
      const key = choice.items?.length || choice.fields?.size ? choice : choice.text;
      if (distinct.has(key)) continue;
      // What does not fit is still something that it may be.
      if (distinct.size < MAX_CHOICES) distinct.set(key, choice);
      else distinct.set(HOLE, UNKNOWN);
    }
  }
  const choices = [...distinct.values()];
  if (!choices.some(isKnown)) return undefined;
  return choices.length === 1 ? choices[0] : { ...UNKNOWN, choices };
}

/** `value`, unless it is `other` that a branch left. */
export function orElse(value: Value, other: Value): Value {
  const either = oneOf([other, value]);
  return either?.choices ? { ...value, choices: either.choices } : value;
}

/** `value`, or any of `choices` where there are some. */
function withChoices(value: Value, choices: readonly Value[]): Value {
  const any = oneOf(choices);
  return any?.choices ? { ...value, choices: any.choices } : any ?? value;
}

/** Applies a function to a value, and to each thing that it may be. */
export function mapChoices(value: Value, change: (choice: Value) => Value): Value {
  if (!value.choices) return change(value);
  return withChoices(change({ ...value, choices: undefined }), value.choices.map(change));
}

/** Pairs of what two values may be. Each choice of either is in one, before any is in two. */
function pairs(left: Value, right: Value): [Value, Value][] {
  const as = choicesOf(left), bs = choicesOf(right), longer = Math.max(as.length, bs.length);
  return Array.from({ length: Math.min(as.length * bs.length, MAX_CHOICES) }, (_, index) => {
    const step = index % longer, shifted = step + Math.floor(index / longer);
    const [a, b] = as.length === longer ? [step, shifted % bs.length] : [shifted % as.length, step];
    return [as[a] ?? UNKNOWN, bs[b] ?? UNKNOWN];
  });
}

/** Text with values put in, as a template or a join does. */
export function concatenate(parts: readonly (Value | string)[], line?: number): Value {
  const text = parts.map((part) => typeof part === "string" ? part : asPart(part)).join("");
  const isShort = text.length <= MAX_PART_LENGTH && parts.length <= MAX_PARTS;
  if (!isShort || parts.every((part) => typeof part === "string" || !part.choices)) {
    return textValue(text, line);
  }
  return parts
    .map((part) =>
      typeof part === "string" ? textValue(part) : mapChoices(part, (one) => textValue(asPart(one)))
    )
    .reduce((left, right) => combine(left, "+", right), textValue("", line));
}

/** A value as it is put into other text. */
export function asPart({ text }: Value): string {
  return text.length > MAX_PART_LENGTH ? HOLE : text;
}

/** The items that `*a` stands for. Of several lists, each place may hold any list's item. */
export function spread(value: Value): Value[] {
  const lists = choicesOf(value).map(({ items }) => items ?? [UNKNOWN]);
  if (lists.length === 1) return lists.flat().slice(0, MAX_ITEMS);
  const length = Math.min(Math.max(...lists.map((list) => list.length)), MAX_PARTS);
  return Array.from(
    { length },
    (_, at) => oneOf(lists.flatMap((list) => list[at] ?? [])) ?? UNKNOWN,
  );
}

/** What a loop over a value takes: the items of a list, or the keys of a dictionary. */
export function elementsOf(value: Value): Value[] {
  return choicesOf(value).slice(0, MAX_PARTS).flatMap(({ items = [], fields }) =>
    fields?.size ? Array.from(fields.keys(), (text) => textValue(text)) : items
  ).slice(0, MAX_ITEMS);
}

/** The member of that name. Where the name is not known, it is any of them. */
export function fieldOf(owner: Value, name: string): Value | undefined {
  if (!owner.choices && name !== HOLE) return owner.fields?.get(name);
  return oneOf(
    choicesOf(owner).slice(0, name === HOLE ? MAX_PARTS : undefined).flatMap(({ fields }) =>
      name === HOLE ? [...fields?.values() ?? []].slice(0, MAX_CHOICES) : fields?.get(name) ?? []
    ),
  );
}

/** Applies a binary operator. `a || b` is either. */
export function combine(left: Value, operator: string, right: Value): Value {
  if (operator !== "+" && operator !== "/" && operator !== "%") {
    if (isKnown(left)) return isKnown(right) ? orElse(left, right) : left;
    const origin = right.origin ?? left.origin, digits = right.digits ?? left.digits;
    return { ...right, origin, digits, isDefault: true };
  }
  const plain = apply(left, operator, right);
  if (!left.choices && !right.choices) return plain;
  return withChoices(plain, pairs(left, right).map(([a, b]) => apply(a, operator, b)));
}

function apply(left: Value, operator: string, right: Value): Value {
  if (operator === "+" && left.items) {
    return listValue([...left.items, ...right.items ?? [UNKNOWN]].slice(0, MAX_ITEMS));
  }
  if (left.text.length + right.text.length > MAX_VALUE_LENGTH) return UNKNOWN;
  if (operator === "%") {
    return filled(left.text, /%[sdr]/g, right.items ? right : { ...right, items: [right] });
  }
  const line = right.line ?? left.line;
  if (operator === "/") return made(`${left.text}/${right.text}`, PATH, undefined, undefined, line);
  const sum = textValue(left.text + right.text, line);
  return left.isDefault ? { ...sum, isDefault: true } : sum;
}

/** A format string with its arguments put in. The first group of `field` is a field's name. */
export function filled(format: string, field: RegExp, { items, fields }: Value): Value {
  let position = 0;
  const text = format.slice(0, MAX_VALUE_LENGTH).replace(field, (_, name) => {
    const value = fields?.get(name) ?? items?.[position++] ?? UNKNOWN;
    return value.text.length > MAX_PART_LENGTH ? HOLE : value.text;
  });
  return text.length > MAX_VALUE_LENGTH ? UNKNOWN : textValue(text);
}
