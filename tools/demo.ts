// A tour of waybill in a temporary folder. Every step is real, and its exit code is checked.

import { cpSync } from "node:fs";
import { fail, FROM_SOURCE, ROOT } from "./common.ts";

/** A shell command, and the exit code that it must give. */
type Step = readonly [command: string, exit: number];

const CHECK = "sh src/arm_limits/test/check_limits.sh";

const TOUR: readonly { title: string; steps: readonly Step[] }[] = [
  {
    title: 'Does "I ran the tests" still apply?',
    steps: [
      [
        `waybill evidence begin --output evidence/run1 --scope "arm limits" --command "${CHECK}"`,
        0,
      ],
      [`${CHECK} > test.log`, 0],
      [
        "waybill evidence finish evidence/run1 --exit-code 0 --log test.log --test-results build",
        0,
      ],
      ["echo 'gripper: 9.0' >> src/arm_limits/config/limits.yaml", 0],
      ["waybill evidence inspect evidence/run1", 1],
    ],
  },
];

/** Evidence commands print JSON into a pipe, and the tour is for people. */
const WAYBILL = `waybill() { ${FROM_SOURCE.map(shellWord).join(" ")} "$@" --format text; }`;

function shellWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** Returns what went wrong, if anything did. */
function tour(cwd: string): string | undefined {
  cpSync(`${ROOT}/fixtures/workspace`, cwd, { recursive: true });
  for (const [index, { title, steps }] of TOUR.entries()) {
    console.log(`%c\n${index + 1}. ${title}`, "font-weight: bold; text-decoration: underline");
    for (const [command, exit] of steps) {
      console.log("\n%c$ %s", "color: cyan", command);
      const args = ["-c", `${WAYBILL}\n${command}`];
      const { code } = new Deno.Command("sh", { args, cwd, stdout: "inherit", stderr: "inherit" })
        .outputSync();
      if (code !== exit) return `That step gave exit ${code}, not ${exit}.`;
      if (code !== 0) console.log(`(exit ${code})`);
    }
  }
  return undefined;
}

const folder = Deno.makeTempDirSync({ prefix: "waybill-demo-" });
let problem: string | undefined;
try {
  problem = tour(folder);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
if (problem) fail(problem);
