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

/** The paths that have one kind of change. */
export interface KindOfChange {
  change: FileChange["change"];
  paths: string[];
}

/** The changes to files in one section and phase. */
export interface FileGroup {
  phase: Phase;
  section: FileChange["section"];
  /** Such as `Files since finish`. */
  title: string;
  changes: Change[];
}

const PHASES = ["between-snapshots", "since-finish"] as const;
const SECTION_TITLES = { files: "Files", produced: "Produced files" } as const;

/** Leaves out the groups that would be empty. */
export function fileGroups(details: readonly Change[]): FileGroup[] {
  return PHASES.flatMap((phase) =>
    (["files", "produced"] as const).map((section) => ({
      phase,
      section,
      title: `${SECTION_TITLES[section]} ${PHASE_TITLES[phase]}`,
      changes: details.filter((detail) => detail.phase === phase && detail.section === section),
    }))
  ).filter(({ changes }) => changes.length > 0);
}

export function environmentGroups(
  details: readonly Change[],
): { title: string; changes: EnvironmentChange[] }[] {
  const variables = details.filter((detail) => detail.section === "environment");
  return PHASES.map((phase) => ({
    title: `Environment ${PHASE_TITLES[phase]}`,
    changes: variables.filter((variable) => variable.phase === phase),
  }));
}

/** Each kind of change to files that occurs. */
export function byKind(changes: readonly Change[]): KindOfChange[] {
  return KINDS.map((change) => ({
    change,
    paths: changes.filter((detail) => detail.change === change).map(({ name }) => name),
  })).filter(({ paths }) => paths.length > 0);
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
