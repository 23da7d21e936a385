// Sorts a folder's files into units: each plugin, and each project's own configuration.

import type { Files } from "../../core/files.ts";
import { dirname } from "../../core/paths.ts";
import { mayMatter } from "../scan/file_classes.ts";
import type { Discovery, Found } from "./discover.ts";
import { type Place, placesOf } from "./places.ts";
import { enclosing, isStray, locate } from "./placing.ts";

/** Every path in it is relative to the folder that was searched. */
export interface Unit {
  folder: string;
  /** For a template, the folder of the project around it, where its scripts may lie. */
  top?: string;
  files: { path: string; place: Place }[];
  dangling: string[];
  /** Its skills, subagents and commands. */
  skills: string[];
}

export function foldersOfSkills(found: readonly Found[]): Set<string> {
  return new Set(found.filter(({ role }) => role === "skill").map(({ path }) => dirname(path)));
}

/** @returns The units, and the files that only their place shows to be judged by themselves. */
export function findUnits(
  files: Files,
  root: string,
  discovery: Discovery,
): { units: Unit[]; found: Found[] } {
  const skillFolders = foldersOfSkills(discovery.found), found: Found[] = [];
  const units = new Map<string, Unit>();
  const unitAt = (folder: string): Unit => {
    const unit = units.get(folder) ?? { folder, files: [], dangling: [], skills: [] };
    units.set(folder, unit);
    return unit;
  };
  const located = locate(files, root, discovery.others, skillFolders);
  const anchors = new Set(located.flatMap(({ place, folder }) => isStray(place) ? [] : folder));
  const anchorOf = (path: string): string => enclosing(path, anchors) ?? ".";
  for (const { path, place, folder } of located) {
    if (typeof place.as === "object") found.push({ path, role: place.as.role, since: 2 });
    else unitAt(place.lies === "anywhere" ? anchorOf(path) : folder).files.push({ path, place });
  }
  for (const path of discovery.dangling) {
    const isNamedBySkill = enclosing(path, skillFolders) !== undefined;
    if (!isNamedBySkill && (mayMatter(path) || placesOf(path).length > 0)) {
      unitAt(anchorOf(path)).dangling.push(path);
    }
  }
  for (const { path } of [...discovery.found, ...found]) {
    units.get(anchorOf(path))?.skills.push(path);
  }
  for (const unit of units.values()) {
    if (!anchors.has(unit.folder)) unit.top = anchorOf(unit.folder);
  }
  return { units: [...units.values()], found };
}
