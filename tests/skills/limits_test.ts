import { attempt } from "../../lib/core/errors.ts";
import { scanSkill } from "../../lib/skills/inventory.ts";
import { equal } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { host, put, skill } from "./support.ts";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

scratchTest("input past a limit is refused by name", (s) => {
  const inputs = {
    "file size": skill("", "a".repeat(9 << 20)),
    "frontmatter size": skill(`a: ${"b".repeat(300_000)}`),
    "YAML nesting": skill(`a: ${"[".repeat(9999)}`),
    "rules": skill(`allowed-tools: ${"A ".repeat(5001)}`),
    "rule length": skill(`allowed-tools: Bash(${"a".repeat(2000)})`),
    "shell nesting": { "a.sh": "$(".repeat(9999) },
    "code nesting": { "a.py": "(".repeat(9999) },
    "template nesting": { "a.js": "`${".repeat(9999) },
    "code in code": { "a.sh": `${"sudo ".repeat(99)}a` },
    "capabilities": { "a.sh": many(20_001, (index) => `a${index}\n`) },
  };
  for (const [name, files] of Object.entries(inputs)) {
    equal(attempt(() => scanSkill(host, { path: put(s, files) })).code, "limit-exceeded", name);
  }
});

scratchTest("values that double themselves stay small, and hide nothing after them", (s) => {
  const doubling = {
    "a.sh": `a=x\n${"a=$a$a\n".repeat(200)}gh`,
    "a.py": `a='{}{}'\nl=[a]\n${
      "a=a+a\na=a.format(a,a)\nl=[l,l]\nl+=l\n".repeat(200)
    }os.system('gh')`,
    "b.sh": `f() {\nf ${'"$@" '.repeat(100)}\n}\nf ${"a ".repeat(100)}\ngh`,
    "a.md": `Use \`https://${"a-".repeat(99)}b\`.\n\n~~~json\n"env";x=[1];${
      "x=[x,x,x];".repeat(99)
    }x\n~~~\n\nRun \`gh\`.`,
    "a.js": `a='x'\n${"a=`${a}${a}`\nb=c?b:a\n".repeat(200)}execSync('gh')`,
  };
  for (const [name, text] of Object.entries(doubling)) {
    const [{ capabilities }] = scanSkill(host, { path: put(s, { [name]: text }) }).skills;
    equal(capabilities.map(({ detail }) => detail).join(), "gh", name);
  }
});
