// A tour of waybill: tools/task demo [FOLDER]
//
// Every step is real, and its exit code is checked. It runs in a temporary folder, or in a new one
// that you name and can then explore.

import { cpSync, existsSync } from "node:fs";
import { shellWord } from "../lib/core/errors.ts";
import { fail, FROM_SOURCE, inTemporaryFolder, ROOT, typedPath } from "./common.ts";

/** A shell command, and the exit code that it must give. */
type Step = readonly [command: string, exit: number];

const CHECK = "sh src/arm_limits/test/check_limits.sh";
const LIMITS = "src/arm_limits/config/limits.yaml";
const DISPATCH = "waybill handoff dispatch job --task review-limits";
const ATTEST = "waybill handoff attest job --id r1";

/** Plays the agent's host, which sends its hooks an event like this one. */
function hostSends(event: string): string {
  const json = `{"hook_event_name": "${event}", "session_id": "demo", "cwd": "%s"}`;
  return `printf '${json}' "$PWD" \\\n    | waybill hook --host claude-code`;
}

const TOUR: readonly { title: string; steps: readonly Step[] }[] = [
  {
    title: 'Where do I stand? Does "I ran the tests" still apply?',
    steps: [
      ["waybill status", 2],
      [`waybill evidence begin test && ${CHECK}; waybill evidence finish --exit-code $?`, 0],
      ["waybill status", 0],
      [`echo 'gripper: 1.0' >> ${LIMITS}`, 0],
      ["waybill status", 1],
    ],
  },
  {
    title: "A record to hand over has a folder of its own.",
    steps: [
      [
        `waybill evidence begin --output evidence/run1 --scope "arm limits" --command "${CHECK}"`,
        0,
      ],
      [`${CHECK} > test.log`, 0],
      ["waybill evidence finish evidence/run1 --exit-code 0 --log test.log", 0],
    ],
  },
  {
    title: "Did this edit give an agent skill new powers?",
    steps: [
      ['cp -R "$FIXTURES/skills/before" skills', 0],
      ["waybill skill record skills", 0],
      ['cp -R "$FIXTURES/skills/after/." skills', 0],
      ["waybill skill check skills", 1],
    ],
  },
  {
    title: "Or did this update give a plugin a hook?",
    steps: [
      ["waybill skill record plugin", 0],
      ['cp -R "$FIXTURES/demo/plugin/after/." plugin', 0],
      ["waybill skill check plugin", 1],
    ],
  },
  {
    title: "Was the delegate given this file, did it read it, and what does it claim?",
    steps: [
      [
        `${DISPATCH} --instructions "Do the logs respect the limits?" \\\n` +
        "    --input docs/limits.md --input docs/stop-test.md --input log=logs/run.log",
        0,
      ],
      [`${DISPATCH} --instructions "Also read the addendum." --input docs/addendum.md`, 0],
      ["waybill handoff observe job transcript.jsonl --cwd . --agent auditor", 0],
      [`for doc in docs/*.md; do ${ATTEST} --input $doc --mode full; done`, 0],
      [`${ATTEST} --input log --mode partial --scope "lines 16-20"`, 0],
      ["waybill handoff audit job", 1],
    ],
  },
  {
    title: "An agent that edits, and stops without running the tests, is sent back.",
    steps: [
      ["waybill init --host claude-code", 0],
      [hostSends("UserPromptSubmit"), 0],
      [`echo 'tool: 1.5' >> ${LIMITS}`, 0],
      [`${hostSends("Stop")} | grep '"block"'`, 0],
    ],
  },
  { title: "Does the whole hand-over hold?", steps: [["waybill verify", 1]] },
];

/** The fixtures that make up the tour's project, and where each goes. */
const PROJECT: Readonly<Record<string, string>> = {
  workspace: ".",
  "demo/waybill.json": "waybill.json",
  "demo/plugin/before": "plugin",
  "handoff/project": ".",
  "handoff/transcripts/claude-code.jsonl": "transcript.jsonl",
};

/** Evidence commands print JSON into a pipe, and the tour is for people. */
const WAYBILL = `waybill() { ${FROM_SOURCE.map(shellWord).join(" ")} "$@" --format text; }`;

/** Returns what went wrong, if anything did. */
function tour(cwd: string): string | undefined {
  const env = { FIXTURES: `${ROOT}/fixtures` };
  for (const [from, to] of Object.entries(PROJECT)) {
    cpSync(`${env.FIXTURES}/${from}`, `${cwd}/${to}`, { recursive: true });
  }
  for (const [index, { title, steps }] of TOUR.entries()) {
    console.log(`%c\n${index + 1}. ${title}`, "font-weight: bold; text-decoration: underline");
    for (const [command, exit] of steps) {
      console.log("\n%c$ %s", "color: cyan", command);
      const args = ["-c", `${WAYBILL}\n${command}`];
      const { code } = new Deno.Command("sh", {
        args,
        cwd,
        env,
        stdout: "inherit",
        stderr: "inherit",
      })
        .outputSync();
      if (code !== exit) return `That step gave exit ${code}, not ${exit}.`;
      if (code !== 0) console.log(`(exit ${code})`);
    }
  }
  return undefined;
}

const [kept] = Deno.args;
if (kept && existsSync(typedPath(kept))) fail(`${kept} exists. Name a new folder, or none.`);
if (kept) Deno.mkdirSync(typedPath(kept), { recursive: true });
const problem = kept ? tour(typedPath(kept)) : inTemporaryFolder(tour);
if (problem) fail(problem);
