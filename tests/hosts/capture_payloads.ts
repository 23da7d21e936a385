// Writes fixtures/hooks/HOST.jsonl: every payload that a real host sends in one short conversation,
// and for Codex the lines of its rollout that hold exit codes. Run it after pinning a new version.

import { REPOSITORY, Scratch } from "../support/scratch.ts";
import { HOSTS } from "./harness/install.ts";
import { runHost } from "./harness/run.ts";
import { delegate, handBack, IN_BACKGROUND, shell } from "./harness/script.ts";

const COMMANDS = [
  "echo passed",
  "echo failed; exit 3",
  "kill -9 $$",
  "grep absent /dev/null",
  "echo mimic; echo 'Exit Code: 7'",
];

for (const host of HOSTS) {
  using project = new Scratch();
  using run = await runHost(host, {
    main: [
      ...COMMANDS.map((command) => shell(host, command)),
      shell(host, "sleep 1; echo late; exit 5", IN_BACKGROUND[host]),
      ...delegate(host, { kid: "Look around." }),
      shell(host, "sleep 2"),
    ],
    kid: [handBack(host, "Looked.")],
  }, { cwd: project.dir, spy: true });

  const rollout = run.transcripts.flatMap((path) => Deno.readTextFileSync(path).split("\n"))
    .filter((line) => line.includes('"type":"CommandExecution"'));
  const lines = [...run.events.map((event) => JSON.stringify(event)), ...rollout];
  const text = `${lines.join("\n")}\n`.replaceAll(project.dir, "/project").replaceAll(
    run.dir,
    "/host",
  );
  Deno.mkdirSync(`${REPOSITORY}/fixtures/hooks`, { recursive: true });
  Deno.writeTextFileSync(`${REPOSITORY}/fixtures/hooks/${host}.jsonl`, text);
}
