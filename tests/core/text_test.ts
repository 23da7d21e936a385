import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { parseJson } from "../../lib/core/json.ts";
import { byCodePoint } from "../../lib/core/order.ts";
import { isWithin, relative, resolve } from "../../lib/core/paths.ts";
import { lines, readAll } from "../../lib/core/read.ts";
import { decodeText } from "../../lib/core/text.ts";
import { deepEqual, equal, throws } from "../support/assert.ts";
import { Random } from "../support/random.ts";

const SAVED = {
  "UTF-8": (text) => Buffer.from(text),
  "a BOM and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

Deno.test("property: text reads the same however it was saved or cut into chunks", () => {
  const random = new Random(2);
  for (let round = 0; round < 200; round++) {
    const text = "ab" + random.text(["a", "\n", "é", "🤖", " "], 30);
    for (const [name, save] of Object.entries(SAVED)) {
      const bytes = save(text), cut = random.below(bytes.length);
      equal(decodeText(bytes, "f"), text, name);
      const read = [...lines([bytes.subarray(0, cut), bytes.subarray(cut)], "f", 100)];
      equal(read.map((line) => line.text + (line.terminated ? "\n" : "")).join(""), text, name);
    }
  }
});

Deno.test("property: a source is read whole up to its limit, whatever size it promised", () => {
  const random = new Random(3);
  for (let round = 0; round < 500; round++) {
    const bytes = random.bytes(random.below(40)), limit = random.below(60);
    let at = 0;
    const read = (buffer) => {
      const piece = bytes.subarray(at, at + Math.min(buffer.length, 1 + random.below(20)));
      buffer.set(piece);
      at += piece.length;
      return piece.length;
    };
    const readIt = () => readAll({ read }, "f", limit, random.below(40));
    if (bytes.length <= limit) deepEqual(readIt(), bytes);
    else throws(readIt, { code: "limit-exceeded" });
  }
});

Deno.test("what is not text is refused with its line", () => {
  throws(() => decodeText(Buffer.from("a\ncaf\xe9", "latin1"), "f"), /"f", line 2: its encoding/);
  throws(() => decodeText(Buffer.from("text\n\n\0"), "f"), /line 3: it holds a zero byte/);
  throws(() => decodeText(Buffer.from("text", "utf16le"), "f"), /UTF-16 with no BOM/);
  equal(decodeText(Buffer.from("\ufffd"), "f"), "\ufffd");
  throws(() => [...lines([Buffer.from("a\n" + "b".repeat(11))], "f", 10)], /Line 2 of "f"/);
});

Deno.test("JSON errors name the line or the field", () => {
  const parse = (text) => parseJson(text, { path: "f", remedy: "Mend it" });
  throws(() => parse('{\n"a": 1,\n}\n\n'), /"f", line 3: invalid JSON/);
  throws(() => parse('{\n"a": ['), /line 2: the JSON is cut short/);
  throws(() => parse("[".repeat(5000) + "]".repeat(5000)), { code: "limit-exceeded" });
  throws(
    () => parse('{"a": [{}]}').get("a").items()[0].get("toString").string(),
    /a\[0\]\.toString is missing/,
  );
  throws(() => parse("3").version("lock", 2), { code: "format-too-new" });
});

Deno.test("property: names sort as their UTF-8 bytes do", () => {
  const random = new Random(3);
  const names = Array.from(
    { length: 500 },
    () => random.text(["a", "/", "-", "\ud7ff", "～", "🤖"], 4),
  );
  deepEqual(
    names.toSorted(byCodePoint),
    names.toSorted((a, b) => Buffer.from(a).compare(Buffer.from(b))),
  );
});

Deno.test("property: paths resolve as Node's do", () => {
  const random = new Random(4), path = () => random.text(["a", "b", "/", "/", ".", ".."], 8);
  for (let round = 0; round < 2000; round++) {
    const from = posix.resolve("/", path()), typed = path(), to = resolve(from, typed);
    equal(to, posix.resolve(from, typed));
    equal(relative(from, to), posix.relative(from, to) || ".");
    equal(isWithin(from, to), relative(from, to).split("/")[0] !== "..");
  }
});
