// The sentences that every format of a verdict shares. They hold users' text unescaped.

import { plural } from "../core/limits.ts";
import { type CheckedPack, needsReader, STATUSES } from "../verify/report.ts";
import { evidenceParts } from "./evidence/rows.ts";
import { inOneLine } from "./evidence/words.ts";
import { handoffParts } from "./handoff/rows.ts";
import { runParts } from "./project/run.ts";
import type { Parts } from "./row.ts";
import { skillParts } from "./skills/rows.ts";
import { describeDate } from "./time.ts";
import type { Item, Verdict } from "./verdict.ts";

export const KIND_TITLES = {
  run: "Run",
  evidence: "Evidence",
  skill: "Skills",
  handoff: "Handoff",
} as const;

const MAX_LINKS = 10;

export const HOLDS_CAVEAT =
  "Holds means that nothing differs from what was recorded. It does not make a claim true.";

/** How many items have each status, and what must not be overlooked where all hold. */
export function overview({ items, reasons, tally }: Verdict): string {
  const count = (wanted: (item: Item) => boolean): number => items.filter(wanted).length;
  const [holds, differs, incomplete] = STATUSES.map((status) =>
    count((item) => item.status === status)
  );
  const failed = count((item) =>
    item.kind === "evidence" && Boolean(item.report.declared.exit_code)
  );
  const toRead = count((item) => item.kind === "skill" && needsReader(item));
  const counts = [
    incomplete && `${plural(incomplete, "item")} could not be judged`,
    reasons.length && `${plural(reasons.length, "path")} could not be verified`,
    differs && plural(differs, "item differs", "items differ"),
    holds && plural(holds, "item holds", "items hold"),
  ];
  return [
    ...tally ?? counts,
    toRead && `${plural(toRead, "set of skills has", "sets of skills have")} lines to read`,
    failed && `${plural(failed, "record declares", "records declare")} a non-zero exit code`,
  ].filter(Boolean).join("; ");
}

/** For a page that is read later, so it says from when its ages count. */
export function overviewSentence(report: Verdict): string {
  const text = overview(report), { judgedAt } = report;
  return text.charAt(0).toUpperCase() + text.slice(1) +
    (judgedAt === undefined ? "." : `, as of ${describeDate(judgedAt)}.`);
}

/** The worst first. Among those that hold, a declared failure comes first, so no cap hides it. */
export function worstFirst(items: readonly Item[]): Item[] {
  const weight = (item: Item): number =>
    2 * STATUSES.indexOf(item.status) +
    (item.kind === "evidence" && item.report.declared.exit_code ? 1 : 0);
  return items.toSorted((a, b) => weight(b) - weight(a));
}

/** What is worth knowing, and alters no status. */
export function notesOf({ notes = [], dangling = [] }: Verdict): string[] {
  if (dangling.length === 0) return notes;
  return [...notes, `Not searched, as these links lead nowhere: ${inOneLine(dangling, MAX_LINKS)}`];
}

export function signatureSentence({ signer }: CheckedPack): string {
  return signer
    ? `signed by ${signer.principals} (${signer.fingerprint}), which shows who sent it, not that its claims are true`
    : "no signature was checked";
}

/** One item's result in a few words. */
export function headline(item: Item): string {
  return partsOf(item).filter(Boolean).join("; ");
}

function partsOf(item: Item): Parts {
  switch (item.kind) {
    case "run":
      return runParts(item);
    case "evidence": {
      const finished = item.report.observed.finished_at;
      return [...evidenceParts(item), finished && `finished ${describeDate(finished)}`];
    }
    case "skill":
      return skillParts(item);
    case "handoff":
      return handoffParts(item);
  }
}
