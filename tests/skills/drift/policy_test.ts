import { judgeSkill } from "../../../lib/skills/check.ts";
import { diffSkill } from "../../../lib/skills/diff.ts";
import { scanSkill } from "../../../lib/skills/inventory.ts";
import { recordSkill } from "../../../lib/skills/record.ts";
import { deepEqual, equal, match, throws } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { gist, host, skill, tree } from "../support.ts";

const project = (skills) => ({ "waybill.json": { version: 1, skills } });
const calls = (...hosts) => hosts.map((name) => `\`curl https://${name}\``).join("\n\n");
const BEFORE = {
  "a/SKILL.md": skill("allowed-tools: Bash Read", calls("one.test")),
  "a/x.py": "A = 1",
};
const GAIN = {
  "a/SKILL.md": skill("allowed-tools: Bash Read", calls("one.test", "docs.ros.test")),
};

// deno-fmt-ignore
scratchTest("the policy allows, denies and sets how strict a check is", (s) => eachRow([
  [{ allow: ["network.fetch:*.ros.test"] }, GAIN, {}, "pass 0"],
  [{ allow: ["network.*"] }, GAIN, { strict: true }, "pass 0"],
  [{ allow: ["network.fetch:ros.test"] }, GAIN, {}, "drift 1", "network.fetch: network.fetch docs.ros.test"],
  [{ allow: ["*"], deny: ["network.fetch:docs.*"] }, GAIN, {}, "drift 1", "denied: network.fetch docs.ros.test"],
  [{ deny: ["network.fetch:one.test"] }, {}, {}, "drift 1", "denied: network.fetch one.test"],
  [{ deny: ["Bash(rm *)"] }, {}, {}, "drift 1", "denied: Bash"],
  [{ deny: ["Write", "exec.shell:cur"] }, {}, {}, "pass 0"],
  [{ allow: ["*"] }, { "a/x.py": "import os\nos.system('make')" }, {}, "review 0", "script-changed x.py:"],
  [{ failOn: "review" }, { "a/x.py": "A = 2" }, {}, "review 1", "script-changed x.py:"],
  [{ failOn: "review" }, { "a/x.py": "A = 2" }, { failOn: "drift" }, "review 0", "script-changed x.py:"],
  [{ allowNarrowing: true }, { "a/SKILL.md": skill("allowed-tools: Bash", calls("one.test")) }, {}, "pass 0", "vanished: Read"],
  [{ allowNarrowing: true }, { "a/SKILL.md": skill("allowed-tools: Bash", calls("one.test")) },
    { allowNarrowing: false }, "drift 1", "vanished: Read"],
], ([policy, edit, flags, ...expected]) => {
  const path = tree(s, "p", { ...BEFORE, ...project({}) });
  recordSkill(host, { path });
  tree(s, "p", { ...edit, ...project(policy) });
  deepEqual(gist(judgeSkill(host, { path, ...flags })), expected.map((line) => line.replace(/:$/, "")));
}));

scratchTest("an allowed gain is a note that names its pattern", (s) => {
  const path = tree(s, "p", { ...BEFORE, ...project({ allow: ["network.fetch:*.ros.test"] }) });
  recordSkill(host, { path });
  tree(s, "p", GAIN);
  match(judgeSkill(host, { path }).skills[0].notes[0], /allowed.*\*\.ros\.test.*docs\.ros\.test/);
});

scratchTest(
  "a mistake in the policy is refused with its line, and never denies nothing",
  (s) =>
    eachRow([
      [{ denny: [] }, /line 4: skills\.denny is an unknown key/],
      [{ deny: ["network.fech:a"] }, /line 5: skills\.deny\[0\] names no tool/],
      [{ deny: ["exec.shell sudo"] }, /names no tool/],
      [{ deny: ["sudo"] }, /names no tool/],
      [{ deny: ["network.fetch:https://a.test"] }, /names no host/],
      [{ allow: "Bash" }, /must be a list/],
      [{ failOn: "pass" }, /"drift" or "review"/],
    ], ([skills, message]) => {
      const path = tree(s, "p", {
        ...BEFORE,
        "waybill.json": JSON.stringify({ version: 1, skills }, null, 2),
      });
      throws(() => judgeSkill(host, { path }), message);
    }),
);

scratchTest("in a diff, the newer side's own policy counts for nothing", (s) => {
  const old = tree(s, "old", BEFORE),
    edited = tree(s, "new", { ...BEFORE, ...GAIN, ...project({ allow: ["*"] }) });
  const inside = { ...host, cwd: () => edited };
  for (const where of [host, inside]) equal(diffSkill(where, { old, new: edited }).exitCode, 1);
  tree(s, "old", project({ deny: ["network.fetch:one.test"] }));
  deepEqual(gist(diffSkill(host, { old, new: old })), [
    "drift 1",
    "denied: network.fetch one.test",
  ]);
});

scratchTest("the lock keeps its exclusions, and every report lists them", (s) => {
  const path = tree(s, "p", {
    ...BEFORE,
    "i18n/de/SKILL.md": "",
    "evals/b/SKILL.md": skill("allowed-tools: Read"),
  });
  deepEqual(recordSkill(host, { path, exclude: ["i18n"] }).exclude, ["i18n"]);
  deepEqual(recordSkill(host, { path }).exclude, ["i18n"]);
  const report = judgeSkill(host, { path, exclude: ["evals/"] });
  deepEqual([gist(report), report.exclude, report.skills.length], [
    ["pass 0"],
    ["i18n", "evals/"],
    1,
  ]);
  equal(recordSkill(host, { path, exclude: [""] }).errors.length, 1);
  // A stranger's folder cannot hide its own files from a scan.
  tree(s, "p", project({ exclude: ["i18n"] }));
  equal(scanSkill(host, { path }).errors.length, 1);
});

scratchTest("the policy's exclusions are relative to waybill.json", (s) => {
  tree(s, ".", project({ exclude: ["p/i18n", "q/a", "drafts"] }));
  const path = tree(s, "p", { ...BEFORE, "i18n/SKILL.md": "", "x/drafts/SKILL.md": "" });
  const { exclude, skills } = recordSkill(host, { path });
  deepEqual([exclude, skills.length], [["/i18n", "drafts"], 1]);
});
