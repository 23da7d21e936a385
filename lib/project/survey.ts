// What kind of project a folder holds, as far as the names of its files tell.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { MIB } from "../core/limits.ts";
import { byCodePoint } from "../core/order.ts";
import { basename, dirname, join } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import { isIgnoreMarker } from "../evidence/colcon/model.ts";

/** As deep as `src/organisation/repository/group/package`. */
const PACKAGE_DEPTH = 4;
const PACKAGE_MARKS: readonly string[] = ["package.xml", "colcon.pkg"];
const BUILT_BY_COLCON = "build/.built_by";
const MAX_SETTINGS_SIZE = MIB;

/** Where skills and plugins are usually kept, with the marks of one, and how deep those lie. */
const SKILL_PLACES: readonly [folder: string, marks: string[], depth: number][] = [
  [".", ["SKILL.md", ".claude-plugin"], 0],
  [".claude", ["skills", "agents", "commands"], 0],
  [".agents", ["skills"], 0],
  [".codex", ["skills"], 0],
  [".gemini", ["skills", "agents"], 0],
  ["skills", ["SKILL.md"], 2],
  ["plugins", ["SKILL.md", ".claude-plugin"], 1],
];

/**
 * - `colcon`: a workspace with its packages in `src`.
 * - `colcon-repository`: packages that are built where they were cloned.
 */
export type BuildSystem = "colcon" | "colcon-repository" | "cmake" | "pytest";

export function findBuildSystem(files: Files, folder: string): BuildSystem | undefined {
  const has = (name: string): boolean => files.stat(join(folder, name)) !== undefined;
  if (has("package.xml")) return "colcon-repository";
  if (holds(files, join(folder, "src"), PACKAGE_MARKS, PACKAGE_DEPTH)) return "colcon";
  if (has("src") && ["colcon.meta", "colcon_defaults.yaml", BUILT_BY_COLCON].some(has)) {
    return "colcon";
  }
  if (holds(files, folder, ["package.xml"], 1)) return "colcon-repository";
  if (has("CMakeLists.txt")) return "cmake";
  return usesPytest(files, folder) ? "pytest" : undefined;
}

/** The folders beside `src` that hold packages. colcon searches the whole workspace, so it builds them. */
export function findOtherSources(files: Files, workspace: string): string[] {
  return namesIn(files, workspace).filter((name) => {
    const folder = join(workspace, name);
    return name !== "src" && !name.startsWith(".") &&
      !namesIn(files, folder).some(isIgnoreMarker) &&
      holds(files, folder, PACKAGE_MARKS, PACKAGE_DEPTH);
  }).sort(byCodePoint);
}

/** The nearest folder above that is a project, or a colcon workspace with this one in its `src`. */
export function findEnclosing(files: Files, folder: string): string | undefined {
  for (let at = folder; at !== dirname(at); at = dirname(at)) {
    const above = dirname(at), has = (name: string) => files.lstat(join(above, name));
    if (has(PROJECT_FILE) || (basename(at) === "src" && has(BUILT_BY_COLCON))) return above;
  }
  return undefined;
}

/** The usual folders that hold skills or plugins, relative to `folder`. None lies in another. */
export function findSkillFolders(files: Files, folder: string): string[] {
  const found = SKILL_PLACES
    .filter(([place, marks, depth]) => holds(files, join(folder, place), marks, depth))
    .map(([place]) => place);
  return found.includes(".") ? ["."] : found;
}

function usesPytest(files: Files, folder: string): boolean {
  const mentionsIt = (name: string): boolean => {
    const text = attempt(() => readText(files, join(folder, name), MAX_SETTINGS_SIZE));
    return typeof text === "string" && text.includes("pytest");
  };
  const isTestFile = (name: string): boolean =>
    /^(test_.*|.*_test|conftest)\.py$|^pytest\.ini$/.test(name);
  return ["pyproject.toml", "setup.cfg", "tox.ini"].some(mentionsIt) ||
    [".", "tests", "test"].some((place) => namesIn(files, join(folder, place)).some(isTestFile));
}

/** Whether one of the marks lies in a folder, or at most `depth` folders below it. */
function holds(files: Files, folder: string, marks: readonly string[], depth: number): boolean {
  const names = namesIn(files, folder);
  if (marks.some((mark) => names.includes(mark))) return true;
  return depth > 0 &&
    names.some((name) =>
      !name.startsWith(".") && holds(files, join(folder, name), marks, depth - 1)
    );
}

/** This is a guess that the user reviews, so what is no readable folder counts as empty. */
function namesIn(files: Files, folder: string): string[] {
  const entries = attempt(() => files.stat(folder)?.kind === "directory" ? files.list(folder) : []);
  return entries instanceof WaybillError ? [] : entries.map(({ name }) => name);
}
