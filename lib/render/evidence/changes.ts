// Groups a record's changes so that a few real ones stand out among thousands.

import { byCodePoint } from "../../core/order.ts";
import { dirname } from "../../core/paths.ts";
import type { Change, EnvironmentChange, FileChange, Phase } from "../../evidence/judge/compare.ts";

export const PHASE_TITLES: Readonly<Record<Phase, string>> = {
  "between-snapshots": "between begin and finish",
  "since-finish": "since finish",
};

export const FILE_CHANGES: Readonly<Record<FileChange["change"], string>> = {
  content: "content changed",
  added: "added",
  removed: "removed",
  kind: "became another kind of entry",
  target: "link retargeted",
  mode: "mode changed",
};

/** The weightiest first. */
const KINDS = ["content", "added", "removed", "kind", "target", "mode"] as const;

export interface PhaseChanges {
  phase: Phase;
  /** The changed paths of each kind of change that occurs. */
  files: { change: FileChange["change"]; paths: string[] }[];
  environment: EnvironmentChange[];
}

export function byPhaseAndKind(details: readonly Change[]): PhaseChanges[] {
  return (["between-snapshots", "since-finish"] as const).map((phase) => {
    const own = details.filter((detail) => detail.phase === phase);
    const files = KINDS.map((change) => ({
      change,
      paths: own.filter((detail) => detail.change === change).map(({ name }) => name),
    }));
    return {
      phase,
      files: files.filter(({ paths }) => paths.length > 0),
      environment: own.filter((detail) => detail.section === "environment"),
    };
  });
}

export interface PathGroup {
  /** A path, or for several a folder with its final slash. */
  label: string;
  count: number;
}

/** Folds paths into the deepest folders that give at most `most` groups, the largest first. */
export function byFolder(paths: readonly string[], most: number): PathGroup[] {
  if (paths.length <= most) return paths.map((label) => ({ label, count: 1 }));
  let groups = new Map([[".", paths]]);
  for (let depth = 1;; depth++) {
    const finer = new Map<string, string[]>();
    let deeper = false;
    for (const path of paths) {
      const segments = dirname(path).split("/", depth + 1);
      deeper ||= segments.length > depth;
      const folder = segments.slice(0, depth).join("/"), members = finer.get(folder);
      if (members) members.push(path);
      else finer.set(folder, [path]);
    }
    // One group says nothing, so a split into too many is still better; the caller caps them.
    if (finer.size > most && groups.size > 2) break;
    groups = finer;
    if (!deeper || finer.size > most) break;
  }
  return [...groups]
    .map(([folder, members]) => ({
      label: members.length === 1 ? members[0] ?? "" : `${folder}/`,
      count: members.length,
    }))
    .sort((a, b) => b.count - a.count || byCodePoint(a.label, b.label));
}
