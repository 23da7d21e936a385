// `approve`: accepting some gains of one skill or unit into a lock, and saying why.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { omitUndefined } from "../core/json.ts";
import { dirname, normalize, relative, resolve } from "../core/paths.ts";
import { didYouMean } from "../core/suggest.ts";
import { identity } from "./capability.ts";
import { compareWithLock } from "./check.ts";
import { keyOf, subjectOf } from "./drift/approvals.ts";
import { type Difference, isGain } from "./drift/difference.ts";
import { type Compared, subjectKey } from "./drift/folder.ts";
import { judgeFolder } from "./drift/judge.ts";
import { compilePattern, formatPattern } from "./drift/pattern.ts";
import type { ReviewItem } from "./review_codes.ts";
import { allOf, policyFor, strictnessOf } from "./project_policy.ts";
import { isFolder, listFolder } from "./sources/load.ts";
import { defaultBaseline, writeOutput } from "./store/files.ts";
import { formatLock, type Lock, type Locked, readLock } from "./store/lock.ts";
import { dayOf, isDay, NOTHING } from "./store/snapshot.ts";
import type { Approval, ApprovedSkill } from "./types.ts";
import { widens } from "./verdict.ts";

export interface ApproveSkillOptions extends Approval {
  /** The folder that has the lock. Defaults to the current one. */
  path?: string;
  /** The name of a skill or a unit, or its path where two share a name. */
  skill: string;
  /** `TOOL[:DETAIL]` globs. Without any: all its gains, and its lines to read. */
  capability?: string[];
  /** Defaults to `waybill.lock` in the folder. */
  baseline?: string;
}

const MAX_LISTED = 10;
const ALREADY_LOCKED =
  "The lock has all that it can do. If a gain was recorded without a reason, restore the earlier lock, and approve it then";

/** Changes nothing else in the lock, so all other drift stands. */
export function approveSkill(host: Host, options: ApproveSkillOptions): ApprovedSkill {
  const root = normalize(options.path ?? "."), approval = approvalOf(options, dayOf(host.now()));
  if (!isFolder(host, root)) {
    throw usage(
      `${quote(root)} is a file, and only a lock keeps approvals`,
      "Name the lock's folder",
    );
  }
  const lockPath = options.baseline ?? defaultBaseline(root, true), policy = policyFor(host, root);
  // A missing or broken lock is reported as such, and not as a folder that cannot be locked.
  readLock(host, lockPath);
  return host.withLock(dirname(resolve(host.cwd(), lockPath)), () => {
    const lock = readLock(host, lockPath), exclude = allOf(lock.exclude, policy.exclude);
    const listing = listFolder(host, root, { exclude });
    const { subjects, errors } = compareWithLock(host, lock, listing, policy);
    const typed = relative(resolve(host.cwd(), root), resolve(host.cwd(), options.skill));
    const subject = findSubject(subjects, options.skill, typed, errors[0]?.error.message);
    const isWhole = !options.capability?.length;
    const gains = chooseGains(subject, options.capability ?? []);
    const reviewed = isWhole ? subject.review.filter(({ code }) => code !== "not-covered") : [];
    if (gains.length + reviewed.length === 0) {
      throw usage(`${quote(subject.name)} has nothing to approve`, ALREADY_LOCKED);
    }
    if (gains.length === 0 && approval.until) {
      throw usage(
        `${quote(subject.name)} has no gain, and only a gain can expire`,
        "Leave --until out",
      );
    }

    const updated = withApproval(lock, subject, { gains, reviewed, isWhole }, approval);
    writeOutput(host, lockPath, formatLock(updated), []);
    const judging = { ...strictnessOf({}, policy), fixtures: lock.fixtures, now: host.now() };
    return {
      lockPath,
      name: subject.name,
      approved: gains.map(({ change }) => omitUndefined({ ...change, approval })),
      reviewed,
      remaining: judgeFolder(compareWithLock(host, updated, listing, policy), judging, exclude),
    };
  });
}

function usage(message: string, remedy: string): WaybillError {
  return new WaybillError("usage", message, { remedy });
}

function approvalOf({ reason, by, until }: Approval, today: string): Approval {
  if (!reason.trim()) throw usage("The reason is empty", "Say why the gain is needed");
  if (until !== undefined && !isDay(until)) {
    throw usage(`${quote(until)} is not a date`, `Write it as YYYY-MM-DD, such as ${today}`);
  }
  return omitUndefined({ reason, by, until });
}

/** @param typed `wanted`, read as a path from the current folder and made relative to the lock's. */
function findSubject(
  subjects: readonly Compared[],
  wanted: string,
  typed: string,
  unreadable?: string,
): Compared {
  const isAt = (place: string) => ({ kind, path }: Compared): boolean =>
    path === place || (kind === "skill" && path === normalize(`${place}/SKILL.md`));
  const hasNews = ({ differences, review }: Compared): boolean =>
    differences.some(isGain) || review.length > 0;
  const named = subjects.filter(({ name }) => name === wanted);
  const placed = [normalize(wanted), typed].map((place) => subjects.filter(isAt(place)));
  const found = [named, ...placed].find((list) => list.length > 0) ?? [];
  // A plugin and its only skill often share a name.
  const [first, ...others] = found.some(hasNews) ? found.filter(hasNews) : found.slice(0, 1);
  if (first && others.length === 0) return first;
  if (first) {
    const paths = [first, ...others].slice(0, MAX_LISTED).map(({ path }) => quote(path)).join(", ");
    throw usage(`${quote(wanted)} fits several skills or units`, `Give --skill one of ${paths}`);
  }
  const hint = didYouMean(wanted, subjects.map(({ name }) => name));
  throw new WaybillError("not-found", `There is no readable skill or unit ${quote(wanted)}`, {
    remedy: hint + (unreadable ?? "`waybill skill check` names each one that changed"),
  });
}

function chooseGains({ name, differences }: Compared, patterns: readonly string[]): Difference[] {
  const gains = differences.filter(isGain), chosen = new Set(patterns.length > 0 ? [] : gains);
  for (const pattern of patterns.map(compilePattern)) {
    const matched = gains.filter((g) => pattern.matches(g.change) || pattern.matches(subjectOf(g)));
    for (const gain of matched) chosen.add(gain);
    if (matched.length > 0) continue;
    const listed = gains.slice(0, MAX_LISTED).map(({ change }) => quote(formatPattern(change)));
    throw usage(
      `${quote(name)} has no gain that fits ${quote(pattern.text)}`,
      listed.length > 0 ? `Its gains include ${listed.join(", ")}` : ALREADY_LOCKED,
    );
  }
  const denied = [...chosen].find(({ cause }) => cause === "denied");
  if (!denied) return [...chosen];
  throw new WaybillError("conflict", `Cannot approve what is ${denied.change.message}`, {
    remedy: "Take it out of the skill, or change `deny` in waybill.json",
  });
}

interface Accepted {
  gains: readonly Difference[];
  reviewed: readonly ReviewItem[];
  /** Whether to accept what only needed a reader too, such as a script that changed. */
  isWhole: boolean;
}

function withApproval(
  lock: Lock,
  { kind, path, oldPath = path, name, differences, snapshot: now = NOTHING }: Compared,
  { gains, reviewed, isWhole }: Accepted,
  approval: Approval,
): Lock {
  const old = lock.subjects.find((one) => subjectKey(one) === subjectKey({ kind, path: oldPath }));
  const { snapshot = NOTHING, approvals = [] } = old ?? {};
  const present = new Set(now.capabilities);
  const slight = differences.filter(({ minor, change, after }) =>
    isWhole && minor && widens(change) && after && present.has(after)
  );
  const taken = [...gains, ...slight];
  const replaced = new Set(
    taken.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()).map(identity),
  );
  const capabilities = [
    ...snapshot.capabilities.filter((entry) => !replaced.has(identity(entry))),
    ...taken.flatMap(({ after }) => after ?? []),
  ];
  const added = [
    ...gains.map((gain) => ({ ...subjectOf(gain), ...approval })),
    ...reviewed.map(({ code, file }) => ({
      tool: code,
      detail: file,
      reason: approval.reason,
      by: approval.by,
    })),
  ];
  const subject: Locked = {
    kind,
    path,
    name,
    snapshot: { ...isWhole ? now : snapshot, capabilities },
    approvals: [...new Map([...approvals, ...added].map((one) => [keyOf(one), one])).values()],
  };
  return { ...lock, subjects: [...lock.subjects.filter((one) => one !== old), subject] };
}
