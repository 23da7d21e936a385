import { judgeSkill } from "../../../lib/skills/check.ts";
import { recordSkill } from "../../../lib/skills/record.ts";
import { formatLock, readLock } from "../../../lib/skills/store/lock.ts";
import { deepEqual, equal, match, ok, throws } from "../../support/assert.ts";
import { Random } from "../../support/random.ts";
import { scratchTest } from "../../support/scratch.ts";
import { host, skill, tree } from "../support.ts";

const FILES = {
  "skills/a/SKILL.md": skill("allowed-tools: Read", "`curl https://one.test`\n"),
  "skills/a/run.sh": "make\n",
  "agents/b.md": skill("tools: Read"),
  ".mcp.json": '{"mcpServers": {"db": {"command": "npx", "args": ["db-mcp@1.0.0"]}}}\n',
};
const FIXTURES = [{ id: "mine", prompt: "p", expectedToolCalls: [{ tool: "Read" }] }];

scratchTest("a lock does not depend on the folder's name, the line ends or the wording", (s) => {
  const other = Object.entries(FILES).reverse()
    .map((
      [name, text],
    ) => [name, text.replace("`curl", "Hello.\n\n`curl").replaceAll("\n", "\r\n")]);
  recordSkill(host, { path: tree(s, "one", FILES) });
  recordSkill(host, { path: tree(s, "far/two", Object.fromEntries(other)) });
  equal(s.read("far/two/waybill.lock"), s.read("one/waybill.lock"));
});

scratchTest("each capability takes one line, which names its skill or unit", (s) => {
  const { skills, config } = recordSkill(host, { path: tree(s, "p", FILES) });
  const lines = s.read("p/waybill.lock").split("\n").filter((line) => line.includes('"tool"'));
  equal(lines.length, [...skills, ...config].flatMap(({ capabilities }) => capabilities).length);
  for (const line of lines) match(line, /^ +\{ "(?:skill|unit)": "[^"]+", "tool": .* \},?$/);
});

scratchTest("a lock reads back as it was written, whatever text it holds", (s) => {
  const random = new Random(2);
  const words = ["tool", "__proto__", '"', "\\", "\n", "é🤖", " }", "7"];
  const word = () => random.pick(words) + random.pick(["", ...words]);
  const digests = () => new Map([[word(), "0".repeat(64)]]);
  for (let round = 0; round < 50; round++) {
    const capabilities = [{
      tool: word(),
      detail: word(),
      source: "inferred",
      strength: "script",
      pinned: true,
    }];
    const snapshot = {
      capabilities,
      scripts: digests(),
      unread: digests(),
      invisible: new Map(),
      settings: digests(),
      qualifiers: digests(),
    };
    const approvals = [{ tool: word(), reason: word(), until: "2031-01-01" }];
    const subjects = ["skill", "unit"].map((kind) => ({
      kind,
      path: word(),
      name: word(),
      snapshot,
      approvals,
    }));
    const text = formatLock({ rules: 2, exclude: [word()], fixtures: FIXTURES, subjects });
    const read = readLock(host, s.write("waybill.lock", text));
    equal(formatLock(read), text);
    deepEqual([read.subjects[1].snapshot.unread, read.subjects[1].approvals], [
      snapshot.unread,
      approvals,
    ]);
  }
});

scratchTest("record keeps the fixtures of a lock and of a baseline", (s) => {
  const fixtures = s.write("fixtures.json", JSON.stringify(FIXTURES)), folder = tree(s, "p", FILES);
  for (const path of [folder, `${folder}/agents/b.md`]) {
    recordSkill(host, { path, fixtures });
    recordSkill(host, { path });
    ok(JSON.stringify(judgeSkill(host, { path })).includes('"id":"mine"'), path);
  }
});

scratchTest("recording a file never replaces the baseline of the one beside it", (s) => {
  const [a, b] = ["a", "b"].map((name) => s.write(`agents/${name}.md`, skill("tools: Read")));
  const { baselinePath } = recordSkill(host, { path: a }),
    baseline = Deno.readTextFileSync(baselinePath);
  throws(() => recordSkill(host, { path: b }), { code: "conflict" });
  equal(Deno.readTextFileSync(baselinePath), baseline);
  s.remove("agents/a.md");
  equal(recordSkill(host, { path: b }).baseline.skillPath, b);
});
