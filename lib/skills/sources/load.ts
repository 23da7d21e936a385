// Reads one skill, or a folder of them, into surfaces.

import { quote, WaybillError } from "../../core/errors.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, join, resolve } from "../../core/paths.ts";
import type { SkillFailure } from "../types.ts";
import type { Source } from "./bundle.ts";
import { discover, type Found } from "./discover.ts";
import { compileExclusions, excluding, type IsExcluded } from "./excluding.ts";
import { fromPluginRoot } from "./follow/locator.ts";
import type { Role } from "./frontmatter/host_keys.ts";
import type { Gathered, Skill } from "./gathered.ts";
import { gatherNamedFile } from "./named_file.ts";
import { enclosing, readManifest } from "./placing.ts";
import { gatherSkill } from "./skill.ts";
import { gatherUnit } from "./unit.ts";
import { findUnits, foldersOfSkills, type Unit } from "./units.ts";

/** A skill or a unit that was found, and not yet read. */
export interface Listed {
  kind: "skill" | "unit";
  /** A skill's own file, or a unit's folder. */
  path: string;
  /** The rules that first listed it. A lock that is older cannot hold it. */
  since: 1 | 2;
  gather(): Gathered;
}

/** Each `path` in it is relative to `root`. */
export interface Listing {
  root: string;
  subjects: Listed[];
  isExcluded: IsExcluded;
  failures: SkillFailure[];
}

export interface FolderOptions {
  /** Paths to leave out, as the lines of a `.gitignore` in the folder. */
  exclude?: readonly string[];
}

/** Whether a path that must exist is a folder. */
export function isFolder(source: Source, path: string): boolean {
  const info = source.stat(path);
  if (info) return info.kind === "directory";
  throw new WaybillError("not-found", `Cannot read ${quote(path)}: it does not exist`, {
    remedy: "Name a skill, a subagent, a command, a host's settings file or a folder of them",
  });
}

/** Reads a file that was named by itself, as a skill or as the configuration that it is. */
export function loadSkill(source: Source, path: string, role?: Role): Skill {
  return gatherNamedFile(source, path, role).scan();
}

/** Finds all that is below a folder, in order of path, and scans nothing. */
export function listFolder(
  whole: Source,
  root: string,
  { exclude = [] }: FolderOptions = {},
): Listing {
  const isExcluded = compileExclusions(exclude);
  const source = exclude.length > 0 ? excluding(whole, root, isExcluded) : whole;
  const discovery = discover(source, root), { units, found } = findUnits(source, root, discovery);
  const listed = listedByManifests(source, root, units, discovery.others);
  const skills = new Map(
    [...listed, ...found, ...discovery.found].map((each) => [each.path, each]),
  );
  const skillFolders = foldersOfSkills(discovery.found), named = indexByName(discovery.others);
  const subjects: Listed[] = [], failures: SkillFailure[] = [];
  for (const { path, role, since = 1 } of skills.values()) {
    if (role instanceof WaybillError) failures.push({ path, error: role.toJSON() });
    else if (since === 1 || source.stat(join(root, path))?.size !== 0) {
      const gather = (): Gathered =>
        gatherSkill(source, join(root, path), role, { boundary: root, top: root });
      subjects.push({ kind: "skill", path, since, gather });
    }
  }
  const isInSkill = (path: string): boolean =>
    skills.has(path) || enclosing(path, skillFolders) !== undefined;
  for (const unit of units) {
    const reach = { boundary: root, top: join(root, unit.top ?? unit.folder), named };
    const own = { ...unit, files: unit.files.filter(({ path }) => !skills.has(path)) };
    const gather = (): Gathered => gatherUnit(source, own, { root, reach, isInSkill });
    subjects.push({ kind: "unit", path: unit.folder, since: 2, gather });
  }
  const byPath = (a: { path: string }, b: { path: string }): number => byCodePoint(a.path, b.path);
  return { root, subjects: subjects.sort(byPath), failures: failures.sort(byPath), isExcluded };
}

/** The subagents and commands that manifests name, in whatever folder. */
function listedByManifests(
  source: Source,
  root: string,
  units: readonly Unit[],
  files: readonly string[],
): Found[] {
  const roles = new Map<string, Role>();
  const declared = units.flatMap(({ folder, files }) =>
    files.flatMap((file) => readManifest(source, root, { ...file, folder }))
  );
  for (const { home, references } of declared) {
    for (const { as, value } of references) {
      const path = resolve(home, fromPluginRoot(value));
      if (as === "subagents" || as === "commands") {
        roles.set(path, as === "subagents" ? "subagent" : "other");
      }
    }
  }
  return files.flatMap((path) => {
    if (roles.size === 0 || !/(?<!README)\.md$/i.test(path)) return [];
    const role = roles.get(path) ?? roles.get(enclosing(path, roles) ?? "");
    return role ? { path, role, since: 2 as const } : [];
  });
}

function indexByName(paths: readonly string[]): (name: string) => readonly string[] {
  let index: Map<string, string[]> | undefined;
  return (name) => (index ??= Map.groupBy(paths, basename)).get(name) ?? [];
}
