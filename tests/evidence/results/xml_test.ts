import { Buffer } from "node:buffer";
import { junitCases } from "../../../lib/evidence/results/junit.ts";
import { readXml } from "../../../lib/evidence/results/xml.ts";
import { decodeXml } from "../../../lib/evidence/results/xml_input.ts";
import { deepEqual, equal, throws } from "../../support/assert.ts";
import { Random } from "../../support/random.ts";
import { eachRow } from "../../support/table.ts";

const cases = (bytes) => [...junitCases(readXml(decodeXml([Buffer.from(bytes)], true)))];
const named = (name, head = "") => `${head}<testsuite><testcase name="${name}"/></testsuite>`;

Deno.test("JUnit: a test's state comes from its own children", () => {
  const found = cases(`<?xml version="1.0"?><!-- <testcase/> --><testsuites tests="99"><testsuite>
    <testcase classname="a" name="b"><system-out><![CDATA[<failure/>]]></system-out></testcase>
    <testcase name='&lt;&#233;&#x1F916;>'><skipped/><error/></testcase>
    <testsuite><testcase name="off" status="notrun" /></testsuite>
    <testcase name = "deep"><properties><failure/></properties></testcase >
  </testsuite></testsuites>\n`);
  deepEqual(found.map(({ name, state }) => [name, state]), [
    ["a.b", "ok"],
    ["<é🤖>", "failed"],
    ["off", "skipped"],
    ["deep", "ok"],
  ]);
});

Deno.test("XML is decoded as its BOM or declaration says", async () => {
  const declared = (encoding) => named("é", `<?xml version="1.0" encoding="${encoding}"?>\r\n`);
  await eachRow([
    Buffer.from(`\ufeff${declared("UTF-8")}`),
    Buffer.from(declared("ISO-8859-1"), "latin1"),
    Buffer.from(`\ufeff${declared("UTF-16")}`, "utf16le"),
    Buffer.from(`\ufeff${declared("UTF-8")}`, "utf16le").swap16(),
    Buffer.from(declared("UTF-16"), "utf16le"),
    Buffer.from(declared("utf-16")),
  ], (bytes) => equal(cases(bytes)[0].name, "é"));
  throws(() => cases(Buffer.from(named("é"), "latin1")), /do not fit its encoding/);
  throws(() => cases(declared("EBCDIC")), /EBCDIC is not known/);
});

Deno.test("a DTD's entities are never expanded", () => {
  const doctype = '<!DOCTYPE t [<!-- it\'s --><!ENTITY e "]><failure/>">]>';
  equal(cases(named("&e;", doctype))[0].name, "&e;");
  throws(() => cases(`${doctype}<testsuite><testcase>&e;</testcase></testsuite>`), /not XML's own/);
});

Deno.test("malformed XML is refused with its line", async () => {
  await eachRow([
    ["<a>\n<b>\n</a> ", /line 3: the end tag "a"/],
    ["<a/><a/>", /more after the root/],
    ["oops<a/>", /before the root/],
    ['<a b="1" b="2"/>', /repeated/],
    ["<a b=1/>", /no quotes/],
    ['<a b="<"/>', /bare </],
    ["<a>R&D</a>", /bare &/],
    ["<a>\0\0</a>", /control character/],
    ["<a>".repeat(201) + " ", /200 levels/],
  ], ([text, expected]) => throws(() => cases(text), expected));
});

Deno.test("property: chunking changes nothing, and every cut is refused", () => {
  const random = new Random(5);
  const element = (depth) => {
    const leaf = () =>
      random.pick(["x", "&amp;", "]]", "<!--<-->", "<![CDATA[]>]]]>", "<?p ??>", "<e/>"]);
    const inner = random.list(4, () => depth > 0 && random.below(2) ? element(depth - 1) : leaf());
    return `<n k="${random.text([">", "'", "&quot;", " "], 4)}">${inner.join("")}</n>`;
  };
  for (let round = 0; round < 150; round++) {
    const text = element(3);
    deepEqual([...readXml(text.split(""))], [...readXml([text])]);
    throws(() => [...readXml([text.slice(0, random.below(text.length))])], { code: "malformed" });
  }
});
