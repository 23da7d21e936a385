import { isObject } from "../core/json.ts";
import { printableJson } from "../render/text.ts";

const ITEMS_PER_PIECE = 1000;

/** JSON indented by two, in pieces, so that a million changes are never one string. */
export function* jsonOutput(value: unknown): Generator<string> {
  for (const piece of pieces(value, "\n")) yield printableJson(piece);
  yield "\n";
}

function* pieces(value: unknown, newline: string): Generator<string> {
  const whole = (part: unknown): string => JSON.stringify(part, null, 2).replaceAll("\n", newline);
  const inner = `${newline}  `;
  if (Array.isArray(value) && value.length > ITEMS_PER_PIECE) {
    for (let at = 0; at < value.length; at += ITEMS_PER_PIECE) {
      const items = whole(value.slice(at, at + ITEMS_PER_PIECE)).slice(1, -newline.length - 1);
      yield (at === 0 ? "[" : ",") + items;
    }
    yield `${newline}]`;
  } else if (Array.isArray(value) && value.some(isObject)) {
    for (const [index, item] of value.entries()) {
      yield (index === 0 ? "[" : ",") + inner;
      yield* pieces(item ?? null, inner);
    }
    yield `${newline}]`;
  } else if (isObject(value) && typeof value.toJSON !== "function") {
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    for (const [index, [key, member]] of members.entries()) {
      yield `${index === 0 ? "{" : ","}${inner}${JSON.stringify(key)}: `;
      yield* pieces(member, inner);
    }
    yield members.length > 0 ? `${newline}}` : "{}";
  } else {
    yield whole(value);
  }
}
