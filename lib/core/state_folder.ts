// `.waybill`, where a project's records lie, and the names of the folders in it.

import type { Host } from "./host.ts";
import { join } from "./paths.ts";
import { replaceFiles } from "./write.ts";

export const STATE_FOLDER = ".waybill";
export const RUNS_FOLDER = `${STATE_FOLDER}/runs`;

/** They hide the folder from git and from colcon. */
const MARKERS = [{ name: ".gitignore", content: "*\n" }, { name: "COLCON_IGNORE", content: "" }];

/** Creates a project's state folder, or mends its markers, and returns its path. */
export function prepareStateFolder(host: Host, projectFolder: string): string {
  const folder = join(projectFolder, STATE_FOLDER);
  const missing = MARKERS.filter(({ name }) => !host.lstat(join(folder, name)));
  if (missing.length > 0) {
    host.makeDirectory(folder);
    replaceFiles(host, folder, missing);
  }
  return folder;
}

export function isRunsFolder(path: string): boolean {
  return `/${path}`.endsWith(`/${RUNS_FOLDER}`);
}

/** Reads `NAME-NUMBER`, the name of a folder in {@linkcode RUNS_FOLDER}. */
export function parseRecordName(name: string): { run: string; number: number } | undefined {
  const [, run, number] = /^(.+)-([1-9]\d{0,14})$/.exec(name) ?? [];
  return run === undefined ? undefined : { run, number: Number(number) };
}
