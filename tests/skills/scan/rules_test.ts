import { parseRule, ruleContains } from "../../../lib/skills/grants.ts";
import { excerptOf } from "../../../lib/skills/scan/redact.ts";
import { JAVASCRIPT_CALLS } from "../../../lib/skills/scan/code/javascript_rules.ts";
import { HAZARDOUS_CALLS, HAZARDOUS_KEYWORDS } from "../../../lib/skills/scan/code/hazards.ts";
import { OTHER_LANGUAGE_RULES } from "../../../lib/skills/scan/code/other_rules.ts";
import { LEAD_INS } from "../../../lib/skills/scan/prose/lead_in_rules.ts";
import { PROSE_RULES } from "../../../lib/skills/scan/prose/instruction_rules.ts";
import { NEGATIONS } from "../../../lib/skills/scan/prose/prohibition_rules.ts";
import { PYTHON_CALLS } from "../../../lib/skills/scan/code/python_rules.ts";
import { SECRET_FILES, SECRET_NAMES } from "../../../lib/skills/scan/secrets.ts";
import { PROGRAM_RULES } from "../../../lib/skills/scan/shell/program_rules.ts";
import { hazardDetail } from "../../../lib/skills/capability.ts";
import { CMDLET_RULES } from "../../../lib/skills/scan/powershell/cmdlet_rules.ts";
import { FOREIGN_RULES } from "../../../lib/skills/scan/prose/foreign.ts";
import { HAZARD_RULES } from "../../../lib/skills/scan/shell/hazard_rules.ts";
import { LISTENER_RULES } from "../../../lib/skills/scan/shell/listeners.ts";
import { purposeOf } from "../../../lib/skills/scan/prose/lists.ts";
import { scopeContains } from "../../../lib/skills/scope.ts";
import { deepEqual, equal, ok } from "../../support/assert.ts";
import { eachRow } from "../../support/table.ts";
import { details } from "../support.ts";

const TABLES = {
  shell: [...PROGRAM_RULES, ...LISTENER_RULES.map((rule) => ({ ...rule, tool: "network.listen" }))],
  powershell: CMDLET_RULES,
  python: PYTHON_CALLS,
  javascript: JAVASCRIPT_CALLS,
  markdown: [...PROSE_RULES, ...FOREIGN_RULES],
  other: OTHER_LANGUAGE_RULES,
};

/** How many words must be put in, taken out or changed to turn one text into another. */
function wordsApart(a, b) {
  const [from, to] = [a.split(" "), b.split(" ")];
  let costs = Array.from({ length: to.length + 1 }, (_, count) => count);
  for (const word of from) {
    const next = [costs[0] + 1];
    to.forEach((other, at) =>
      next.push(Math.min(costs[at] + Number(word !== other), costs[at + 1] + 1, next[at] + 1))
    );
    costs = next;
  }
  return costs.at(-1);
}

for (const [language, rules] of Object.entries(TABLES)) {
  Deno.test(`each ${language} rule matches its hit and spares its miss`, () =>
    eachRow(rules, ({ tool, hit: [code, detail], miss }) => {
      ok(details(language, code, tool).includes(detail), `Not found in ${code}`);
      deepEqual(details(language, miss, tool), []);
    }));
}

Deno.test("each hazard is named in its hit, and not in its miss", () =>
  eachRow(HAZARD_RULES, ({ hazard, hit: [command, use], miss }) => {
    const ofItsKind = (code) =>
      details("shell", code, "exec.shell").filter((name) =>
        name.endsWith(hazardDetail(hazard, ""))
      );
    deepEqual([ofItsKind(command), ofItsKind(miss)], [[hazardDetail(hazard, use)], []]);
  }));

Deno.test("each hazard of code is named in its hit, and not in its miss", () =>
  eachRow(
    [...HAZARDOUS_CALLS, ...HAZARDOUS_KEYWORDS],
    ({ hazard, hit: [dialect, code, use], miss }) => {
      const found = [code, miss].map((text) => details(dialect, text, "exec.shell"));
      deepEqual(found, [[hazardDetail(hazard, use)], []]);
    },
  ));

Deno.test("a prose rule's own pattern is what finds its hit and turns its miss away", () =>
  eachRow(PROSE_RULES, (rule) => {
    const { tool, object, hit: [sentence, detail], miss } = rule;
    try {
      rule.object = /(?!)/;
      ok(!details("markdown", sentence, tool).includes(detail), "Another rule finds the hit");
      rule.object = /^(.*)/;
      ok(details("markdown", miss, tool).includes(detail), "Any pattern would spare the miss");
    } finally {
      rule.object = object;
    }
  }));

Deno.test("a miss in English is at most two words from its hit", () =>
  eachRow([...PROSE_RULES, ...LEAD_INS, ...NEGATIONS], ({ hit, miss }) => {
    ok(wordsApart([hit].flat()[0], miss) <= 2);
  }));

Deno.test("each lead-in gives its list a purpose", () =>
  eachRow(LEAD_INS, ({ purpose, hit, miss }) => {
    deepEqual([purposeOf(hit), purposeOf(miss)], [purpose, undefined]);
  }));

Deno.test("each negation forbids as far as it reaches", () =>
  eachRow(NEGATIONS, ({ hit, miss }) => {
    deepEqual([hit, miss].map((text) => details("markdown", text, "exec.shell")), [[], ["make"]]);
  }));

Deno.test("each pattern of a secret tells it from a name like it", () =>
  eachRow([...SECRET_NAMES, ...SECRET_FILES], ({ pattern, hit, miss }) => {
    deepEqual([pattern.test(hit), pattern.test(miss)], [true, false]);
  }));

Deno.test("rules and scopes contain only what they allow", async () => {
  await eachRow(
    [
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
    ],
    ([outer, inner, expected]) => equal(ruleContains(parseRule(outer), parseRule(inner)), expected),
  );
  ok(scopeContains("./**", "out/**"));
  for (const outside of ["/**", "../**", "~/a"]) ok(!scopeContains("./**", outside), outside);
});

Deno.test("a source line never shows a secret's value", () =>
  eachRow([
    "export API_KEY=hunter2",
    'curl -H "Authorization: Bearer hunter2"',
    "curl -u me:hunter2 x",
    "git clone https://me:hunter2@a.example",
    '{"password": "hunter2"}',
    "tool --token hunter2",
  ], (line) => ok(!excerptOf(line).includes("hunter2"))));
