// Seeded mutation. Whatever a parser is given, it must return or throw a typed error.
//
// `tools/task test` runs a few cases of each target, and `tools/task fuzz` many. FUZZ_CASES and
// FUZZ_SEED set how many and which; a failure prints the values that repeat it.

import { Buffer } from "node:buffer";
import { WaybillError } from "../../lib/core/errors.ts";
import { ok } from "./assert.ts";
import { Random } from "./random.ts";
import { Scratch } from "./scratch.ts";

const CASES = Number(Deno.env.get("FUZZ_CASES") ?? 1000);
const SEED = Number(Deno.env.get("FUZZ_SEED") ?? 0);

const TOKENS = [
  ..."\"'`\\\n\r\t\0 {}[]()<>|&;:,#*?!$=-/.%@",
  ...[
    "\n---\n",
    "```",
    "$(",
    "${",
    "<<",
    "/*",
    "'''",
    "<!--",
    "]]>",
    "&#",
    "\ufeff",
    "\u2028",
    "🤖",
  ],
  ...["__proto__", "constructor", "null", "-1", "1e999", "99999999999999999999", "../", "\\u"],
];
const VALUES = [
  null,
  true,
  -1,
  0,
  0.5,
  2 ** 53,
  "",
  " ",
  "..",
  "/",
  "\0",
  "\ud800",
  "__proto__",
  [],
  [[]],
  {},
];

function mutateBytes(random: Random, bytes: Buffer, samples: Buffer[]) {
  const at = random.below(bytes.length + 1), end = at + random.below(random.pick([2, 16, 200]));
  const put = (middle, from = end) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(middle), bytes.subarray(from)]);
  const other = random.pick(samples), start = random.below(other.length);
  return random.pick([
    () => put(""),
    () => put(random.bytes(1), at + 1),
    () => put(random.pick(TOKENS), at),
    () => put(random.pick(TOKENS)),
    () => put(random.pick(TOKENS).repeat(random.pick([3, 300])), at),
    () => put(other.subarray(start, start + random.below(200)), at),
    () => bytes.subarray(0, at),
  ])();
}

/** Replaces or drops one value, so that the JSON still parses and the decoder behind it is reached. */
function mutateJson(random: Random, text: string) {
  const top = { root: JSON.parse(text) }, places = [];
  const visit = (holder) => {
    for (const key of Object.keys(holder)) {
      places.push([holder, key]);
      if (typeof holder[key] === "object" && holder[key] !== null) visit(holder[key]);
    }
  };
  visit(top);
  const [holder, key] = random.pick(places), [from, fromKey] = random.pick(places);
  holder[key] = structuredClone(
    random.pick([undefined, from[fromKey], random.pick(VALUES), random.pick(VALUES)]),
  );
  return JSON.stringify(top.root) ?? "";
}

/** Mutates the structure of JSON or of one line of JSON Lines, and else the bytes. */
function mutate(random: Random, bytes: Buffer, samples: Buffer[]) {
  if (random.below(2)) {
    const lines = bytes.toString().split("\n"), line = random.below(lines.length);
    for (const [from, to] of [[0, lines.length], [line, line + 1]]) {
      try {
        const changed = mutateJson(random, lines.slice(from, to).join("\n"));
        return Buffer.from(lines.toSpliced(from, to - from, changed).join("\n"));
      } catch {
        // It is not JSON.
      }
    }
  }
  return mutateBytes(random, bytes, samples);
}

export interface Target {
  /** Valid inputs. */
  samples: (string | Uint8Array)[];
  /** May assert more about a result. */
  run(input: Uint8Array, text: string): unknown;
}

/** @param cost Divides the number of cases, for a target that goes through the disk. */
export function fuzzTest(
  name: string,
  prepare: (scratch: Scratch) => Target | Promise<Target>,
  cost = 1,
) {
  const count = Math.ceil(CASES / cost);
  Deno.test(`fuzz: ${name}, ${count} cases`, async () => {
    using scratch = new Scratch();
    const target = await prepare(scratch),
      samples = target.samples.map((sample) => Buffer.from(sample));
    const run = (bytes) => target.run(new Uint8Array(bytes), bytes.toString());
    ok(samples.length > 0);
    for (const sample of samples) await run(sample);
    for (let seed = SEED; seed < SEED + count; seed++) {
      const random = new Random(seed);
      let input = random.pick(samples);
      for (let left = random.below(3); left >= 0; left--) input = mutate(random, input, samples);
      try {
        await run(input);
      } catch (cause) {
        if (cause instanceof WaybillError && cause.code !== "internal") continue;
        throw new Error(
          `FUZZ_SEED=${seed} FUZZ_CASES=1 gives ${JSON.stringify(input.toString().slice(0, 2000))}`,
          { cause },
        );
      }
    }
  });
}
