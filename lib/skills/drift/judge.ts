// Turns comparisons into reports: a verdict for each fixture, each skill and the folder.

import { omitUndefined } from "../../core/json.ts";
import { join } from "../../core/paths.ts";
import { watches } from "../evolveguard/fixtures.ts";
import { type ReviewItem, toRead } from "../review_codes.ts";
import type { SubjectKind } from "../store/lock.ts";
import { dayOf } from "../store/snapshot.ts";
import type {
  Fixture,
  SkillChange,
  SkillFinding,
  SkillFolderReport,
  SkillReport,
  Strictness,
} from "../types.ts";
import { folderVerdict, sentenceOf, widens } from "../verdict.ts";
import { hasExpired } from "./approvals.ts";
import type { Difference } from "./difference.ts";
import type { FolderComparison } from "./folder.ts";
import type { Comparison } from "./subject.ts";

/** All that a verdict depends on, besides what differs. */
export interface Judging extends Strictness {
  fixtures: readonly Fixture[];
  now: Date;
  /** Exit 0 on a gain that has an approval beside it. */
  allowApproved?: boolean;
}

export function judge(
  comparison: Comparison & { name: string; path: string },
  judging: Judging,
): SkillReport {
  const { differences, review } = comparison, { strict, allowNarrowing, now } = judging;
  const changed = differences.filter(({ minor }) => !minor || strict);
  const drift = changed.filter(({ change }) => widens(change) || !allowNarrowing);
  // Under --strict a note is drift, but one that has a line to read is first of all that.
  const isDrift = drift.some(({ minor }) => !minor || review.length === 0);
  const isExcused = ({ change: { approval } }: Difference): boolean =>
    !!judging.allowApproved && !!approval && !hasExpired(approval, dayOf(now));
  const fails = !drift.every(isExcused) || (review.length > 0 && failsOnReview(judging));

  const notes = differences.filter(({ minor }) => minor && !strict).map(findingOf);
  const findings = [...comparison.findings, ...notes];
  return {
    schemaVersion: 1,
    skillName: comparison.name,
    skillPath: comparison.path,
    checkedAt: now.toISOString(),
    ...byFixture(changed, judging.fixtures),
    exitCode: fails && !judging.allowDrift ? 1 : 0,
    verdict: isDrift ? "drift" : review.length > 0 ? "review" : "pass",
    review,
    findings: findings.map((finding) => omitUndefined({ ...finding, severity: "low" })),
    notes: findings.map(sentenceOf),
  };
}

/** @param general What needs a reader, and belongs to no skill or unit. */
export function judgeFolder(
  { root, subjects, errors, uncovered }: FolderComparison,
  judging: Judging,
  exclude: readonly string[],
  general: readonly ReviewItem[] = [],
): SkillFolderReport {
  const review = general.concat(
    uncovered.map(({ path, error }) =>
      toRead("not-covered", { file: path, message: `not covered by this lock: ${error.message}` })
    ),
  );
  const judgeAll = (wanted: SubjectKind): SkillReport[] =>
    subjects.filter(({ kind }) => kind === wanted)
      .map((subject) => judge({ ...subject, path: join(root, subject.path) }, judging));
  const parts = omitUndefined({
    skills: judgeAll("skill"),
    config: judgeAll("unit"),
    errors: errors.length > 0 ? errors : undefined,
    exclude: exclude.length > 0 ? [...exclude] : undefined,
    review,
  });
  const fails = [...parts.skills, ...parts.config].some(({ exitCode }) => exitCode === 1) ||
    (review.length > 0 && failsOnReview(judging) && !judging.allowDrift);
  return { ...parts, verdict: folderVerdict(parts), exitCode: parts.errors ? 2 : fails ? 1 : 0 };
}

function failsOnReview({ strict, failOn }: Strictness): boolean {
  return strict === true || failOn === "review";
}

function byFixture(
  differences: readonly Difference[],
  fixtures: readonly Fixture[],
): Pick<SkillReport, "results" | "surfaceChanges" | "summary"> {
  const unreported = new Set(differences);
  const results = fixtures.map((fixture): SkillReport["results"][number] => {
    const changes = differences.flatMap((difference) => {
      const change = seenBy(fixture, difference);
      if (change) unreported.delete(difference);
      return change ? [omitUndefined(change)] : [];
    });
    const { id, prompt } = fixture;
    return { id, prompt, verdict: changes.length > 0 ? "DRIFT" : "PASS", changes };
  });
  const drift = results.filter(({ verdict }) => verdict === "DRIFT").length;
  return {
    results,
    surfaceChanges: [...unreported].map(({ change }) => omitUndefined(change)),
    summary: { pass: results.length - drift, drift, total: results.length },
  };
}

/**
 * A difference as one fixture sees it. An entry whose scope left or entered the fixture's
 * `scopeMatches` is removed or added there, and keeps its true direction.
 */
function seenBy(fixture: Fixture, { change, before, after }: Difference): SkillChange | undefined {
  if (!before || !after || before.scope === after.scope) {
    return watches(fixture, change) || watches(fixture, after ?? before ?? change)
      ? change
      : undefined;
  }
  const [was, is] = [watches(fixture, before), watches(fixture, after)];
  if (was === is) return was ? change : undefined;
  return { ...change, kind: is ? "added" : "removed" };
}

function findingOf({ cause, change: { message }, after }: Difference): SkillFinding {
  return { code: cause, message, place: after?.evidence[0] };
}
