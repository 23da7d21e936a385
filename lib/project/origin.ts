// `run.json`, a note beside a named run's record. It is no part of the record, and is never packed.

import { sha256Hex } from "../core/digest.ts";
import { attempt } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatJson, parseJson } from "../core/json.ts";
import { sortedUnique } from "../core/order.ts";
import { join } from "../core/paths.ts";
import { MAX_PROJECT_FILE_SIZE } from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import { replaceFile } from "../core/write.ts";
import { peekRecord } from "../evidence/applies.ts";
import type { StoredRecord } from "../evidence/record/model.ts";
import { countsOf } from "./diff_tests.ts";
import { recordingSettings, type Run } from "./run_settings.ts";

const ORIGIN_FILE = "run.json";
const ORIGIN_VERSION = 1;
/** Indenting a list of short names makes it several times as long. */
const MAX_ORIGIN_SIZE = 8 * MAX_PROJECT_FILE_SIZE;

export interface Origin {
  /** The run as `waybill.json` had it, before any flag. */
  settings: Record<string, unknown>;
  /** The process that called `begin`. It tells two terminals apart. */
  caller: number;
  /** A flag of `begin` left out files that the run watches. */
  narrowed: boolean;
  /** Once finished: the manifest's fingerprint of the files, and the basis on which it was taken. */
  files?: { fingerprint: string; basis: string };
  /** Once finished: how many tests failed. */
  failed?: number;
}

export function writeOrigin(host: Host, folder: string, run: Run, narrowed = false): void {
  const settings = recordingSettings(run);
  store(host, folder, { settings, caller: host.parentProcessId(), narrowed });
}

/** Lets a search pass over a finished record unopened. A failure costs only that, and is ignored. */
export function noteEnding(host: Host, folder: string): void {
  attempt(() => {
    const origin = readOrigin(host, folder), record = peekRecord(host, folder);
    const fingerprint = record.findings.fingerprints?.files;
    if (!origin || fingerprint === undefined) return;
    const { tests } = record.findings;
    const files = { fingerprint, basis: basisOf(host, record) };
    store(host, folder, { ...origin, files, failed: tests ? countsOf(tests).failed : 0 });
  });
}

/** Equal for two records whose fingerprints of the same files would be equal. */
export function basisOf(host: Host, { scope, roots }: StoredRecord): string {
  return sha256Hex(host, JSON.stringify([{ ...scope, salt: "" }, roots]));
}

function store(host: Host, folder: string, origin: Origin): void {
  replaceFile(host, join(folder, ORIGIN_FILE), formatJson({ version: ORIGIN_VERSION, ...origin }));
}

/** `undefined` for a record that was put there by other means. */
export function readOrigin(host: Host, folder: string): Origin | undefined {
  const path = join(folder, ORIGIN_FILE);
  if (!host.lstat(path)) return undefined;
  const source = { path, remedy: "Repeat the run" };
  const root = parseJson(readText(host, path, MAX_ORIGIN_SIZE), source);
  root.get("version").version("run note", ORIGIN_VERSION);
  const files = root.get("files").optional();
  return {
    settings: root.get("settings").object(),
    caller: root.get("caller").integer(),
    narrowed: root.get("narrowed").optional()?.boolean() ?? false,
    files: files &&
      { fingerprint: files.get("fingerprint").string(), basis: files.get("basis").string() },
    failed: root.get("failed").optional()?.integer(),
  };
}

/** The keys of a run that were edited since a record was begun, so that it is of another run. */
export function editedKeys(origin: Origin | undefined, run: Run): string[] {
  const now = recordingSettings(run), then = origin?.settings ?? now;
  return sortedUnique([...Object.keys(then), ...Object.keys(now)])
    .filter((key) => JSON.stringify(then[key]) !== JSON.stringify(now[key]));
}
