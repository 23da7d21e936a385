import { deepEqual, equal, match } from "node:assert/strict";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";

const FIXTURES = `${REPOSITORY}/fixtures/skills`;
const skill = (front, body = "Hello.") => `---\nname: a\n${front}\n---\n${body}\n`;

scratchTest("check names each gain with its source line, and report repeats it", async (s) => {
  await s.run(["skill", "record", `${FIXTURES}/before/bag-tidy/SKILL.md`, "--baseline", "b"], {
    exit: 0,
  });
  const { stdout } = await s.run([
    "skill",
    "check",
    `${FIXTURES}/after/bag-tidy/SKILL.md`,
    "--baseline",
    "b",
  ], { exit: 1 });
  match(stdout, /fleet\.example\.com.*\n +scripts\/tidy\.py:7 +requests\.post/);
  const widened = s.load("evolveguard-report.json").results[0].changes.map(({ detail }) => detail);
  deepEqual(widened.sort(), ["/cmd_vel", "FLEET_TOKEN", "fleet.example.com", "ros2 *"]);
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
