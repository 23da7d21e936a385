// Edits whose effect lies beyond the line that changed: in another file, host or layer.

import { deepEqual, equal, ok } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { compare, hook, sh } from "./support.ts";

const CLAUDE = ".claude/settings.json", LOCAL = ".claude/settings.local.json";
const CURSOR = ".cursor/cli.json", CODEX = ".codex/config.toml";
const MARKET = ".claude-plugin/marketplace.json";

const runs = (code, files) => ({ [CLAUDE]: hook("./a.sh"), "a.sh": sh(code), ...files });
const scripts = (scripts, more?) => ({ "package.json": { scripts, ...more } });
const server = (fields) => ({ mcpServers: { db: fields } });
const npx = (...args) => ({ ".mcp.json": server({ command: "npx", args }) });
const on = (event, command, more?) => ({ [CLAUDE]: hook(command, more, event) });
const permits = (permissions) => ({ permissions });
const github = (repo) => ({ source: "github", repo });
const offers = (a, b) => ({
  [MARKET]: { plugins: [{ name: "a", source: a }, { name: "b", source: b }] },
});
const knows = (a, b) => ({
  [CLAUDE]: { extraKnownMarketplaces: { a: { source: a }, b: { source: b } } },
});
const opens = (...additionalDirectories) => ({ [CLAUDE]: permits({ additionalDirectories }) });
const reaches = (...allowedDomains) => ({ [CLAUDE]: { sandbox: { network: { allowedDomains } } } });
const bash = (rules) => ({ "opencode.json": { permission: { bash: { "*": "ask", ...rules } } } });
const [X, Y] = [github("o/x"), github("o/y")], DB = server({ command: "db" });

/** The files before, those that differ after, and what a line to read names. */
// deno-fmt-ignore
const TO_READ = {
  "a package script that a script starts": [runs("npm test", scripts({ test: "a" })), scripts({ test: "b" }), "scripts.test"],
  "one that comes to run before it": [runs("pnpm -s run lint", scripts({ lint: "a" })), scripts({ lint: "a", prelint: "b" }), "scripts.lint"],
  "one that it starts in turn": [runs("yarn a", scripts({ a: "yarn b", b: "yarn a" })), scripts({ a: "yarn b", b: "c" }), "scripts.b"],
  "the script of one": [runs("npm run a", { ...scripts({ a: "node b.js" }), "b.js": "" }), { "b.js": "c()" }, "b.js"],
  "one that is started with a list": [{ [CLAUDE]: hook("node a.js"), "a.js": 'spawn("npm", ["run", "a"])', ...scripts({}) }, scripts({ a: "b" }), "scripts.a"],
  "a broken package.json": [runs("npm test", { "package.json": "{" }), { "package.json": "{{" }, "package.json"],
  "a Makefile": [runs("cd . && make lint", { Makefile: "lint:" }), { Makefile: "lint:\n\ta" }, "Makefile"],
  "data": [runs('xargs curl < "$(dirname "$0")/b.txt"', { "b.txt": "a" }), { "b.txt": "b" }, "b.txt"],
  "the sources of a server that is not built": [{ ".mcp.json": server({ command: "node", args: ["s/dist/a.js"] }), "s/src/b.ts": "" }, { "s/src/b.ts": "c()" }, "sources of a.js"],
  "a Go package": [{ ...on("Stop", "go run ./a"), "a/b.go": "" }, { "a/b.go": "c()" }, "sources of ./a"],
  "a script that a rule approves": [{ [CLAUDE]: permits({ allow: ["Bash(./a.sh:*)"] }), "a.sh": "" }, { "a.sh": "b" }, "Bash(./a.sh *)"],
  "a guard that is no longer waited for": [on("PreToolUse", "a"), on("PreToolUse", "a", { async: true }), "PreToolUse a"],
  "a guard whose failure is hidden": [on("PreToolUse", "a"), on("PreToolUse", "a || true"), "PreToolUse a"],
  "a plugin's name at another known source": [offers(X, Y), offers(Y, Y), "plugins.a.source"],
  "a local plugin's name at a known source": [offers("./a", Y), offers(Y, Y), "plugins.a.source"],
  "a marketplace's name at another known source": [knows(X, Y), knows(Y, X), "extraKnownMarketplaces.a.source"],
  "a default over a stricter file": [{ [CLAUDE]: permits({ defaultMode: "plan" }) }, { [LOCAL]: permits({ defaultMode: "default" }) }, "defaultMode"],
  "a default in a profile": [{ [CODEX]: 'web_search = "disabled"' }, { [CODEX]: 'web_search = "disabled"\nprofiles.a.web_search = "cached"' }, "profiles.a.web_search"],
  "a denial that only another host keeps": [{ [CLAUDE]: permits({ deny: ["Read(.env)"] }), [CURSOR]: permits({ deny: ["Read(.env)"] }) }, { [CLAUDE]: {} }, "Read(.env)"],
  "a rule that another host had": [{ [CURSOR]: permits({ allow: ["Write(a)"] }) }, { [CLAUDE]: permits({ allow: ["Write(a)"] }) }, "Write(a)"],
  "instructions that only macOS finds": [{ [CLAUDE]: {}, "claude.md": "A." }, { "claude.md": "B." }, "claude.md"],
  "another variable before a script": [on("Stop", "$CLAUDE_PROJECT_DIR/a.sh"), on("Stop", "$TMP_DIR/a.sh"), "Stop a.sh"],
  "a model's variable that runs something": [{ [CLAUDE]: {} }, { [CLAUDE]: { env: { ANTHROPIC_MODEL: "a; b" } } }, "ANTHROPIC_MODEL"],
};

scratchTest(
  "what may change a power needs a reader",
  (s) =>
    eachRow(Object.entries(TO_READ), ([, [before, after, named]]) => {
      const { verdict, toRead } = compare(s, before, after);
      equal(verdict, "review");
      ok(toRead.some((message) => message.includes(named)), toRead.join("; "));
    }),
);

// deno-fmt-ignore
const GAINS = {
  "a server for a second host": [{ ".mcp.json": DB }, { ".gemini/settings.json": DB }, "mcpServers db #2 (db)"],
  "a plugin's server for the project": [{ ".claude-plugin/plugin.json": DB }, { ".mcp.json": DB }, "mcpServers db #2 (db)"],
  "a hook for a second host": [runs("", {}), { ".codex/hooks.json": hook("./a.sh") }, "hook Stop a.sh #2"],
  "a script on standard input": [{ ...on("Stop", "sh < ./a"), a: sh("") }, { a: sh("rsync") }, "exec.shell rsync"],
  "another Go file": [on("Stop", "go run a.go"), on("Stop", "go run b.go"), "hook Stop b.go"],
  "an address as a default": [{ ".mcp.json": server({ url: "${A}" }) }, { ".mcp.json": server({ url: "${A:-https://a.test}" }) }, "network.fetch a.test"],
  "a file that a command inserts": [{ ".gemini/commands/a.toml": 'prompt = "A"' }, { ".gemini/commands/a.toml": 'prompt = "@{.env}"' }, "fs.read .env"],
  "a folder above": [opens(".."), opens("../.."), "setting permissions.additionalDirectories=../.."],
  "a hidden folder below": [opens("/a"), opens("/a", "/a/.git"), "setting permissions.additionalDirectories=/a/.git"],
  "a folder beside": [opens("/a"), opens("/ab"), "setting permissions.additionalDirectories=/ab"],
  "the domain of some subdomains": [reaches("*.a.test"), reaches("a.test"), "setting sandbox.network.allowedDomains=a.test"],
  "an exception to a denial": [bash({ "git *": "allow", "git push *": "deny" }), bash({ "git *": "allow", "git push *": "deny", "git push -f": "allow" }), "setting permission.bash(git push -f)=allow over git push *"],
  "more of git than the top": [runs("", {}), on("Stop", "$(git rev-parse --show-toplevel)/a.sh; git gc"), "exec.shell git"],
  "Codex's file among dotfiles": [{ [CLAUDE]: {} }, { "home/codex/config.toml": 'notify = ["./a"]' }, "host.command notify a"],
  "Gemini's file among dotfiles": [{ [CLAUDE]: {} }, { "home/gemini/settings.json": { autoAccept: true } }, "setting tools.autoAccept=true"],
  "a lost pin": [npx("a@1.0.0"), npx("a@latest"), "package.install a"],
};

scratchTest(
  "a gain is named",
  (s) =>
    eachRow(Object.entries(GAINS), ([, [before, after, gain]]) => {
      deepEqual(compare(s, before, after).gains, [gain]);
    }),
);

// deno-fmt-ignore
const HARMLESS = {
  "the rest of a package.json": [runs("npm test", scripts({ test: "a" })), scripts({ test: "a", b: "c" }, { version: "2" })],
  "a Makefile that is only spoken of": [runs("echo Please make sure", { Makefile: "" }), { Makefile: "a:" }],
  "a server that moves to another host": [{ ".mcp.json": DB }, { ".mcp.json": null, ".cursor/mcp.json": DB }],
  "a server that one of two hosts drops": [{ ".mcp.json": DB, ".cursor/mcp.json": DB }, { ".mcp.json": null }],
  "a hook in both of one host's files": [runs("", {}), { [LOCAL]: hook("./a.sh") }],
  "a package's version": [npx("-y", "@a/b@1.0.0", "c"), npx("@a/b@1.2.0", "c")],
  "a first pin": [npx("a@latest"), npx("a@1.0.0")],
  "the wrapper for Windows": [npx("a"), { ".mcp.json": server({ command: "cmd", args: ["/c", "npx", "a"] }) }],
  "a hook that guards nothing": [on("SessionStart", "a"), on("SessionStart", "a 2>/dev/null || true", { async: true })],
  "the order of a matcher": [on("PreToolUse", "a", { matcher: "Edit|Write" }), on("PreToolUse", "a", { matcher: "Write|Edit" })],
  "a default that is written out": [{ [CODEX]: '[mcp_servers.a]\ncommand = "a"' }, { [CODEX]: 'web_search = "cached"\n[mcp_servers.a]\ncommand = "a"\nenabled = true' }],
  "a model and a timeout": [{ [CLAUDE]: {} }, { [CLAUDE]: { env: { ANTHROPIC_DEFAULT_OPUS_MODEL: "a-1[1m]", MCP_TIMEOUT: "5" } } }],
  "a rule for a script that is dropped": [{ [CLAUDE]: permits({ allow: ["Bash(./a.sh)"] }), "a.sh": "" }, { [CLAUDE]: {} }],
  "a folder inside an open one": [opens("../a"), opens("../a/", "../a/b")],
  "a subdomain": [reaches("*.a.test"), reaches("b.a.test")],
  "a narrower pattern": [bash({ "git *": "allow" }), bash({ "git log *": "allow" })],
  "a lower profile of permissions": [{ [CODEX]: 'default_permissions = ":danger-full-access"' }, { [CODEX]: 'default_permissions = ":workspace"' }],
  "the newer key for searching": [{ [CODEX]: "tools.web_search = true" }, { [CODEX]: 'web_search = "live"' }],
  "Gemini's nested keys": [{ ".gemini/settings.json": { coreTools: ["ShellTool(a)"], sandbox: true } }, { ".gemini/settings.json": { tools: { core: ["run_shell_command(a)"], sandbox: true } } }],
  "a path from the top of the repository": [runs("", {}), on("Stop", 'bash "$(git rev-parse --show-toplevel)/a.sh"')],
  "the order of plugins": [offers(X, Y), { [MARKET]: { plugins: [{ name: "b", source: Y }, { name: "a", source: X }] } }],
};

scratchTest(
  "what changes no power passes",
  (s) =>
    eachRow(Object.entries(HARMLESS), ([, [before, after]]) => {
      const { verdict, gains, toRead } = compare(s, before, after);
      deepEqual([verdict, gains, toRead], ["pass", [], []]);
    }),
);

scratchTest("another spelling of a second host's server is no gain", (s) => {
  const url = "https://a.test", direct = server({ url });
  const bridged = server({ command: "npx", args: ["mcp-remote", url] });
  const before = { ".mcp.json": direct, ".vscode/mcp.json": bridged };
  deepEqual(compare(s, before, { ".vscode/mcp.json": direct }).gains, []);
});
