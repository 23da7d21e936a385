// `run.json`, a note beside a named run's record. It is no part of the record, and is never packed.

import type { Host } from "../core/host.ts";
import { formatJson, parseJson } from "../core/json.ts";
import { sortedUnique } from "../core/order.ts";
import { join } from "../core/paths.ts";
import { MAX_PROJECT_FILE_SIZE } from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import { replaceFile } from "../core/write.ts";
import { recordingSettings, type Run } from "./run_settings.ts";

const ORIGIN_FILE = "run.json";
const ORIGIN_VERSION = 1;
/** Indenting a list of short names makes it several times as long. */
const MAX_ORIGIN_SIZE = 8 * MAX_PROJECT_FILE_SIZE;

interface Origin {
  /** The run as `waybill.json` had it, before any flag. */
  settings: Record<string, unknown>;
  /** The process that called `begin`. It tells two terminals apart. */
  caller: number;
}

export function writeOrigin(host: Host, folder: string, run: Run): void {
  const origin: Origin = { settings: recordingSettings(run), caller: host.parentProcessId() };
  replaceFile(host, join(folder, ORIGIN_FILE), formatJson({ version: ORIGIN_VERSION, ...origin }));
}

/** `undefined` for a record that was put there by other means. */
export function readOrigin(host: Host, folder: string): Origin | undefined {
  const path = join(folder, ORIGIN_FILE);
  if (!host.lstat(path)) return undefined;
  const source = { path, remedy: "Repeat the run" };
  const root = parseJson(readText(host, path, MAX_ORIGIN_SIZE), source);
  root.get("version").version("run note", ORIGIN_VERSION);
  return { settings: root.get("settings").object(), caller: root.get("caller").integer() };
}

/** The keys of a run that were edited since this record was begun, so that it is of another run. */
export function editedKeys(host: Host, folder: string, run: Run): string[] {
  const now = recordingSettings(run), then = readOrigin(host, folder)?.settings ?? now;
  return sortedUnique([...Object.keys(then), ...Object.keys(now)])
    .filter((key) => JSON.stringify(then[key]) !== JSON.stringify(now[key]));
}
