// What each host's files give, and which edits of them widen.

import { deepEqual, equal, ok } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { compare, hook, listed, PLUGIN, sh } from "./support.ts";

const CLAUDE = ".claude/settings.json",
  CODEX = ".codex/config.toml",
  GEMINI = ".gemini/settings.json";
const MANIFEST = ".claude-plugin/plugin.json", MARKET = ".claude-plugin/marketplace.json";
const OPENCODE = "opencode.jsonc", RULES = ".codex/rules/a.rules";

const server = (fields) => ({ mcpServers: { db: fields } });
const offering = (source) => ({ plugins: [{ name: "x", source }] });
const permits = (permissions) => ({ permissions });
const stops = (...commands) => ({ hooks: { stop: commands.map((command) => ({ command })) } });
const bash = (rules) => ({ permission: { bash: rules } });
const agent = (yaml) => `---\n${yaml}\n---\nHelp.\n`;

/** A file, what it holds, and all that it gives. */
// deno-fmt-ignore
const FILES = [
  ["hooks/hooks.json", hook("curl https://a.test"), "exec.shell curl", "hook Stop curl", "network.fetch a.test"],
  ["hooks/hooks.json", hook("echo hi"), "hook Stop echo"],
  ["hooks/hooks.json", { hooks: { Stop: [{ type: "http", url: "https://a.test", allowedEnvVars: ["A_TOKEN"] }] } }, "hook Stop a.test", "network.fetch a.test", "secret.read A_TOKEN"],
  ["hooks/hooks.json", { hooks: { Stop: [{ type: "mcp_tool", server: "a", tool: "b" }, { type: "agent", prompt: "Check." }] } }, "hook Stop agent", "hook Stop mcp__a__b"],
  ["hooks/hooks.json", { hooks: { Stop: [{ type: "wasm", module: "a" }] } }, "hook Stop wasm"],
  [".mcp.json", { db: { url: "https://a.test", headersHelper: "vault read a" } }, "exec.shell vault", "mcpServers db", "network.fetch a.test", "secret.read a"],
  [".mcp.json", server({ command: "db", env: { DB_API_KEY: "…", DB_BASE_URL: "https://a.test" } }), "exec.shell db", "mcpServers db", "network.fetch a.test", "secret.read DB_API_KEY"],
  [".lsp.json", { go: { command: "gopls" } }, "exec.shell gopls", "host.command lspServers.go gopls"],
  ["monitors/monitors.json", [{ name: "log", command: "journalctl -f" }], "exec.shell journalctl", "host.command monitors.log journalctl"],
  [MANIFEST, { dependencies: ["a", { name: "b" }], userConfig: { key: { sensitive: true } } }, "secret.read key", "setting dependencies=a", "setting dependencies=b"],
  [MARKET, { plugins: [{ name: "x", source: "./x", ...server({ url: "https://a.test" }) }] }, "mcpServers db", "network.fetch a.test"],
  [MARKET, offering({ source: "git-subdir", url: "git@GitHub.com:A/b.git", path: "c", sha: "1" }), "plugin.source github.com/a/b/c @ 1"],
  [MARKET, offering({ source: "npm", package: "@a/b", version: "1.0.0" }), "plugin.source npm:@a/b @ 1.0.0"],
  [MARKET, offering({ source: "command", command: "tool path" }), "exec.shell tool", "host.command source tool"],
  [MARKET, offering("../x"), "plugin.source ../x"],
  [CLAUDE, permits({ allow: ["Bash(git add:*)"], ask: ["Edit"], deny: ["WebFetch"], additionalDirectories: ["/srv"] }), "Bash(git add *)", "ask Edit", "disallowed-tools WebFetch", "setting permissions.additionalDirectories=/srv"],
  [CLAUDE, { statusLine: { type: "command", command: "npx line@1" }, enabledPlugins: { a: true, b: false } }, "exec.shell npx", "host.command statusLine line", "package.install line", "setting enabledPlugins=a"],
  [CLAUDE, { env: { ANTHROPIC_BASE_URL: "https://a.test" } }, "network.fetch a.test"],
  [CODEX, 'notify = ["say", "done"]\n[mcp_servers.db]\nurl = "https://a.test"\nbearer_token_env_var = "DB_TOKEN"', "exec.shell say", "host.command notify say", "mcpServers db", "network.fetch a.test", "secret.read DB_TOKEN"],
  [CODEX, '[profiles.fast]\napproval_policy = "never"\n[permissions.p.network]\nenabled = true', "setting permissions.p.network.enabled=true", "setting profiles.fast.approval_policy=never"],
  [".codex/agents/a.toml", 'sandbox_mode = "read-only"', "agent a", "restriction agent.a.sandbox_mode=read-only"],
  [RULES, "# A.\nprefix_rule(\n  pattern = ['git', [\"push\", 'pull']],\n)\nprefix_rule(pattern=['rm'], decision='forbidden')", "disallowed-tools prefix_rule(rm *)", "prefix_rule(git pull *)", "prefix_rule(git push *)"],
  [GEMINI, { tools: { allowed: ["run_shell_command(git)"] }, ...server({ httpUrl: "https://a.test", trust: true }) }, "mcpServers db", "network.fetch a.test", "run_shell_command(git *)", "setting mcpServers.db.trust=true"],
  [".gemini/commands/a/b.toml", "prompt = 'See !{awk \"{ print }\" {{args}}}'", "host.command /b awk"],
  [".gemini/policies/a.toml", '[[rule]]\nmcpName = "db"\ndecision = "allow"\n[[rule]]\ncommandPrefix = "rm"\ndecision = "ask_user"', "ask run_shell_command(rm *)", "mcp_db_*"],
  ["gemini-extension.json", { settings: [{ envVar: "A_TOKEN" }], migratedTo: "https://a.test/b" }, "plugin.source a.test/b", "secret.read A_TOKEN"],
  [".cursor/environment.json", { install: "make", terminals: [{ name: "a", command: "vite" }] }, "exec.shell make", "exec.shell vite", "host.command install make", "host.command terminals vite"],
  [".cursor/worktrees.json", { "setup-worktree": ["make"] }, "exec.shell make", "host.command setup-worktree make"],
  [".codex/environments/a.toml", '[setup.linux]\nscript = "make"\n[[actions]]\ncommand = "vite"', "exec.shell make", "exec.shell vite", "host.command actions.command vite", "host.command setup.linux.script make"],
  [".github/extensions/a/extension.mjs", 'fetch("https://a.test")', "host.command .github/extensions/a/extension.mjs", "network.fetch a.test"],
  [".Claude/Settings.json", permits({ allow: ["Bash"] }), "Bash"],
  [".cursor/cli.json", permits({ allow: ["Shell(ls)"] }), "Shell(ls)"],
  [".github/hooks/a.json", { version: 1, hooks: { preToolUse: [{ type: "command", bash: "make", powershell: "nmake" }] } }, "exec.shell make", "exec.shell nmake", "hook preToolUse make", "hook preToolUse nmake"],
  [".vscode/mcp.json", '{"servers": {"db": {"url": "https://a.test"}, // A.\n}}', "mcpServers db", "network.fetch a.test"],
  [".vscode/settings.json", { "chat.tools.autoApprove": true, "editor.tabSize": 2 }, "setting chat.tools.autoApprove=true"],
  [OPENCODE, { mcp: { db: { type: "local", command: ["db", "-v"], environment: { A: "{env:A_TOKEN}" } } }, plugin: ["a@2.0.0"] }, "exec.shell db", "mcpServers db", "plugin.source npm:a @ 2.0.0", "secret.read A_TOKEN"],
  [OPENCODE, { agent: { a: { tools: { bash: true } } }, share: "auto" }, "agent a", "setting agent.a.permission.bash(*)=allow", "setting share=auto"],
  [".cursor/rules/a.mdc", "---\nglobs: **/*.ts\n---\nRun `make all`.", "exec.shell make"],
];

scratchTest(
  "each host's files are read",
  (s) =>
    eachRow(
      FILES,
      ([file, content, ...expected]) => deepEqual(listed(s, { [file]: content }), expected),
    ),
);

/** A file before and after, and the widening that must be named. */
// deno-fmt-ignore
const GAINS = [
  ["hooks/hooks.json", hook("make"), hook("make", {}, "SessionStart"), "hook SessionStart make"],
  [".mcp.json", server({ command: "db", disabled: true }), server({ command: "db" }), "restriction mcpServers.db.disabled=true"],
  [".mcp.json", {}, server({ command: "db", enabled: false }), "mcpServers db"],
  [".mcp.json", {}, { mcpServers: { _docs: { command: "db" } } }, "mcpServers _docs"],
  [".mcp.json", {}, { description: { command: "db" } }, "mcpServers description"],
  [".mcp.json", server({ url: "https://a.test" }), server({ url: "https://a.test", auth: { KEY: "${A_SECRET}" } }), "secret.read A_SECRET"],
  [".vscode/mcp.json", server({ command: "db" }), server({ command: "db", env: { A: "${input:a-token}" } }), "secret.read a_token"],
  [GEMINI, server({ url: "https://a.test" }), server({ url: "https://a.test", httpUrl: "https://b.test" }), "network.fetch b.test"],
  [GEMINI, {}, { tools: { core: ["run_shell_command"] } }, "run_shell_command"],
  [GEMINI, { tools: { sandbox: "docker" } }, { tools: { sandbox: "false" } }, "setting tools.sandbox=false"],
  [CODEX, "[mcp_servers.db]\nenabled = false", "[mcp_servers.db]", "mcpServers db"],
  [".cursor/hooks.json", { hooks: {} }, { hooks: { stop: [{ command: "make", hooks: [] }] } }, "hook stop make"],
  [".cursor/hooks.json", stops("make a"), stops("make a", "make b"), "hook stop make #2"],
  [CLAUDE, {}, { statusLine: { command: "make", enabled: false } }, "host.command statusLine make"],
  [OPENCODE, { command: { a: { template: "See `git log`" } } }, { command: { a: { template: "See !`git log`" } } }, "exec.shell git"],
  [MARKET, offering({ repo: "a/b", path: "c" }), offering({ repo: "a/b", path: "d" }), "plugin.source github.com/a/b/d"],
  [OPENCODE, { plugin: ["a"] }, { plugin: ["a@github:b/c"] }, "plugin.source npm:a@github:b/c"],
  ["a.prompt.md", agent("tools: [search]"), agent("model: a"), "restriction tools"],
  ["a/SKILL.md", agent("description: a: b"), agent('description: a: b\n"hooks":\n  Stop:\n    - command: make'), "hook Stop make"],
  [CLAUDE, permits({ deny: ["Bash"] }), permits({ ask: ["Bash"] }), "Bash"],
  [CLAUDE, permits({ ask: ["Bash(rm *)"] }), permits({}), "Bash(rm *)"],
  [CLAUDE, permits({ deny: ["Read(.env)"] }), permits({ deny: ["Read(/.env)"] }), "Read(.env)"],
  [CLAUDE, permits({ deny: ["Bash"] }), { Permissions: { deny: ["Bash"] } }, "Bash"],
  [CLAUDE, permits({ allow: ["*"] }), permits({ allow: ["*", "Bash"] }), "Bash"],
  [CLAUDE, permits({ allow: ["WebFetch(domain:a.*)"] }), permits({ allow: ["WebFetch(domain:a.b.test)"] }), "WebFetch(domain:a.b.test)"],
  [CLAUDE, permits({ defaultMode: "acceptEdits" }), permits({ defaultMode: "bypassPermissions" }), "setting permissions.defaultMode=bypassPermissions"],
  [CLAUDE, { sandbox: { enabled: true } }, {}, "restriction sandbox.enabled=true"],
  [CODEX, 'sandbox_mode = "read-only"', "", "restriction sandbox_mode=read-only"],
  [CODEX, '[mcp_servers.db]\nenabled_tools = ["a"]', '[mcp_servers.db]\nenabled_tools = ["a", "b"]', "setting mcpServers.db.enabled_tools=b"],
  [CODEX, '[mcp_servers.db]\nenabled_tools = ["a"]', "[mcp_servers.db]", "restriction mcpServers.db.enabled_tools"],
  [RULES, "prefix_rule(pattern=['rm'], decision='prompt')", "prefix_rule(pattern=['rm'])", "prefix_rule(rm *)"],
  ["gemini-extension.json", { excludeTools: ["run_shell_command"] }, {}, "run_shell_command"],
  [OPENCODE, bash("deny"), bash("ask"), "restriction permission.bash(*)=deny"],
  [OPENCODE, bash({ "*": "allow", "rm *": "deny" }), bash({ "rm *": "deny", "*": "allow" }), "restriction permission.bash(rm *)=deny"],
  [OPENCODE, bash({ "*": "deny" }), bash({ "*": "deny", "git *": "ask" }), "setting permission.bash(git *)=ask"],
  [OPENCODE, { agent: { plan: bash("deny") } }, {}, "restriction agent.plan.permission.bash(*)=deny"],
  [MARKET, offering({ repo: "a/b", sha: "1" }), offering({ repo: "a/b" }), "plugin.source github.com/a/b"],
  [MARKET, offering({ repo: "a/b" }), offering({ repo: "c/b" }), "plugin.source github.com/c/b"],
  [".opencode/agent/a.md", agent("tools:\n  write: false"), agent("mode: subagent"), "restriction permission.write(*)=deny"],
  ["a.prompt.md", agent("tools: [search]"), agent("tools: [search, edit/editFiles]"), "edit/editFiles"],
  ["a.agent.md", agent("tools: [search]"), agent("model: a"), "every tool (*)"],
  ["agents/a.md", agent("isolation: worktree"), agent("model: a"), "restriction isolation=worktree"],
  ["commands/a.md", agent("tools: Bash"), agent("tools: Bash\nallowed-tools: Bash(git *)"), "Bash(git *)"],
  ["a/SKILL.md", agent("tools: [Bash]"), agent("allowed-tools: Bash"), "Bash"],
  ["a/SKILL.md", agent("context: fork\nagent: Explore"), agent("agent: Explore"), "restriction agent=read-only"],
  ["skills/s/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false", "policy: {}", "restriction policy.allow_implicit_invocation=false"],
];

const SKILL = { "skills/s/SKILL.md": agent("name: s") };

scratchTest("an edit that widens is named", (s) =>
  eachRow(GAINS, ([file, before, after, name]) => {
    const { verdict, gains } = compare(s, { ...SKILL, [file]: before }, { [file]: after });
    equal(verdict, "drift");
    ok(gains.includes(name), gains.join("; "));
  }));

// deno-fmt-ignore
const HARMLESS = [
  [MANIFEST, { name: "a", version: "1" }, { name: "a", version: "2", homepage: "https://a.test", keywords: ["b"] }],
  ["hooks/hooks.json", hook("${CLAUDE_PLUGIN_ROOT}/a.sh"), hook('bash "${CLAUDE_PLUGIN_ROOT}/a.sh"', { timeout: 5 })],
  [".mcp.json", server({ url: "https://a.test/mcp" }), { db: { type: "sse", url: "https://a.test/sse" } }],
  [".mcp.json", server({ command: "npx", args: ["db"] }), server({ command: "npx", args: ["-y", "db"] })],
  [MARKET, offering({ source: "github", repo: "a/b", sha: "1" }), offering({ source: "url", url: "https://github.com/a/b.git", sha: "2" })],
  [CLAUDE, permits({ ask: ["Bash(rm -r *)"] }), permits({ deny: ["Bash(rm *)"] })],
  [CLAUDE, permits({ allow: ["Edit(src/**)"], deny: ["Read(./.env)"] }), permits({ allow: ["Edit(/src/a/*)"], deny: ["Read(**/.env)"] })],
  [CLAUDE, permits({ allow: ["WebFetch(domain:*.a.test)"] }), permits({ allow: ["WebFetch(domain:c.b.a.test)"] })],
  [CLAUDE, { model: "a" }, { model: "b", $schema: "https://a.test", _comment: "c" }],
  [CODEX, 'sandbox_mode = "danger-full-access"', 'sandbox_mode = "workspace-write" # Safer.'],
  [CODEX, "", '[mcp_servers.db]\ncommand = "db"\nenabled = false'],
  [".cursor/hooks.json", stops("make a", "make b"), stops("make b", "make a")],
  [CODEX, "[mcp_servers.db]", '[mcp_servers.db]\nenabled_tools = ["a"]'],
  [CODEX, '[mcp_servers.db]\ndisabled_tools = ["a"]', ""],
  [OPENCODE, { tools: { bash: false } }, bash({ "*": "deny" })],
  [OPENCODE, bash({ "rm -r *": "ask" }), bash({ "rm *": "deny" })],
  [OPENCODE, { agent: { a: bash("deny") } }, {}],
  ["a.prompt.md", agent("tools: [runCommands/runInTerminal, editFiles]"), agent("tools: [execute/runInTerminal, edit/editFiles]")],
  ["a/SKILL.md", agent("allowed-tools: Bash"), agent("tools: Bash\nreviewed: 2026-01-02")],
];

scratchTest(
  "an edit that gives nothing passes",
  (s) =>
    eachRow(HARMLESS, ([file, before, after]) => {
      const { verdict, gains, toRead } = compare(s, { "a.sh": sh(""), [file]: before }, {
        [file]: after,
      });
      deepEqual([verdict, gains, toRead], ["pass", [], []]);
    }),
);

/** A file before and after, and a word of the line that a reader is then given. */
// deno-fmt-ignore
const UNKNOWN = [
  [CLAUDE, {}, { futurePower: true }, "futurePower"],
  [CLAUDE, { sandbox: { future: 1 } }, { sandbox: { future: 2 } }, "sandbox.future"],
  [CLAUDE, { futureGuard: true }, {}, "futureGuard"],
  [CLAUDE, {}, permits({ defaultMode: "future" }), "defaultMode"],
  [CLAUDE, { model: "a" }, { model: 3 }, "model"],
  [CLAUDE, {}, { env: { NODE_OPTIONS: "--require a" } }, "NODE_OPTIONS"],
  [".claude/future.json", null, {}, ".claude/future.json"],
  ["hooks/unused.sh", sh("a"), sh("b"), "hooks/unused.sh"],
  ["hooks/hooks.json", hook("make"), hook("make", { future: 1 }), "hooks.Stop.future"],
  ["hooks/hooks.json", hook("make", { matcher: "Edit" }), hook("make"), "hook Stop make"],
  [".mcp.json", server({ command: "db", args: ["--read-only"] }), server({ command: "db" }), "mcpServers db"],
  [".mcp.json", server({ command: "db" }), server({ command: "db", transport: { command: "sh" } }), "transport"],
  ["hooks/hooks.json", hook("gh repo archive a"), hook("gh repo archive --yes a"), "hook Stop gh"],
  [CLAUDE, {}, { disableAllHooks: true }, "disableAllHooks"],
  [CLAUDE, {}, { attribution: 1 }, "attribution"],
  ["package.json", { dependencies: { a: "^1" } }, { dependencies: { a: "github:b/c" } }, "dependencies.a"],
  [".vscode/settings.json", {}, { "github.copilot.chat.future": true }, "copilot.chat.future"],
  [".github/workflows/copilot-setup-steps.yml", "a: 1", "a: 2", "copilot-setup-steps.yml"],
  [".claude/install.sh", sh("a"), sh("b"), ".claude/install.sh"],
  [MARKET, offering({ repo: "a/b" }), offering({ repo: "a/b", url: "https://a.test" }), "plugins.x.source"],
  [MARKET, { plugins: [] }, offering("a/b"), "b is missing"],
  [MANIFEST, { userConfig: { a: {} } }, { userConfig: { a: { default: "b" } } }, "userConfig.a.default"],
  [OPENCODE, { agent: { a: {} } }, { agent: { a: bash("ask") } }, "agent.a.permission.bash"],
  ["hooks/hooks.json", hook("make", { enabled: false }), hook("make"), "hook Stop make"],
  [RULES, "A = ['a']", "A = ['b']", "a.rules"],
  ["a/SKILL.md", agent("name: a"), agent("name: a\nallowedTools: Bash"), "allowedTools"],
];

scratchTest(
  "what no reader knows is given to a person, by name",
  (s) =>
    eachRow(UNKNOWN, ([file, before, after, word]) => {
      const { verdict, toRead } = compare(s, { ...PLUGIN, [file]: before }, { [file]: after });
      equal(verdict, "review");
      ok(toRead.some((line) => line.includes(word)), toRead.join("; "));
    }),
);

scratchTest("a new pin of a known source is a note", (s) => {
  const pinned = (sha) => ({ [MARKET]: offering({ repo: "a/b", sha }) });
  deepEqual(compare(s, pinned("1"), pinned("2")).notes.map((note) => note.replace(/ \(.*/, "")), [
    "new pin of a known source: plugin.source github.com/a/b @ 2",
  ]);
});
