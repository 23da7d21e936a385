// What programs rely on: exports, commands, options, exit codes and JSON keys.
//
// fixtures/interface.txt has one promise to a line. FREEZE=1 adds new lines, and never removes one.

import { commandLineOptions, flagOf } from "../../lib/cli/command.ts";
import { COMMANDS, findCommand } from "../../lib/cli/table.ts";
import { deepEqual } from "../support/assert.ts";
import { Handover } from "../support/handover.ts";
import { runInProcess } from "../support/in_process.ts";
import { BUILD_AND_TEST, hostIn, Project } from "../support/project.ts";
import { REPOSITORY } from "../support/scratch.ts";

const FROZEN = `${REPOSITORY}/fixtures/interface.txt`;

function* exported() {
  const source = Deno.readTextFileSync(`${REPOSITORY}/mod.ts`);
  for (
    const [, list, name] of source.matchAll(
      /^export (?:(?:type )?\{([^}]*)\}|(?:async )?function (\w+))/gm,
    )
  ) {
    for (const each of name ? [name] : list.match(/\b(?!type\b)\w+/g)) yield `export ${each}`;
  }
}

function* declared() {
  for (const command of COMMANDS) {
    let place = 0;
    for (const [key, option] of Object.entries(commandLineOptions(command))) {
      const name = `${command.name}: ${
        option.positional ? `argument ${++place} (${key})` : flagOf(key)
      }`;
      const value = `${option.many ? "many" : "one"} ${option.type}`;
      yield `${name} ${option.required ? "needs" : "may have"} ${value}`;
      for (const choice of option.choices ?? []) yield `${name} accepts ${choice}`;
    }
  }
}

/** Objects under these keys have users' names as their own. */
const MAPS = ["packages", "scripts", "before", "after", "runs"];

function* keysOf(value, path) {
  if (typeof value !== "object" || value === null) {
    yield `${path} ${value === null ? "null" : typeof value}`;
  } else if (Array.isArray(value)) {
    for (const item of value) yield* keysOf(item, `${path}[]`);
  } else {
    const isMap = MAPS.includes(path.split(".").at(-1));
    // An item's report is that of its own command.
    for (const [key, member] of Object.entries(value)) {
      yield* keysOf(key === "report" ? "" : member, `${path}.${isMap ? "*" : key}`);
    }
  }
}

/** Returns a function that runs command lines in `folder`, and adds what they print to `seen`. */
function watcher(folder: string, seen: string[]) {
  return async (...lines: string[]) => {
    for (const line of lines) {
      const words = line.split(" ").map((word) => word.replace("@", folder));
      const { code, data } = await runInProcess(words, { host: hostIn(folder) });
      const { name } = findCommand(words).command;
      const json = JSON.parse(JSON.stringify(data));
      // Which variables are set depends on the tester's shell.
      delete json.observed?.environment_provenance.keys_present_at_begin;
      delete json.predicate?.environment;
      seen.push(`${name}: exits ${code}`, ...keysOf(json, `${name}: prints `));
    }
  };
}

async function printedInHandover() {
  using project = await Handover.create();
  const seen = [], run = watcher(project.dir, seen), SKILL = "@/skills/s/SKILL.md";

  await run(
    "evidence begin --workspace @/ws --output @/t --scope s --command c --exclude x --follows @/rec",
  );
  project.write("build/a/r.xml", '<testsuite><testcase name="t"><error/></testcase></testsuite>');
  await run(
    "evidence finish @/t --exit-code 0 --log @/run.log --test-results @/build",
    "evidence tests @/t --packages a",
    "evidence export @/t",
    "evidence inspect @/rec",
    `skill record ${SKILL}`,
    "skill record @/skills",
    "pack @ --output @/p.tar.gz",
    "verify @/p.tar.gz --workspace @/ws",
  );

  project.write("ws/src/new", "");
  project.write(
    "skills/s/SKILL.md",
    "---\nname: s\nallowed-tools: Bash(git *)\nfilesystem: read-only\n---\n",
  );
  project.write(
    "t.jsonl",
    Deno.readTextFileSync(`${REPOSITORY}/fixtures/handoff/transcripts/claude-code.jsonl`),
  );
  await run(
    "evidence inspect @/rec",
    "evidence inspect @/none",
    "evidence export @/none",
    `skill check ${SKILL} --report @/r.json`,
    "skill report @/r.json",
    "skill check @/skills",
    "skill scan @/skills",
    `skill diff ${SKILL} ${SKILL}`,
    `skill record ${SKILL}`,
    "handoff dispatch @/job --task t --instructions i --input @/ws/src/new",
    "handoff attest @/job --id r --input src/arm/node.py --mode partial --scope L1",
    "handoff observe @/job @/t.jsonl",
    "handoff audit @/job",
    "handoff audit @/none",
    "handoff hook-config @/job --host codex",
    "verify @",
    "verify @/none",
    "completions bash",
  );
  return seen;
}

async function printedInProject() {
  using project = new Project();
  const seen = [], run = watcher(project.dir, seen);
  project.remove("waybill.json");
  project.write(".claude/skills/s/SKILL.md", "---\nname: s\n---\nHello.\n");
  await run("init --host codex", "status");

  project.configure(BUILD_AND_TEST);
  await project.build();
  await project.test("a b c");
  await run("skill record .", "status", "evidence tests");
  project.edit(20);
  await run("status", "evidence inspect --run test");
  await project.build();
  await project.test("a:failure b:skipped d");
  await run("evidence list", "evidence diff test-1 test-2", "pack --run test --output p.tar.gz");
  await run("evidence prune --keep 1");

  project.write(".claude/skills/s/tidy.py", "KEEP = 0\n");
  project.write(".mcp.json", '{ "mcpServers": { "a": { "url": "https://a.example" } } }');
  await run("skill check .", "skill scan .", "skill approve --skill s --reason r");
  return seen;
}

Deno.test("every promise is kept, and every new one is frozen", async () => {
  const current = new Set([
    ...exported(),
    ...declared(),
    ...await printedInHandover(),
    ...await printedInProject(),
  ]);
  let frozen = new Set(Deno.readTextFileSync(FROZEN).split("\n").filter(Boolean));
  if (Deno.env.get("FREEZE")) {
    frozen = frozen.union(current);
    Deno.writeTextFileSync(FROZEN, `${[...frozen].sort().join("\n")}\n`);
  }
  // What was needed may become optional.
  const broken = [...frozen.difference(current)]
    .filter((line) => !current.has(line.replace(" needs ", " may have ")));
  deepEqual(broken, [], "These stopped working");
  deepEqual([...current.difference(frozen)], [], "These are new. Promise them with FREEZE=1");
});
