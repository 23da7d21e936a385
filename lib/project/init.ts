// `init`: writes a first `waybill.json` from what the folder holds.

import { shellWord } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { join } from "../core/paths.ts";
import { PROJECT_FILE, PROJECT_VERSION } from "../core/project_file.ts";
import { replaceFile } from "../core/write.ts";
import { shownPath } from "./records.ts";
import { cycleOf } from "./run_settings.ts";
import { DEFAULT_SEND_BACK, type Project, requireProject } from "./settings.ts";
import {
  type BuildSystem,
  findBuildSystem,
  findEnclosing,
  findOtherSources,
  findSkillFolders,
} from "./survey.ts";
import { runsFor } from "./templates.ts";

/** What `init --host` did to one agent host's settings. */
export interface HookChange {
  host: string;
  /** The settings file. */
  path: string;
  change: "added" | "unchanged" | "removed";
  /** What the user must still do. */
  todo: string[];
}

/** What `init` did. */
export interface InitReport {
  /** The project file. Null where hooks were removed from a folder that has none. */
  path: string | null;
  /** False if it was there already, and so was left as it is. */
  created: boolean;
  /** What the new file was written for. */
  found: {
    build_system: BuildSystem | null;
    skills: string[];
    /** A project or colcon workspace above, in which `init` may have been meant to run. */
    inside?: string;
  } | null;
  runs: { name: string; command: string; follows?: string; test_results?: string[] }[];
  hooks: HookChange[];
  /** The command lines to type next, in order. */
  next: string[];
}

/** Writes the file in the current folder, unless one is there. */
export function initProject(host: Host): InitReport {
  const folder = host.cwd(), path = join(folder, PROJECT_FILE);
  const found = host.withLock(folder, () => {
    if (host.lstat(path)) return null;
    const system = findBuildSystem(host, folder), skills = findSkillFolders(host, folder);
    const layout = {
      isCheckout: host.lstat(join(folder, ".git")) !== undefined,
      otherSources: system === "colcon" ? findOtherSources(host, folder) : [],
    };
    const runs = system ? runsFor(system, layout) : {};
    const settings = {
      version: PROJECT_VERSION,
      runs,
      ...skills.length > 0 && { skills: { failOn: "drift" } },
      ...runs.test && { gate: { tests: "test", sendBack: DEFAULT_SEND_BACK } },
    };
    replaceFile(host, path, withListsOnOneLine(formatJson(settings)));
    const outer = findEnclosing(host, folder);
    return { build_system: system ?? null, skills, ...outer && { inside: shownPath(host, outer) } };
  });
  return describeProject(host, requireProject(host), found);
}

/** @param found Null for a project that was there already. */
export function describeProject(
  host: Host,
  project: Project,
  found: InitReport["found"] = null,
): InitReport {
  const runs = [...project.runs.values()];
  const isConfigured = host.lstat(join(project.folder, "build/CMakeCache.txt")) !== undefined;
  const firstSteps = found === null ? [] : [
    ...found.build_system === "cmake" && !isConfigured ? ["cmake -S . -B build"] : [],
    ...runs.map((run) => cycleOf(run)),
    ...found.skills.map((folder) => `waybill skill record ${shellWord(folder)}`),
  ];
  return {
    path: shownPath(host, project.path),
    created: found !== null,
    found,
    runs: runs.map(({ name, command, follows, testResults }) => ({
      name,
      command,
      ...follows !== undefined && { follows },
      ...testResults && { test_results: testResults },
    })),
    hooks: [],
    next: [...firstSteps, "waybill status"],
  };
}

/** People edit this file, and its lists are short. */
function withListsOnOneLine(json: string): string {
  return json.replace(
    /\[\n\s*([^]*?)\n\s*\]/g,
    (_, items: string) => `[${items.replace(/\n\s*/g, " ")}]`,
  );
}
