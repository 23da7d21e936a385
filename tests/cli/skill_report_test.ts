// What a person reads of a change to skills: on a terminal, in a comment and in code scanning.

import { fence, skill, tree } from "../skills/support.ts";
import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { asOrdinaryUser } from "../support/unprivileged.ts";

const BEFORE = { "a/SKILL.md": skill(), "a/x.py": "A = 1\n" };

async function shown(s, edit, format, exit) {
  tree(s, "old", BEFORE);
  tree(s, "new", { ...BEFORE, ...edit });
  return (await s.run(["skill", "diff", "old", "new", "--format", format], { exit })).stdout;
}

scratchTest("no format says that all is well over a line to read", async (s) => {
  const edit = { "a/x.py": "A = 2\n" };
  const text = await shown(s, edit, "text", 0);
  match(
    text,
    /^REVIEW {2}1 skill: .*1 line to read\n[^]*\? script changed: line 1.*\n +x\.py:1 +A = 2/,
  );
  doesNotMatch(text, /PASS|note:/);
  match(await shown(s, edit, "markdown", 0), /^## waybill: review in `new`\n[^]*`A = 2`/);
  match(await shown(s, edit, "html", 0), /to read[^]*A = 2/);
});

scratchTest("a comment leads with what runs by itself, and folds scratch files", async (s) => {
  const writes = Array.from({ length: 30 }, (_, n) => `echo > /tmp/part-${n}.txt`).join("\n");
  const body = `${fence("sh", "make all")}\n\n!\`curl https://up.test\``;
  const comment = await shown(
    s,
    { "a/SKILL.md": skill("", body), "a/x.sh": writes },
    "markdown",
    1,
  );
  const bullets = comment.split("\n").filter((line) => line.startsWith("- "));
  equal(bullets.length, 3, comment);
  match(bullets[0], /high.*runs automatically.*curl.*up\.test/);
  match(bullets[1], /in an example.*make/);
  match(bullets[2], /30 scratch files/);
});

scratchTest(
  "a long comment is short until it is unfolded, and still names each host and secret",
  async (s) => {
    const hosts = Array.from({ length: 30 }, (_, n) => `curl https://h${n}.test`);
    const secrets = Array.from({ length: 10 }, (_, n) => `echo $S${n}_TOKEN`);
    const comment = await shown(s, { "a/x.sh": [...hosts, ...secrets].join("\n") }, "markdown", 1);
    const open = comment.replace(/<details>[^]*?<\/details>/g, "");
    ok(open.split("\n").filter((line) => line.startsWith("- ")).length <= 12, comment);
    for (const name of ["h29.test", "S0_TOKEN", "S9_TOKEN"]) ok(open.includes(name), name);
  },
);

scratchTest("SARIF takes its rule from the code, and its level from the severity", async (s) => {
  const body = fence("sh", "make\necho $FLEET_TOKEN");
  const [run] = JSON.parse(
    await shown(s, { "a/SKILL.md": skill("", `${body}\nÖffne https://a.test`) }, "sarif", 1),
  ).runs;
  const found = run.results.map(({ ruleId, level, locations: [{ physicalLocation: place }] }) =>
    `${ruleId} ${level} ${place.artifactLocation.uri}:${place.region.startLine}`
  );
  deepEqual(found, [
    "skill/secret.read error new/a/SKILL.md:7",
    "skill/exec.shell warning new/a/SKILL.md:6",
    "skill/new-url note new/a/SKILL.md:9",
  ]);
  equal(new Set(run.tool.driver.rules.map(({ fullDescription }) => fullDescription.text)).size, 3);
});

scratchTest("a saved report keeps its verdict, and its lines to read", async (s) => {
  await s.run(["skill", "record", tree(s, "p", BEFORE)], { exit: 0 });
  tree(s, "p", { "a/x.py": "A = 2\n" });
  const report = await s.json(
    ["skill", "check", "p", "--fail-on", "review", "--report", "r.json"],
    { exit: 1 },
  );
  deepEqual(await s.json(["skill", "report", "r.json"], { exit: 1 }), report);
});

scratchTest("check gives its verdict in a checkout that it cannot write to", async (s) => {
  s.write("p/SKILL.md", skill());
  await s.run(["skill", "record", "p/SKILL.md"], { exit: 0 });
  const run = await asOrdinaryUser(s);
  await s.sh("chmod a-w p");
  match(
    (await run(["skill", "check", "SKILL.md"], { cwd: "p", exit: 0 })).stdout,
    /^PASS[^]*--report/,
  );
  await run(["skill", "check", "SKILL.md", "--report", "r.json"], { cwd: "p", exit: 2 });
});
