// Compares two versions of one skill or unit, under a policy and its approvals.

import { basename } from "../../core/paths.ts";
import type { ReviewItem } from "../review_codes.ts";
import type { Locked, SubjectKind } from "../store/lock.ts";
import { NOTHING, type Snapshot } from "../store/snapshot.ts";
import type { SkillFinding } from "../types.ts";
import { expiredGains, withApprovals } from "./approvals.ts";
import { compareDeep } from "./compare.ts";
import { differ, type Difference } from "./difference.ts";
import { excuser, notCovered, upgrade } from "./older_rules.ts";
import { applyPolicy, type Policy } from "./policy.ts";
import { changedFiles } from "./review/digests.ts";
import { linesToRead } from "./review/review.ts";
import type { Version } from "./versions.ts";

/** The version before a skill was added, or after it was removed. */
export const ABSENT: Version = { snapshot: NOTHING, texts: new Map() };

export interface Pair {
  kind: SubjectKind;
  path: string;
  before: Version;
  after: Version;
  /** Older rules found `before`. With `unlisted`, they would not have looked here at all. */
  older?: "rules" | "unlisted";
  /** Some of `after` could not be read, so what it lacks may not be gone. */
  isPartial?: boolean;
  /** Each side's entry in its lock. The older approvals may have ended, and the newer are shown. */
  locked?: { before?: Locked; after?: Locked };
}

export interface Comparison {
  differences: readonly Difference[];
  review: ReviewItem[];
  /** Remarks that are never drift. */
  findings: SkillFinding[];
}

/** @param today As `YYYY-MM-DD`. */
export function compareVersions(pair: Pair, policy: Policy, today: string): Comparison {
  const { kind, after, isPartial, locked } = pair, { capabilities } = after.snapshot;
  const mainFile = kind === "skill" ? basename(pair.path) : undefined;
  // A skill's restrictions and guards hold only for itself, so they may go when it does.
  const isRemoved = kind === "skill" && after === ABSENT;
  const all = compareDeep(pair.before.snapshot.capabilities, capabilities).filter((difference) =>
    difference.after || !(isPartial || (isRemoved && difference.change.direction === "widened"))
  );
  const { before, found, uncovered } = coveredPart(pair, all, mainFile);

  const expired = expiredGains(locked?.before?.approvals ?? [], capabilities, today);
  const { differences, findings } = applyPolicy([...found, ...expired], capabilities, policy);
  const standing = withApprovals(differences, locked?.after, capabilities);
  const edit = { before, after, mainFile, isWhole: !isPartial, found, standing };
  return {
    differences: [...standing, ...scriptNotes(before.snapshot, after.snapshot, found)],
    review: isRemoved ? [] : [...linesToRead(edit), ...uncovered],
    findings,
  };
}

/** Sets aside what older rules could not have seen. */
function coveredPart(
  { before, after, older }: Pair,
  all: readonly Difference[],
  mainFile = ".",
): { before: Version; found: readonly Difference[]; uncovered: ReviewItem[] } {
  if (!older || after === ABSENT) return { before, found: all, uncovered: [] };
  const isBundled = (file: string): boolean =>
    older === "rules" && /^skill\.md$/i.test(mainFile) && !file.startsWith("../");
  const { snapshot, unseen } = upgrade(before.snapshot, after, isBundled);
  const excused = new Set(
    older === "unlisted" ? all : all.filter(excuser(snapshot, after, mainFile)),
  );
  return {
    before: { snapshot },
    found: all.filter((difference) => !excused.has(difference)),
    uncovered: notCovered([...excused], unseen, mainFile),
  };
}

/** Each script, tests included, that changed and has no new entry. `--strict` makes these drift. */
function scriptNotes(older: Snapshot, newer: Snapshot, found: readonly Difference[]): Difference[] {
  const gains = found.flatMap(({ change, after }) => change.kind === "added" ? after ?? [] : []);
  const explained = new Set(gains.flatMap(({ evidence }) => evidence.map(({ file }) => file)));
  return changedFiles(older.scripts, newer.scripts).flatMap(({ file, isNew }) => {
    if (explained.has(file)) return [];
    const verb = isNew ? "added" : "changed", evidence = [{ file, line: 1 }];
    return differ(
      `script-${verb}`,
      { after: { tool: "script", detail: file, source: "inferred", strength: "script", evidence } },
      `script ${verb}, with no new capability found: ${file}`,
    );
  });
}
