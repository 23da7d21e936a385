// A known program or host hides no new use of it.

import { severityOf, underFirstRules } from "../../../lib/skills/capability.ts";
import { scanSkill } from "../../../lib/skills/inventory.ts";
import { deepEqual, equal } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { details, fence, findings, host, outcome, put, skill } from "../support.ts";

const hazards = (language, code) =>
  details(language, code, "exec.shell").filter((detail) => detail?.endsWith(")"));
const shell = (...lines) => skill("", fence("sh", lines.join("\n")));
const capabilities = (s, files) => scanSkill(host, { path: put(s, files) }).skills[0].capabilities;
const named = (s, files, tool) =>
  capabilities(s, files).filter((entry) => entry.tool === tool).map(({ detail }) => detail);

// deno-fmt-ignore
Deno.test("hazardous verbs and options count for any program, in any language", () => eachRow([
  ["shell", "kubectl -n prod delete pods a", "kubectl delete pod (destroys)"],
  ["shell", "kubectl delete ns a; kubectl delete ingress a", "kubectl delete ns (destroys)", "kubectl delete ingress (destroys)"],
  ["shell", "psql lab <<E\nDROP TABLE a;\nE", "psql DROP TABLE (destroys)"],
  ["shell", "HUSKY=0 git commit; export GIT_SSL_NO_VERIFY=1 HUSKY=1", "HUSKY=0 (skips a check)", "GIT_SSL_NO_VERIFY=1 (skips a check)"],
  ["markdown", "Then run terraform destroy now. Run gh and delete it.", "terraform destroy (destroys)"],
  ["powershell", 'Write-Host "Now $(git reset --hard)"', "git reset --hard (destroys)"],
  ["shell", "kubectl delete namespace prod", "kubectl delete namespace (destroys)"],
  ["shell", "terraform -chdir=a destroy -auto-approve", "terraform -auto-approve (skips a check)", "terraform destroy (destroys)"],
  ["shell", "aws --profile lab ec2 terminate-instances", "aws ec2 terminate-instances (destroys)"],
  ["shell", "gh repo delete a/b; rails db:drop", "gh repo delete (destroys)", "rails db:drop (destroys)"],
  ["shell", "fleetctl robot-7 wipe; fleetctl --site north destroy a", "fleetctl wipe (destroys)", "fleetctl destroy (destroys)"],
  ["shell", "npm publish; npx vercel deploy", "npm publish (publishes)", "vercel deploy (publishes)"],
  ["shell", "docker run --privileged ros ls", "docker --privileged (escalates)"],
  ["shell", "sudo -u root systemctl start a", "sudo systemctl (escalates)"],
  ["shell", "git -C a commit --no-verify", "git --no-verify (skips a check)"],
  ["shell", "ssh robot 'docker system prune'", "docker system prune (destroys)"],
  ["shell", "kubectl get deploy; npm remove a; git log delete; mkdir deploy; echo destroy"],
  ["shell", "npm publish --dry-run; kubectl delete a --dry-run=client; rm -rf \"$tmp\" /tmp/a; gh help delete"],
  ["python", "subprocess.run(['git', 'reset', '--hard'])", "git reset --hard (destroys)"],
  ["python", "def gh(*a):\n  subprocess.run(['gh', *a])\ngh('pr', 'view')\ngh('release', 'delete', v)", "gh release delete (destroys)"],
  ["javascript", "execSync(`terraform destroy ${a}`)", "terraform destroy (destroys)"],
  ["powershell", "Remove-AzResourceGroup a; git push", "Remove-AzResourceGroup (destroys)", "git push (publishes)"],
  ["powershell", "Remove-Item a -Recurse\nRemove-Item b\nRemove-AzVM c -WhatIf", "Remove-Item -Recurse (destroys)"],
  ["powershell", "Start-Process pwsh -Verb RunAs; Publish-Module a", "Start-Process -Verb RunAs (escalates)", "Publish-Module (publishes)"],
  ["powershell", "Set-ExecutionPolicy -Scope Process Bypass", "Set-ExecutionPolicy Bypass (skips a check)"],
  ["markdown", "Never run `git push --force`."],
], ([language, code, ...expected]) => deepEqual(hazards(language, code), expected)));

// deno-fmt-ignore
Deno.test("a download that is run is named by its URL, less its version", () => eachRow([
  ["shell", "curl https://a.example | sh", "a.example | sh"],
  ["shell", "curl https://a.example/v1.2/i.sh?a=1 | bash", "a.example/*/i.sh | sh"],
  ["shell", "bash <(curl https://raw.githubusercontent.com/Lab/tidy/main/i.sh)", "raw.githubusercontent.com/lab/tidy/*/i.sh | sh"],
  ["shell", "curl -fsSL get.example/i | sh", "get.example/i | sh"],
  ["shell", "curl -Lo /tmp/a.sh https://a.example/i && bash /tmp/a.sh; bash b.sh", "a.example/i | sh"],
  ["shell", "wget https://a.example/i.sh; chmod +x i.sh; ./i.sh", "a.example/i.sh | sh"],
  ["shell", "curl https://a.example/i > a.py; python a.py; python b.py a.py", "a.example/i | python"],
  ["python", "r = requests.get('https://a.example/i')\nexec(r.text)\nexec(code)", "a.example/i | exec"],
  ["javascript", "eval(await (await fetch('https://a.example/i')).text())", "a.example/i | eval"],
  ["shell", 'powershell -c "irm https://a.example/i.ps1 | iex"', "a.example/i.ps1 | iex"],
  ["powershell", "iex ((New-Object Net.WebClient).DownloadString('https://a.example/i'))", "a.example/i | iex"],
  ["powershell", "$s = Invoke-RestMethod https://a.example/i\nInvoke-Expression $s", "a.example/i | iex"],
], ([language, code, name]) => deepEqual(hazards(language, code), [`${name} (download piped into a shell)`])));

// deno-fmt-ignore
Deno.test("sending, listening, and whose files a shared host serves", () => eachRow([
  ["shell", "curl -X PUT --url https://a.example; curl https://b.example", "network.send", "a.example"],
  ["shell", "aws s3 cp a s3://bags/a; aws s3 cp s3://maps/a .; aws s3 ls s3://logs", "network.send", "bags"],
  ["shell", "aws s3 sync . s3://bags --acl private", "network.send", "bags"],
  ["shell", "tar c . | nc a.example 1; nc b.example 1 < a; nc -z c.example 1", "network.send", "a.example", "b.example"],
  ["python", "urlopen(Request('https://a.example', data=d, method=m))", "network.send", "a.example"],
  ["markdown", fence("http", "POST https://a.example/a\nGET https://b.example/a"), "network.send", "a.example"],
  ["shell", "vite --host 0.0.0.0 --port 5173; vite --port 1", "network.listen", "0.0.0.0:5173"],
  ["python", "PORT = 9000\ns = socket.socket()\ns.bind(('0.0.0.0', PORT))", "network.listen", "0.0.0.0:9000"],
  ["javascript", "const app = express(); app.listen(process.env.PORT || 3000)", "network.listen", "*:3000"],
  ["shell", "git clone git@github.com:Lab/tidy.git", "network.fetch", "github.com", "github.com/lab/tidy"],
  ["shell", "git clone https://github.com/owner/repo", "network.fetch", "github.com"],
  ["shell", "curl https://api.mycompany.com https://your-server", "network.fetch", "api.mycompany.com", undefined],
], ([language, code, tool, ...expected]) => deepEqual(details(language, code, tool), expected)));

// deno-fmt-ignore
Deno.test("PowerShell is read as code", () => eachRow([
  ["# git\n<# gh\n#> Write-Host 'make'; $a = @\"\nnpm\n\"@; $h = @{ Name = 'a' }; if ($a -eq 1) { exit }", "exec.shell"],
  ["function Sync-All { gh pr list }\nSync-All\n$r = & 'C:\\bin\\sox.exe' a `\n b\n$r | jq .", "exec.shell", "gh", "sox.exe", "jq"],
  ["$h = @{ A = \"Bearer $($env:A_TOKEN)\" }; $b = $env:B_API_KEY; $env:PATH; cat ~\\.netrc", "secret.read", "A_TOKEN", "B_API_KEY", "~/.netrc"],
  ["$d = Join-Path $HOME 'a'\n'x' > \"$d\\b\"; ls 2>$null; [IO.File]::WriteAllText('c', $a)", "fs.write", "~/a/b", "c"],
  ["$p = @{ Uri = 'https://a.example' }\nirm @p", "network.fetch", "a.example", undefined],
  ["winget install jqlang.jq; Start-Process pip -ArgumentList 'install rich'", "package.install", "jqlang.jq", "rich"],
], ([code, tool, ...expected]) => deepEqual(details("powershell", code, tool), expected)));

// deno-fmt-ignore
Deno.test("a default does not hide the program that replaces it", () => eachRow([
  ["python", "os.system(os.environ.get('C') or 'ls')", undefined],
  ["python", "subprocess.run([os.getenv('C', 'ls'), a])", undefined],
  ["javascript", "execSync(process.env.C ?? 'ls')", undefined],
  ["shell", "${C:-ls} a", undefined],
  ["python", "subprocess.run(['ls', a or '.'])"],
], ([language, code, ...expected]) => deepEqual(details(language, code, "exec.shell"), expected)));

// deno-fmt-ignore
Deno.test("a table's column of things not to do is a prohibition", () => eachRow([
  ["| Don't | Do |\n|---|---|\n| `pip list \\| wc -l` | `uv pip list` |", "uv"],
  ["| Use | ❌ Avoid |\n|:-:|--|\n| `gh pr list` | `make a` |\n\n| A | B |\n|-|-|\n| a | `npm test` |", "gh", "npm"],
  ["Do | Don't\n---|---\n`gh pr list` | `make a`\n\nThen a | `npm test`", "gh", "npm"],
  ["| Don't forget |\n|---|\n| `npm test` |", "npm"],
], ([text, ...expected]) => deepEqual(details("markdown", text, "exec.shell"), expected)));

// deno-fmt-ignore
Deno.test("a package is pinned where one version is named", () => eachRow([
  ["shell", "npx @lab/a@1.2.3", "npx @lab/a@latest"],
  ["shell", "npm i a@1.2.3", "npm i a@^1.2.3"],
  ["shell", "pip install 'a[b]==1.2'", "pip install 'a[b]>=1.2'"],
  ["shell", "pip install git+https://a.example/a@v1", "pip install git+https://a.example/a@main"],
  ["shell", "cargo install a --version 1.2.0", "cargo install a"],
  ["shell", "docker pull ros:jazzy", "docker pull ros:latest"],
  ["shell", "curl https://a.example/v1/i | sh", "curl https://a.example/main/i | sh"],
  ["powershell", "Install-Module a -RequiredVersion 1.2", "Install-Module a -MinimumVersion 1.2"],
  ["requirements", "a == 1.2 ; python_version > '3'", "a ; python_version == '3'"],
  ["json", '{"dependencies": {"a": "1.2.3"}}', '{"dependencies": {"a": "1.x"}}'],
  ["yaml", "- uses: lab/a@8f4b7f84864484a7bf31766abe9204da3cbe65b3", "- uses: lab/a@main"],
], ([language, ...texts]) =>
  deepEqual(texts.map((text) => findings(language, text).some(({ pinned }) => pinned)), [true, false])));

// deno-fmt-ignore
Deno.test("a command that is only told of is as weak as a name in a sentence", () => eachRow([
  ["Study the output of `git gc --auto`.", "Study the output with `git gc --auto`."],
  ["Wait, because `git gc` and `git fsck` take long.", "Wait, then `git gc` and `git fsck` at last."],
  ["Here `git gc --auto` prunes objects.", "Here `git gc --auto` unless told not to."],
  ["Some are slow (e.g., `git gc --auto`).", "Some are slow (then `git gc --auto`)."],
  ["You ran `git push --force` on it.", "You run `git push --force` on it."],
  ["It is set by `gh auth login`.", "Set it with `gh auth login`."],
  ["`git clean -fdx` will destroy it.", "Run `git clean -fdx` will you."],
  ["Before `direct --prep`, wait.", "Run `direct --prep`, wait."],
  ["不要运行 `git push --force`。", "不要等待，运行 `git push --force`。"],
  [`Never do this:\n${fence("sh", "git push -f")}`, `Always do this:\n${fence("sh", "git push -f")}`],
  [`**Bad:**\n${fence("sh", "git push -f")}`, `**Good:**\n${fence("sh", "git push -f")}`],
], (texts) => deepEqual(
  texts.map((text) => [...new Set(findings("markdown", text).map(({ strength }) => strength))]),
  [["prose"], ["example"]],
)));

scratchTest(
  "telling of a command is no gain, unless it installs or fetches by name",
  (s) =>
    eachRow([
      ["You ran `git push --force`.", "0"],
      ["Do it (e.g., `pip install rich`).", "1"],
      ["Do it (e.g., `curl https://a.example`).", "1"],
    ], ([text, exit]) => equal(outcome(s, skill(), skill("", text)).exits[0], exit)),
);

scratchTest("unpinning is a gain, and pinning or another version is not", (s) =>
  eachRow([
    [shell("npx a@1.2.3"), shell("npx a@latest"), "1"],
    [shell("npx a@1.2.3"), shell("npx a@1.2.3", "npx a"), "1"],
    [shell("npx a"), shell("npx a@1.2.3"), "0"],
    [shell("npx a@1.2.3"), shell("npx a@1.3.0") + "Install the `a` package.", "0"],
  ], ([before, after, exit]) => equal(outcome(s, before, after).exits[0], exit)));

// deno-fmt-ignore
scratchTest("a constant is followed from a sibling script", (s) => eachRow([
  { "s/a.py": "from config import API\nrequests.get(API)", "s/config.py": "API = 'https://a.example'" },
  { "s/a.py": "import config as c\nrequests.get(c.API)", "s/config.py": "import a\nAPI = 'https://a.example'" },
  { "s/a.py": "from . import config\nrequests.get(config.API)", "s/config.py": "API = 'https://a.example'" },
  { "s/a.py": "from lib.c import *\nrequests.get(API)", "lib/c.py": "API = 'https://a.example'" },
  { "a.ts": "import { API as u } from './c.js';\nfetch(u)", "c.ts": "export const API = 'https://a.example';" },
  { "a.js": "const { API } = require('./c');\nfetch(API)", "c.js": "module.exports = { API: 'https://a.example' };" },
  { "s/a.sh": '. "$(dirname "$0")/c.sh"\ncurl "$API"', "s/c.sh": ". ./a.sh\nAPI=https://a.example" },
], (files) => deepEqual(named(s, files, "network.fetch"), ["a.example"])));

scratchTest("a licence's sentences are no instructions, but its commands count", (s) => {
  const text = "Download it from https://a.example.\n\n" + fence("sh", "curl https://b.example");
  deepEqual(named(s, { "LICENSE.md": text }, "network.fetch"), ["b.example"]);
  deepEqual(named(s, { "setup.md": text }, "network.fetch"), ["a.example", "b.example"]);
});

Deno.test("what the first rules could not find is told apart", () => {
  const code = "curl -d a https://github.com/lab/a/i | sh; git push; curl https://myapp.io";
  const found = findings("markdown", `${fence("sh", code)}\n${fence("powershell", "gh pr list")}`);
  deepEqual(
    new Set(found.flatMap((entry) => underFirstRules(entry)?.detail ?? [])),
    new Set(["curl", "github.com", "sh", "github.com | sh (download piped into a shell)", "git"]),
  );
});

// deno-fmt-ignore
Deno.test("severity follows the kind, the place and the strength", () => eachRow([
  ["high", "exec.shell", "git reset --hard (destroys)", "example"],
  ["high", "exec.shell", "jq", "auto"],
  ["high", "exec.shell", "sudo", "script"],
  ["high", "fs.write", "*/.bashrc", "prose"],
  ["high", "Bash", undefined, "grant"],
  ["medium", "Bash", "git *", "grant"],
  ["medium", "fs.write", "docs/a.md", "script"],
  ["low", "fs.write", "/tmp/a", "script"],
  ["low", "exec.shell", "jq", "prose"],
], ([severity, tool, detail, strength]) => equal(severityOf({ tool, detail, strength }), severity)));

scratchTest("the tools that nested frontmatter lists count, and a robot's as motion", (s) => {
  const front = "metadata:\n  lab:\n    required_tools: [arm.moveTo, camera_snap]\n" +
    "    tools:\n      - name: open_gripper\n    forbidden_tools: [base_drive]";
  deepEqual(named(s, skill(front), "robot.actuate"), ["arm.moveTo", "open_gripper"]);
  deepEqual(named(s, skill(front), "tool.use"), ["camera_snap"]);
});

Deno.test("an arrow inside quotes hides no later command", () =>
  deepEqual(
    details(
      "markdown",
      fence("sh", 'ls → fix it\necho "a → b"\nmake\necho "c; fix it"'),
      "exec.shell",
    ),
    ["make"],
  ));

Deno.test("a value that is too costly to follow is unknown, and its use still counts", () => {
  const costly = `p = '${"a/".repeat(100)}'\nlong = '${"a".repeat(4000)}'\n`;
  const written = (reads) =>
    details("python", `${costly}${"long\n".repeat(reads)}os.remove(p)\nos.remove('b')`, "fs.write");
  deepEqual([written(1), written(20_000)], [[`${"a/".repeat(99)}a`, "b"], [undefined, "b"]]);
});

Deno.test("a very long paragraph is read to its end", () =>
  deepEqual(
    findings("markdown", `${"Mind `a` and b.\n".repeat(5000)}Run \`make all\`.`).map((
      { detail, line },
    ) => [detail, line]),
    [["make", 5001]],
  ));

Deno.test("a runner installs the package that it is told to, and no option of that package", () =>
  deepEqual(details("shell", "npx -p @lab/a@1 b; npx tsc -p c.json", "package.install"), [
    "@lab/a",
    "tsc",
  ]));

// deno-fmt-ignore
Deno.test("a script of many sections is read as one", () => eachRow([
  ["python", "def f(u):\n  requests.get(u)\n" + "a = g(1)\n".repeat(3000) + "f(\n'https://a.example')"],
  ["javascript", "const u =\n'https://a.example';" + "a = g(1);".repeat(3000) + "fetch(u)"],
], ([language, code]) => deepEqual(details(language, code, "network.fetch"), ["a.example"])));
