// What frontmatter is refused, and the basic surface that evolveguard shares.

import { attempt } from "../../../lib/core/errors.ts";
import { basicSurface } from "../../../lib/skills/evolveguard/basic.ts";
import { parseDocument } from "../../../lib/skills/sources/frontmatter.ts";
import { deepEqual, equal } from "../../support/assert.ts";
import { eachRow } from "../../support/table.ts";
import { lineOf } from "../../support/tree.ts";

const parse = (yaml, body = "") => parseDocument(`---\n${yaml}\n---\n${body}`, "f");

Deno.test("a broken, repeated or mistyped key of evolveguard's is refused with its line", () =>
  // deno-fmt-ignore
  eachRow([
    ["tools: [a", 2], ["tools: [a\nnetwork: true]", 2], ["tools: [1]", 2], ["tools: {a: b}", 2],
    ["network: no\nnetwork: yes", 3], ["network: no\nNetwork: yes", 3], ["a: 1\nnetwork: 3", 3],
    ["network: 'true'", 2], ["network: true: x", 2], ["filesystem: rw", 2], ["scope: [a]", 2], ["name: [a]", 2],
    ["hooks: a.sh", 2], ["hooks:\n  Stop: a", 3], ["hooks:\n  Stop:\n    - hooks:\n        - type: command", 5],
  ], ([yaml, line]) => equal(lineOf(attempt(() => parse(yaml))), line)));

Deno.test("a mistake that could hide a grant is refused with its line", () =>
  // deno-fmt-ignore
  eachRow([
    ["- a", 2], ["words", 2], ["a: 'b", 2], ["description: x\n  network: true", 3],
    ["description: x\ntools:Bash", 3], ["allowed-tools: true", 2], ["allowed-tools: Bash(a", 2],
    ["allowed-tools:\n  - Read\n - Bash", 4], ["mcpServers: 3", 2],
  ], ([yaml, line]) => equal(lineOf(attempt(() => parse(yaml))), line)));

Deno.test("any other value that is not YAML is read as text, with a note", () => {
  const { frontmatter, declared } = parse("description: Use when: asked\nnetwork: on # why");
  equal(declared.instructions[0].value, "Use when: asked");
  equal(frontmatter.network.value, true);
  deepEqual(declared.notes, [
    { line: 2, value: "the value of description is not valid YAML; it was read as text" },
  ]);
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
