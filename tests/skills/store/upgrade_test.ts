// fixtures/skills/upgrade-1 is frozen. The first release wrote its lock, over a tree in which later
// rules find both more and less.

import { cpSync } from "node:fs";
import { approveSkill } from "../../../lib/skills/approve.ts";
import { judgeSkill } from "../../../lib/skills/check.ts";
import { recordSkill } from "../../../lib/skills/record.ts";
import { deepEqual, equal, match, ok } from "../../support/assert.ts";
import { REPOSITORY, scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { gist, host } from "../support.ts";

const SKILL = "skills/ops/SKILL.md";
let copies = 0;

/** A copy of the frozen tree, in which one piece of one file may be replaced. */
function copy(s, file?, from = "", to = "") {
  const folder = `tree ${copies++}`;
  cpSync(`${REPOSITORY}/fixtures/skills/upgrade-1`, s.path(folder), { recursive: true });
  if (file) {
    const text = from === "" ? "" : s.read(`${folder}/${file}`);
    ok(text.includes(from));
    s.write(`${folder}/${file}`, text.replace(from, to));
  }
  return s.path(folder);
}

const covered = (report) => gist(report).filter((line) => !line.startsWith("not-covered"));

scratchTest("an unchanged tree stays green, and says what its lock does not cover", (s) => {
  const path = copy(s), report = judgeSkill(host, { path });
  deepEqual(covered(report), ["review 0"]);
  const said = JSON.stringify([...report.skills, ...report.config].map(({ review }) => review));
  for (const name of ["kubectl delete", "network.listen", "db-mcp", "/cmd_vel", "status.ps1"]) {
    ok(said.includes(name), name);
  }
  equal(judgeSkill(host, { path, strict: true }).exitCode, 1);
});

scratchTest("a file that the older rules never opened may be broken, but not recorded", (s) => {
  const path = copy(s, ".mcp.json", "} } }", "");
  deepEqual(covered(judgeSkill(host, { path })), ["review 0"]);
  match(recordSkill(host, { path }).errors[0].path, /\.mcp\.json$/);
});

// deno-fmt-ignore
scratchTest("a real change is still drift under the older lock", (s) => eachRow([
  [SKILL, "kubectl delete", "curl https://new.test\nkubectl delete", /network.fetch new.test/],
  [SKILL, "raw.githubusercontent.com/example", "other.test/example", /exec.installer/],
  [SKILL, "allowed-tools: Read", "allowed-tools: Read Bash", /grant: Bash/],
  [SKILL, "disallowed-tools: WebSearch\n", "", /restriction-lost: WebSearch/],
  [SKILL, "allowed-tools: Read\n", "", /vanished: Read/],
  ["skills/ops/scripts/serve.js", "8123", "80", /network.listen/],
  ["skills/ops/scripts/status.ps1", "win.example.com", "new.test", /new.test/],
  ["skills/ops/scripts/wipe.sh", "", "kubectl delete namespace prod", /exec.destroy/],
  ["skills/more/SKILL.md", "", "`git reset --hard`", /exec.destroy/],
], ([file, from, to, change]) => {
  const found = covered(judgeSkill(host, { path: copy(s, file, from, to) }));
  equal(found[0], "drift 1");
  match(found.join("\n"), change);
}));

scratchTest("record migrates the lock, and prints what it accepts", (s) => {
  const path = copy(s), { accepted, acceptedConfig, lockPath } = recordSkill(host, { path });
  match(JSON.stringify(accepted), /kubectl delete/);
  match(JSON.stringify(acceptedConfig), /db-mcp/);
  const { schemaVersion, rules } = JSON.parse(Deno.readTextFileSync(lockPath));
  deepEqual([schemaVersion, rules], [2, 2]);
  deepEqual(gist(judgeSkill(host, { path, strict: true })), ["pass 0"]);
});

scratchTest(
  "approve accepts its gain into an older lock, and nothing that newer rules find",
  (s) => {
    const path = copy(s, SKILL, "allowed-tools: Read", "allowed-tools: Read Write");
    const { lockPath, remaining } = approveSkill(host, { path, skill: "ops", reason: "Reports" });
    const lock = Deno.readTextFileSync(lockPath);
    deepEqual([JSON.parse(lock).rules, /destroys|db-mcp/.test(lock)], [1, false]);
    deepEqual(gist(remaining), gist(judgeSkill(host, { path: copy(s) })));
  },
);
