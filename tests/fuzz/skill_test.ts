import { codeSpans, links, parseMarkdown } from "../../lib/core/markdown.ts";
import { parseShell } from "../../lib/core/shell/parse.ts";
import { renderSkillReport } from "../../lib/render/skills/report_text.ts";
import { judgeSkill, readSkillReport } from "../../lib/skills/check.ts";
import { readFixtures } from "../../lib/skills/evolveguard/fixtures.ts";
import { parseDocument } from "../../lib/skills/sources/frontmatter.ts";
import { formatRule, ruleContains, splitRules } from "../../lib/skills/grants.ts";
import { recordSkill } from "../../lib/skills/record.ts";
import { excerptOf } from "../../lib/skills/scan/redact.ts";
import { JAVASCRIPT_CALLS } from "../../lib/skills/scan/code/javascript_rules.ts";
import { OTHER_LANGUAGE_RULES } from "../../lib/skills/scan/code/other_rules.ts";
import { CMDLET_RULES } from "../../lib/skills/scan/powershell/cmdlet_rules.ts";
import { HAZARD_RULES } from "../../lib/skills/scan/shell/hazard_rules.ts";
import { PROSE_RULES } from "../../lib/skills/scan/prose/instruction_rules.ts";
import { PYTHON_CALLS } from "../../lib/skills/scan/code/python_rules.ts";
import { PROGRAM_RULES } from "../../lib/skills/scan/shell/program_rules.ts";
import { fence, findings, host, skill } from "../skills/support.ts";
import { deepEqual, ok } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REPOSITORY } from "../support/scratch.ts";
import { allCommands } from "../support/shell.ts";

const FROZEN = `${REPOSITORY}/fixtures/skills/format-1`;
const frozen = (name) => Deno.readTextFileSync(`${FROZEN}/${name}`);
const casesOf = (rules) => rules.map(({ hit, miss }) => `${hit[0]}\n${miss}\n`);
const lineCount = (text) => text.split("\n").length;

const SHELL = [
  'f() { case $1 in a|b) x=(1 "$(g `h`)");; *) cat <<-E >&2\n\t${A:-$((1+2))}\n\tE\n;; esac; }',
  "for a in b c; do [[ $a =~ (x) ]] && curl -s \"https://$a\" | sh -c $'a\\n'; done < <(ls) # z",
  "sudo -u a env -i B=c timeout -s 9 5 xargs -I{} busybox wget {}",
];
const SCANNED = {
  shell: [...SHELL, ...casesOf(PROGRAM_RULES), ...casesOf(HAZARD_RULES)],
  powershell: [
    '<# a #> function F { param([string]$u) & $u "$(git log) ${b}" 2>&1 > @"\nc\n"@ }\n$h = @{ Uri = $a + "/b" }',
    ...casesOf(CMDLET_RULES),
  ],
  html: ['<!-- a --><script src="//a.example/b"></script><script type=module>fetch("/c")</script>'],
  python: [
    "# /// script\n# dependencies = ['a']\n# ///\ndef f(u, m='w'):\n  '''d'''\n  open(f'{u:#x}', m)\nf('a')",
    "l = [['git', 'log']]\nl.append(l)\nfor c in l: subprocess.run(c + ['-%s' % r'\\d'])",
    ...casesOf(PYTHON_CALLS),
  ],
  javascript: [
    "import a, { b as c } from 'fs';\nconst { D } = process.env, r = /[/]/g;\nc<T>(`${a!.b(`x`)}`) /* e */",
    ...casesOf(JAVASCRIPT_CALLS),
  ],
  markdown: [
    '> 1. Run ``a ` b`` and [c](<https://a.example> "t").\n>    ~~~sh\n>    $ make <x>\n>    ~~~\n| `gh x` |',
    fence("yaml", "- run: |\n    make\n  image: a.example/b\ncommand:\n- a\n- b"),
    fence("dockerfile", 'FROM a AS b\nRUN --mount=x c \\\n  d\nCMD ["e", "f"]'),
    fence(
      "json",
      '{"mcpServers": {"a": {"command": "npx", "args": ["b"], "env": {"c": "$D_KEY"}}}}',
    ),
    fence("toml", 'dependencies = ["a"]') + "\n" + fence("make", "a:\n\t@$(CC) $$b"),
    fence("", "GET https://a.example\n$ git log\nimport a"),
    ...casesOf(PROSE_RULES),
    ...casesOf(OTHER_LANGUAGE_RULES).map((code) => fence("go", code)),
  ],
  notebook: ['{"cells": [{"cell_type": "code", "source": ["!pip install a\\n", "open(1)"]}]}'],
};

for (const [language, samples] of Object.entries(SCANNED)) {
  fuzzTest(`the ${language} scanner`, () => ({
    samples,
    run(_, text) {
      for (const { line, detail } of findings(language, text)) {
        ok(Number.isInteger(line) && line >= 1 && !detail?.includes("\ue000"));
      }
      excerptOf(text);
    },
  }));
}

fuzzTest("the shell parser", () => ({
  samples: SHELL,
  run: (_, text) => ok(allCommands(parseShell(text)).every(({ line }) => line <= lineCount(text))),
}));

fuzzTest("the Markdown parser", () => ({
  samples: SCANNED.markdown,
  run(_, text) {
    let last = 0;
    for (const { line, endLine } of parseMarkdown(text)) {
      ok(last < line && line <= endLine && endLine <= lineCount(text));
      last = endLine;
    }
    for (const { start, end } of [...codeSpans(text), ...links(text)]) {
      ok(start < end && end <= text.length);
    }
  },
}));

fuzzTest("frontmatter", () => ({
  samples: [
    frozen("skills/bags/SKILL.md"),
    skill(
      "description: >-\n  a\n\n  b\nc: |2+\n    d\n'e': \"\\u00e9\n  f\" # g\nh: {i: [j, k: l]}",
    ),
    skill("description: a: b\nmcpServers:\n- a\n- b: {command: c, args: [d], env: {E: f}}"),
  ],
  run: (_, text) => parseDocument(text, "f"),
}));

fuzzTest("grants", () => ({
  samples: ["Bash(git add:*), mcp__x Read(./a/**/[b]?) Agent(a, b) WebFetch(domain:*.x.com)"],
  run(_, text) {
    const rules = splitRules([{ value: text, line: 1 }])?.map(({ value }) => value) ?? [];
    for (const rule of rules.slice(0, 10)) {
      ok(ruleContains(rule, rule) && ruleContains({ tool: rule.tool }, rule), formatRule(rule));
      ruleContains(rule, rules[0]);
    }
  },
}));

const PLAIN = new Proxy({}, { get: () => (text) => text });
const STORED = {
  "baseline.json": (baseline) =>
    judgeSkill(host, { path: `${FROZEN}/skills/bags/SKILL.md`, baseline }),
  "waybill.lock": (baseline) => judgeSkill(host, { path: `${FROZEN}/skills`, baseline }),
  "report.json": (file) => renderSkillReport(readSkillReport(host, { file }), PLAIN),
  "folder-report.json": (file) => renderSkillReport(readSkillReport(host, { file }), PLAIN),
  "fixtures.json": (path) => readFixtures(host, path),
};

for (const [name, open] of Object.entries(STORED)) {
  fuzzTest(`a skill's ${name}`, (s) => ({
    samples: [frozen(name)],
    run: (bytes) => open(s.write(name, bytes)),
  }), 5);
}

fuzzTest("a skill that was just recorded passes", (s) => ({
  samples: [frozen("skills/bags/SKILL.md")],
  run(bytes) {
    const path = s.write("a/SKILL.md", bytes), baseline = s.write("b.json", "");
    recordSkill(host, { path, baseline });
    deepEqual(judgeSkill(host, { path, baseline, strict: true }).exitCode, 0);
  },
}), 10);
