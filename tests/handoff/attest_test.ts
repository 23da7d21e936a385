// `attest` edits one claim of a response, and keeps the rest.

import { deepEqual, equal, match, ok, throws } from "../support/assert.ts";
import { delegationTable, delegationTest, DIR } from "./support.ts";

const RESPONSE = `${DIR}/r1-response.md`;

delegationTable("attest keeps the rest of a response", {
  "prose without a final newline": ["# Answer", "# Answer\n\n```json\n", "```\n"],
  "a BOM and CRLF": [
    '\ufeffA\r\n```json\r\n{"review_scope":{}}\r\n```\r\nB\r\n',
    '\ufeffA\r\n```json\r\n{\r\n  "review_scope"',
    "}\r\n```\r\nB\r\n",
  ],
  "a block in a list": [
    '- ```json\n  {"review_scope":{}}\n  ```\nB',
    "- ```json\n  {\n",
    "  }\n  ```\nB",
  ],
  "other, broken JSON": ["```json\n{oops\n```\n", "```json\n{oops\n```\n\n```json", "```\n"],
  "a fence left open": ["````sh\nls", "````sh\nls\n````\n\n```json", "```\n"],
}, (d, before, start, end) => {
  d.dispatch(["__proto__=a.md", "b.md"]);
  d.write(RESPONSE, before);
  d.attest("__proto__", "not_read", { reason: "```\n" });
  d.attest("b.md");
  d.attest("__proto__");
  const after = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Deno.readFileSync(d.path(RESPONSE)),
  );
  ok(after.startsWith(start) && after.endsWith(end), after);
  deepEqual([d.audit().status, d.findings()], ["clean", []]);
});

delegationTest("attest keeps a response in UTF-16", (d) => {
  d.dispatch(["a.md"]);
  d.write(RESPONSE, Uint8Array.of(0xff, 0xfe, 0xe9, 0));
  d.attest("a.md");
  match(new TextDecoder("utf-16le").decode(Deno.readFileSync(d.path(RESPONSE))), /^é\n\n```json/);
  equal(d.audit().status, "clean");
});

delegationTest(
  "attest refuses an invalid claim, an id that is a path, and a damaged block",
  (d) => {
    d.dispatch(["a.md"]);
    throws(() => d.attest("a.md", "partial"), { code: "usage", remedy: "Add --scope" });
    throws(() => d.attest("a.md", "full", { id: "../x" }), { code: "usage" });
    const damaged = '```json\n{"review_scope": {\n```\n';
    d.write(RESPONSE, damaged);
    throws(() => d.attest("a.md"), { code: "malformed" });
    equal(d.read(RESPONSE), damaged);
  },
);
