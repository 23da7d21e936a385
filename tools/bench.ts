// Times waybill beside sha256sum and openssl, with a warm cache: tools/task bench [WORKLOAD...]
//
// It measures the source on this Deno, and dist/waybill if that is built. Peak memory needs GNU time.

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { dirname } from "node:path";
import { KIB, MIB } from "../lib/core/limits.ts";
import { columns } from "../lib/render/text.ts";
import { hookRatios } from "./bench/hooks.ts";
import { projectRatios, RATIO_COLUMNS } from "./bench/project.ts";
import { fail, FROM_SOURCE, inTemporaryFolder, ROOT, run } from "./common.ts";
import { formatMemory, measure, type Sample } from "./measure.ts";

interface Workload {
  files: number;
  /** The size of the file at a fraction of the way through the tree. */
  size(fraction: number): number;
  rounds: number;
  /** Run only when named. */
  optional?: true;
}

/** Log-logistic, with a median of 2.9 KB and a long tail, like the files of ROS 2 repositories. */
const sourceSize = (at: number): number =>
  Math.min(Math.round(2900 * (at / (1 - at)) ** 0.85), 4 * MIB);

const WORKLOADS: Readonly<Record<string, Workload>> = {
  tiny: { files: 20, size: sourceSize, rounds: 9 },
  source: { files: 4800, size: sourceSize, rounds: 5 },
  many: { files: 50_000, size: (at) => Math.round((1 + 19 * at) * KIB), rounds: 3 },
  bags: { files: 16, size: () => 64 * MIB, rounds: 3 },
  huge: { files: 1, size: () => 1024 * MIB, rounds: 3 },
  "100k": { files: 100_000, size: () => 100, rounds: 1, optional: true },
  "1m": { files: 1_000_000, size: () => 100, rounds: 1, optional: true },
};

const BUILDS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    "dist/waybill": [`${ROOT}/dist/waybill`],
    [`deno ${Deno.version.deno}`]: FROM_SOURCE,
  }).filter(([, [program = ""]]) => existsSync(program)),
);

function plant(root: string, { files, size }: Workload): void {
  const noise = new Uint8Array(MIB).map((_, at) => at * 2654435761 >>> 24);
  for (let n = 0; n < files; n++) {
    const path = `${root}/src/package_${n >> 9}/include/part_${n >> 4}/file_${n}.cpp`;
    if (n % 16 === 0) Deno.mkdirSync(dirname(path), { recursive: true });
    using file = Deno.createSync(path);
    // The golden ratio spreads the sizes evenly, and the same on every run.
    for (let left = size((n + 1) * 0.6180339887 % 1); left > 0;) {
      left -= file.writeSync(noise.subarray(0, left));
    }
  }
}

/** Each row's commands. Rows take turns in every round, so that a slow moment hits them alike. */
function contenders(files: number): Map<string, string[][]> {
  const cores = navigator.hardwareConcurrency;
  const steps = [
    "begin --output record --scope bench --command none",
    "finish record --exit-code 0 --log log",
    "inspect record",
  ];
  const rows = new Map<string, string[][]>();
  for (const [name, program] of BUILDS) {
    rows.set(name, steps.map((step) => [...program, "evidence", ...step.split(" ")]));
  }
  const each = (
    xargs: string,
  ): string[][] => [["sh", "-c", `find src -type f | xargs ${xargs} > /dev/null`]];
  if (run(["sha256sum", "--version"])) rows.set("sha256sum", each("sha256sum"));
  if (run(["openssl", "version"])) {
    rows.set(
      `openssl x${cores}`,
      each(`-P ${cores} -n ${Math.ceil(files / cores)} openssl dgst -sha256`),
    );
  }
  return rows;
}

function bench(name: string, workload: Workload, root: string): string[][] {
  plant(root, workload);
  Deno.writeTextFileSync(`${root}/log`, "");
  run(["sync"]);
  const rows = [...contenders(workload.files)].map(([label, commands]) => ({
    label,
    commands,
    rounds: [] as Sample[][],
  }));
  for (let round = 0; round < workload.rounds; round++) {
    for (const { commands, rounds } of rows) {
      run(["rm", "-rf", `${root}/record`]);
      rounds.push(commands.map((command) => measure(command, root)));
    }
  }
  return rows.map(({ label, commands, rounds }) => {
    const medians = commands.map((_, step) => {
      const times = rounds.map((samples) => samples[step]?.seconds ?? NaN).sort((a, b) => a - b);
      return `${times[times.length >> 1]?.toFixed(2)} s`;
    });
    const peak = Math.max(...rounds.flat().map(({ mebibytes }) => mebibytes));
    return [
      name,
      label,
      ...medians,
      ...commands.length > 1 ? [formatMemory(peak)] : [],
    ];
  });
}

const names = Deno.args.length > 0
  ? Deno.args
  : Object.keys(WORKLOADS).filter((name) => !WORKLOADS[name]?.optional);
const table = [["workload", "program", "begin", "finish", "inspect", "peak memory"]];
const ratios = [RATIO_COLUMNS];
for (const name of names) {
  const workload = WORKLOADS[name] ??
    fail(`The workloads are ${Object.keys(WORKLOADS).join(", ")}.`);
  console.error(`Measuring ${name}`);
  inTemporaryFolder((root) => {
    table.push(...bench(name, workload, root));
    if (name === "source") ratios.push(...projectRatios(root, BUILDS), ...hookRatios(root, BUILDS));
  });
}
console.log(
  `${cpus()[0]?.model}, ${navigator.hardwareConcurrency} cores\n\n${columns(table).join("\n")}`,
);
if (ratios.length > 1) console.log(`\n${columns(ratios).join("\n")}`);
if (!existsSync(`${ROOT}/dist/waybill`)) {
  console.log("\nRun `tools/task compile` to measure the executable too.");
}
