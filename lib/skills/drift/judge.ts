// Turns differences into a report, fixture by fixture.

import { omitUndefined } from "../../core/json.ts";
import type { Difference } from "./compare.ts";
import { watches } from "../evolveguard/fixtures.ts";
import type { Fixture, Policy, SkillChange, SkillFinding, SkillReport } from "../types.ts";

/** Everything that a report is made from. */
export interface Comparison {
  name: string;
  path: string;
  fixtures: readonly Fixture[];
  differences: readonly Difference[];
  /** Remarks on how the skill was read. They are never drift. */
  findings: readonly SkillFinding[];
}

export function judge(comparison: Comparison, policy: Policy, now: Date): SkillReport {
  const { differences, fixtures } = comparison;
  const drift = differences.filter(({ minor }) => !minor || policy.strict);
  const small = differences.filter(({ minor }) => minor && !policy.strict);
  const findings = [...comparison.findings, ...small.map(findingOf)];
  const reported = new Set<Difference>();
  const results = fixtures.map((fixture): SkillReport["results"][number] => {
    const changes = drift.flatMap((difference) => {
      const change = seenBy(fixture, difference);
      if (change) reported.add(difference);
      return change ? [omitUndefined(change)] : [];
    });
    const { id, prompt } = fixture;
    return { id, prompt, verdict: changes.length > 0 ? "DRIFT" : "PASS", changes };
  });
  const drifted = results.filter(({ verdict }) => verdict === "DRIFT").length;
  const fails = drift.some(({ change }) =>
    change.direction === "widened" || !policy.allowNarrowing
  );
  return {
    schemaVersion: 1,
    skillName: comparison.name,
    skillPath: comparison.path,
    checkedAt: now.toISOString(),
    results,
    surfaceChanges: drift.filter((d) => !reported.has(d)).map(({ change }) =>
      omitUndefined(change)
    ),
    summary: { pass: results.length - drifted, drift: drifted, total: results.length },
    exitCode: fails && !policy.allowDrift ? 1 : 0,
    findings,
    notes: findings.map(sentenceOf),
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

function findingOf({ change: { code, message }, after }: Difference): SkillFinding {
  return omitUndefined({ code, message, place: after?.evidence[0] });
}

export function sentenceOf({ message, place }: SkillFinding): string {
  return place ? `${message} (${place.file}:${place.line})` : message;
}

/** Each change of a report once, however many fixtures saw it, with what widened first. */
export function changesOf(report: SkillReport): SkillChange[] {
  const all = [...report.results.flatMap(({ changes }) => changes), ...report.surfaceChanges];
  const key = ({ tool, detail, direction }: SkillChange): string =>
    JSON.stringify([tool, detail, direction]);
  const distinct = [...new Map(all.map((change) => [key(change), change])).values()];
  return ["widened", "narrowed"].flatMap((way) => distinct.filter((c) => c.direction === way));
}
