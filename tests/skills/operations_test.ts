import { deepEqual, equal, match, throws } from "node:assert/strict";
import { createHost } from "../../lib/host/host.ts";
import { diffSkill, judgeSkill } from "../../lib/skills/check.ts";
import { changesOf } from "../../lib/skills/judge.ts";
import { recordSkill, scanSkill } from "../../lib/skills/record.ts";
import { scratchTest } from "../support/scratch.ts";

const host = await createHost();
const skill = (front, body = "Hello.") => `---\nname: a\n${front}\n---\n${body}\n`;
const utf16 = (text) =>
  new Uint8Array(Uint16Array.from(`\ufeff${text}`, (c) => c.charCodeAt(0)).buffer);

scratchTest("a lock does not depend on encoding, line ends or place", (s) => {
  const saves = { plain: (t) => t, "crlf é": (t) => `\ufeff${t.replaceAll("\n", "\r\n")}`, utf16 };
  const locks = Object.entries(saves).map(([root, save]) => {
    s.write(`${root}/.claude/skills/a/SKILL.md`, save(skill("allowed-tools: Read")));
    s.write(`${root}/.claude/skills/a/run.sh`, save("#!/bin/sh\ngit log\n"));
    s.write(`${root}/.claude/skills/a/run.rb`, save("puts 1\n"));
    recordSkill(host, { path: s.path(root) });
    return s.read(`${root}/waybill.lock`);
  });
  equal(new Set(locks).size, 1);
  match(locks[0], /"git"/);
  match(locks[0], /run\.rb sha256:/);
});

scratchTest(
  "a folder's skills, subagents, commands and memory are found, through links too",
  (s) => {
    for (const name of ["out/b/SKILL.md", "r/agents/a.md", "r/node_modules/x/SKILL.md"]) {
      s.write(
        name,
        skill(""),
      );
    }
    for (const name of ["agents/README.md", "commands/c.md", "MEMORY.md"]) {
      s.write(
        `r/${name}`,
        "Hello.",
      );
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
  },
);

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

scratchTest(
  "a baseline without a deep surface is judged by the basic one; a newer one is refused",
  (s) => {
    const path = s.write("a/SKILL.md", skill("")), baseline = s.path("b.json");
    const { deep: _, ...shared } = recordSkill(host, { path, baseline }).baseline;
    s.write("b.json", JSON.stringify(shared));
    s.write("a/SKILL.md", skill("", "Use curl."));
    const report = judgeSkill(host, { path, baseline });
    deepEqual(changesOf(report).map((c) => [c.tool, c.evidence]), [["network.fetch", [{
      file: "SKILL.md",
      line: 5,
    }]]]);
    match(report.notes.join(), /fresh baseline/);
    s.write("b.json", JSON.stringify({ ...shared, schemaVersion: 2 }));
    throws(() => recordSkill(host, { path, baseline }), { code: "format-too-new" });
  },
);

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
