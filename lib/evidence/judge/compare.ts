// The one comparison of two snapshots, whatever record version they came from.

import { byCodePoint, sortedUnique } from "../../core/order.ts";
import type { Entry, Snapshot } from "../snapshot/model.ts";
import { markWorkspace, WORKSPACE_MARK } from "../snapshot/workspace.ts";
import { addTo, type Tally } from "../tally.ts";

/** `between-snapshots` is from `begin` to `finish`; `since-finish` is from then to now. */
export type Phase = "between-snapshots" | "since-finish";

/** A file, directory or link that differs. */
export interface FileChange {
  phase: Phase;
  section: "files" | "produced";
  name: string;
  /** The package of the nearest `package.xml` above it, if there is one. */
  package?: string;
  /** The first that applies, in this order. */
  change: "added" | "removed" | "kind" | "target" | "content" | "mode";
}

/** A variable that differs. `null` is unset. */
export interface EnvironmentChange {
  phase: Phase;
  section: "environment";
  name: string;
  change: "value";
  before: string | null;
  after: string | null;
  /** For a list of paths, the entries that came. With `went` empty too, only the order changed. */
  came?: string[];
  went?: string[];
}

export type Change = FileChange | EnvironmentChange;

export interface Comparison {
  files: FileChange[];
  environment: EnvironmentChange[];
  /** Files with the same content, whose mtime or inode moved. */
  touched: Tally;
  /** The earlier snapshot's files, and how many of them are gone. */
  fileCount: number;
  filesRemoved: number;
}

/** Compares in one pass over both snapshots, holding only what differs. */
export function compare(
  phase: Phase,
  from: Snapshot,
  to: Snapshot,
  portable: boolean,
  section: FileChange["section"] = "files",
): Comparison {
  const result: Comparison = {
    files: [],
    environment: compareEnvironments(phase, from, to, portable),
    touched: { count: 0, examples: [] },
    fileCount: 0,
    filesRemoved: 0,
  };
  if (from.digest !== undefined && from.digest === to.digest) return result;
  const sameTarget = (a: string, b: string): boolean =>
    portable ? markWorkspace(a, from.roots) === markWorkspace(b, to.roots) : a === b;
  pairUp(from.entries(), to.entries(), (name, was, now) => {
    const change = classify(was, now, portable, sameTarget);
    if (change) result.files.push({ phase, section, name, change });
    if (was?.sha256 === undefined) return;
    result.fileCount++;
    if (!now) result.filesRemoved++;
    else if (was.sha256 === now.sha256 && was.stamp && now.stamp && was.stamp !== now.stamp) {
      addTo(result.touched, name);
    }
  });
  return result;
}

function classify(
  was: Entry | undefined,
  now: Entry | undefined,
  portable: boolean,
  sameTarget: (was: string, now: string) => boolean,
): FileChange["change"] | undefined {
  if (!was || !now) {
    // A directory that holds anything comes and goes with it, so this spares only empty ones.
    if (portable && (was ?? now)?.kind === "directory") return undefined;
    return was ? "removed" : "added";
  }
  if (was.kind !== now.kind) return "kind";
  if (was.target !== undefined && !sameTarget(was.target, now.target ?? "")) return "target";
  if (was.sha256 !== now.sha256 || was.leadsTo !== now.leadsTo) return "content";
  return comparedMode(was, portable) === comparedMode(now, portable) ? undefined : "mode";
}

function comparedMode({ mode = 0, sha256 }: Entry, portable: boolean): number {
  if (!portable) return mode;
  return sha256 === undefined ? 0 : mode & 0o100;
}

/** All that `compare` looks at, as text. Snapshots that give the same text have no difference. */
export function* comparedText(snapshot: Snapshot, portable: boolean): Generator<string> {
  for (const entry of snapshot.entries()) {
    const { path, kind, sha256, leadsTo, target = "" } = entry;
    if (portable && kind === "directory") continue;
    const text = portable && target ? markWorkspace(target, snapshot.roots) : target;
    const mode = comparedMode(entry, portable);
    yield `${path}\0${kind} ${mode} ${sha256 ?? leadsTo} ${text.length} ${text}`;
  }
}

/** Visits each path of two sorted streams once, with its entry in either. */
function pairUp(
  left: Iterable<Entry>,
  right: Iterable<Entry>,
  visit: (path: string, left: Entry | undefined, right: Entry | undefined) => void,
): void {
  const rest = right[Symbol.iterator]();
  const advance = (): Entry | undefined => rest.next().value;
  try {
    let other = advance();
    for (const entry of left) {
      for (; other && byCodePoint(other.path, entry.path) < 0; other = advance()) {
        visit(other.path, undefined, other);
      }
      const match = other?.path === entry.path ? other : undefined;
      visit(entry.path, entry, match);
      if (match) other = advance();
    }
    for (; other; other = advance()) visit(other.path, undefined, other);
  } finally {
    rest.return?.();
  }
}

type Settings = Pick<Snapshot, "roots" | "environment">;

export function compareEnvironments(
  phase: Phase,
  from: Settings,
  to: Settings,
  portable: boolean,
): EnvironmentChange[] {
  const comparable = (value: string | null, { roots }: Settings): string | null =>
    portable && value ? markWorkspace(value, roots) : value;
  const listed = (list: string | null): Set<string> =>
    new Set(
      list?.split(":").filter(Boolean).map((path) =>
        path.replace(WORKSPACE_MARK, to.roots[0] ?? "")
      ),
    );

  return sortedUnique([...from.environment.keys(), ...to.environment.keys()]).flatMap((name) => {
    const before = from.environment.get(name) ?? null, after = to.environment.get(name) ?? null;
    const was = comparable(before, from), now = comparable(after, to);
    if (was === now) return [];
    const change: EnvironmentChange = {
      phase,
      section: "environment",
      name,
      change: "value",
      before,
      after,
    };
    const isHidden = [before, after].some((value) => value?.startsWith("sha256:"));
    if (!name.endsWith("PATH") || isHidden) return [change];
    const old = listed(was), current = listed(now);
    const came = [...current].filter((path) => !old.has(path));
    return [{ ...change, came, went: [...old].filter((path) => !current.has(path)) }];
  });
}
