import { deepEqual, equal, match } from "../support/assert.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";

const FIXTURES = `${REPOSITORY}/fixtures/skills`;
const skill = (front, body = "Hello.") => `---\nname: a\n${front}\n---\n${body}\n`;

scratchTest("check names each gain with its source line, and report repeats it", async (s) => {
  const on = (side) => [`${FIXTURES}/${side}/bag-tidy/SKILL.md`, "--baseline", "b"];
  await s.run(["skill", "record", ...on("before")], { exit: 0 });
  const { stdout } = await s.run(["skill", "check", ...on("after")], { exit: 1 });
  match(stdout, /fleet\.example\.com.*\n +scripts\/tidy\.py:7 +requests\.post/);
  const widened = s.load("evolveguard-report.json").results[0].changes.map(({ detail }) => detail);
  deepEqual([...new Set(widened)].sort(), [
    "/cmd_vel",
    "FLEET_TOKEN",
    "fleet.example.com",
    "ros2 *",
  ]);
  equal((await s.run(["skill", "report"], { exit: 1 })).stdout, stdout);
});

scratchTest("drift, narrowing and notes follow the flags", async (s) => {
  const curl = "`curl https://a.example`";
  for (
    const [before, after, flags, exit] of [
      [skill("tools: Read Bash"), skill("tools: Read"), [], 1],
      [skill("tools: Read Bash"), skill("tools: Read"), ["--allow-narrowing"], 0],
      [skill("tools: Read"), skill(""), ["--allow-narrowing"], 1],
      [skill("disallowedTools: Bash"), skill(""), ["--allow-narrowing"], 1],
      [skill("network: yes", "`curl $URL`"), skill("network: yes", curl), [], 0],
      [skill("network: yes", "`curl $URL`"), skill("network: yes", curl), ["--strict"], 1],
      [skill("", curl), skill("", `!${curl}`), [], 1],
    ]
  ) {
    const files = [s.write("old.md", before), s.write("agents/a.md", after)];
    await s.run(["skill", "diff", ...files, ...flags], { exit });
  }
});

scratchTest("one bad skill hides no other, and leaves the lock alone", async (s) => {
  s.write("a/SKILL.md", skill(""));
  await s.run(["skill", "record", "."], { exit: 0 });
  const lock = s.read("waybill.lock");
  s.write("a/SKILL.md", skill("allowed-tools: Bash"));
  s.write("b/SKILL.md", skill("tools: [a"));
  const { skills, errors } = await s.json(["skill", "check", "."], { exit: 2 });
  deepEqual([skills[0].exitCode, errors[0].path], [1, "b/SKILL.md"]);
  await s.run(["skill", "record", "."], { exit: 2 });
  equal(s.read("waybill.lock"), lock);
});

scratchTest("allowed drift is still reported, and record says what it accepts", async (s) => {
  s.write("a/SKILL.md", skill(""));
  const { baselinePath } = await s.json(["skill", "record", "a/SKILL.md"], { exit: 0 });
  equal(baselinePath, "a/.evolveguard-baseline.json");
  s.write("a/SKILL.md", skill("allowed-tools: Bash"));
  const report = await s.json(["skill", "check", "a/SKILL.md", "--allow-drift"], { exit: 0 });
  equal(report.results[0].verdict, "DRIFT");
  deepEqual(await s.json(["skill", "report"], { exit: 0 }), report);
  match((await s.run(["skill", "record", "a/SKILL.md"], { exit: 0 })).stdout, /Accepting:[^]*Bash/);
});

scratchTest("what cannot be judged is exit 2, and writes nothing", async (s) => {
  s.write("a/SKILL.md", skill(""));
  s.write("none/README.md", "Hello.");
  s.write("empty.json", "[]");
  s.write("twice.json", JSON.stringify([{ id: "a", prompt: "p" }, { id: "a", prompt: "p" }]));
  const rows = [
    ["check a/SKILL.md", /no baseline/],
    ["check a", /no lock/],
    ["report", /no report/],
    ["scan gone.md", /does not exist/],
    ["record none", /Found no skill/],
    ["record a/SKILL.md --fixtures empty.json", /at least one/],
    ["record a/SKILL.md --fixtures twice.json", /duplicate/],
    ["diff a a/SKILL.md", /two files or two folders/],
  ];
  await Promise.all(rows.map(async ([line, message]) => {
    match((await s.run(["skill", ...line.split(" ")], { exit: 2 })).stderr, message);
  }));
  deepEqual([s.list(), s.list("a")], [["a", "empty.json", "none", "twice.json"], ["SKILL.md"]]);
});
