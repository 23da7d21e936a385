// Sets the three planes of one supplied input side by side, and judges them.

import { quote } from "../../core/errors.ts";
import { HANDOFFS } from "../folder.ts";
import { type LineRange, mergeRanges } from "../ranges.ts";
import { type Claim, flawOf, isText, latestClaim, modeOf } from "../reported/claims.ts";
import { isAutomatic } from "../supplied/records.ts";
import { isSameVersion, type Supply, versionAt, type Versions } from "../supplied/supplies.ts";
import type { Activity } from "./access.ts";
import { judgeBackfill } from "./backfill.ts";
import { deliveryOf, describeSupply } from "./delivery.ts";
import type { Facts } from "./gather.ts";
import { judgeReading, judgeRequired } from "./reading.ts";
import { type AuditedInput, finding, type HandoffFinding, type Verdict } from "./report.ts";

export function judgeInput(
  versions: Versions,
  claims: readonly Claim[],
  facts: Facts,
  activity: Activity,
): { input: AuditedInput; findings: HandoffFinding[]; isProvisional: boolean } {
  const claim = latestClaim(claims);
  const supply = versionAt(versions, claim ?? {});
  const required = requirementOf(versions);
  const delivery = deliveryOf(supply, facts, activity);
  const { events, lines, doubted, byAgent } = delivery;
  const input: AuditedInput = {
    ref: supply.ref,
    supplied: { ...describeSupply(supply, facts), ...required && { required: required.lines } },
    observed: facts.log ? { events, lines, ...doubted.length > 0 && { uncertain: true } } : null,
    ...byAgent.length > 0 && { observed_by: byAgent },
    reported: claim?.fields ?? null,
  };
  const needsClaim = !required && !isAutomatic(facts.handoffs);
  const verdicts: Verdict[] = [
    facts.claims && needsClaim && !claim
      ? ["unattested-consumption", "No response makes a claim about it"]
      : undefined,
    claim && judgeValidity(claim, supply, versions, facts),
    claim && judgeUnreviewed(claim),
    facts.log && judgeReading(input, delivery),
    facts.log && required &&
    judgeRequired(required.lines, deliveryOf(required.supply, facts, activity)),
    judgeBackfill(versions, claims, facts, activity),
    judgeChange(supply, versions, facts),
  ];
  const findings = verdicts.flatMap((found) =>
    found ? finding(found[0], supply.ref, found[1], found[2]) : []
  );
  return { input, findings, isProvisional: delivery.isProvisional };
}

/** The newest version that had to be read, with all the lines that any handoff required of it. */
function requirementOf(versions: Versions): { supply: Supply; lines: LineRange[] } | undefined {
  const supply = versions.findLast(({ required }) => required);
  if (!supply) return undefined;
  const same = versions.filter((version) => isSameVersion(version, supply));
  return { supply, lines: mergeRanges(same.flatMap(({ required }) => required ?? [])) };
}

function judgeValidity(claim: Claim, supply: Supply, versions: Versions, facts: Facts): Verdict {
  const { fields } = claim;
  const mode = modeOf(fields);
  const prior = fields.prior_handoff_id;
  const invalid = (problem: string): Verdict => [
    "invalid-attestation",
    `The claim in ${quote(claim.response)} is not valid: ${problem}`,
  ];
  const flaw = flawOf(fields);
  if (flaw) return invalid(flaw);
  if (fields.hash_verified === false) return invalid("it says that the hash did not hold");
  if (mode !== "reused_prior" || !isText(prior)) return undefined;
  const isPrior = (other: Supply): boolean =>
    other.handoff.id === prior && (!other.digest || !supply.digest || isSameVersion(other, supply));
  if (versions.some(isPrior) || facts.supplies.byFile.get(supply.file)?.some(isPrior)) return;
  return invalid(`${quote(prior)} is no handoff of this same version`);
}

function judgeUnreviewed({ fields }: Claim): Verdict {
  if (fields.mode === "integrity_check_only") {
    return ["supplied-unreviewed", "The worker claims to have checked only its hash"];
  }
  if (fields.mode !== "not_read") return undefined;
  const reason = isText(fields.reason) ? `: ${quote(fields.reason)}` : "";
  return ["supplied-unreviewed", `The worker says that it did not read it${reason}`];
}

function judgeChange(judged: Supply, versions: Versions, facts: Facts): Verdict {
  const newest = versions.at(-1) ?? judged;
  const now = facts.current.get(newest.file);
  // A bare ref with a version that cannot be compared may never have been a file.
  if (now === "absent" && (newest.digest ?? newest.path) !== undefined) {
    return ["input-changed", "The file no longer exists"];
  }
  if (now && now !== "absent" && newest.digest && now.version !== newest.digest) {
    return ["input-changed", "The file no longer has the supplied version"];
  }
  if (isSameVersion(judged, newest)) return undefined;
  const record = `${HANDOFFS}/${newest.handoff.name}`;
  return ["input-changed", `The claim is about an older version than the one in ${record}`];
}
