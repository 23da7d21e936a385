// Scores `waybill skill diff --base` on labelled commits to hooks, servers and settings.
//
//   deno run -A tools/config_accuracy.ts LABELS.jsonl CLONES [SPLIT]
//
// CLONES holds a git clone of each repository, named OWNER+NAME. Nothing in them is run.

import { asWaybillError } from "../lib/core/errors.ts";
import type { Host } from "../lib/core/host.ts";
import { parseJson } from "../lib/core/json.ts";
import { createHost } from "../lib/host/host.ts";
import { diffVersions } from "../lib/skills/diff_revisions.ts";
import { changesOf, reportsIn, widens } from "../lib/skills/verdict.ts";
import { cloneOf } from "./accuracy/clones.ts";

interface Commit {
  repository: string;
  commit: string;
  /** What a right report names, in a change's tool or detail. A harmless commit has none. */
  names: string[];
  split: string;
}

interface Score extends Commit {
  /** Under `--allow-narrowing`. */
  exitCode: number;
  verdict: string;
  unnamed: string[];
  said: string[];
}

function readCommits(path: string): Commit[] {
  return Deno.readTextFileSync(path).trim().split("\n").map((text, index) => {
    const row = parseJson(text, { path, line: index + 1, remedy: "Correct the label" });
    return {
      repository: row.get("repository").string(),
      commit: row.get("commit").string(),
      names: row.get("names").strings(),
      split: row.get("split").string(),
    };
  });
}

async function score(host: Host, labelled: Commit, clones: string): Promise<Score> {
  const { repository, commit, names } = labelled;
  const path = cloneOf(host, clones, repository);
  if (!path) throw new Error(`There is no clone of ${repository} in ${clones}`);
  try {
    const revisions = { base: `${commit}^`, head: commit };
    const report = await diffVersions(host, { ...revisions, path, allowNarrowing: true });
    const gains = reportsIn(report).flatMap(changesOf).filter(widens);
    const said = gains.map(({ tool, detail = "" }) => `${tool} ${detail}`);
    const all = said.join("\n").toLowerCase();
    const unnamed = names.filter((name) => !all.includes(name.toLowerCase()));
    const errors = "errors" in report ? report.errors ?? [] : [];
    said.unshift(...errors.map(({ error }) => error.message));
    return { ...labelled, exitCode: report.exitCode, verdict: report.verdict, unnamed, said };
  } catch (error) {
    const said = [asWaybillError(error).message];
    return { ...labelled, exitCode: 2, verdict: "none", unnamed: names, said };
  }
}

function printSplit(split: string, scores: readonly Score[]): void {
  const gains = scores.filter(({ names }) => names.length > 0);
  const harmless = scores.filter(({ names }) => names.length === 0);
  const share = (all: readonly Score[], holds: (score: Score) => boolean): string =>
    `${all.filter(holds).length} of ${all.length}`;
  console.log(`${split}
  gains with every name reported: ${share(gains, (s) => s.unnamed.length === 0)}
  gains that pass:                ${share(gains, (s) => s.verdict === "pass")}
  harmless commits that fail:     ${share(harmless, (s) => s.exitCode !== 0)}
  harmless commits to review:     ${share(harmless, (s) => s.verdict === "review")}`);
  for (const { repository, commit, names, exitCode, unnamed, said } of scores) {
    if (unnamed.length === 0 && exitCode === (names.length > 0 ? 1 : 0)) continue;
    const missed = unnamed.length > 0 ? `, missed ${unnamed.join(", ")}` : "";
    console.log(`  ${repository} ${commit.slice(0, 10)}: exit ${exitCode}${missed}`);
    console.log(`    said: ${[...new Set(said)].slice(0, 8).join("; ") || "nothing"}`);
  }
}

const [labels, clones, onlySplit] = Deno.args;
if (!labels || !clones) {
  console.error("Usage: deno run -A tools/config_accuracy.ts LABELS.jsonl CLONES [SPLIT]");
  Deno.exit(2);
}
const host = await createHost(), scores: Score[] = [];
for (const commit of readCommits(labels)) {
  if ((onlySplit ?? commit.split) === commit.split) scores.push(await score(host, commit, clones));
}
for (const [split, some] of Map.groupBy(scores, ({ split }) => split)) printSplit(split, some);
