import { approveSkill } from "../../lib/skills/approve.ts";
import { judgeSkill } from "../../lib/skills/check.ts";
import { diffSkill } from "../../lib/skills/diff.ts";
import { recordSkill } from "../../lib/skills/record.ts";
import { deepEqual, doesNotMatch, equal, match, throws } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";
import { gist, host, skill, tree } from "./support.ts";

const named = (name, front = "", body = "") =>
  skill(front, body).replace("name: a", `name: ${name}`);
const calls = (...hosts) =>
  named("a", "", hosts.map((name) => `\`curl https://${name}\``).join("\n\n"));
const on = (day) => ({ ...host, now: () => new Date(`${day}T23:59:00Z`) });
const check = (path, where = host) => gist(judgeSkill(where, { path }));

/** Records `before`, and then writes `after` over it. */
function edited(s, before, after, folder = "p") {
  const path = tree(s, folder, before);
  recordSkill(host, { path });
  return tree(s, folder, after);
}

scratchTest("one approval leaves all other drift standing", (s) => {
  const path = edited(s, { "a/SKILL.md": calls("one.test"), "b/SKILL.md": named("b") }, {
    "a/SKILL.md": calls("one.test", "two.test", "three.test"),
    "b/SKILL.md": named("b", "allowed-tools: Read"),
  });
  const before = s.read("p/waybill.lock").split("\n");
  const options = {
    path,
    skill: "a",
    capability: ["network.fetch:tw*"],
    reason: "Our mirror",
    by: "ops",
  };
  const { approved, remaining } = approveSkill(host, options);
  deepEqual(approved.map(({ detail, approval }) => [detail, approval]), [["two.test", {
    reason: "Our mirror",
    by: "ops",
  }]]);
  deepEqual(check(path), ["drift 1", "network.fetch: network.fetch three.test", "grant: Read"]);
  deepEqual(gist(remaining), check(path));
  const added = s.read("p/waybill.lock").split("\n").filter((line) => !before.includes(line));
  match(
    added.join("\n"),
    /"skill": "a\/SKILL.md", "tool": "network.fetch", "detail": "two.test", "reason": "Our mirror"/,
  );
  doesNotMatch(added.join("\n"), /three|Read/);
});

let count = 0;
// deno-fmt-ignore
scratchTest("each kind of gain can be approved, and is drift again after its last day", (s) => eachRow([
  [{ "a/SKILL.md": calls("one.test") }, { "a/SKILL.md": calls("one.test", "two.test") }],
  [{ "a/SKILL.md": named("a", "allowed-tools: Bash(git *)") }, { "a/SKILL.md": named("a", "allowed-tools: Bash") }],
  [{ "a/SKILL.md": named("a", "", "`make all`") }, { "a/SKILL.md": named("a", "", "!`make all`") }],
  [{ "a/SKILL.md": named("a", "filesystem: read-only\nscope: ./a/**") }, { "a/SKILL.md": named("a", "filesystem: read-only") }],
  [{ "agents/a.md": named("a", "disallowedTools: Bash") }, { "agents/a.md": named("a") }],
  [{ "agents/a.md": named("a", "permissionMode: plan") }, { "agents/a.md": named("a", "permissionMode: acceptEdits") }],
  [{ "b/SKILL.md": named("b") }, { "a/SKILL.md": calls("one.test"), "a/x.py": "A = 1" }],
  [{ "old/SKILL.md": calls("one.test") }, { "old": null, "new/SKILL.md": calls("one.test", "two.test") }],
], ([before, after]) => {
  const path = edited(s, before, after, `p${count++}`);
  equal(check(path)[0], "drift 1");
  approveSkill(host, { path, skill: "a", reason: "Needed", until: "2031-06-30" });
  deepEqual(gist(judgeSkill(on("2031-06-30"), { path, strict: true })), ["pass 0"]);
  const [verdict, ...changes] = check(path, on("2031-07-01"));
  equal(verdict, "drift 1");
  for (const change of changes) match(change, /^approval-expired/);
  approveSkill(on("2031-07-01"), { path, skill: "a", reason: "Still needed" });
  deepEqual(check(path, on("2040-01-01")), ["pass 0"]);
}));

scratchTest("record keeps the approvals that still apply, also where the skill moves", (s) => {
  const path = edited(s, { "a/SKILL.md": calls("one.test") }, {
    "a/SKILL.md": calls("one.test", "b.test", "c.test", "d.test"),
  });
  for (const [name, until] of [["b"], ["c"], ["d", "2001-01-01"]]) {
    approveSkill(host, { path, skill: "a", capability: [`*:${name}.test`], reason: name, until });
  }
  tree(s, "p", { "a": null, "moved/SKILL.md": calls("one.test", "b.test", "d.test") });
  match(JSON.stringify(recordSkill(host, { path }).accepted), /approval ended on 2001-01-01/);
  deepEqual(s.load("p/waybill.lock").skills[0].approvals.map(({ reason }) => reason), ["b"]);
});

scratchTest("a script needs its reader until the whole skill is approved", (s) => {
  const path = edited(s, { "a/SKILL.md": named("a"), "a/x.sh": "echo" }, {
    "a/x.sh": "make",
    "a/SKILL.md": named("a", "", "Write it to `out/a.md`."),
  });
  approveSkill(host, { path, skill: "a", capability: ["exec.shell:make"], reason: "Builds" });
  deepEqual(check(path), ["review 0", "script-changed x.sh", "new-path SKILL.md:5"]);
  equal(approveSkill(host, { path, skill: "a", reason: "Read" }).reviewed.length, 2);
  match(s.read("p/waybill.lock"), /"detail": "x.sh", "reason": "Read"/);
  deepEqual(check(path), ["pass 0"]);
});

scratchTest(
  "a diff of two locks shows a gain with its approval, and passes it only if asked",
  (s) => {
    const path = edited(s, { "a/SKILL.md": calls("one.test") }, {
      "a/SKILL.md": calls("one.test", "two.test"),
    });
    const sides = {
      old: s.write("old.lock", s.read("p/waybill.lock")),
      new: s.path("p/waybill.lock"),
    };
    approveSkill(host, { path, skill: "a", reason: "Our mirror", until: "2031-06-30" });
    const report = diffSkill(host, sides);
    deepEqual([report.exitCode, report.skills[0].results[0].changes[0].approval.reason], [
      1,
      "Our mirror",
    ]);
    const exits = ["2031-06-30", "2031-07-01"].map((day) =>
      gist(diffSkill(on(day), { ...sides, allowApproved: true }))[0]
    );
    deepEqual(exits, ["drift 0", "drift 1"]);
  },
);

scratchTest("what cannot be approved is refused, and the lock is left as it was", (s) => {
  const path = edited(s, { "a/SKILL.md": calls("one.test"), "quiet/SKILL.md": named("quiet") }, {
    "a/SKILL.md": calls("one.test", "two.test", "bad.test"),
    "x/SKILL.md": named("twin", "allowed-tools: Read"),
    "y/SKILL.md": named("twin", "allowed-tools: Read"),
    "waybill.json": { version: 1, skills: { deny: ["network.fetch:bad.test"] } },
  });
  const lock = s.read("p/waybill.lock");
  return eachRow([
    [{ reason: " " }, /reason is empty/],
    [{ until: "2031-02-30" }, /not a date/],
    [{ until: "30.06.2031" }, /not a date/],
    [{ skill: "quiett" }, /Did you mean.*quiet/],
    [{ skill: "quiet" }, /nothing to approve/],
    [{ skill: "twin" }, /"x\/SKILL.md", "y\/SKILL.md"/],
    [
      { capability: ["network.fetch:two.test", "network.fetch:one.test"] },
      /gains include.*two\.test/,
    ],
    [{}, /denied by the policy/],
    [{ path: `${path}/a/SKILL.md` }, /only a lock/],
    [{ baseline: `${path}/none/x.lock` }, /no lock/],
  ], ([options, message]) => {
    throws(
      () => approveSkill(host, { path, skill: "a", reason: "Needed", ...options }),
      (error) => {
        match(`${error.message} ${error.remedy}`, message);
        return true;
      },
    );
    equal(s.read("p/waybill.lock"), lock);
  });
});
