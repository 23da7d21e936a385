import { parseRule, ruleContains } from "../../../lib/skills/grants.ts";
import { excerptOf } from "../../../lib/skills/scan/redact.ts";
import { JAVASCRIPT_CALLS } from "../../../lib/skills/scan/code/javascript_rules.ts";
import { OTHER_LANGUAGE_RULES } from "../../../lib/skills/scan/code/other_rules.ts";
import { LEAD_INS, PROSE_RULES } from "../../../lib/skills/scan/prose/instruction_rules.ts";
import { NEGATIONS } from "../../../lib/skills/scan/prose/prohibition_rules.ts";
import { PYTHON_CALLS } from "../../../lib/skills/scan/code/python_rules.ts";
import { SECRET_FILES, SECRET_NAMES } from "../../../lib/skills/scan/secrets.ts";
import { PROGRAM_RULES } from "../../../lib/skills/scan/shell/program_rules.ts";
import { purposeOf } from "../../../lib/skills/scan/prose/lists.ts";
import { scopeContains } from "../../../lib/skills/scope.ts";
import { deepEqual, equal, ok } from "../../support/assert.ts";
import { details } from "../support.ts";

const TABLES = {
  shell: PROGRAM_RULES,
  python: PYTHON_CALLS,
  javascript: JAVASCRIPT_CALLS,
  markdown: PROSE_RULES,
  other: OTHER_LANGUAGE_RULES,
};

Deno.test("every rule matches its hit and spares its miss", () => {
  const wrong = [];
  for (const [language, rules] of Object.entries(TABLES)) {
    for (const { tool, hit: [code, detail], miss } of rules) {
      if (!details(language, code, tool).includes(detail)) wrong.push(code);
      if (details(language, miss, tool).length > 0) wrong.push(miss);
    }
  }
  for (const { pattern, hit, miss } of [...SECRET_NAMES, ...SECRET_FILES]) {
    if (!pattern.test(hit) || pattern.test(miss)) wrong.push(hit);
  }
  for (const { purpose, hit, miss } of LEAD_INS) {
    if (purposeOf(hit) !== purpose || purposeOf(miss)) wrong.push(hit);
  }
  for (const { hit, miss } of NEGATIONS) {
    if (details("markdown", hit, "exec.shell").length > 0) wrong.push(hit);
    if (!details("markdown", miss, "exec.shell").includes("make")) wrong.push(miss);
  }
  deepEqual(wrong, []);
});

Deno.test("rules and scopes contain only what they allow", () => {
  for (
    const [outer, inner, expected] of [
      ["Bash(*)", "Bash", true],
      ["Bash(git:*)", "Bash(git add *)", true],
      ["Bash(ls *)", "Bash(lsof)", false],
      ["Bash(ls*)", "Bash(lsof)", true],
      ["WebFetch(domain:*.x.com)", "WebFetch(domain:x.com)", false],
      ["Bash(git * main)", "Bash(git push * main)", true],
      ["Bash(git * main)", "Bash(git main)", false],
      ["Bash(git * main)", "Bash(git *)", false],
      ["mcp__x", "mcp__x__y", true],
      ["mcp__x", "mcp__xy__z", false],
      ["Read(./a/*)", "Read(./a/**)", false],
    ]
  ) equal(ruleContains(parseRule(outer), parseRule(inner)), expected, `${outer} ${inner}`);
  ok(scopeContains("./**", "out/**"));
  for (const outside of ["/**", "../**", "~/a"]) ok(!scopeContains("./**", outside), outside);
});

Deno.test("a source line never shows a secret's value", () => {
  for (
    const line of [
      "export API_KEY=hunter2",
      'curl -H "Authorization: Bearer hunter2"',
      "curl -u me:hunter2 x",
      "git clone https://me:hunter2@a.example",
      '{"password": "hunter2"}',
      "tool --token hunter2",
    ]
  ) {
    ok(!excerptOf(line).includes("hunter2"), line);
  }
});
