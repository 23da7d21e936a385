// Scores `waybill skill diff --base` on labelled edits from real history.
//
//   deno run -A tools/accuracy.ts LABELS.jsonl CLONES [SPLIT]
//
// CLONES holds a git clone of each repository, named OWNER+NAME. Nothing in them is run. The
// figures go to standard output, and each edit that counts against one to standard error.

import { WaybillError } from "../lib/core/errors.ts";
import type { Host } from "../lib/core/host.ts";
import { createHost } from "../lib/host/host.ts";
import { diffVersions } from "../lib/skills/diff_revisions.ts";
import type { SkillVerdict } from "../lib/skills/types.ts";
import { changesOf, reportsIn, widens } from "../lib/skills/verdict.ts";
import { cloneOf } from "./accuracy/clones.ts";
import { type Edit, readEdits } from "./accuracy/edits.ts";

interface Score {
  edit: Edit;
  /** Under `--allow-narrowing`. `drift` is exit 1, and `refused` is exit 2. */
  verdict: SkillVerdict | "refused";
  linesToRead: number;
  said: string[];
}

async function score(host: Host, edit: Edit, clone: string): Promise<Score> {
  const { commit, path } = edit;
  const options = {
    base: `${commit}^`,
    head: commit,
    path: `${clone}/${path}`,
    allowNarrowing: true,
  };
  try {
    const report = await diffVersions(host, options), reports = reportsIn(report);
    const review = reports.flatMap(({ review }) => review);
    const said = [...reports.flatMap(changesOf).filter(widens), ...review].map((one) =>
      one.message
    );
    const verdict = report.exitCode === 2 ? "refused" : report.verdict;
    return { edit, verdict, linesToRead: review.length, said };
  } catch (error) {
    if (!(error instanceof WaybillError)) throw error;
    return { edit, verdict: "refused", linesToRead: 0, said: [error.message] };
  }
}

function share(scores: readonly Score[], ...verdicts: Score["verdict"][]): string {
  const count = scores.filter(({ verdict }) => verdicts.includes(verdict)).length;
  if (scores.length === 0) return "none in this split";
  return `${count} of ${scores.length} (${(100 * count / scores.length).toFixed(1)}%)`;
}

function printFigures(split: string, scores: readonly Score[]): void {
  const where = (wanted: (edit: Edit) => boolean): Score[] => scores.filter((s) => wanted(s.edit));
  const gains = where(({ label }) => label === "gain"),
    harmless = where(({ label }) => label === "harmless");
  const random = harmless.filter(({ edit }) => edit.isRandom);
  const lengths = scores.filter(({ verdict }) => verdict === "review")
    .map(({ linesToRead }) => linesToRead).sort((a, b) => a - b);
  console.log(`${split}
  gains that do not pass silently:   ${share(gains, "review", "drift", "refused")}
  gains that exit 1:                 ${share(gains, "drift")}
  serious gains that exit 1:         ${share(where(({ serious }) => serious), "drift")}
  harmless edits that exit 1:        ${share(harmless, "drift")}
  harmless edits that do not pass:   ${share(harmless, "review", "drift", "refused")}
    of those drawn at random:        ${share(random, "review", "drift", "refused")}
  edits refused (exit 2):            ${share(scores, "refused")}
  median lines to read in a review:  ${lengths[lengths.length >> 1] ?? 0}`);
}

function faultOf({ edit, verdict }: Score): string | undefined {
  if (verdict === "refused") return "refused";
  if (edit.label === "harmless") return verdict === "pass" ? undefined : `harmless, but ${verdict}`;
  const isMissed = verdict === "pass" || (verdict === "review" && edit.serious);
  return isMissed ? `gain of ${edit.names.join(", ")}, but ${verdict}` : undefined;
}

const [labels, clones, onlySplit] = Deno.args;
if (!labels || !clones) {
  console.error("Usage: deno run -A tools/accuracy.ts LABELS.jsonl CLONES [SPLIT]");
  Deno.exit(2);
}
const host = await createHost(), scores: Score[] = [], missing = new Set<string>();
for (const edit of readEdits(labels).filter(({ split }) => (onlySplit ?? split) === split)) {
  const clone = cloneOf(host, clones, edit.repository);
  if (!clone) {
    missing.add(edit.repository);
    continue;
  }
  const result = await score(host, edit, clone), fault = faultOf(result);
  scores.push(result);
  if (!fault) continue;
  console.error(`${edit.repository} ${edit.commit.slice(0, 10)} ${edit.path}: ${fault}`);
  console.error(`  said: ${result.said.slice(0, 8).join("; ") || "nothing"}`);
}
for (const split of new Set(scores.map(({ edit }) => edit.split))) {
  printFigures(split, scores.filter(({ edit }) => edit.split === split));
}
if (missing.size > 0) {
  console.error(`Not scored, for want of a clone: ${[...missing].join(", ")}`);
  Deno.exit(2);
}
