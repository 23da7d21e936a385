// Tells a record from other folders, without judging it.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { DirectoryEntry } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { isObject } from "../../core/json.ts";
import { COLCON_IGNORE, LOG, MANIFEST, SNAPSHOT_FILES } from "./model.ts";
import { readManifest } from "./read.ts";

/**
 * Whether a folder with these entries is a record, whole or damaged.
 *
 * Many other things have a `manifest.json`, so one that cannot be read counts only beside another
 * of a record's files.
 *
 * @returns `undefined` if it is none; else a key, equal for records that watch the same files.
 * @throws If its manifest cannot be opened and nothing else tells.
 */
export function recognizeRecord(
  host: Host,
  folder: string,
  entries: readonly DirectoryEntry[],
): string | undefined {
  const has = (wanted: string): boolean =>
    entries.some(({ name, kind }) => name === wanted && kind !== "directory");
  const hasSnapshot = Object.values(SNAPSHOT_FILES).some(has);
  const hasData = hasSnapshot || has(LOG), hasMarker = has(COLCON_IGNORE);
  if (!has(MANIFEST)) return hasSnapshot || (hasMarker && hasData) ? "" : undefined;

  const manifest = attempt(() => readManifest(host, folder));
  if (manifest instanceof WaybillError) {
    if (hasMarker || hasData) return "";
    if (manifest.code === "io") throw manifest;
    return undefined;
  }
  const top = manifest.root.value;
  if (!isObject(top)) return hasMarker || hasData ? "" : undefined;
  const isRecord = "record_version" in top || "command_declared" in top || (hasMarker && hasData);
  const { exclude, links, watch_if_present } = isObject(top.options) ? top.options : top;
  const scope = [top.watch, exclude ?? [], links ?? "refuse", watch_if_present ?? []];
  return isRecord ? JSON.stringify([scope, top.workspace]) : undefined;
}
