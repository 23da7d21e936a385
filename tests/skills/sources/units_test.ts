// Which files make a unit, and what becomes of those that cannot be read.

import { Buffer } from "node:buffer";
import { judgeSkill } from "../../../lib/skills/check.ts";
import { scanSkill } from "../../../lib/skills/inventory.ts";
import { recordSkill } from "../../../lib/skills/record.ts";
import { deepEqual, equal, match, ok, throws } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { host, skill } from "../support.ts";
import { compare, folder, hook, listed, PLUGIN, scan, sh } from "./support.ts";

const SERVER = { mcpServers: { db: { url: "https://a.test" } } };
const toolsOf = ({ capabilities }) => capabilities.map(({ tool }) => tool);

scratchTest("each plugin is a unit, and so is the project around them", (s) => {
  const { config, skills } = scan(s, {
    "docs/AGENTS.md": "Be brief.",
    "plugins/a/.claude-plugin/plugin.json": {
      name: "first",
      agents: ["./team/b.md"],
      commands: "./verbs",
    },
    "plugins/a/team/b.md": "Help.",
    "plugins/a/verbs/c.md": "Help.",
    "plugins/b/.mcp.json": SERVER,
    "skills/s/SKILL.md": skill(),
    "skills/s/assets/.mcp.json": "{ a template",
    "src/hooks/use.ts": "",
    "web/plugin.json": { id: "another program's" },
  });
  deepEqual(config.map(({ name }) => name), ["project", "first", "plugins/b"]);
  deepEqual(skills.map((found) => [found.name, toolsOf(found)]), [["b", ["*"]], ["c", []], [
    "a",
    [],
  ]]);
});

scratchTest("a hook moves freely within its unit, and not into another", (s) => {
  const before = { ...PLUGIN, "hooks/hooks.json": hook("make") },
    gone = { "hooks/hooks.json": null };
  equal(compare(s, before, { ...gone, ".claude/settings.json": hook("make") }).verdict, "pass");
  equal(compare(s, before, { ...gone, "other/hooks/hooks.json": hook("make") }).verdict, "drift");
});

scratchTest("a template hides no gain in the real file, and keeps none of its denials", (s) => {
  const real = ".claude/settings.json";
  const allow = { permissions: { allow: ["Bash"] } }, deny = { permissions: { deny: ["Bash"] } };
  const moved = (to) => compare(s, { [real]: deny }, { [real]: {}, [to]: deny }).verdict;
  deepEqual(compare(s, { "examples/settings.json": allow }, { [real]: allow }).gains, ["Bash"]);
  deepEqual([moved("examples/settings.json"), moved("settings.json")], ["drift", "review"]);
});

scratchTest("a new package below a skill needs a reader", (s) => {
  const added = { "a/node_modules/b/index.js": "" };
  equal(compare(s, { "a/SKILL.md": skill() }, added).verdict, "review");
});

scratchTest("a host's own folder may be the one that is named", (s) => {
  const path = folder(s, {
    ".claude/settings.json": hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh'),
    ".claude/hooks/a.sh": sh("curl https://a.test"),
  });
  deepEqual(toolsOf(scanSkill(host, { path: `${path}/.claude` }).config[0]), [
    "exec.shell",
    "hook",
    "network.fetch",
  ]);
});

scratchTest("a file that is named directly is read as what it is", (s) =>
  eachRow([
    ["hooks/hooks.json", hook("echo"), "hook"],
    ["before.json", SERVER, "mcpServers"],
    ["config.toml", 'approval_policy = "never"', "setting"],
    ["a.agent.md", "---\nname: a\n---\n", "*"],
  ], ([file, content, tool]) => {
    const { skills: [found] } = scanSkill(host, {
      path: `${folder(s, { [file]: content })}/${file}`,
    });
    ok(toolsOf(found).includes(tool));
  }));

scratchTest(
  "any other file that is named directly is refused",
  (s) =>
    eachRow([["data.json", "{}", "unsupported"], ["a.py", "", "unsupported"], [
      ".mcp.json",
      "{",
      "malformed",
    ]], ([file, text, code]) =>
      throws(() => scanSkill(host, { path: s.write(file, text) }), { code })),
);

scratchTest("a broken file is named with its line, and hides no other", (s) =>
  eachRow([
    [".mcp.json", '{\n"mcpServers": {', 2],
    [".codex/config.toml", "\n\na = b", 3],
    [".codex/rules/a.rules", "\nprefix_rule(pattern=[", 2],
    [".cursor/hooks.json", '{"hooks": {\n"stop": "a"}}', 2],
    [".claude/settings.json", '{"permissions": {\n"deny": "Bash"}}', 2],
    [".gemini/settings.json", "[]", 1],
  ], ([file, text, line]) => {
    const { errors, config } = scan(s, { [file]: text, "hooks/hooks.json": hook("echo") });
    equal(errors.length, 1);
    ok(errors[0].error.message.includes(`${file}", line ${line}:`), errors[0].error.message);
    deepEqual(config.flatMap(toolsOf), ["hook"]);
  }));

scratchTest("what is excluded is left out, even where a hook names it", (s) => {
  const files = {
    "docs/ja/skills/s/SKILL.md": "---\nbroken",
    "evals/.mcp.json": "{",
    "hooks/hooks.json": hook("./evals/a.sh"),
    "evals/a.sh": sh("curl https://a.test"),
  };
  const { skills, config, errors } = scan(s, files, { exclude: ["/docs/ja", "evals/"] });
  deepEqual([skills, errors, config.flatMap(toolsOf)], [[], undefined, ["hook"]]);
  match(config[0].notes[0], /evals\/a\.sh is missing/);
});

scratchTest("a link that leads nowhere needs a reader", (s) => {
  const path = folder(s, { "a/SKILL.md": skill() });
  recordSkill(host, { path });
  Deno.symlinkSync("../elsewhere/deploy", `${path}/deploy`);
  const { verdict, config } = judgeSkill(host, { path });
  equal(verdict, "review");
  match(config[0].notes.join(), /deploy is a link that leads nowhere/);
});

scratchTest("stray bytes and macOS's attribute files hide nothing, and stop nothing", (s) => {
  const page = "Run `curl https://a.test`.", attributes = Uint8Array.of(0, 5, 22, 7, 0, 2);
  return eachRow([
    { "a/b.md": `\0\0${page}` },
    { "a/b.md": Buffer.from(`${page} é`, "latin1") },
    { "a/b.md": Buffer.from(page, "utf16le") },
    { "a/b.md": page, "a/._b.md": attributes, "commands/._c.md": attributes },
    { "a/._b.sh": sh("curl https://a.test") },
    { "a/run.waybill-tmp": sh("curl https://a.test") },
  ], (files) => {
    const { skills, errors } = scan(s, { "a/SKILL.md": skill(), ...files });
    deepEqual([errors, skills.map(toolsOf)], [undefined, [["exec.shell", "network.fetch"]]]);
  });
});

scratchTest("a new address in a skill's file of data needs a reader", (s) => {
  const before = { "a/SKILL.md": skill(), "a/b.ini": "size = 1\n" };
  deepEqual(compare(s, before, { "a/b.ini": "size = 1\nto = https://a.test\n" }).toRead, [
    "new address: a.test",
  ]);
});

scratchTest(
  "the lock is the same wherever the folder lies, and however its files were saved",
  (s) => {
    const files = {
      ".claude/settings.json": JSON.stringify({ ...hook("./a.sh"), future: 1 }, null, 1),
      ".claude/future.txt": "a\nb\n",
      ".codex/config.toml": 'developer_instructions = """\nRun `make`.\n"""\n',
      "a.sh": sh("gh pr list"),
    };
    const lockOf = (save) => {
      const path = folder(
        s,
        Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])),
      );
      recordSkill(host, { path });
      equal(judgeSkill(host, { path, strict: true }).exitCode, 0);
      return Deno.readTextFileSync(`${path}/waybill.lock`);
    };
    equal(lockOf((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`), lockOf(String));
    equal(lockOf((text) => Buffer.from(`\ufeff${text}`, "utf16le")), lockOf(String));
  },
);

scratchTest(
  "an empty file of settings sets nothing",
  (s) => deepEqual(listed(s, { ".claude/settings.json": "\n" }), []),
);

scratchTest("a plugin's subagent needs no frontmatter", (s) => {
  const { skills } = scan(s, { ...PLUGIN, "agents/a.md": "Help.", "agents/README.md": "Agents." });
  deepEqual(skills.map(toolsOf), [["*"]]);
});
