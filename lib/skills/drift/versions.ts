// The two sides of a comparison. Files and a lock look alike here, except that a lock has no text.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Contents, Gathered, Skill } from "../sources/gathered.ts";
import type { Listing } from "../sources/load.ts";
import type { Lock, SubjectKind } from "../store/lock.ts";
import { RULES_VERSION, type Snapshot, snapshotOf } from "../store/snapshot.ts";
import type { DeepSurface, SkillFailure } from "../types.ts";

/** One version of a skill or unit, scanned. */
export interface Version {
  snapshot: Snapshot;
  texts?: Contents["texts"];
  /** Where its settings stand. */
  settings?: DeepSurface["settings"];
}

/** One version, read and not yet scanned. */
export interface Reading extends Partial<Contents> {
  name: string;
  scan(): Version;
}

export interface Member {
  kind: SubjectKind;
  path: string;
  /** The rules that first listed it. */
  since: number;
  read(): Reading;
}

/** Each `path` in it is relative to `root`. */
export interface FolderVersion {
  root: string;
  rules: number;
  members: readonly Member[];
  failures: readonly (SkillFailure & { since?: number })[];
  isExcluded?(path: string): boolean;
}

export function versionOf(host: Pick<Host, "sha256">, { deep, texts }: Skill): Version {
  return { snapshot: snapshotOf(host, deep, texts), texts, settings: deep.settings };
}

export function fromListing(host: Pick<Host, "sha256">, listing: Listing): FolderVersion {
  const reading = (gathered: Gathered): Reading => ({
    ...gathered,
    scan: () => versionOf(host, gathered.scan()),
  });
  const members = listing.subjects.map(({ gather, ...subject }) => ({
    ...subject,
    read: () => reading(gather()),
  }));
  return { ...listing, rules: RULES_VERSION, members };
}

export function fromLock(root: string, { rules, subjects }: Lock): FolderVersion {
  const members = subjects.map(({ kind, path, name, snapshot }) => ({
    kind,
    path,
    since: 1,
    read: () => ({ name, scan: () => ({ snapshot }) }),
  }));
  return { root, rules, members, failures: [] };
}

/** Finding nothing, on any side, is never a pass. */
export function requireSome(...sides: readonly FolderVersion[]): void {
  if (sides.some(({ members, failures }) => members.length + failures.length > 0)) return;
  throw new WaybillError("not-found", `Found no skill below ${quote(sides.at(-1)?.root ?? ".")}`, {
    remedy:
      "Name a folder that holds a SKILL.md, a subagent, a command, a plugin or a host's settings",
  });
}

/** Whether both were read from files that are the same, so that scanning them would show nothing. */
export function readAlike(a: Reading, b: Reading): boolean {
  const isSame = (x?: ReadonlyMap<string, string>, y?: ReadonlyMap<string, string>): boolean =>
    !!x && !!y && x.size === y.size && [...x].every(([key, value]) => y.get(key) === value);
  return isSame(a.texts, b.texts) && isSame(a.digests, b.digests);
}
