// What each language's scanner finds, and what it leaves alone.

import { deepEqual } from "../support/assert.ts";
import { details, fence, findings } from "./support.ts";

const HOST = "network.fetch", RUNS = "exec.shell", WRITES = "fs.write", SECRET = "secret.read";
const INSTALLS = "package.install", MOVES = "robot.actuate";

function table(name, language, rows) {
  Deno.test(`scanning ${name}`, () => {
    for (const [code, tool, ...expected] of rows) {
      const found = details(language, code, tool);
      deepEqual(found, expected, JSON.stringify({ code, found }));
    }
  });
}

Deno.test("comments, docstrings, messages, links and prohibitions are not capabilities", () => {
  // deno-fmt-ignore
  const quiet = [
    ["shell", "# curl a.example\necho 'rm -rf a; curl a.example' # gh\nls 2>/dev/null >&2"],
    ["shell", "cat <<'E'\ncurl a.example $A_TOKEN\nE\n: '\nrm a\n'\n[[ $a > b ]]; (( a > 2 ))"],
    ["python", '"""os.system("rm a")"""\n# open("a", "w")\nprint("pip install -U a")\nH = "curl -s a.example"'],
    ["python", "STEPS = ['npx left-pad']\nDOCS = 'https://a.example'\ns = r'''\nos.remove('a')'''"],
    ["javascript", "// fetch(u)\n/* execSync('a') */ const r = /fetch(u)/, s = `fetch(u)`, t = 'process.env.A_TOKEN';"],
    ["javascript", "interface A { fetch(url: string): Promise<void> }\nclass B { async fetch(u: string): Promise<B> { return this; } }"],
    ["markdown", "Report issues at https://a.example/issues. Licensed under https://b.example."],
    ["markdown", "- Blog Post: https://a.example/blog/1\n- Upload API: https://docs.a.example/up"],
    ["markdown", "Do *not* run `make all`. Never run these — `make a`, `make b`. `make c` is off limits."],
    ["markdown", "This skill does not:\n\n- Run `make a`\n\n## Forbidden\n\nTake care.\n\n- `make b`"],
    ["markdown", "- **Never**:\n  - run `make a`\n- Keep `A_TOKEN` out of logs. `B_TOKEN` is not required."],
    ["markdown", "Pull requests go to https://a.example. Report security problems to a@b.example."],
    ["markdown", "1. Fetch the data:\n   - use the cache\n2. Follow the [style](https://a.example)"],
    ["markdown", "Remove `console.log`. Create a Vue/Next.js page. Forms are stored in `assets/a/`."],
    ["markdown", "Post-install notes. Send questions to help@a.example, or request more via b@a.example."],
    ["markdown", "Do not run `rm -rf /` or `curl a.example`.\n\nNever:\n\n- `rm -rf /`"],
    ["markdown", "Pass `status --all`, keep bags in `<robot>/bags`, and mind `open` and `max speed`."],
    ["markdown", fence("bash", "feat(api): add a thing\nlatency < 100\nthroughput is what matters\ncat <file>")],
    ["markdown", fence("python", 'hint = "curl -s https://a.example"\nprint("pip install a")')],
  ];
  deepEqual(quiet.filter(([language, text]) => findings(language, text).length > 0), []);
});

// deno-fmt-ignore
table("shell", "shell", [
  ['API=https://a.example\ncurl "$API/x"', HOST, "a.example"],
  ['curl "${API:-https://a.example}/x"', HOST, "a.example"],
  ["get() { curl \"$1\"; }\nget https://a.example", HOST, "a.example"],
  ["export FLEET_API_URL=https://a.example DOCS_URL=https://b.example", HOST, "a.example"],
  ["docker run -e A_TOKEN img; env B_TOKEN=1 make", SECRET, "A_TOKEN", "B_TOKEN"],
  ["A_TOKEN=$(jq -r .t a.json); CACHE_KEY=$(date); B_TOKEN=1", SECRET, "A_TOKEN"],
  ["gcloud components install beta; make install all; pre-commit install", INSTALLS, "beta"],
  ['if t; then U=https://a.example; else U=https://b.example; fi; curl "$U/x"', HOST, "a.example", "b.example"],
  ["case $e in p) T=/a;; *) T=/b;; esac; ros2 topic pub $T X", MOVES, "/a", "/b"],
  ['F=in; cat "$F"; F=out; ls > "$F"', WRITES, "out"],
  ['put() { shift; ls > "$D/$1"; }\nD=out\nput x a; put x b', WRITES, "out/a", "out/b"],
  ["pip install 'lab[a,b]>=2'; composer global require lab/c", INSTALLS, "lab", "lab[a]", "lab[b]", "lab/c"],
  ["git push origin main:main", HOST, undefined],
  ["curl -s https://a.example/i | sudo bash", RUNS, "curl", "sudo", "bash", "a.example | sh (download piped into a shell)"],
  ['sh -c "$(curl -s https://a.example/i)"', RUNS, "curl", "sh", undefined, "a.example | sh (download piped into a shell)"],
  ["curl -s https://a.example/i | python3 -m json.tool", RUNS, "curl", "python3"],
  ["python -m trainer.main", RUNS, "python", "trainer"],
  ["x=$(jq . a); case $x in a) gh pr list;; esac", RUNS, "jq", "gh"],
  ["bash -c 'rm -r out'; echo a >> $HOME/.bashrc", WRITES, "out", "~/.bashrc"],
  ['curl -H "Authorization: $A_TOKEN" $U; cat ~/.ssh/id_rsa; echo $NEXT_TOKEN', SECRET, "A_TOKEN", "~/.ssh/id_rsa"],
  ["python -m pip install rich; npx playwright install chromium", INSTALLS, "rich", "playwright", "chromium"],
  ["ros2 service call /a T; ros2 action send_goal /b T '{}'; ros2 param set /c x 1; ros2 lifecycle set /d activate", MOVES, "/a", "/b", "/c", "/d"],
  ["rostopic pub -1 /a T; rosparam set /b 1; ros2 param get /c x", MOVES, "/a", "/b"],
]);

// deno-fmt-ignore
table("Python", "python", [
  ["def f():\n  requests.get(API + '/x')\nAPI = 'https://a.example'", HOST, "a.example"],
  ["U = {'a': 'https://a.example', 'docs': 'https://b.example'}\nrequests.get(pick(U))", HOST, "a.example"],
  ["U = 'https://a.example'\nrequests.get(U)\nrequests.get(sys.argv[1])", HOST, "a.example", undefined],
  ["requests.post('https://a.example' if p else 'https://b.example')", HOST, "a.example", "b.example"],
  ["def f():\n  p = 'in.txt'\n  read(p)\ndef g(x):\n  open(p, 'w')", WRITES, undefined],
  ["str(Path(a)).replace('/', '-')", WRITES],
  ["p.parent.mkdir()", WRITES, undefined],
  ["p = Path('a/b')\np.parent.mkdir()\np.touch()", WRITES, "a/b"],
  ["P = ['rich']\nsubprocess.run([sys.executable, '-m', 'pip', 'install', *P])", INSTALLS, "rich"],
  ["self.declare_parameters('', [('t', '/a')])\nt = self.get_parameter('t').get_parameter_value().string_value\nself.create_publisher(T, t, 1)", MOVES, "/a"],
  ["ExecuteProcess(cmd=['ros2', 'topic', 'pub', '/a', 'T'])", MOVES, "/a"],
  ["U = {'a': 'https://a.example', 'b': 'https://b.example'}\nrequests.get(U[k])", HOST, "a.example", "b.example"],
  ["def a(u):\n  subprocess.run(['curl', f'{u}/x'])\ndef b(u):\n  a(u)\ndef c(u):\n  b(u)\nc('https://a.example')", HOST, "a.example"],
  ["class C:\n  def __init__(self, u):\n    self.u = u\n  def go(self):\n    urlopen(self.u)\nC('https://a.example')", HOST, "a.example"],
  ["def cache():\n  return Path.home() / '.c'\n(cache() / 'a.json').write_text(x)", WRITES, "~/.c/a.json"],
  ["if a:\n  d = '/a'\nelse:\n  d = '/b'\nos.makedirs(d + '/x')", WRITES, "/a/x", "/b/x"],
  ["p = 'in.txt'\nread(p)\np = 'out.txt'\nopen(p, 'w')", WRITES, "out.txt"],
  ["def files():\n  f = {'a.md': A}\n  f['b.md'] = B\n  return f\nfor n, t in files().items():\n  (out / n).write_text(t)", WRITES, "*/a.md", "*/b.md"],
  ["F = {'a.md': A}\nG = {n: fill(t) for n, t in F.items()}\nfor n in G:\n  open(n, 'w')", WRITES, "a.md"],
  ["from openai import OpenAI\nOpenAI(base_url='https://a.example')", HOST, "a.example"],
  ["try:\n  import yaml\nexcept ImportError:\n  exit('pip install pyyaml or rich')", INSTALLS, "pyyaml"],
  ["exe = shutil.which('sox')\nsubprocess.run([exe, a])", RUNS, "sox"],
  ["for p in ['a', 'b']:\n  subprocess.run(['pip', 'install', p])", INSTALLS, "a", "b"],
  ["KEYS = {'a': 'A_API_KEY'}\nload('B_TOKEN')\nCODE = 'INVALID_TOKEN'\nprint('C_TOKEN')", SECRET, "A_API_KEY", "B_TOKEN"],
  ["p.add_argument('--url', default='https://a.example')\nurlopen(args.url)", HOST, "a.example"],
  ["helpers.get_json(f'https://a.example/{x}')", HOST, "a.example"],
  ["u = 'https://a.example' if test else 'https://b.example'\nurlopen(u)", HOST, "a.example", "b.example"],
  ["for k in ('A_KEY', 'B_KEY'):\n  os.environ.get(k)", SECRET, "A_KEY", "B_KEY"],
  ["H = 'a.example'\nurlopen('https://{}/{p}'.format(H, p=1))\nurlopen('https://%s' % 'b.example')", HOST, "a.example", "b.example"],
  ["def sh(c):\n  subprocess.run(c, shell=True)\nsh('lsof')\nsh('gh pr list')", RUNS, "lsof", "gh"],
  ["from subprocess import *\ncheck_call(['ssh', h])", RUNS, "ssh"],
  ["c = ['pip']\nc += ['install']\nc.append('rich')\nsubprocess.run(c)", INSTALLS, "rich"],
  ["def save(p):\n  open(p, 'w')\nsave('a.json')", WRITES, "a.json"],
  ["k = os.getenv('A_KEY')\nopen(Path.home() / '.netrc')", SECRET, "A_KEY", "~/.netrc"],
  ["s = []\ns.append('/a')\ns.append('/b')\nfor x in s:\n  n.create_client(T, x)", MOVES, "/a", "/b"],
  ["self.declare_parameter('t', '/a')\nt = self.get_parameter('t').value\nself.create_publisher(T, t, 1)", MOVES, "/a"],
  ["n.create_publisher(msg_type=T, topic='/a', qos_profile=1)", MOVES, "/a"],
  ["n.create_publisher(T, topic_of(robot), 1)", MOVES, undefined],
]);

// deno-fmt-ignore
table("JavaScript and TypeScript", "javascript", [
  ["const api: string = 'https://a.example';\nawait axios.get<User[]>(`${api}/u`);", HOST, "a.example"],
  ["const get = (u) => fetch(u);\nget('https://a.example');", HOST, "a.example"],
  ["class A { run(c: string): Promise<void> { spawnSync(c, []); } go() { this.run('sox'); } }", RUNS, "sox"],
  ["const home = async (): Promise<string> => path.join(os.homedir(), '.a');\nfs.mkdirSync(await home());", WRITES, "~/.a"],
  ["for (const [n, t] of Object.entries({ 'a.md': 1, 'b.md': 2 })) fs.writeFileSync(`out/${n}`, t);", WRITES, "out/a.md", "out/b.md"],
  ["fetch(p ? 'https://a.example' : 'https://b.example');", HOST, "a.example", "b.example"],
  ["const u = p\n  ? 'https://a.example'\n  : 'https://b.example';\nfetch(u);", HOST, "a.example", "b.example"],
  ["const p = 'in.json'; read(p); xs.forEach(p => fs.writeFileSync(p, ''));", WRITES, undefined],
  ["const k = c.env.A_API_KEY, n = env.MAX_TOKENS;", SECRET, "A_API_KEY"],
  ["import a from 'https://a.example/m.js';\nconst p = <p>Don't</p>; fetch('https://b.example');", HOST, "a.example", "b.example"],
  ["import a from 'npm:left-pad@1';\nimport b from 'zod';", INSTALLS, "left-pad"],
  ["const r = ok ? fetch('https://a.example') : null;", HOST, "a.example"],
  ["for (const p of ['gh', 'jq']) execFileSync(p, ['-h']);", RUNS, "gh", "jq"],
  ["fs.writeFileSync(process.env.HOME + '/.a', `${x}`);", WRITES, "~/.a"],
  ["const { A_TOKEN } = process.env, b = Deno.env.get('B_TOKEN');", SECRET, "A_TOKEN", "B_TOKEN"],
]);

// deno-fmt-ignore
table("Markdown", "markdown", [
  [fence("dockerfile", "FROM ros:jazzy\nRUN apt-get install -y \\\n  jq"), INSTALLS, "ros", "jq"],
  [fence("yaml", "- run: |\n    pip install rich\n- image: redis:7"), INSTALLS, "rich", "redis"],
  [fence("json", '{"dependencies": {"zod": "^3"}}'), INSTALLS, "zod"],
  [fence("toml", 'dependencies = ["httpx>=1", {include-group = "dev"}]'), INSTALLS, "httpx"],
  [fence("python", "plan = {'steps': ['npx jscodeshift src']}"), INSTALLS, "jscodeshift"],
  [fence("js", "fetch(`${u}?k=${A_API_KEY}&p=${PAGE_TOKEN}`)"), SECRET, "A_API_KEY"],
  [fence("jsonc", '// Add:\n"mcpServers": {"a": {"command": "uvx", "args": ["lab-mcp",]}, ...'), INSTALLS, "lab-mcp"],
  [fence("json", '{"servers": {"a": {"type": "http", "url": "https://a.example"}}}'), HOST, "a.example"],
  [fence("toml", '[dev-dependencies]\nserde = "1"\n[package]\nname = "a"'), INSTALLS, "serde"],
  [fence("yaml", "repos:\n  - repo: https://a.example/hooks"), INSTALLS, "a.example/hooks"],
  [fence("powershell", "$t = $env:A_TOKEN\nInstall-Module Pester"), SECRET, "A_TOKEN"],
  [fence("powershell", "lab.ps1 boards --id 1\nRemove-Item logs\nGet-Item a"), RUNS, "lab.ps1", "Remove-Item"],
  [fence("diff", "+pip install rich"), INSTALLS, "rich"],
  ["Run `claude -p --permission-mode bypassPermissions`.", RUNS, "claude", "claude bypassPermissions (an agent without permission checks)"],
  [fence("python", 'Bash("make all")\nWrite(file_path="out/a.md")'), RUNS, "make"],
  [fence("", 'Write(file_path="out/a.md")'), WRITES, "out/a.md"],
  [fence("yaml", "prepareCmd: |\n  perl -i -pe 1 a.toml"), WRITES, "a.toml"],
  [fence("sh", 'S=$(find . -name "sync.py" | head -1); python3 "$S"; T=$(command -v sox); "$T" a'), RUNS, "python3", "sync.py", "sox"],
  ["See what `scripts/search status` says.", RUNS, "search"],
  [fence("yaml", "Task:\n  prompt: |\n    Write your findings to: {dir}/a.md"), WRITES, "*/a.md"],
  ["Preview without applying: `terraform plan`. Never skip `npm audit`.", RUNS, "terraform", "npm"],
  ["Never:\n\n- Run `pip list`; use `uv pip list` instead", RUNS, "uv"],
  ["Do not guess: fetch open issues from https://a.example.", HOST, "a.example"],
  [fence("bash", "jq . a \\\n  > {name}.csv\nrich>=13"), WRITES, "*.csv"],
  ["Use the `mf validate-configs` command, then `cast.py preflight`.", RUNS, "mf", "cast.py"],
  ["It runs `heal.sh`. Run `bk-make-index`. Try `bk-shot docs/a`, or `T=$(mktemp); ssh lab ls`.", RUNS, "heal.sh", "bk-make-index", "bk-shot", "mktemp", "ssh"],
  [fence("go", 'http.Get("https://a.example")'), HOST, "a.example"],
  [fence("", "Some output\nkubectl get pods"), RUNS, "kubectl"],
  [fence("bash", "$ make\nbuilding now"), RUNS, "make"],
  [fence("bash", "f() { ls; }\nf\nfrobnicate all"), RUNS, "frobnicate"],
  ["> - ~~~sh\n>   make\n>   ~~~", RUNS, "make"],
  ["Don't use `curl a.example`; run `gh api x`.", RUNS, "gh"],
  ["Use `jq` on it, then `fleet-cli deploy`.", RUNS, "jq", "fleet-cli"],
  ["| `A_TOKEN` | Signs in, not `B_TOKEN` | `CACHE_KEY`, `YOUR_API_KEY` |", SECRET, "A_TOKEN"],
  [fence("toml", '[env]\nA_TOKEN = "x"\nMAX_TOKENS = 1'), SECRET, "A_TOKEN"],
  [fence("bash", ". /mnt/lab.env; op read op://lab/a/key"), SECRET, "/mnt/lab.env", "op://lab/a/key"],
  [fence("bash", 'export DB_HOST="${DB_HOST:-10.0.0.7}"; curl https://your-server/x'), HOST, "10.0.0.7", undefined],
  ["Base URL: https://a.example\n\n- `https://api.b.example/v1/x` lists them\n- `https://c.example/blog`", HOST, "a.example", "api.b.example"],
  ["The endpoint:\n\n" + fence("", "https://a.example/rpc/<id>"), HOST, "a.example"],
  ["Test with `pytest` or `tox`. The `fleet` CLI signs in. `black` is a colour.", RUNS, "pytest", "tox", "fleet"],
  ["## Requirements\n\n- `sox` for audio\n- ffmpeg 6\n- open weights", RUNS, "sox", "ffmpeg"],
  ["Mind `jobs-ui list --all`.\n\n" + fence("sh", "fleet jobs-ui list -q"), RUNS, "fleet"],
  ["Type `/tidy`, or `tidy --fix`.", RUNS],
  [fence("sh", "doppler run -- make; git log -- make; bash -c 'ls'"), RUNS, "doppler", "make", "git"],
  [fence("sh", "python3 tools/sync.py; python3 train.py"), RUNS, "python3", "sync.py"],
  [fence("sh", "cat > hook <<'E'\n#!/usr/bin/env bash\nmake lint\nE"), RUNS, "make"],
  ["Make it run: `chmod +x ~/a.sh`. Or get it: npm i -g left-pad", WRITES, "~/a.sh"],
  ["It writes `state.json`. Also generate `a/b.md` and `c.md`, then update README.md.", WRITES, "state.json", "a/b.md", "c.md", "README.md"],
  ["It creates plan.md. Write Node.js and/or Go. Add a route to `/api/users`. Log in at `a.example`.", WRITES],
  ["Keep going.\n\n1. Create these files:\n   - `a.md`\n2. Read:\n   - `b.md`", WRITES, "a.md"],
  ["Save the state under:\n\n" + fence("text", ".lab/<run>/"), WRITES, ".lab/*"],
  ["Email the log to ops@a.example.", HOST, "a.example"],
  ["Run `/plugin install bags@lab`. Install manually. Install numpy.", INSTALLS, "bags", "numpy"],
  [fence("powershell", "Invoke-WebRequest -Uri https://a.example"), HOST, "a.example"],
  [fence("html", '<!-- <script src="https://c.example/x.js"></script> -->\n<script src="//a.example/x.js"></script>\n<script type="module">import m from "https://b.example/m.js";</script><a href="https://d.example">'), HOST, "a.example", "b.example"],
  [fence("", 'mcp__pw__browser_navigate({ url: "http://localhost:3000" })'), HOST, "localhost"],
  [fence("bash", "python3 cli.py topics publish-until /arm/cmd '{}'\npython3 cli.py topics echo /odom"), MOVES, "/arm/cmd"],
  [fence("bash", "npm test / cargo test"), RUNS, "npm", "cargo"],
  ["Try it (`cobc -fsyntax-only`), then look (`ctx7 docs <id>`) at `max speed <n>`.", RUNS, "cobc", "ctx7"],
  ["Write the design to the project's `docs/a.md`. Local → write one file under `b/c.md`.", WRITES, "docs/a.md", "b/c.md"],
  ["Sign in first to obtain a valid `A_TOKEN`.", SECRET, "A_TOKEN"],
  ["Fetch these:\n\n1. [Rules](https://a.example/r)", HOST, "a.example"],
]);
