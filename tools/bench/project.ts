// What a project's conveniences cost, as ratios within one run: `status` over many records against
// one `inspect`, and `begin --git` against a plain `begin`.

import { cpSync } from "node:fs";
import { run } from "../common.ts";
import { measure } from "../measure.ts";

const RECORDS = 100;
const TESTS_PER_PACKAGE = 200;
const ROUNDS = 9;
const RUN = { command: "colcon test", preset: "ros", only: ["files"], testResults: ["build"] };

export interface Case {
  name: string;
  most: number;
  baseline: string;
  measured: string;
  exit: number;
  /** Called once before the rounds. */
  prepare?(): void;
}

export const RATIO_COLUMNS: readonly string[] = [
  "case",
  "program",
  "time",
  "against",
  "ratio",
  "at most",
];

/** @param root Holds the tree, as packages in `src`. Each becomes a git checkout. */
export function projectRatios(
  root: string,
  builds: ReadonlyMap<string, readonly string[]>,
): string[][] {
  const packages = Array.from(Deno.readDirSync(`${root}/src`), ({ name }) => name);
  const hasGit = packages.every((name) => commit(`${root}/src/${name}`));
  const [first = []] = builds.values();
  storeRecords(root, first, packages);

  const status = {
    most: 1.5,
    baseline: `evidence inspect .waybill/runs/test-${RECORDS} --only files`,
    measured: "status",
  };
  const begin = "evidence begin --preset ros --output record --scope bench --command none";
  const cases: Case[] = [
    ...hasGit
      ? [{ name: "begin --git", most: 1.3, baseline: begin, measured: `${begin} --git`, exit: 0 }]
      : [],
    { ...status, name: `status, the newest of ${RECORDS} applies`, exit: 0 },
    {
      ...status,
      name: `status, none of ${RECORDS} applies`,
      exit: 1,
      prepare: () => Deno.writeTextFileSync(`${root}/src/edited`, ""),
    },
  ];
  return cases.flatMap((each) => {
    each.prepare?.();
    return [...builds].map((
      [label, program],
    ) => [each.name, label, ...compare(root, program, each)]);
  });
}

/** The two take turns, so that a slow moment hits them alike. */
export function compare(
  root: string,
  program: readonly string[],
  { baseline, measured, exit, most }: Case,
): string[] {
  const time = (line: string): number => {
    run(["rm", "-rf", `${root}/record`]);
    return measure([...program, ...line.split(" ")], root, exit).seconds;
  };
  const rounds = Array.from(
    { length: ROUNDS },
    () => ({ base: time(baseline), own: time(measured) }),
  );
  const median = (times: number[]): number => times.sort((a, b) => a - b)[ROUNDS >> 1] ?? NaN;
  const base = median(rounds.map((round) => round.base)),
    own = median(rounds.map((round) => round.own));
  return [`${own.toFixed(2)} s`, `${base.toFixed(2)} s`, (own / base).toFixed(2), String(most)];
}

function commit(cwd: string): boolean {
  const git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  return ["init -q", "add .", "commit -qm bench"]
    .every((line) => run([...git, ...line.split(" ")], { cwd })?.code === 0);
}

/** One record is made for real. Nothing is cached, so its copies cost as much to read as others would. */
function storeRecords(root: string, program: readonly string[], packages: readonly string[]): void {
  Deno.writeTextFileSync(
    `${root}/waybill.json`,
    JSON.stringify({ version: 1, runs: { test: RUN } }),
  );
  measure([...program, "evidence", "begin", "test"], root);
  for (const name of packages) {
    const cases = Array.from(
      { length: TESTS_PER_PACKAGE },
      (_, n) => `<testcase classname="${name}.test_limits" name="stays_within_limit_${n}"/>`,
    );
    Deno.mkdirSync(`${root}/build/${name}`, { recursive: true });
    Deno.writeTextFileSync(
      `${root}/build/${name}/pytest.xml`,
      `<testsuite>${cases.join("")}</testsuite>`,
    );
  }
  measure([...program, "evidence", "finish", "--exit-code", "0"], root);
  const folder = (number: number): string => `${root}/.waybill/runs/test-${number}`;
  for (let number = 2; number <= RECORDS; number++) {
    cpSync(folder(1), folder(number), { recursive: true });
  }
}
