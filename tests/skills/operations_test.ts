import { judgeSkill } from "../../lib/skills/check.ts";
import { diffSkill } from "../../lib/skills/diff.ts";
import { changesOf } from "../../lib/skills/verdict.ts";
import { scanSkill } from "../../lib/skills/inventory.ts";
import { recordSkill } from "../../lib/skills/record.ts";
import { deepEqual, equal, match, throws } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { host, put, skill } from "./support.ts";

scratchTest("skills, subagents, commands and memory are found, through links too", (s) => {
  for (const name of ["out/b/SKILL.md", "r/agents/a.md", "r/node_modules/x/SKILL.md"]) {
    s.write(name, skill());
  }
  for (const name of ["agents/README.md", "commands/c.md", "MEMORY.md"]) {
    s.write(`r/${name}`, "Hello.");
  }
  s.link("r/skills/b", "../../out/b");
  s.link("r/loop", ".");
  s.link("r/skills/gone", "nowhere");
  const { skills, errors } = scanSkill(host, { path: s.path("r") });
  const short = ({ path }) => path.slice(s.path("r/").length);
  deepEqual(skills.map(short), [
    "MEMORY.md",
    "agents/a.md",
    "commands/c.md",
    "skills/b/SKILL.md",
  ]);
  deepEqual(errors.map(short), ["skills/gone"]);
});

scratchTest("a scope that leaves its fixture is not a narrowing", (s) => {
  const scoped = (scope) => s.write("a/SKILL.md", skill(`filesystem: read-only\nscope: ${scope}`));
  const expectedToolCalls = [{ tool: "fs.read", scopeMatches: "./bags/**" }];
  const fixtures = s.write("f.json", JSON.stringify([{ id: "f", prompt: "p", expectedToolCalls }]));
  const path = scoped("./bags/**");
  recordSkill(host, { path, fixtures });
  for (const [scope, exit] of [["bags/**", 0], ["./bags/old/**", 0], ["/etc/**", 1]]) {
    equal(judgeSkill(host, { path: scoped(scope), allowNarrowing: true }).exitCode, exit, scope);
  }
});

scratchTest("a baseline without a deep surface is judged by the basic one", (s) => {
  const path = s.write("a/SKILL.md", skill("")), baseline = s.path("b.json");
  const { deep: _, ...shared } = recordSkill(host, { path, baseline }).baseline;
  s.write("b.json", JSON.stringify(shared));
  s.write("a/SKILL.md", skill("", "Use curl."));
  const report = judgeSkill(host, { path, baseline });
  const [{ tool, evidence }] = changesOf(report);
  deepEqual([tool, evidence], ["network.fetch", [{ file: "SKILL.md", line: 5 }]]);
  match(report.notes.join(), /fresh baseline/);
  s.write("b.json", JSON.stringify({ ...shared, schemaVersion: 2 }));
  throws(() => recordSkill(host, { path, baseline }), { code: "format-too-new" });
});

scratchTest("a changed script is a note, and a hook may not link out of its folder", (s) => {
  const [old, edited] = ["old", "new"].map((side) => {
    s.write(`${side}/run.py`, `print("${side}")\n`);
    return s.write(`${side}/SKILL.md`, skill("hooks: [run.py]"));
  });
  deepEqual([false, true].map((strict) => diffSkill(host, { old, new: edited, strict }).exitCode), [
    0,
    1,
  ]);
  s.remove("new/run.py");
  s.link("new/run.py", "../old/run.py");
  throws(() => scanSkill(host, { path: edited }), /line 3: the hook "run.py" is a link/);
});

scratchTest("linked scripts and folders are scanned, and a broken link is not passed over", (s) => {
  const path = s.write("a/SKILL.md", skill());
  s.write("shared/run.sh", "make\n");
  s.write("shared/docs/r.md", "Run `gh pr list`.\n");
  s.link("a/run.sh", "../shared/run.sh");
  s.link("a/references", "../shared/docs");
  const [{ capabilities }] = scanSkill(host, { path }).skills;
  deepEqual(capabilities.map(({ evidence }) => evidence[0].file), ["references/r.md", "run.sh"]);
  s.remove("shared/run.sh");
  throws(() => scanSkill(host, { path }), /run\.sh/);
});

scratchTest("each fixture sees its own tools, and the rest is a surface change", (s) => {
  const fixtures = s.write(
    "f.json",
    JSON.stringify([
      { id: "net", prompt: "p", expectedToolCalls: [{ tool: "network.fetch" }] },
      {
        id: "bags",
        prompt: "p",
        expectedToolCalls: [{ tool: "fs.read", scopeMatches: "./bags/a" }],
      },
    ]),
  );
  const front = "filesystem: read-only\nscope: ./bags/**", path = s.write("SKILL.md", skill(front));
  const { baseline } = recordSkill(host, { path, fixtures });
  deepEqual(baseline.fixtures.map(({ toolCallSequence }) => toolCallSequence.length), [0, 1]);
  s.write("SKILL.md", skill(front, "Run `curl a.example`."));
  const { results, surfaceChanges, summary } = judgeSkill(host, { path });
  deepEqual(results.map(({ changes }) => changes.map(({ detail }) => detail)), [["a.example"], []]);
  deepEqual(surfaceChanges.map(({ detail }) => detail), ["curl"]);
  deepEqual(summary, { pass: 1, drift: 1, total: 2 });
});

scratchTest("a small change is a finding with a code, and under --strict only a change", (s) => {
  const script = (text) => put(s, { "a.sh": text });
  const sides = { old: script("ls\n"), new: script("ls -l\n") };
  const plain = diffSkill(host, sides), strict = diffSkill(host, { ...sides, strict: true });
  deepEqual(plain.findings.map(({ code }) => code), ["script-changed"]);
  deepEqual(strict.results[0].changes.map(({ code }) => code), ["script-changed"]);
  deepEqual([strict.findings, strict.notes], [[], []]);
});
