// The part of `status` that is about skills: every lock and baseline in a project.

import { quote } from "../core/errors.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { discover as findSkills } from "../skills/sources/discover.ts";
import { compileExclusions } from "../skills/sources/excluding.ts";
import { discover } from "../verify/discover.ts";
import { judgeAll } from "../verify/judge.ts";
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

export async function judgeSkills(host: Host, project: Project): Promise<ProjectSkills> {
  const exclusions = compileExclusions(project.skills?.exclude ?? []);
  const isExcluded = (path: string, isFolder: boolean): boolean =>
    exclusions(relative(project.folder, resolve(host.cwd(), path)), isFolder);
  const { found, reasons } = discover(host, [shownPath(host, project.folder)], {
    onlySkills: true,
    passesOver: (path, entries) => isForeign(path, entries) || isExcluded(path, true),
  });
  const items = (await judgeAll(host, found, {})).filter((item) => item.kind === "skill");

  const recorded = items.map(({ path }) => dirname(resolve(host.cwd(), path)));
  const isRecorded = (path: string): boolean => recorded.some((one) => isWithin(one, path));
  const unrecorded = findSkillFolders(host, project.folder)
    .map((folder) => join(project.folder, folder))
    .filter((folder) => !isExcluded(folder, true) && !isRecorded(folder))
    .flatMap((folder) => {
      if (!recorded.some((one) => isWithin(folder, one))) return [folder];
      // Its skills were recorded one by one, so a new one has no lock.
      return findSkills(host, folder).found.map(({ path }) => join(folder, path))
        .filter((path) => !isExcluded(path, false) && !isRecorded(path));
    })
    .map((path) => shownPath(host, path));
  const describe = (path: string): string =>
    `No lock covers the skills in ${quote(path)}, so they are not judged.` +
    (project.skills ? " Restore it if there was one. Otherwise review them, and record them." : "");
  return { items, unrecorded, doubts: [...reasons, ...unrecorded.map(describe)] };
}
