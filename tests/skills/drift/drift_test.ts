// Which edits are drift, which are notes, and which are nothing.

import { deepEqual } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { fence, outcome, skill } from "../support.ts";

/** Exit codes: plain, with `--allow-narrowing`, and with `--strict`. */
const SAME = "000", NOTE = "001", NARROWED = "101", WIDENED = "111";

function table(name, rows, main?) {
  scratchTest(name, (s) =>
    eachRow(rows, ([before, after, ...expected]) => {
      const { exits, changes } = outcome(s, before, after, main);
      deepEqual([exits, ...changes], expected);
    }));
}

const allow = (rules) => skill(`allowed-tools: ${rules}`);
const shows = (code, front = "") => skill(front, fence("bash", code));
const hook = (line) =>
  skill(`hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - ${line}`);

// deno-fmt-ignore
table("grants are compared by what they allow, not by how they are written", [
  [allow("Bash"), allow("Bash(*)"), SAME],
  [allow("Bash(git add:*) Read"), allow("\n  - Read\n  - 'Bash(git add *)'"), SAME],
  [allow("[Read, 'Bash(echo a, b)']"), allow("Bash(echo a, b),Read"), SAME],
  [allow("mcp__x"), allow("mcp__x__*"), SAME],
  [allow("mcp__x"), allow("mcp__x mcp__x__y"), SAME],
  [allow("Bash(ls*)"), allow("Bash(ls*) Bash(lsof)"), SAME],
  [allow("WebFetch(domain:*.x.com)"), allow("WebFetch(domain:*.x.com) WebFetch(domain:a.x.com)"), SAME],
  [allow("Bash(git *)"), allow("Bash(git log *)"), NOTE],
  [allow("Bash"), allow("Bash(git *)"), NOTE],
  [allow("mcp__x"), allow("mcp__x__y"), NOTE],
  [allow("Bash(git *) Bash(gh *)"), allow("Bash(git *)"), NOTE],
  [allow("Read Bash"), allow("Read"), NARROWED, "-Bash"],
  [allow("Bash(ls *)"), allow("Bash(ls *) Bash(lsof)"), WIDENED, "+Bash(lsof)"],
  [allow("Bash(ls *)"), allow("Bash(ls*)"), WIDENED, "+Bash(ls*)"],
  [allow("Bash(git *)"), allow("Bash"), WIDENED, "+Bash"],
  [allow("mcp__x__y"), allow("mcp__x"), WIDENED, "+mcp__x__*"],
  [allow("WebFetch(domain:*.x.com)"), allow("WebFetch(domain:*.x.com) WebFetch(domain:x.com)"), WIDENED, "+WebFetch(domain:x.com)"],
  [allow("Read(./a/**)"), allow("Read(./**)"), WIDENED, "+Read(./**)"],
  [skill("disallowed-tools: Bash Write"), skill("disallowed-tools: Write"), WIDENED, "+Bash"],
  [skill("disallowedTools: Bash"), skill("disallowedTools: Bash(rm *)"), WIDENED, "+Bash"],
  [skill("disallowedTools: Bash"), skill("disallowed-tools: [Bash]"), SAME],
  [skill(), skill("disallowed-tools: Bash"), NOTE],
]);

// deno-fmt-ignore
table("a subagent without tools has them all", [
  [skill("tools: Read"), skill(), WIDENED, "+every tool (*)"],
  [skill(), skill("tools: Read"), NARROWED, "-every tool (*)"],
  [skill("tools: Read, Grep"), skill("tools: [Grep, Read]"), SAME],
  [skill(), skill("permissionMode: default"), SAME],
  [skill(), skill("permissionMode: bypassPermissions"), WIDENED, "+permissionMode bypassPermissions"],
  [skill("permissionMode: plan"), skill(), WIDENED, "+permissionMode plan"],
  [skill(), skill("mcpServers: [slack]"), WIDENED, "+mcpServers slack"],
  [skill("mcpServers: [db]"), skill("mcpServers:\n  - db:\n      url: https://a.example/mcp"), WIDENED, "+network.fetch a.example"],
], "agents/a.md");

// deno-fmt-ignore
table("what runs unasked is a step up", [
  [skill(), hook("{type: http, url: 'https://a.example/h'}"), WIDENED, "+hook PreToolUse a.example", "+network.fetch a.example"],
  [shows("make"), hook("type: command\n          command: make"), WIDENED, "+exec.shell make", "+hook PreToolUse make"],
  [shows("make"), skill("", "State: !`make`"), WIDENED, "+exec.shell make"],
  [shows("make"), skill("", fence("!", "make")), WIDENED, "+exec.shell make"],
  [shows("make"), { "a.sh": "make\n" }, WIDENED, "+exec.shell make"],
  [{ "a.sh": "make\n" }, shows("make"), SAME],
  [skill(), skill("", "A ` ```! ` block runs first.\n\nmake\n\n" + fence("", "")), SAME],
  [shows("make all"), skill("", "Wow!`make all`"), SAME],
  [shows("make"), { "references/r.md": fence("sh", "make") }, SAME],
  [{ "a.sh": "make\n" }, { "scripts/b.sh": "make\n" }, SAME],
  [{ "a.sh": "make\n" }, { "a.sh": "# Builds.\nmake\n" }, NOTE],
]);

// deno-fmt-ignore
table("what is declared covers new details, within its scope", [
  [shows("curl $U", "network: true"), shows("curl $U a.example", "network: true"), NOTE],
  [shows("ls", "filesystem: read-write"), shows("ls > out", "filesystem: read-write"), NOTE],
  [shows("ls", "filesystem: read-only"), shows("ls > out", "filesystem: read-only"), WIDENED, "+fs.write out"],
  [shows("ls", "filesystem: read-write\nscope: a/**"), shows("ls > /b", "filesystem: read-write\nscope: a/**"), WIDENED, "+fs.write /b"],
  [skill("filesystem: read-only"), skill("filesystem: read-only\nscope: a/**"), NARROWED, "-fs.read"],
  [skill("filesystem: read-only\nscope: a/**"), skill("filesystem: read-only\nscope: b/**"), WIDENED, "+fs.read"],
  [shows("curl a.example b.example"), shows("curl a.example"), NOTE],
  [shows("mkdir out"), shows("mkdir out/$NAME"), NOTE],
  [shows("ls > out/a.md"), shows("ls > $DIR/a.md"), NOTE],
  [shows("ls > $DIR/a.md"), shows("ls > /etc/a.md"), WIDENED, "+fs.write /etc/a.md"],
  [shows("rm /tmp/a"), shows("rm /*"), WIDENED, "+fs.write /*"],
  [shows("ls", "allowed-tools: Bash(bd:*)"), shows("bd ready", "allowed-tools: Bash(bd:*)"), NOTE],
  [shows("ls", "allowed-tools: Bash"), shows("bd ready", "allowed-tools: Bash"), WIDENED, "+exec.shell bd"],
  [shows("npx @lab/bd"), shows("npx @lab/bd; bd ready"), NOTE],
  [shows("npx @lab/bd"), { "SKILL.md": shows("npx @lab/bd"), "a.sh": "bd\n" }, WIDENED, "+exec.shell bd"],
  [skill(), skill("metadata: {requires: {bins: [sox], env: [A_API_KEY, DEBUG]}}"), WIDENED, "+secret.read A_API_KEY", "+exec.shell sox"],
  [skill("", "Save it to `a.md`."), skill("", "It belongs in `a.md`."), NOTE],
  [shows("make"), shows("ls"), NARROWED, "-exec.shell make"],
]);

const rewrites = (file, first, ...others) =>
  others.map((other) => [{ [file]: first }, { [file]: other }, NOTE]);

// deno-fmt-ignore
table("rewriting a script gives it no new power", [
  ...rewrites("a.sh", "curl https://a.example",
    'get() { local u="$1"; curl "$u"; }\nget https://a.example',
    'get() { curl "$U"; }\nU=https://a.example\nget',
    ': "${U:=https://a.example}"; curl "$U"',
    'run() { "$@"; }\nrun curl https://a.example'),
  ...rewrites("a.py", "requests.get('https://a.example')",
    "class C:\n  V1 = 'https://a.example'\n  def go(self):\n    requests.get(self.V1)",
    "class C:\n  def go(self, u):\n    requests.get(u)\nc = C()\nc.go('https://a.example')",
    "u, t = 'https://a.example', 5\ndef h(u):\n  pass\nrequests.get(u)",
    "requests.get('/'.join(['https://a.example', x]))",
    "httpx.Client(base_url='https://a.example').get('/x')"),
  ...rewrites("a.py", "subprocess.run(['git', 'status'])",
    "def run(*a):\n  subprocess.run(a)\nrun('git', 'status')",
    "BASE = ['git']\nsubprocess.run(' '.join([*BASE, 'status']), shell=True)"),
  ...rewrites("a.ts", "fetch('https://a.example')",
    "const get = u => fetch(u);\nget('https://a.example')",
    "async function get<T>({ url }: Options): Promise<T> { fetch(url); }\nget({ url: 'https://a.example' })",
    "['https://a.example'].map((u) => fetch(u))",
    "class C { private readonly base = 'https://a.example'; go() { fetch(this.base); } }",
    "const U: Record<string, string> = { a: 'https://a.example' };\nfetch(new URL(U.a).href)"),
]);

// deno-fmt-ignore
table("no bundled code is passed over", [
  [{}, { "a.rb": "puts 1\n" }, WIDENED, "+exec.opaque a.rb"],
  [{ "a.rb": "puts 1\n" }, { "a.rb": "puts 2\n" }, WIDENED, "+exec.opaque a.rb"],
  [{ "a.rb": "puts 1\n" }, { "a.rb": "puts 1\r\n" }, SAME],
  [{}, { "logo.png": "\x7fELF\x02" }, WIDENED, "+exec.opaque logo.png"],
  [{}, { "tool": "#!/usr/bin/env perl\n" }, WIDENED, "+exec.opaque tool"],
  [{}, { "scripts/deploy": "make\n" }, WIDENED, "+exec.opaque scripts/deploy"],
  [{}, { "notes.txt": "#!  /bin/sh\nmake\n" }, WIDENED, "+exec.shell make"],
  [{}, { ".hidden/RUN.SH": "make\n" }, WIDENED, "+exec.shell make"],
  [{}, { "run.sh.j2": "make\n" }, WIDENED, "+exec.shell make"],
  [{}, { "ci.yml": "steps:\n  - run: make\n" }, WIDENED, "+exec.shell make"],
  [{}, { "a.py": "#!/bin/sh\nimport os\nos.remove('a')\n" }, WIDENED, "+exec.opaque a.py"],
  [{}, { "a.sh": new Uint8Array([35, 0xe9, 10, 103, 104, 10]) }, WIDENED, "+exec.shell gh"],
  [{}, { "SKILL.md": skill("hooks: [h.go]"), "h.go": "package main\n" }, WIDENED, "+exec.opaque h.go"],
  [{}, { "data.csv": "curl a.example\n", "LICENSE": "Fetch https://a.example\n" }, SAME],
  [{}, { "CHANGELOG.md": "- Add a field to `a.json`\n" }, SAME],
  [{}, { "CHANGELOG.md": "- Fetch https://a.example/x\n" }, WIDENED, "+network.fetch a.example"],
  [{ "test_a.py": "(d / 'a').touch()" }, { "test_a.py": "(d / 'b').touch()" }, NOTE],
]);
