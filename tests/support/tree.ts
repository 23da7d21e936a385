// Parsed trees as plain values, and random plain values to write out.

import { scalarValue } from "../../lib/core/tree.ts";

export function plain(node) {
  if (node.kind === "scalar") return scalarValue(node);
  if (node.kind === "list") return node.items.map(plain);
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, plain(value)]));
}

const PIECES = [..."ab \"'\\\n\t#=.,[]{}/*é🤖", "//", '"""', "__proto__"];

/** A map that JSON and TOML can both hold. */
export function randomMap(random, depth = 3) {
  const value = (left) =>
    random.pick([
      () => random.text(PIECES, 6),
      () => random.below(2000) - 1000,
      () => random.below(2) === 0,
      ...left > 0
        ? [() => random.list(3, () => value(left - 1)), () => randomMap(random, left - 1)]
        : [],
    ])();
  return Object.fromEntries(random.list(4, () => [random.text(PIECES, 3), value(depth)]));
}

/** The line that an error names. */
export const lineOf = (error) => Number(/, line (\d+)/.exec(error.message)?.[1]);
