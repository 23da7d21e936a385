import { attempt } from "../../lib/core/errors.ts";
import { parseYaml } from "../../lib/core/yaml/parse.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { eachRow } from "../support/table.ts";
import { lineOf, plain, randomMap } from "../support/tree.ts";

const parse = (text, options?) => parseYaml(text, "f", options);

Deno.test("every form of YAML that frontmatter uses is read", () =>
  // deno-fmt-ignore
  eachRow([
    ["a:\n  b:\n  - 1\n  - c: d\n    e: f", { b: [1, { c: "d", e: "f" }] }],
    ["a: [x, {b: 'it''s', c: [\"\\u00e9\\n\"]},\n  y, ] # z", ["x", { b: "it's", c: ["é\n"] }, "y"]],
    ["a: [\nx,\ny\n]", ["x", "y"]],
    ["a: [yes, No, ON, off, 'yes', ~]", [true, false, true, false, "yes", null]],
    ["a: |\n  x\n   # y\n\nb: 1", "x\n # y\n"],
    ["a: >-\n  x\n  y\n\n  z\n", "x y\nz"],
    ["a: |+\n  x\n\nb: 1", "x\n\n"],
    ["a: x\n  y#z # c\n# d", "x y#z"],
    ['a: "x\n  y"', "x y"],
    ["'a':\n  https://x.example:80/a", "https://x.example:80/a"],
    ["b: &c\n  - &d 1\na: [*c, *d]", [[1], 1]],
    ["b: &c {d: 1, e: 2}\na:\n  <<: *c\n  e: 3", { d: 1, e: 3 }],
    ['a: "x \\\n  y"', "x y"],
    ["a: !!str &b c", "c"],
  ], ([yaml, value]) => deepEqual(plain(parse(yaml)).a, value)));

Deno.test("JSON is YAML", () => {
  for (let seed = 0; seed < 300; seed++) {
    const value = randomMap(new Random(seed));
    deepEqual(plain(parse(JSON.stringify(value))), value);
  }
});

Deno.test("broken YAML is refused with its line", () =>
  eachRow([
    ["a: 1\na: 2", 2],
    ["a: {b: 1, b: 2}", 1],
    ["a: [b\nc: d]", 1],
    ["\na: 'b", 2],
    ["a: *b", 1],
    ["a: b: c", 1],
    ["a:\n\tb: 1", 2],
    ["a: {[b]: c}", 1],
  ], ([yaml, line]) => equal(lineOf(attempt(() => parse(yaml))), line)));

Deno.test("a repeated key may be let win", () =>
  deepEqual(plain(parse("a: 1\na: 2", { lastKeyWins: true })), { a: 2 }));

Deno.test("aliases cannot make a document larger or deeper than the limits", () => {
  const chain = (link) =>
    `a0: &a0 x\n${
      Array.from({ length: 99 }, (_, n) => `a${n + 1}: &a${n + 1} ${link(`*a${n}`)}\n`).join("")
    }`;
  equal(attempt(() => parse(chain((alias) => `[${alias}, ${alias}]`))).code, "limit-exceeded");
  equal(attempt(() => parse(chain((alias) => `[${alias}]`))).code, "limit-exceeded");
});
