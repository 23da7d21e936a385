// Where baselines, locks and reports lie, and how they are opened and written.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { dirname, join, resolve } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { replaceFile } from "../../core/write.ts";
import { MAX_STORED_SIZE } from "../limits.ts";

export const BASELINE_NAME = ".evolveguard-baseline.json";
export const LOCK_NAME = "waybill.lock";
export const REPORT_NAME = "evolveguard-report.json";

const RESTORE = "Restore it from version control, or name another with --baseline";

export function defaultBaseline(path: string, folder: boolean): string {
  return folder ? join(path, LOCK_NAME) : join(dirname(path), BASELINE_NAME);
}

/** An empty file, as `mktemp` leaves, holds nothing to lose. */
export function holdsSomething(files: Files, path: string): boolean {
  return (files.stat(path)?.size ?? 0) > 0;
}

export function openStored(files: Files, path: string, format: string, remedy: string): Field {
  if (!files.lstat(path)) {
    throw new WaybillError("not-found", `There is no ${format} at ${quote(path)}`, { remedy });
  }
  return parseJson(readText(files, path, MAX_STORED_SIZE), { path, remedy });
}

/** Opens a baseline or a lock. Only one that never existed may be made afresh. */
export function openRecorded(files: Files, path: string, format: "baseline" | "lock"): Field {
  const first = ". If there never was one, `waybill skill record` makes the first";
  const root = openStored(files, path, format, files.lstat(path) ? RESTORE : RESTORE + first);
  const [ownKey, otherKey] = format === "lock" ? ["skills", "skillPath"] : ["skillPath", "skills"];
  if (root.get(ownKey).optional() || !root.get(otherKey).optional()) return root;
  const [is, fits] = format === "lock"
    ? ["a file's baseline", "file"]
    : ["a folder's lock", "folder"];
  throw new WaybillError("usage", `${quote(path)} is ${is}, not a ${format}`, {
    remedy: `Name the ${fits} that it belongs to`,
  });
}

/** Writes a file, with its folder, unless it is one of the operation's own inputs. */
export function writeOutput(host: Host, path: string, text: string, inputs: string[]): void {
  const real = host.stat(path) && host.realPath(path);
  if (real && inputs.some((input) => host.realPath(input) === real)) {
    throw new WaybillError("usage", `Cannot write ${quote(path)}: it is also an input`, {
      remedy: "Name another file; this one was left as it is",
    });
  }
  host.makeDirectory(dirname(resolve(host.cwd(), path)));
  replaceFile(host, path, text);
}
