import { parseJsonc } from "../../lib/core/jsonc.ts";
import { parseToml } from "../../lib/core/toml/parse.ts";
import { judgeSkill } from "../../lib/skills/check.ts";
import { recordSkill } from "../../lib/skills/record.ts";
import { host } from "../skills/support.ts";
import { deepEqual, ok, throws } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";

fuzzTest("TOML", () => ({
  samples: [
    'a.b = "c\\u00e9" # d\n[e."f"]\ng = [1_0, 0x1, -2.5e3, 1979-05-27T07:32:00Z, {h = true}]\n',
    "[[a]]\nb = '''\nc'''\n[a.d]\n[[a]]\ne = \"\"\"f \\\n g\"\"\"\n",
  ],
  run: (_, text) => parseToml(text, "f"),
}));

/** A tree as `JSON.parse` gives it. */
function asJson(node) {
  if (node.kind === "scalar") return node.plain ? JSON.parse(node.text) : node.text;
  if (node.kind === "list") return node.items.map(asJson);
  return Object.fromEntries([...node.entries].map(([key, value]) => [key, asJson(value)]));
}

fuzzTest("JSON with comments is strict just where JSON.parse agrees", () => ({
  samples: ['{"a": [1, -2.5e3, null, "b\\u00e9"], "c": {"d": true}}', '// a\n{"b": [1,], /* c */}'],
  run(_, text) {
    const { root, lenientLine } = parseJsonc(text, "f");
    if (lenientLine === undefined) deepEqual(asJson(root), JSON.parse(text));
    else throws(() => JSON.parse(text));
  },
}));

const HOOKS = {
  Stop: [{ matcher: "a", hooks: [{ command: "bash ${A_ROOT}/a.sh b", env: { A: "$B_KEY" } }] }],
};
const SERVERS = {
  a: { command: "npm", args: ["start"], cwd: ".", tools: ["b"] },
  b: { url: "https://a.test" },
};
const SOURCES = [{ repo: "a/b", sha: "1" }, { package: "a", version: "1" }, "./"];
const FILES = {
  ".claude/settings.json": {
    permissions: { allow: ["Edit(//a/**)"], deny: ["Bash(a:*)"], defaultMode: "plan" },
    hooks: HOOKS,
    statusLine: { command: "a" },
    enabledPlugins: { a: true },
    env: { A: "b" },
  },
  ".claude-plugin/marketplace.json": {
    plugins: SOURCES.map((source) => ({
      name: "a",
      source,
      agents: ["./a"],
      mcpServers: SERVERS,
      hooks: "./b.json",
    })),
  },
  "opencode.json": {
    agent: { a: { permission: { bash: { "*": "ask" } }, prompt: "{file:a.sh}" } },
    plugin: ["a@1", "./a.sh"],
    mcp: SERVERS,
  },
  ".codex/config.toml":
    'notify = ["a"]\n[permissions.a.b]\nc = "write"\n[agents.a]\nconfig_file = "config.toml"',
  ".codex/rules/a.rules":
    "A = '''b''' # c\nprefix_rule(pattern = ['a', [\"b\", 'c']], decision = 'prompt')",
  ".gemini/commands/a.toml": 'prompt = "!{a {b}} @{a.sh}"',
  ".gemini/policies/a.toml": '[[rule]]\ntoolName = ["a"]\ncommandPrefix = "b"\ndecision = "deny"',
  "CLAUDE.md": "See @./a.sh, `@b.md` and ${A_PLUGIN_ROOT}/a.sh.",
  "bin/a.py": "from .b import (c,\n d)\nrun(Path(__file__).parent / '..' / 'a.sh')",
};

for (const [file, content] of Object.entries(FILES)) {
  fuzzTest(`${file} is refused by name, or recorded so that it passes`, (s) => {
    s.write("a.sh", '. "$DIR"/*.sh');
    s.write(".codex-plugin/plugin.json", "{}");
    return {
      samples: [typeof content === "string" ? content : JSON.stringify(content)],
      run(bytes) {
        s.write(file, bytes);
        const baseline = s.write("waybill.lock", ""),
          [failure] = recordSkill(host, { path: s.dir, baseline }).errors ?? [];
        if (failure) ok(failure.error.code !== "internal" && failure.error.message.includes(s.dir));
        else deepEqual(judgeSkill(host, { path: s.dir, strict: true }).exitCode, 0);
      },
    };
  }, 25);
}
