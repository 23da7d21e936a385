// What the options of `verify` ask of the items as a whole.

import { quote } from "../core/errors.ts";
import { incomplete } from "../evidence/judge/report.ts";
import { isExpected } from "../evidence/record/open.ts";
import type { ItemOptions } from "./judge.ts";
import { type EvidenceItem, evidenceItem, type VerifyItem } from "./report.ts";

export function isEvidence(item: VerifyItem): item is EvidenceItem {
  return item.kind === "evidence";
}

/** A record holds the digest of the build that it follows, so one digest vouches for the chain. */
export function acceptOnly(expect: string, items: readonly VerifyItem[]): VerifyItem[] {
  const byDigest = new Map(
    items.filter(isEvidence).map(({ report }) => [report.record_digest, report]),
  );
  const accepted = new Set(
    [...byDigest.keys()].filter((digest) => digest && isExpected(digest, expect)),
  );
  for (const digest of accepted) {
    const followed = byDigest.get(digest)?.observed.follows?.record_digest;
    if (followed) accepted.add(followed);
  }
  return items.map((item) => {
    const digest = isEvidence(item) && item.report.record_digest;
    if (!isEvidence(item) || !digest || accepted.has(digest)) return item;
    const reason =
      `The record's digest is ${digest}, not the expected ${quote(expect)}, nor that ` +
      "of a build which the expected record follows. Name only that record, or get it again " +
      "from its sender.";
    return evidenceItem(
      item.path,
      incomplete({ declared: item.report.declared, digest }, [reason]),
    );
  });
}

/** An option that found nothing to judge must not pass for one that was met. */
export function idleOptions(
  options: ItemOptions & { expect?: string },
  items: readonly VerifyItem[],
): string[] {
  const records = items.filter(isEvidence);
  const hasResults = records.some(({ report }) =>
    report.observed.tests || report.record_status === "incomplete"
  );
  const idle = (flags: Record<string, unknown>, what: string): string[] =>
    Object.entries(flags).filter(([, given]) => given)
      .map(([flag]) => `${flag} needs ${what}, and none was found. Check the paths.`);
  const { only, map, expect, packages, allPackages } = options;
  const aboutRecords = {
    "--only": only?.length,
    "--map": map?.length,
    "--expect": expect !== undefined,
  };
  const aboutTests = { "--packages": packages?.length, "--all-packages": allPackages };
  return [
    ...records.length > 0 ? [] : idle(aboutRecords, "an evidence record"),
    ...hasResults ? [] : idle(aboutTests, "a record with test results"),
  ];
}
