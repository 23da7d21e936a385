// Sets the three planes of one supplied input side by side, and judges them.

import { quote } from "../../core/errors.ts";
import { isBefore } from "../../core/moment.ts";
import { isWithin, relative } from "../../core/paths.ts";
import { HANDOFFS } from "../folder.ts";
import { isDoubtful, type LoggedEvent, showsRead } from "../observed/events.ts";
import { clampRanges, formatRanges, type LineRange, subtractRanges } from "../ranges.ts";
import { type Claim, claimsUse, flawOf, isText, latestClaim, modeOf } from "../reported/claims.ts";
import { type Handoff, isAutomatic } from "../supplied/records.ts";
import { isSameVersion, type Supply, versionAt, type Versions } from "../supplied/supplies.ts";
import type { Activity } from "./access.ts";
import type { Facts } from "./gather.ts";
import { type AuditedInput, claimedLines, finding, type HandoffFinding } from "./report.ts";

/** A finding, before it is given the input's ref. */
type Verdict = [code: HandoffFinding["code"], message: string, missing?: LineRange[]] | undefined;

export function judgeInput(
  versions: Versions,
  claims: readonly Claim[],
  facts: Facts,
  activity: Activity,
): { input: AuditedInput; findings: HandoffFinding[] } {
  const claim = latestClaim(claims), supply = versionAt(versions, claim ?? {});
  const ofFile = facts.supplies.byFile.get(supply.file) ?? versions;
  const concerns = (event: LoggedEvent): boolean =>
    event.version
      ? event.version === supply.digest
      : isSameVersion(versionAt(ofFile, event), supply);
  const events = activity.eventsOf(supply.file).filter(concerns);
  const required = versions.findLast((version) => version.required)?.required;
  const supplied = { ...describeSupply(supply, facts), ...required && { required } };
  const needsClaim = !required && !isAutomatic(facts.handoffs);
  const uncertain = activity.isInDoubt(supply.file) ||
    events.some((event) => isDoubtful(event) || (event.access === "read" && !event.ranges));
  const lines = clampRanges(
    events.flatMap(({ ranges }) => ranges ?? []),
    supplied.lines ?? Infinity,
  );
  const input: AuditedInput = {
    ref: supply.ref,
    supplied,
    observed: facts.events ? { events: events.length, lines, ...uncertain && { uncertain } } : null,
    reported: claim?.fields ?? null,
  };
  const verdicts: Verdict[] = [
    facts.claims && needsClaim && !claim
      ? ["unattested-consumption", "No response makes a claim about it"]
      : undefined,
    claim && judgeValidity(claim, supply, versions, facts),
    claim && judgeUnreviewed(claim),
    judgeReading(input, events),
    judgeRequired(input),
    judgeBackfill(versions, claims, facts, activity),
    judgeChange(supply, versions, facts),
  ];
  const findings = verdicts.flatMap((found) =>
    found
      ? { ...finding(found[0], supply.ref, found[1]), ...found[2] && { missing: found[2] } }
      : []
  );
  return { input, findings };
}

/** Others' records have no line count, so the file gives it unless it is known to have changed. */
function describeSupply(supply: Supply, facts: Facts): AuditedInput["supplied"] {
  const found = facts.current.get(supply.file), { handoff } = supply;
  const now = found === "absent" || (supply.digest && supply.digest !== found?.version)
    ? undefined
    : found;
  return {
    path: supply.path ?? supply.ref,
    version: supply.version ?? null,
    size: supply.size ?? now?.size ?? null,
    lines: supply.lines ?? now?.lines ?? null,
    handoff_id: handoff.id ?? null,
    sequence: handoff.sequence,
    dispatched_at: handoff.dispatchedAt ?? null,
  };
}

function judgeValidity(claim: Claim, supply: Supply, versions: Versions, facts: Facts): Verdict {
  const { fields } = claim, mode = modeOf(fields), prior = fields.prior_handoff_id;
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

function judgeReading(input: AuditedInput, events: readonly LoggedEvent[]): Verdict {
  const { supplied, observed, reported } = input, mode = reported && modeOf(reported);
  if (!observed) return undefined;
  const isEmpty = supplied.lines === 0;
  const wasRead = events.some((event) => isEmpty ? event.access === "read" : showsRead(event));
  if (mode === "not_read" && wasRead) {
    const extent = observed.lines.length > 0 ? `${named(observed.lines)} delivered` : "a read";
    return ["understated-scope", `It is claimed as not read, but the host shows ${extent}`];
  }
  if (mode !== "full" && mode !== "partial") return undefined;

  const claimed = claimedLines(input);
  // Without a line count, a full review still takes in every line up to the last one delivered.
  const isOpenEnded = mode === "full" && !claimed;
  const wanted: LineRange[] = isOpenEnded ? [[1, observed.lines.at(-1)?.[1] ?? 1]] : claimed ?? [];
  const missing = subtractRanges(wanted, observed.lines);
  if (wasRead && missing.length === 0) {
    if (!isOpenEnded) return undefined;
    return [
      "unconfirmed-claim",
      "It is claimed in full, but the length of that version is unknown",
    ];
  }
  if (observed.uncertain) {
    const subject = observed.lines.length > 0 ? named(missing) : "a read";
    const cause = "an opaque call, or a read of unknown extent, may account for it";
    return [
      "unconfirmed-claim",
      `It is claimed as ${mode}; the host does not show ${subject}, but ${cause}`,
    ];
  }
  if (!wasRead) {
    return [
      "unverified-reading-claim",
      `It is claimed as ${mode}, but the host shows no read of it`,
    ];
  }
  return [
    "overstated-scope",
    `It is claimed as ${mode}, but the host never delivered ${named(missing)}`,
  ];
}

function judgeRequired({ supplied, observed }: AuditedInput): Verdict {
  const missing = observed ? subtractRanges(supplied.required ?? [], observed.lines) : [];
  if (missing.length === 0) return undefined;
  return [
    "required-unread",
    `It had to be read, but the host does not show ${named(missing)} delivered`,
    missing,
  ];
}

function named(ranges: readonly LineRange[]): string {
  const isOne = ranges.length === 1 && ranges[0]?.[0] === ranges[0]?.[1];
  return `${isOne ? "line" : "lines"} ${formatRanges(ranges)}`;
}

function judgeBackfill(
  versions: Versions,
  claims: readonly Claim[],
  facts: Facts,
  activity: Activity,
): Verdict {
  const late = ({ name }: Handoff, after: string): Verdict => [
    "backfilled-handoff",
    `${HANDOFFS}/${name} supplied it only after ${after}`,
  ];
  for (const supply of versions) {
    const { file, handoff } = supply;
    if (facts.supplies.byFile.get(file)?.[0].handoff !== handoff) continue;
    const wasClaimed = supply.wasClaimed ||
      claims.some((claim) => claimsUse(claim) && isBefore(claim.moment, handoff.moment));
    if (supply === versions[0] && wasClaimed) {
      return late(handoff, "the worker claimed to have used it");
    }
    const wasRead = supply.wasRead ||
      activity.eventsOf(file).some((e) => showsRead(e) && isBefore(e.moment, handoff.moment));
    const inside = isWithin(facts.root, file) ? relative(facts.root, file) : undefined;
    if (wasRead && !activity.isExempt({ file, inside }, handoff)) {
      return late(handoff, "it was read");
    }
  }
  return undefined;
}

function judgeChange(judged: Supply, versions: Versions, facts: Facts): Verdict {
  const newest = versions.at(-1) ?? judged, now = facts.current.get(newest.file);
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
