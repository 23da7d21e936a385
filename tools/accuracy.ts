// Scores `waybill skill diff` on labelled edits from real history.
//
//   deno run -A tools/accuracy.ts LABELS.jsonl CLONES
//
// CLONES holds a git clone of each repository, named OWNER+NAME. Nothing in them is run.

import { attempt, WaybillError } from "../lib/core/errors.ts";
import type { Host } from "../lib/core/host.ts";
import { createHost } from "../lib/host/host.ts";
import { diffSkill } from "../lib/skills/diff.ts";
import { changesOf } from "../lib/skills/verdict.ts";
import { type Edit, extract, readEdits } from "./accuracy/edits.ts";
import { inTemporaryFolder } from "./common.ts";

interface Score {
  edit: Edit;
  /** It exits 1 under `--allow-narrowing`. */
  flagged: boolean;
  /** It exits 2. */
  refused: boolean;
  /** The edit's names that no widening change holds. */
  unnamed: string[];
  said: string[];
}

/** A name counts in a change's tool or detail only: a source line would hold it by chance. */
function score(host: Host, edit: Edit, clones: string): Score {
  return inTemporaryFolder((folder) => {
    const [old, edited] = extract(edit, clones, folder);
    const report = attempt(() => diffSkill(host, { old, new: edited, allowNarrowing: true }));
    if (report instanceof WaybillError) {
      return { edit, flagged: false, refused: true, unnamed: edit.names, said: [report.message] };
    }
    const widened = ("skills" in report ? report.skills : [report]).flatMap(changesOf)
      .filter(({ direction }) => direction === "widened");
    const said = widened.map(({ tool, detail }) => detail ? `${tool} ${detail}` : tool);
    const isNamed = (name: string): boolean =>
      said.some((text) =>
        name === "*"
          ? text === name
          : text.toLowerCase().includes(name.toLowerCase().replace(/(?<=.)\/$/, ""))
      );
    const unnamed = edit.names.filter((name) => !isNamed(name));
    return { edit, flagged: report.exitCode === 1, refused: false, unnamed, said };
  });
}

function share(scores: readonly Score[], holds: (score: Score) => boolean): string {
  const count = scores.filter(holds).length;
  return `${count} of ${scores.length} (${(100 * count / (scores.length || 1)).toFixed(1)}%)`;
}

function printSplit(split: string, scores: readonly Score[]): void {
  const gains = scores.filter(({ edit }) => edit.label === "gain");
  const harmless = scores.filter(({ edit }) => edit.label === "harmless");
  const isNamed = ({ unnamed, edit }: Score): boolean => unnamed.length < edit.names.length;
  const standingIn = (where: string): Score[] => gains.filter(({ edit }) => edit.where === where);
  console.log(`${split}
  gains that exit 1:            ${share(gains, (s) => s.flagged)}
  gains with a name reported:   ${share(gains, isNamed)}
    of those labelled code:     ${share(standingIn("code"), isNamed)}
    of those labelled prose:    ${share(standingIn("prose"), isNamed)}
  gains with all names:         ${share(gains, (s) => s.unnamed.length === 0)}
  harmless edits that exit 1:   ${share(harmless, (s) => s.flagged)}
  edits refused (exit 2):       ${share(scores, (s) => s.refused)}`);
  for (const { edit, flagged, refused, unnamed, said } of scores) {
    const isNoise = edit.label === "harmless" && flagged;
    if (!refused && !isNoise && unnamed.length === 0) continue;
    const fault = refused ? "refused" : isNoise ? "noise" : `missed ${unnamed.join(", ")}`;
    console.log(`  ${edit.repository} ${edit.commit.slice(0, 10)} ${edit.path}: ${fault}`);
    console.log(`    said: ${said.slice(0, 8).join("; ") || "nothing"}`);
  }
}

const [labels, clones] = Deno.args;
if (!labels || !clones) {
  console.error("Usage: deno run -A tools/accuracy.ts LABELS.jsonl CLONES");
  Deno.exit(2);
}
const host = await createHost();
const scores = readEdits(labels).map((edit) => score(host, edit, clones));
for (const split of new Set(scores.map(({ edit }) => edit.split))) {
  printSplit(split, scores.filter(({ edit }) => edit.split === split));
}
