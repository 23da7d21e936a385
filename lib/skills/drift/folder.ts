// Pairs the skills and units of a folder with their earlier selves, and compares each pair.

import { attempt, WaybillError } from "../../core/errors.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, isWithin, join } from "../../core/paths.ts";
import type { Lock, Locked, SubjectKind } from "../store/lock.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { SkillFailure, SkillFinding } from "../types.ts";
import { hasExpired } from "./approvals.ts";
import type { Policy } from "./policy.ts";
import { ABSENT, compareVersions, type Comparison } from "./subject.ts";
import { type FolderVersion, type Member, readAlike, type Reading } from "./versions.ts";

export interface Compared extends Comparison {
  kind: SubjectKind;
  /** Relative to the folder. */
  path: string;
  name: string;
  /** Where the older side had it. */
  oldPath?: string;
  /** The newer side, unless it is gone or was not scanned. */
  snapshot?: Snapshot;
  /** Remarks on how the newer side was read. They are in `findings` too. */
  remarks: readonly SkillFinding[];
}

/** The paths of the failures are as a user would type them. */
export interface FolderComparison {
  root: string;
  subjects: Compared[];
  errors: SkillFailure[];
  /** What could not be read, and the older side's rules never opened. */
  uncovered: SkillFailure[];
}

/** The lock of each side, for its approvals. */
export interface Locks {
  before?: Lock;
  after?: Lock;
}

export interface Terms {
  policy: Policy;
  /** As `YYYY-MM-DD`. */
  today: string;
  locks: Locks;
  /** Whether the skill at a path has the same bytes on both sides, where that can be told. */
  isUntouched?(path: string): boolean;
  /** The snapshots are all that is wanted, so nothing is compared. */
  onlyScans?: boolean;
  progress(describe: () => string): void;
}

/** A member with what was read of it. */
type Opened = Omit<Member, "read"> & { reading: Reading };

export function subjectKey({ kind, path }: { kind: SubjectKind; path: string }): string {
  return `${kind} ${path}`;
}

export function bySubject(lock: Lock | undefined): ReadonlyMap<string, Locked> {
  return new Map(lock?.subjects.map((subject) => [subjectKey(subject), subject]));
}

/** Only what is added, moved or removed stays in memory. What cannot be read hides nothing else. */
export function compareFolders(
  older: FolderVersion,
  newer: FolderVersion,
  terms: Terms,
): FolderComparison {
  const pairing = new Pairing(older, newer, terms);
  const earlier = new Map(
    older.members.filter(({ path }) => !newer.isExcluded?.(path)).map((m) => [subjectKey(m), m]),
  );
  const added: Member[] = [];
  for (const [index, member] of newer.members.entries()) {
    terms.progress(() => `Comparing ${index + 1} of ${newer.members.length}`);
    const twin = earlier.get(subjectKey(member));
    earlier.delete(subjectKey(member));
    if (!twin) added.push(member);
    else pairing.compareTwins(twin, member);
  }

  const unpaired = (members: Member[], side: FolderVersion, other: FolderVersion): Member[] =>
    members.filter(({ path, since }) =>
      since > side.rules || !other.failures.some((failure) => isWithin(failure.path, path))
    );
  const gone = new Set(
    unpaired([...earlier.values()], older, newer).flatMap((m) => pairing.open(older, m) ?? []),
  );
  const movable = new Map([...gone].filter(isNamed).map((before) => [moveKey(before), before]));
  for (const [index, member] of unpaired(added, newer, older).entries()) {
    terms.progress(() => `Scanning ${index + 1} of ${added.length}`);
    const after = pairing.open(newer, member), moved = after && movable.get(moveKey(after));
    if (after) pairing.compare(moved && gone.delete(moved) ? moved : undefined, after);
  }
  for (const before of gone) pairing.compare(before, undefined);
  return pairing.finish();
}

/** A skill or unit that states its own name keeps its history when it moves. */
function moveKey({ kind, path, reading }: Opened): string {
  return `${kind === "skill" ? basename(path) : ""}/${reading.name}`;
}

function isNamed({ reading }: Opened): boolean {
  return !/^(?:skill|memory)$/i.test(reading.name);
}

class Pairing {
  private readonly result: FolderComparison;
  private readonly failed = new Set<string>();
  private readonly locked: Record<keyof Locks, ReadonlyMap<string, Locked>>;

  constructor(
    private readonly older: FolderVersion,
    private readonly newer: FolderVersion,
    private readonly terms: Terms,
  ) {
    this.result = { root: newer.root, subjects: [], errors: [], uncovered: [] };
    this.locked = { before: bySubject(terms.locks.before), after: bySubject(terms.locks.after) };
    for (const side of [older, newer]) {
      for (const failure of side.failures) this.fail(side, failure, failure.since);
    }
  }

  open(side: FolderVersion, member: Member, read = attempt(member.read)): Opened | undefined {
    const reading = this.unlessFailed(side, member, read);
    for (const failure of reading?.failures ?? []) this.fail(side, failure, member.since);
    return reading && { ...member, reading };
  }

  /** Compares a member with the one that had its path. A broken skill fails only a change to it. */
  compareTwins(twin: Member, member: Member): void {
    const { kind, path } = member, { policy, isUntouched } = this.terms;
    const read = attempt(member.read);
    const mayBeSkipped = read instanceof WaybillError && kind === "skill" &&
      policy.deny.length === 0;
    if (mayBeSkipped && attempt(twin.read) instanceof WaybillError && isUntouched?.(path)) {
      const message = `its files did not change, so it was not scanned. ${read.message}`;
      const findings = [{ code: "not-scanned", message }];
      this.result.subjects.push({
        kind,
        path,
        name: path,
        remarks: [],
        findings,
        differences: [],
        review: [],
      });
      return;
    }
    const before = this.open(this.older, twin), after = this.open(this.newer, member, read);
    if (before && after) this.compare(before, after);
  }

  compare(before: Opened | undefined, after: Opened | undefined): void {
    const subject = after ?? before;
    if (!subject) return;
    const { kind, path, reading: { name } } = subject, { policy, today } = this.terms;
    const isUnlisted = !before && subject.since > this.older.rules;
    const remarks = after?.reading.findings ?? [];
    const findings = [...isUnlisted ? [] : placeRemark(subject, before, after), ...remarks];
    const unchanged = {
      kind,
      path,
      name,
      oldPath: before?.path,
      remarks,
      findings,
      differences: [],
      review: [],
    };
    const locked = {
      before: before && this.locked.before.get(subjectKey(before)),
      after: this.locked.after.get(subjectKey(subject)),
    };
    const mayDriftUnchanged = policy.deny.length > 0 ||
      locked.before?.approvals.some((approval) => hasExpired(approval, today));
    if (before && after && !mayDriftUnchanged && readAlike(before.reading, after.reading)) {
      this.result.subjects.push(unchanged);
      return;
    }
    const was = before
      ? this.unlessFailed(this.older, before, attempt(before.reading.scan))
      : ABSENT;
    const is = after ? this.unlessFailed(this.newer, after, attempt(after.reading.scan)) : ABSENT;
    if (!was || !is) return;
    if (this.terms.onlyScans) {
      this.result.subjects.push({ ...unchanged, snapshot: is.snapshot });
      return;
    }
    const isOlder = before && this.older.rules < this.newer.rules;
    const comparison = compareVersions(
      {
        kind,
        path,
        before: was,
        after: is,
        older: isUnlisted ? "unlisted" : isOlder ? "rules" : undefined,
        isPartial: !!after?.reading.failures?.length,
        locked,
      },
      policy,
      today,
    );
    this.result.subjects.push({
      ...unchanged,
      ...comparison,
      findings: [...findings, ...comparison.findings],
      snapshot: after && is.snapshot,
    });
  }

  finish(): FolderComparison {
    const byPath = (a: { path: string }, b: { path: string }): number =>
      byCodePoint(a.path, b.path);
    this.result.subjects.sort(byPath);
    this.result.errors.sort(byPath);
    return this.result;
  }

  private unlessFailed<T>(
    side: FolderVersion,
    member: Omit<Member, "read">,
    done: T | WaybillError,
  ): T | undefined {
    if (!(done instanceof WaybillError)) return done;
    this.fail(side, { path: member.path, error: done.toJSON() }, member.since);
  }

  /** What older rules never opened must not turn their lock red, even by being broken. */
  private fail({ root }: FolderVersion, { path, error }: SkillFailure, since = 1): void {
    const { errors, uncovered } = this.result;
    const list = since > this.older.rules ? uncovered : errors;
    const failure = { path: join(root, path), error }, key = JSON.stringify(failure);
    // Both sides often fail alike.
    if (!this.failed.has(key)) list.push(failure);
    this.failed.add(key);
  }
}

function placeRemark({ kind }: Opened, before?: Opened, after?: Opened): SkillFinding[] {
  if (!before) return [{ code: "skill-new", message: `this ${kind} is new` }];
  if (!after) return [{ code: "skill-gone", message: `this ${kind} is gone` }];
  if (before.path === after.path) return [];
  return [{ code: "skill-moved", message: `moved from ${before.path}` }];
}
