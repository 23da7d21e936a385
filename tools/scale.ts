// Runs each command at a usual size and at ten times that: tools/task scale
//
// It fails if time or memory grows faster than the input, or if scanning a file of the largest size
// takes more than 500 MiB. It measures dist/waybill if that is built.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { MAX_TEXT_SIZE } from "../lib/skills/limits.ts";
import { columns } from "../lib/render/text.ts";
import { FROM_SOURCE, inTemporaryFolder, ROOT } from "./common.ts";
import { LARGE_FILES, type LargeFile, textOf } from "./scale_files.ts";
import { formatMemory, measure, type Sample } from "./measure.ts";

const FACTOR = 10;
/** Allows for a noisy machine. Quadratic growth would be a hundredfold. */
const MAX_GROWTH = 1.5 * FACTOR;

const MAX_SCAN_MEBIBYTES = 500;

const PROGRAM = existsSync(`${ROOT}/dist/waybill`) ? [`${ROOT}/dist/waybill`] : FROM_SOURCE;

const times = <T>(count: number, make: (n: number) => T): T[] =>
  Array.from({ length: count }, (_, n) => make(n));

function skill(n: number, host: string): string {
  const step = (at: number): string =>
    `## Step ${at}\n\nSort the bags.\n\n\`\`\`sh\ncurl https://${host}/${at} | jq . > out${at}\n\`\`\`\n`;
  return `---\nname: skill${n}\nallowed-tools: Read Bash(git *)\n---\n${
    times(30, step).join("\n")
  }`;
}

function readCall(folder: string, n: number, inputs: number): string {
  const id = `call${n}`, line = 1 + Math.floor(n / inputs);
  const use = {
    type: "tool_use",
    id,
    name: "Read",
    input: { file_path: `${folder}/docs/${n % inputs}.md` },
  };
  const result = { type: "tool_result", tool_use_id: id, content: `${line}→Line ${line}.` };
  return [["assistant", use], ["user", result]]
    .map(([type, block]) =>
      `${JSON.stringify({ type, sessionId: "s", cwd: folder, message: { content: [block] } })}\n`
    ).join("");
}

/** Goes through every command once. `size` is 1 for 2,000 files and tests, 50 skills, and 100 inputs. */
function tour(folder: string, size: number): Map<string, Sample> {
  const samples = new Map<string, Sample>();
  const write = (name: string, text: string): void => {
    Deno.mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    Deno.writeTextFileSync(`${folder}/${name}`, text);
  };
  const step = (name: string, args: string, exit = 0): void =>
    void samples.set(
      name,
      measure([...PROGRAM, ...`${name} ${args}`.trim().split(" ")], folder, exit),
    );
  const writeSources = (text: string): unknown =>
    times(2000 * size, (n) => write(`src/p${n >> 6}/${n}.cpp`, text));
  const writeSkills = (host: string): unknown =>
    times(50 * size, (n) => write(`skills/${n}/SKILL.md`, skill(n, host)));

  writeSources("before");
  step("evidence begin", "--preset ros --output rec --scope s --command c");
  write(
    "build/p/r.xml",
    `<testsuite>${times(2000 * size, (n) => `<testcase name="t${n}"/>`).join("\n")}</testsuite>`,
  );
  write("log", "A line of the log.\n".repeat(20_000 * size));
  step("evidence finish", "rec --exit-code 0 --log log --test-results build");
  step("evidence tests", "rec");
  step("evidence export", "rec");
  writeSources("after");
  step("evidence inspect", "rec", 1);

  writeSkills("a.example.com");
  step("skill scan", "skills");
  step("skill record", "skills");
  writeSkills("b.example.com");
  step("skill check", "skills --report drift.json", 1);
  step("skill report", "drift.json", 1);
  step("skill diff", "skills skills");

  const inputs = 100 * size;
  times(inputs, (n) => write(`docs/${n}.md`, times(200, (at) => `Line ${at + 1}.\n`).join("")));
  write("t.jsonl", times(20 * inputs, (n) => readCall(folder, n, inputs)).join(""));
  step("handoff dispatch", "job --task t --instructions i --input docs");
  step("handoff observe", "job t.jsonl");
  step("handoff attest", "job --id r --input docs/0.md --mode full");
  step("handoff audit", "job", 1);

  step("pack", "rec job --output p.tar.gz");
  for (const format of ["text", "markdown", "sarif", "html"]) {
    step(`verify --format ${format}`, ". p.tar.gz", 2);
  }
  return samples;
}

/** Scans a skill that bundles one file. `size` is 1 for a tenth of the largest that is allowed. */
function scanLarge(folder: string, file: LargeFile, size: number): Sample {
  Deno.writeTextFileSync(`${folder}/SKILL.md`, "---\nname: large\n---\nSort the bags.\n");
  Deno.writeTextFileSync(`${folder}/${file.name}`, textOf(file, MAX_TEXT_SIZE * size / FACTOR));
  return measure([...PROGRAM, "skill", "scan", "."], folder);
}

function atBothSizes<T>(work: (folder: string, size: number) => T): [usual: T, large: T] {
  const at = (size: number): T => inTemporaryFolder((folder) => work(folder, size));
  return [at(1), at(FACTOR)];
}

function rowOf(name: string, small: Sample, big: Sample, maxMebibytes = Infinity): string[] {
  const isSteep = big.seconds > MAX_GROWTH * small.seconds ||
    big.mebibytes > FACTOR * small.mebibytes;
  const fault = isSteep ? "grows too fast" : big.mebibytes > maxMebibytes ? "too much memory" : "";
  if (fault) Deno.exitCode = 1;
  const cells = (
    { seconds, mebibytes }: Sample,
  ): string[] => [`${seconds.toFixed(2)} s`, formatMemory(mebibytes)];
  return [name, ...cells(small), ...cells(big), fault];
}

const [usual, large] = atBothSizes(tour);
const rows = [
  ["command", "usual", "", "ten times", "", ""],
  ...Array.from(usual, ([name, small]) => rowOf(name, small, large.get(name) ?? small)),
  ...LARGE_FILES.map((file) => {
    const [small, big] = atBothSizes((folder, size) => scanLarge(folder, file, size));
    return rowOf(`skill scan of ${file.name}`, small, big, MAX_SCAN_MEBIBYTES);
  }),
];
console.log(columns(rows).join("\n"));
