// Approvals: gains that someone accepted into a lock, each with a reason and perhaps a last day.

import { omitUndefined } from "../../core/json.ts";
import { type Capability, describe, identity } from "../capability.ts";
import type { Locked, LockedApproval } from "../store/lock.ts";
import type { Approval } from "../types.ts";
import { compareDeep } from "./compare.ts";
import { differ, type Difference, isGain } from "./difference.ts";

type Subject = Omit<LockedApproval, keyof Approval>;

/** What an approval of this gain is for: the new entry, or the restriction that went. */
export function subjectOf({ before, after, change }: Difference): Subject {
  const { tool, detail } = after ?? before ?? change;
  return omitUndefined({ tool, detail, lifted: after ? undefined : true });
}

export function keyOf(subject: Subject): string {
  return `${subject.lifted ? "-" : "+"}${identity(subject)}`;
}

export function hasExpired({ until }: Approval, today: string): boolean {
  return until !== undefined && until < today;
}

/** The approvals whose gain the skill still has. */
export function stillApplying(
  approvals: readonly LockedApproval[],
  capabilities: readonly Capability[],
): LockedApproval[] {
  const present = new Set(approvals.length > 0 ? capabilities.map(identity) : []);
  return approvals.filter((approval) => present.has(identity(approval)) !== !!approval.lifted);
}

/**
 * An approval is for a gain as it was then. It does not stretch to a later gain of the same entry,
 * such as an example that became a script.
 *
 * @param since What differs from the lock that has the approvals.
 */
export function notOutgrown(
  approvals: readonly LockedApproval[],
  since: readonly Difference[],
): LockedApproval[] {
  const outgrown = new Set(since.filter(isGain).map((gain) => keyOf(subjectOf(gain))));
  return approvals.filter((approval) => !outgrown.has(keyOf(approval)));
}

/** The lock holds an approved gain like any capability, so only its approval can make it drift again. */
export function expiredGains(
  approvals: readonly LockedApproval[],
  capabilities: readonly Capability[],
  today: string,
): Difference[] {
  const expired = approvals.filter((approval) => hasExpired(approval, today));
  const entries = new Map(expired.length > 0 ? capabilities.map((e) => [identity(e), e]) : []);
  return stillApplying(expired, capabilities).map((approval) => {
    const { tool, detail, until, reason } = approval, after = entries.get(identity(approval));
    const before: Capability = {
      tool,
      detail,
      source: "declared",
      strength: "grant",
      evidence: [],
    };
    const what = `${after ? "" : "the removal of "}${describe(approval)}`;
    const message = `approval ended on ${until}: ${what} (it was for: ${reason})`;
    return differ("approval-expired", after ? { after } : { before }, message);
  });
}

/**
 * Sets each gain's approval beside it. Nothing approves what the policy denies.
 *
 * @param locked The skill or unit in the newer side's lock.
 * @param capabilities All that the newer side has.
 */
export function withApprovals(
  differences: readonly Difference[],
  locked: Locked | undefined,
  capabilities: readonly Capability[],
): readonly Difference[] {
  if (!locked?.approvals.length) return differences;
  const sinceLock = compareDeep(locked.snapshot.capabilities, capabilities);
  const approvals = notOutgrown(locked.approvals, sinceLock);
  const byKey = new Map(approvals.map((approval) => [keyOf(approval), approval]));
  return differences.map((difference) => {
    const isApprovable = isGain(difference) && difference.cause !== "denied";
    const found = isApprovable && byKey.get(keyOf(subjectOf(difference)));
    if (!found) return difference;
    const approval = omitUndefined({ reason: found.reason, by: found.by, until: found.until });
    return { ...difference, change: { ...difference.change, approval } };
  });
}
