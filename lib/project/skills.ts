// The part of `status` that is about skills: every lock and baseline in a project.

import { quote } from "../core/errors.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { compileExclusions } from "../skills/sources/excluding.ts";
import { discover } from "../verify/discover.ts";
import type { SkillItem } from "../verify/report.ts";
import { shownPath } from "./records.ts";
import type { Project } from "./settings.ts";
import { findSkillFolders } from "./survey.ts";

export interface ProjectSkills {
  items: SkillItem[];
  /** The skills, or folders of them, that no lock or baseline covers. */
  unrecorded: string[];
  /** What could not be searched, and what is unrecorded, each with its remedy. */
  doubts: string[];
}

/** By these a tool marks what it generated, and `waybill.json` a project of its own. */
const NOT_OURS: readonly string[] = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", PROJECT_FILE];
const COLCON_OUTPUT = /^(build|install|log)/;

function isForeign(path: string, entries: readonly DirectoryEntry[]): boolean {
  return entries.some(({ name }) =>
    NOT_OURS.includes(name) || (name === "COLCON_IGNORE" && COLCON_OUTPUT.test(basename(path)))
  );
}

/** The scanner is most of the program, so it is loaded only where there is a lock. */
export async function judgeSkills(host: Host, project: Project): Promise<ProjectSkills> {
  const exclusions = compileExclusions(project.skills?.exclude ?? []);
  const isExcluded = (path: string, isFolder: boolean): boolean =>
    exclusions(relative(project.folder, resolve(host.cwd(), path)), isFolder);
  const { found, reasons } = discover(host, [shownPath(host, project.folder)], {
    onlySkills: true,
    passesOver: (path, entries) => isForeign(path, entries) || isExcluded(path, true),
  });
  const judged = found.length > 0 &&
    await (await import("../verify/judge.ts")).judgeAll(host, found, {});
  const items = judged ? judged.filter((item) => item.kind === "skill") : [];
  const recorded = items.map(({ path }) => dirname(resolve(host.cwd(), path)));
  const unrecorded = (await findUnrecorded(host, project, recorded, isExcluded))
    .map((path) => shownPath(host, path));
  const describe = (path: string): string =>
    `No lock covers the skills in ${quote(path)}, so they are not judged.` +
    (project.skills ? " Restore it if there was one. Otherwise review them, and record them." : "");
  return { items, unrecorded, doubts: [...reasons, ...unrecorded.map(describe)] };
}

/** @param recorded The folders that have a lock or baseline. All paths are absolute. */
async function findUnrecorded(
  host: Host,
  project: Project,
  recorded: readonly string[],
  isExcluded: (path: string, isFolder: boolean) => boolean,
): Promise<string[]> {
  const isRecorded = (path: string): boolean => recorded.some((one) => isWithin(one, path));
  const unrecorded: string[][] = [];
  for (const place of findSkillFolders(host, project.folder)) {
    const folder = join(project.folder, place);
    if (isExcluded(folder, true) || isRecorded(folder)) continue;
    if (!recorded.some((one) => isWithin(folder, one))) {
      unrecorded.push([folder]);
      continue;
    }
    // Its skills were recorded one by one, so a new one has no lock.
    const { found } = (await import("../skills/sources/discover.ts")).discover(host, folder);
    const skills = found.map(({ path }) => join(folder, path));
    unrecorded.push(skills.filter((path) => !isExcluded(path, false) && !isRecorded(path)));
  }
  return unrecorded.flat();
}
