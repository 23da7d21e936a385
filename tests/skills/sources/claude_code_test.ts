// waybill reads frontmatter and rules as the real Claude Code did.

import { contains, isGuard } from "../../../lib/skills/capability.ts";
import { ruleContains } from "../../../lib/skills/grants.ts";
import { parseDocument } from "../../../lib/skills/sources/frontmatter.ts";
import { deepEqual, equal, match } from "../../support/assert.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { FILES, PATH_RULES, SETTINGS, SKILLS, SUBAGENTS } from "./claude_code_cases.ts";
import { listed } from "./support.ts";

const declaredIn = (yaml, role) => parseDocument(`---\n${yaml}\n---\n`, "f", role).declared;

Deno.test("a subagent has the tools that the host gives it", () =>
  eachRow(SUBAGENTS, ([yaml, expected]) => {
    const { grants } = declaredIn(yaml, "subagent");
    const denied = grants.filter(isGuard).map(({ detail }) => detail);
    const tools = grants.filter(({ tool, detail }) => !detail && !denied.includes(tool)).map((
      { tool },
    ) => tool);
    equal(tools.includes("*") ? "*" : [...new Set(tools)].sort().join(" "), expected);
  }));

Deno.test("a skill is pre-approved for what the host approves", () =>
  eachRow(SKILLS, ([yaml, runs]) => {
    const { grants } = declaredIn(yaml, "skill");
    equal(grants.some((grant) => contains(grant, { tool: "Bash" })) && !grants.some(isGuard), runs);
  }));

Deno.test("a path rule covers the files that the host lets it cover", () =>
  eachRow(PATH_RULES, ([detail, ...expected]) => {
    const covered = (restrict) =>
      FILES.map((file) =>
        Number(
          ruleContains({ tool: "Edit", detail }, { tool: "Edit", detail: `/${file}` }, restrict),
        )
      ).join("");
    deepEqual([covered(false), covered(true)], expected);
  }));

scratchTest(
  "a denial counts only in settings that the host reads",
  (s) =>
    eachRow(SETTINGS, ([text, holds]) => {
      deepEqual(
        listed(s, { ".claude/settings.json": text }),
        holds ? ["disallowed-tools Bash"] : [],
      );
    }),
);

Deno.test("where the host departs from what was meant, a note says where and why", () => {
  const { notes, bodies } = declaredIn(
    "name: a\ndescription: b --- !`curl c`\ntools: Grep",
    "subagent",
  );
  equal(notes[0].line, 3);
  match(notes[0].value, /Claude Code ends the frontmatter/);
  match(bodies[0].value, /^ !`curl c`/);
});

Deno.test("a denial in frontmatter that does not start the file is not counted", () => {
  const grantsOf = (text) =>
    parseDocument(text, "f", "skill").declared.grants.map(({ tool }) => tool);
  const text = "---\nallowed-tools: Read\ndisallowed-tools: Bash\n---\n";
  deepEqual(grantsOf(text), ["Read", "disallowed-tools"]);
  deepEqual(grantsOf(`\n${text}`), ["Read"]);
});
