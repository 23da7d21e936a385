// Finds and parses `waybill.json`. Each of its sections is decoded by the code that uses it.

import type { Files } from "./files.ts";
import { type Field, parseJson } from "./json.ts";
import { keyLines } from "./json_lines.ts";
import { MIB } from "./limits.ts";
import { dirname, join } from "./paths.ts";
import { readText } from "./read.ts";

export const PROJECT_FILE = "waybill.json";
export const PROJECT_VERSION = 1;
export const MAX_PROJECT_FILE_SIZE: number = MIB;

const TOP_LEVEL_KEYS = ["$schema", "version", "runs", "skills", "gate"];

/** The project file in `folder` or its nearest parent. A dangling link counts, and fails to open. */
export function findProjectFile(files: Files, folder: string): string | undefined {
  for (let at = folder;; at = dirname(at)) {
    if (files.lstat(join(at, PROJECT_FILE))) return join(at, PROJECT_FILE);
    if (dirname(at) === at) return undefined;
  }
}

export function readProjectFile(files: Files, path: string): Field {
  return parseProjectFile(readText(files, path, MAX_PROJECT_FILE_SIZE), path);
}

/** Checks the version and the top-level keys. Every error from the result names its line. */
export function parseProjectFile(text: string, path: string): Field {
  const source = { path, remedy: "Correct the file" };
  const root = parseJson(text, { ...source, lineOf: (keys) => lineOf(keys) });
  const lineOf = keyLines(text, source);
  root.get("version").version("project file", PROJECT_VERSION);
  return root.onlyKeys(TOP_LEVEL_KEYS);
}
