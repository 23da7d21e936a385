import { attempt } from "../../lib/core/errors.ts";
import { parseToml } from "../../lib/core/toml/parse.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { eachRow } from "../support/table.ts";
import { lineOf, plain, randomMap } from "../support/tree.ts";

const parse = (text) => parseToml(text, "f");
const isMap = (value) => typeof value === "object" && !Array.isArray(value);

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, member]) => `${inline(key)} = ${inline(member)}`)}}`;
}

/** Writes each map inline or under a header, and each list of maps likewise, at random. */
function write(random, map, path = []) {
  const pairs = [], sections = [];
  for (const [key, value] of Object.entries(map)) {
    const inner = [...path, inline(key)], tables = [value].flat();
    if (tables.length === 0 || !tables.every(isMap) || random.below(3) === 0) {
      pairs.push(`${inline(key)} = ${inline(value)} # a\n`);
      continue;
    }
    const header = isMap(value) ? `[${inner.join(".")}]` : `[[${inner.join(" . ")}]]`;
    sections.push(...tables.map((table) => `${header}\n${write(random, table, inner)}`));
  }
  return [...pairs, ...sections].join("");
}

Deno.test("a value reads the same however its tables are written", () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = new Random(seed), value = randomMap(random);
    deepEqual(plain(parse(write(random, value))), value);
  }
});

Deno.test("every form of TOML value is read", () =>
  eachRow([
    ["a = 'b\\\"'", 'b\\"'],
    ['a = """\nb \\\n   c"\n"""', 'b c"\n'],
    ["a = '''''b'''''", "''b''"],
    ['a = "\\U0001F916\\x41\\e"', "🤖A\x1b"],
    ["a = [1_000, -0.5, true,\n# b\n]", [1000, -0.5, true]],
    ["a = [0xf_f, inf, 1979-05-27 07:32:00Z, 07:32]", [
      "0xff",
      "inf",
      "1979-05-27 07:32:00Z",
      "07:32",
    ]],
    ["a = {\n  b.c = 1,\n  b.d = 2,\n}", { b: { c: 1, d: 2 } }],
    ["a.b.c = 1\n[a.b.d]", { b: { c: 1, d: {} } }],
    ["[a.b]\n[a]\nc = 'yes'", { b: {}, c: "yes" }],
  ], ([text, value]) => deepEqual(plain(parse(text)).a, value)));

Deno.test("a multi-line string is placed on its first line of text", () => {
  const { entries } = parse('a = """\nb\nc"""\nd = 1');
  deepEqual([...entries.values()].map(({ line }) => line), [2, 4]);
});

Deno.test("broken TOML is refused with its line", () =>
  eachRow([
    ["a = 1\na = 2", 2],
    ["[a]\n[a]", 2],
    ["a.b = 1\n[a]", 2],
    ["[a.b]\n[a]\nb.c = 1", 3],
    ["a = {}\n[a.b]", 2],
    ["a = {b = {}, b.c = 1}", 1],
    ["a = [{}]\n[[a]]", 2],
    ["[[a]]\n[a]", 2],
    ["\na = never", 2],
    ["a = 01", 1],
    ["a =\n1", 1],
    ["a = 1 b = 2", 1],
    ['\na = """\n\n', 2],
    ['a = "\\d"', 1],
    ['a = "\\ud800"', 1],
    ['a = "\x01"', 1],
    ["a = [1\n2]", 2],
    ["[a", 1],
  ], ([text, line]) => equal(lineOf(attempt(() => parse(text))), line)));

Deno.test("nesting has a limit, however it is written", () =>
  eachRow(
    [`a = ${"[".repeat(9999)}`, `[${"a.".repeat(9999)}a]`, `${"a.".repeat(9999)}a = 1`],
    (text) => equal(attempt(() => parse(text)).code, "limit-exceeded"),
  ));
