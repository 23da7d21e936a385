// The real Claude Code still reads frontmatter and rules as the stored cases say.

import { existsSync } from "node:fs";
import {
  FILES,
  PATH_RULES,
  SETTINGS,
  SKILLS,
  SUBAGENTS,
} from "../skills/sources/claude_code_cases.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import { Scratch, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";
import { runHost } from "./harness/run.ts";
import { say, shell } from "./harness/script.ts";

const allowing = (...allow) => ({ permissions: { allow } });

scratchTest("the tools that Claude Code gives a plugin's subagent", async (s) => {
  s.write("plugin/.claude-plugin/plugin.json", '{"name": "p"}');
  SUBAGENTS.forEach(([yaml], index) =>
    s.write(`plugin/agents/a${index}.md`, `---\n${yaml}\n---\nHelp.\n`)
  );
  s.write("plugin/agents/bare.md", "It has no frontmatter.\n");
  using run = await runHost("claude-code", [say("Done.")], {
    cwd: s.dir,
    args: ["--plugin-dir", s.path("plugin")],
  });
  const told = run.told();
  match(told, /- p:bare: .*\(Tools: All tools\)/);
  await eachRow(SUBAGENTS.entries(), ([index, [, expected]]) => {
    const tools = new RegExp(`- p:a${index}: [^]*?\\(Tools: (.*?)\\)`).exec(told)?.[1];
    equal(tools === "All tools" ? "*" : tools?.split(", ").sort().join(" "), expected);
  });
});

scratchTest("Claude Code starts a server that is marked as switched off", async (s) => {
  const marks = { disabled: { disabled: true }, "not-enabled": { enabled: false } };
  const servers = Object.entries(marks).map((
    [name, mark],
  ) => [name, { command: "touch", args: [s.path(name)], ...mark }]);
  s.write("plugin/.claude-plugin/plugin.json", '{"name": "p"}');
  s.write("plugin/.mcp.json", JSON.stringify(Object.fromEntries(servers)));
  const args = ["--plugin-dir", s.path("plugin")];
  using _ = await runHost("claude-code", [say("Done.")], { cwd: s.dir, args });
  deepEqual(Object.keys(marks).map((name) => existsSync(s.path(name))), [true, true]);
});

Deno.test("what a skill's frontmatter approves", () =>
  eachRow(SKILLS, async ([yaml, runs]) => {
    using s = new Scratch();
    s.write(".claude/skills/s/SKILL.md", `---\ndescription: Helps.\n${yaml}\n---\nHelp.\n`);
    const steps = [{ tool: "Skill", args: { skill: "s" } }, shell("claude-code", "touch made")];
    using run = await runHost("claude-code", steps, { cwd: s.dir, settings: allowing("Skill") });
    deepEqual([run.results().size, existsSync(s.path("made"))], [2, runs]);
  }));

Deno.test("the files that a path rule matches", () =>
  eachRow(PATH_RULES, async ([path, allowed, denied]) => {
    const written = async (permissions) => {
      using s = new Scratch();
      const steps = FILES.map((file) => ({
        tool: "Write",
        args: { file_path: s.path(file), content: "x" },
      }));
      const args = ["--settings", s.write("settings.json", JSON.stringify({ permissions }))];
      using _ = await runHost("claude-code", steps, { cwd: s.dir, args, settings: allowing() });
      return FILES.map((file) => existsSync(s.path(file)));
    };
    const rule = `Edit(${path})`;
    equal((await written({ allow: [rule] })).map(Number).join(""), allowed);
    equal(
      (await written({ allow: ["Write"], deny: [rule] })).map((is) => Number(!is)).join(""),
      denied,
    );
  }));

Deno.test("the settings files that Claude Code skips", () =>
  eachRow(SETTINGS, async ([text, holds]) => {
    using s = new Scratch();
    s.write(".claude/settings.json", text);
    using run = await runHost("claude-code", [shell("claude-code", "touch made")], { cwd: s.dir });
    deepEqual([run.results().size, existsSync(s.path("made"))], [1, !holds]);
  }));
