// Where output goes: into slow pipes, into CI logs, and into files beside those that are kept.

import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { handoverTest } from "../support/handover.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

handoverTest(
  "a report never replaces a file of a record, a delegation or a skill",
  async (project) => {
    project.write("skills/s/notes.md", "Mine.\n");
    project.write("agents/helper.md", "---\nname: helper\n---\n");
    project.link("alias.json", "rec/manifest.json");
    const kept = [
      ...["rec/manifest.json", "rec/command.log", "alias.json", "job/handoffs/001.json"],
      ...["skills/s/SKILL.md", "skills/s/notes.md", "agents/helper.md"],
      `job/${project.list("job").find((name) => name.endsWith("response.md"))}`,
    ];
    const writers = [["handoff", "audit", "job", "--output"], [
      "skill",
      "check",
      "skills",
      "--report",
    ]];
    await eachRow(
      writers.flatMap((words) => kept.map((file) => [...words, file])),
      async (words) => {
        const before = project.read(words.at(-1));
        match((await project.run(words, { exit: 2 })).stderr, /waybill reads that file/);
        equal(project.read(words.at(-1)), before);
      },
    );
    await project.run(["verify", "--output", "job/handoffs/002.json"], { exit: 2 });
    deepEqual(project.list("job/handoffs"), ["001.json"]);
  },
);

handoverTest("a report replaces an earlier one, also inside a skill", async (project) => {
  const commands = [["verify", "rec"], ["skill", "check", "skills"], ["handoff", "audit", "job"]];
  const formats = ["text", "json", "markdown", "sarif", "html"];
  for (const words of commands) {
    for (const format of formats) {
      const { stderr } = await project.run([
        ...words,
        "--format",
        format,
        "--output",
        "skills/s/report",
      ]);
      equal(stderr, "", `${words.join(" ")} as ${format} was refused`);
    }
  }
  project.write("other.html", "Anything.");
  await project.run(["verify", "rec", "--format=html", "--output=other.html"], { exit: 0 });
});

scratchTest("users' text is no command to a CI runner", async (s) => {
  s.write("old/SKILL.md", "---\nname: a\n---\n");
  s.write("new/SKILL.md", '---\nname: "::notice::a ##[error]b"\nallowed-tools: Bash\n---\n');
  const { stdout } = await s.run(["skill", "diff", "old", "new"], { exit: 1 });
  match(stdout, /:notice::a/);
  doesNotMatch(stdout, /^\s*::|##\[/m);
  const json = await s.run(["skill", "scan", "new", "--json"]);
  doesNotMatch(json.stdout, /##\[/);
  equal(JSON.parse(json.stdout).skills[0].name, "::notice::a ##[error]b");
});
