// YAML, the keys that waybill knows, and the basic surface that evolveguard shares.

import { attempt } from "../../../lib/core/errors.ts";
import { scalarValue } from "../../../lib/core/tree.ts";
import { basicSurface } from "../../../lib/skills/evolveguard/basic.ts";
import { parseDocument } from "../../../lib/skills/sources/frontmatter.ts";
import { parseYaml } from "../../../lib/core/yaml/parse.ts";
import { deepEqual, equal, match } from "../../support/assert.ts";

function plain(node) {
  if (node.kind === "scalar") return scalarValue(node);
  if (node.kind === "list") return node.items.map(plain);
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, plain(value)]));
}

const parse = (yaml, body = "") => parseDocument(`---\n${yaml}\n---\n${body}`, "f");

Deno.test("every form of YAML that frontmatter uses is read", () => {
  // deno-fmt-ignore
  const rows = [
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
  ];
  deepEqual(rows.map(([yaml]) => [yaml, attempt(() => plain(parseYaml(yaml, "f").root).a)]), rows);
});

Deno.test("an unquoted colon in a description is read as text, with a note", () => {
  const { frontmatter, notes } = parse("description: Use when: asked\n  or: told\nnetwork: on");
  equal(frontmatter.sentences[0].value, "Use when: asked or: told");
  equal(frontmatter.network.value, true);
  match(notes.join(), /^line 2: an unquoted ": "/);
});

Deno.test("bad frontmatter is refused with its file and line", () => {
  // deno-fmt-ignore
  const rows = [
    ["a: 1\na: 2", 3], ["a: {b: 1, b: 2}", 2], ["tools: [a", 2], ["tools: [a\nnetwork: true]", 2], ["a: 'b", 2],
    ["a: &x 1", 2], ["a: *x", 2], ["a: !!str b", 2], ["a: b: c", 2], ["a:\n\tb: 1", 3], ["- a", 2], ["words", 2],
    ["description: x\n  network: true", 3], ["a: 1\nnetwork: 3", 3], ["network: 'true'", 2], ["filesystem: rw", 2],
    ["scope: [a]", 2], ["name: [a]", 2], ["tools: {a: b}", 2], ["tools: [1]", 2], ["allowed-tools: true", 2],
    ["allowed-tools: Bash(a", 2], ["hooks: a.sh", 2], ["hooks:\n  Stop: a", 3], ["permissionMode: all", 2],
    ["hooks:\n  Stop:\n    - hooks:\n        - type: command", 5], ["mcpServers: 3", 2],
  ];
  const lineOf = (yaml) => Number(/"f", line (\d+)/.exec(attempt(() => parse(yaml)).message)?.[1]);
  deepEqual(rows.map(([yaml]) => [yaml, lineOf(yaml)]), rows);
});

Deno.test("the basic surface lists what is declared, and then what is inferred", () => {
  const document = parse("tools: [x]\nfilesystem: read-only", "a\nrm -rf b\nCURL\nwget");
  const evidence = (line) => [{ file: "(body)", line }, { file: "h.sh", line: 2 }];
  deepEqual(basicSurface(document, [{ file: "h.sh", text: "\ncurl > /a" }]), [
    { tool: "x", source: "declared" },
    { tool: "fs.read", source: "declared", scope: "./**" },
    { tool: "network.fetch", source: "inferred", evidence: evidence(4) },
    { tool: "fs.write", source: "inferred", evidence: evidence(3) },
  ]);
  deepEqual(basicSurface(parse("tools: Bash\nhooks: {}"), []), []);
});

Deno.test("the basic surface infers from exactly the shared words", () => {
  const texts = {
    "network.fetch": ["Fetch it", "https.request(", "requests.DELETE", "socket.socket"],
    "fs.write": ["fs.unlink", "OPEN(a, 'w')", 'open(a,"w+")', "2>/dev/null", "<a>\n/", "rm \t-RF"],
    "": ["fetched", "requests.patch", "fs.unlinkSync", "open(a, 'wb')", "open(a) 'w'", "rm -fr"],
  };
  for (const [tool, bodies] of Object.entries(texts)) {
    for (const body of bodies) {
      equal(basicSurface(parse("", body), []).map((entry) => entry.tool).join(), tool, body);
    }
  }
});
