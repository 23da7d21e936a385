// The part of `status` that is about skills: every lock and baseline in a project.

import { quote } from "../core/errors.ts";
import { compileExcludes, trimExcludes } from "../core/excludes.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { discover } from "../verify/discover.ts";
import { judgeAll } from "../verify/judge.ts";
import type { SkillItem } from "../verify/report.ts";
import { shownPath } from "./records.ts";
import type { Project } from "./settings.ts";
import { findSkillFolders } from "./survey.ts";

export interface ProjectSkills {
  items: SkillItem[];
  /** Folders of skills that no lock or baseline covers. */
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
  const top = shownPath(host, project.folder);
  const excluder = compileExcludes(trimExcludes(project.skills?.exclude ?? []));
  const isExcluded = (path: string): boolean =>
    excluder(relative(project.folder, resolve(host.cwd(), path)), basename(path), true);
  const { found, reasons } = discover(host, [top], {
    onlySkills: true,
    passesOver: (path, entries) => isForeign(path, entries) || isExcluded(path),
  });
  const items = (await judgeAll(host, found, {})).filter((item) => item.kind === "skill");
  const recorded = items.map(({ path }) => dirname(resolve(host.cwd(), path)));
  const unrecorded = findSkillFolders(host, project.folder)
    .map((folder) => join(project.folder, folder))
    .filter((folder) => folder === project.folder || !isExcluded(folder))
    .filter((folder) => !recorded.some((one) => isWithin(one, folder) || isWithin(folder, one)))
    .map((folder) => shownPath(host, folder));
  const describe = (folder: string): string =>
    `The skills in ${quote(folder)} have no lock, so they are not judged.` +
    (project.skills ? " Restore it if there was one. Otherwise review them, and record them." : "");
  return { items, unrecorded, doubts: [...reasons, ...unrecorded.map(describe)] };
}
