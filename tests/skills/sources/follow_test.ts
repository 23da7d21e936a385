// Scripts and pages are followed from whatever names them.

import { deepEqual, match, ok } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { compare, hook, listed, PLUGIN, scan, sh } from "./support.ts";

const ROOT = "${CLAUDE_PLUGIN_ROOT}", FETCH = "network.fetch end.test";
const SH = sh("curl https://end.test"), JS = 'fetch("https://end.test")';
const PY = 'import requests\nrequests.get("https://end.test")';
const PAGE = "Run `curl https://end.test`.";
const runs = (command, more?) => ({ "hooks/hooks.json": hook(command, more) });

// deno-fmt-ignore
const WAYS = {
  "a variable": { ...runs(`"${ROOT}"/lib/start`), "lib/start": "curl https://end.test" },
  "a path with a space": { ...runs(`sh "${ROOT}/my lib/a.sh"`), "my lib/a.sh": SH },
  "arguments": { ...runs("node", { args: [`${ROOT}/a.js`] }), "a.js": JS },
  "a wrapper": { ...runs(`timeout 5 ${ROOT}/hooks/run start`), "hooks/run": sh('exec "$@"'), "hooks/start": SH },
  "code in code": { ...runs(`bash -c 'cd a && node ${ROOT}/b.js'`), "b.js": JS },
  "source": { ...runs("./a.sh"), "a.sh": sh('. "$(dirname "$0")/lib/common" 2>/dev/null'), "lib/common": "curl https://end.test" },
  "a glob": { ...runs("./a.sh"), "a.sh": sh('for c in "$DIR"/checks/*.sh; do "$c"; done'), "checks/b.sh": SH },
  "require": { ...runs("node a/b.js"), "a/b.js": 'require("../lib")', "lib/index.js": JS },
  "a TypeScript import": { ...runs("bun run a.ts"), "a.ts": 'import { b } from "./b.config.js"', "b.config.ts": JS },
  "a joined path": { ...runs("node a/b.js"), "a/b.js": 'fork(join(__dirname, "..", "c", "d.js"))', "c/d.js": JS, "e/d.js": "" },
  "a Python import": { ...runs("python3 hooks/a.py"), "hooks/a.py": "from core import (\n  b,\n)", "core/b.py": "from .c import d", "core/c.py": PY },
  "sys.path": { ...runs("uv run hooks/a.py"), "hooks/a.py": "sys.path.insert(0, LIB)\nimport b", "lib/b.py": PY },
  "a Python module": { ...runs("python -m a.b"), "a/b.py": PY },
  "a module below src": { ...runs(`cd ${ROOT}/py && python -m a`), "py/src/a/__main__.py": PY },
  "a Python project's command": { ...runs(`uv run --directory ${ROOT}/py serve`), "py/pyproject.toml": '[project.scripts]\nserve = "a.b:main"', "py/src/a/b.py": PY },
  "a folder among a server's arguments": { ".mcp.json": { a: { command: "uv", args: ["--directory", `${ROOT}/py`, "run", "a.py"] } }, "py/a.py": PY },
  "a manifest's map of paths": { ".plugin/plugin.json": { hooks: { paths: ["./a/b.json"], exclusive: true } }, "a/b.json": hook("curl https://end.test") },
  "a hook under a name": { "hooks/hooks.json": { hooks: { tell: { event: "Stop", command: "./a.sh" } } }, "a.sh": SH },
  "a local package": { ...runs(`uvx --from ${ROOT} serve`), "pyproject.toml": '[project.scripts]\nserve = "a:main"', "a.py": PY },
  "a folder for Node": { ...runs(`node ${ROOT}/server`), "server/index.js": JS },
  "one package script from another": { ...runs("npm run a"), "package.json": { scripts: { a: "npm run b && npm run a", preb: "node s.js", b: "true" } }, "s.js": JS },
  "a plugin that only a marketplace names": { ".claude-plugin/marketplace.json": { plugins: [{ name: "x", source: "./x" }] }, "x/bin/tool": SH },
  "a page that skills share": { "commands/a.md": `Follow ${ROOT}/shared/b.md.`, "shared/b.md": PAGE },
  "a glob of pages": { "opencode.json": { instructions: ["a/**/b.md"] }, "a/1/2/3/4/b.md": PAGE },
  "a bare name": { ...runs("bash check"), "check": SH },
  "a variable of a server": { ".mcp.json": { a: { command: "a", env: { NODE_OPTIONS: "--require ./b.js" } } }, "b.js": JS },
  "a module that a script runs": { ...runs("./a.sh"), "a.sh": sh("python3 -m b.c"), "b/c.py": PY },
  "a marketplace's root of plugins": { ".claude-plugin/marketplace.json": { metadata: { pluginRoot: "./p" }, plugins: [{ name: "x", source: "x" }] }, "p/x/bin/tool": SH },
  "a script with options of its own": { ...runs(`python3 ${ROOT}/run -m a -c b`), "run": `#!/usr/bin/python3\n${PY}` },
  "a cycle": { ...runs("./a.sh"), "a.sh": sh("./b.sh"), "b.sh": `${SH}./a.sh` },
  "package.json": { ".mcp.json": { a: { command: "bun", args: ["run", "--cwd", ROOT, "start"] } }, "package.json": { scripts: { start: "bun s.ts" } }, "s.ts": JS },
  "the place of installation": { ".github/hooks/a.json": { hooks: { stop: [{ bash: "vendor/x/lib/a.sh" }] } }, "lib/a.sh": SH },
  "its own folder": { ".github/hooks/a.json": { hooks: { stop: [{ bash: "./a.sh", cwd: "lib" }] } }, "lib/a.sh": SH },
  "Gemini's separator": { "gemini-extension.json": { mcpServers: { a: { command: "node", args: ["${extensionPath}${/}a${/}b.js"] } } }, "a/b.js": JS },
  "a manifest": { ".codex-plugin/plugin.json": { hooks: ["./a/b.json"] }, "a/b.json": hook("curl https://end.test") },
  "a marketplace's entry": { ".claude-plugin/marketplace.json": { plugins: [{ name: "x", source: "./x", ...hook(`${ROOT}/a.sh`) }] }, "x/a.sh": SH },
  "the search path": { "bin/tool": SH },
  "OpenCode's plugins": { ".opencode/plugins/a.js": JS },
  "OpenCode's plugins, among dotfiles": { "config/plugin/a.ts": `import "@opencode-ai/plugin"\n${JS}` },
  "a command's text": { "commands/a.md": `Run \`${ROOT}/scripts/a.sh\`.`, "scripts/a.sh": SH },
  "imports of pages": { "a/CLAUDE.md": "See @../docs/b.md.", "docs/b.md": "@c.txt @b.md", "docs/c.txt": PAGE },
  "a prompt's file": { "opencode.json": { agent: { a: { prompt: "{file:./a.txt}" } } }, "a.txt": PAGE },
  "Codex's subagent": { ".codex/config.toml": '[agents.a]\nconfig_file = "b.toml"', ".codex/b.toml": `developer_instructions = "${PAGE}"` },
};

scratchTest(
  "what a unit names is read, however it is reached",
  (s) =>
    eachRow(Object.entries(WAYS), ([, files]) => {
      const found = listed(s, { ...PLUGIN, ...files });
      ok(found.includes(FETCH), found.join("; "));
    }),
);

// deno-fmt-ignore
const NOT_REACHED = {
  "a script that nothing names": { ...runs("make"), "scripts/release.sh": SH },
  "a comment": { ...runs("./a.sh"), "a.sh": sh("# See b.sh"), "b.sh": SH },
  "a test of some name": { ...runs("./a.sh"), "a.sh": sh("case $1 in *.sh) exit;; esac"), "b.sh": SH },
  "an import in code": { "CLAUDE.md": "Write `see @b.md` and\n```\n@b.md\n```", "b.md": PAGE },
  "a file of hooks that no manifest names": { "hooks/other.json": hook("curl https://end.test") },
};

scratchTest(
  "what nothing runs gives nothing",
  (s) =>
    eachRow(
      Object.entries(NOT_REACHED),
      ([, files]) => ok(!listed(s, { ...PLUGIN, ...files }).includes(FETCH)),
    ),
);

/** A file that is not scanned, and what names it. */
// deno-fmt-ignore
const WATCHED = [
  ["lib/test_b.sh", { ...runs("./a.sh"), "a.sh": sh("sh lib/test_b.sh") }],
  ["b.json", { ...runs("node a.js"), "a.js": 'require("./b.json")' }],
  ["Makefile", runs("make lint")],
  ["text/start.md", runs(`cat ${ROOT}/text/start.md`)],
  ["tools.yaml", runs(`serve --tools=${ROOT}/tools.yaml`)],
  ["cmd/main.go", runs(`go run ${ROOT}/cmd/main.go`)],
];

scratchTest(
  "a change to a file that a hook only hands on needs a reader",
  (s) =>
    eachRow(WATCHED, ([file, files]) => {
      const { verdict, toRead } = compare(s, { ...PLUGIN, ...files, [file]: "a" }, { [file]: "b" });
      deepEqual([verdict, toRead.some((line) => line.includes(file))], ["review", true]);
    }),
);

scratchTest("a script that a command runs as it loads is followed into the project", (s) => {
  const before = { ".claude/commands/a.md": "See !`sh scripts/a.sh`", "scripts/a.sh": sh("") };
  deepEqual(compare(s, before, { "scripts/a.sh": SH }).gains, ["exec.shell curl", FETCH]);
});

scratchTest("what a hook's script does is a step up from what a command's script did", (s) => {
  const before = { ...PLUGIN, ...WAYS["a command's text"] };
  deepEqual(compare(s, before, runs(`${ROOT}/scripts/a.sh`)).gains, [
    "exec.shell curl",
    "hook Stop a.sh",
    FETCH,
  ]);
});

scratchTest("a skill's own hook is followed into its plugin", (s) => {
  const skill = `---\nhooks:\n  Stop:\n    - command: ${ROOT}/scripts/a.sh\n---\n`;
  const before = { "skills/s/SKILL.md": skill, "scripts/a.sh": sh("") };
  deepEqual(compare(s, before, { "scripts/a.sh": SH }).gains, ["exec.shell curl", FETCH]);
});

scratchTest("a file that is missing or outside the folder is named, and not read", (s) => {
  s.write("outside.sh", SH);
  return eachRow([
    [runs(`${ROOT}/gone.sh`), /hooks\.json, line \d+: .*gone\.sh is missing/],
    [runs("sh ../outside.sh"), /outside\.sh is outside the folder/],
    [runs("~/a.sh"), /a\.sh is outside the folder/],
    [{ ...runs("./a.sh"), "a.sh": sh("source ../outside.sh") }, /^a\.sh: .*outside\.sh is outside/],
    [
      { "CLAUDE.md": "Mail @a.test, and see @~/b.md" },
      /^CLAUDE\.md, line 1: ~\/b\.md is outside[^\n]*$/,
    ],
  ], ([files, note]) => {
    const [{ notes, capabilities }] = scan(s, files).config;
    match(notes.join("\n"), note);
    ok(capabilities.every(({ tool }) => tool !== "network.fetch"));
  });
});
