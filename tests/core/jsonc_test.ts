import { attempt } from "../../lib/core/errors.ts";
import { parseJsonc } from "../../lib/core/jsonc.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { eachRow } from "../support/table.ts";
import { lineOf, plain, randomMap } from "../support/tree.ts";

const parse = (text) => parseJsonc(text, "f");

Deno.test("whatever JSON.stringify writes is read back, as strict JSON", () => {
  for (let seed = 0; seed < 300; seed++) {
    const value = randomMap(new Random(seed));
    const { root, lenientLine } = parse(JSON.stringify(value, null, seed % 3));
    deepEqual([plain(root), lenientLine], [value, undefined]);
  }
});

Deno.test("comments and trailing commas are read, and the first is pointed out", () =>
  eachRow([
    ['// a\n{"a": "//"}', { a: "//" }, 1],
    ['{\n"a": /* b\n*/ 1} // c', { a: 1 }, 2],
    ['{"a": [\n1,\n],\n}', { a: [1] }, 2],
    ['{"a": 1, "a": 2}', { a: 2 }, undefined],
  ], ([text, value, line]) =>
    deepEqual([plain(parse(text).root), parse(text).lenientLine], [value, line])));

Deno.test("each value knows its line", () => {
  const { items } = parse('[\n1, /*\n*/ "a",\n\n{}]').root;
  deepEqual(items.map(({ line }) => line), [2, 3, 5]);
});

Deno.test("broken JSON is refused with its line", () =>
  eachRow([
    ["", 1],
    ['{\n"a": {', 2],
    ['{"a": 1\n"b": 2}', 2],
    ["{\na: 1}", 2],
    ['["a\nb"]', 1],
    ['["\\d"]', 1],
    ["[1,,]", 1],
    ["[01]", 1],
    ["{}\n{}", 2],
    ["\n/* {}", 2],
  ], ([text, line]) => equal(lineOf(attempt(() => parse(text))), line)));

Deno.test("nesting has a limit, and the length of a string has none", () => {
  equal(attempt(() => parse("[".repeat(100_000))).code, "limit-exceeded");
  equal(parse(`"${"a\\n".repeat(200_000)}"`).root.text.length, 400_000);
});
