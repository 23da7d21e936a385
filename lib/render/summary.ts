// The sentences that every format of a verdict shares. They hold users' text unescaped.

import { plural } from "../core/limits.ts";
import {
  type CheckedPack,
  STATUSES,
  type VerifyItem,
  type VerifyReport,
} from "../verify/report.ts";
import { evidenceParts } from "./evidence/rows.ts";
import { handoffParts } from "./handoff/rows.ts";
import { skillParts } from "./skills/rows.ts";

export const KIND_TITLES = { evidence: "Evidence", skill: "Skills", handoff: "Handoff" } as const;

export const HOLDS_CAVEAT =
  "Holds means that nothing differs from what was recorded. It does not make a claim true.";

/** How many items have each status, and what must not be overlooked where all hold. */
export function overview({ items, reasons }: VerifyReport): string {
  const count = (wanted: (item: VerifyItem) => boolean): number => items.filter(wanted).length;
  const [holds, differs, incomplete] = STATUSES.map((status) =>
    count((item) => item.status === status)
  );
  const failed = count((item) =>
    item.kind === "evidence" && Boolean(item.report.declared.exit_code)
  );
  return [
    incomplete && `${plural(incomplete, "item")} could not be judged`,
    reasons.length && `${plural(reasons.length, "path")} could not be verified`,
    differs && plural(differs, "item differs", "items differ"),
    holds && plural(holds, "item holds", "items hold"),
    failed && `${plural(failed, "record declares", "records declare")} a non-zero exit code`,
  ].filter(Boolean).join("; ");
}

/** The worst first. Among those that hold, a declared failure comes first, so no cap hides it. */
export function worstFirst(items: readonly VerifyItem[]): VerifyItem[] {
  const weight = (item: VerifyItem): number =>
    2 * STATUSES.indexOf(item.status) +
    (item.kind === "evidence" && item.report.declared.exit_code ? 1 : 0);
  return items.toSorted((a, b) => weight(b) - weight(a));
}

export function signatureSentence({ signer }: CheckedPack): string {
  return signer
    ? `signed by ${signer.principals} (${signer.fingerprint}), which shows who sent it, not that its claims are true`
    : "no signature was checked";
}

/** One item's result in a few words. */
export function headline(item: VerifyItem): string {
  const parts = item.kind === "evidence"
    ? evidenceParts(item)
    : item.kind === "skill"
    ? skillParts(item)
    : handoffParts(item);
  return parts.filter(Boolean).join("; ");
}
