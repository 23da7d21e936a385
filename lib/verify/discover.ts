// Finds the records, baselines, locks and delegation folders below some paths.

import { attempt, explain, quote, WaybillError } from "../core/errors.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { formatCount, pastLimit } from "../core/limits.ts";
import { byCodePoint } from "../core/order.ts";
import { isWithin, join } from "../core/paths.ts";
import { statThroughLink } from "../core/read.ts";
import { isStaging } from "../core/write.ts";
import { recognizeRecord } from "../evidence/record/recognize.ts";
import { delegationFiles } from "../handoff/folder.ts";
import { BASELINE_NAME, LOCK_NAME } from "../skills/store/stored.ts";

const MAX_ENTRIES = 5_000_000;
const MAX_ITEMS = 10_000;
const NARROW = "Name the folders that hold the records";
/** Other people's code and history, which hold nothing that was handed over. */
const NOT_SEARCHED: readonly string[] = [".git", "node_modules"];

export type Found =
  /** Records with the same `scanKey` watch the same files. */
  | { kind: "evidence"; path: string; scanKey: string }
  | { kind: "skill" | "handoff"; path: string };

export interface Discovery {
  found: Found[];
  /** What could not be searched. */
  reasons: string[];
  /** The folders that were searched in full and hold nothing. */
  barren: string[];
}

/** An item that several of the folders reach is found once. */
export function discover(host: Host, folders: readonly string[]): Discovery {
  const found = new Map<string, Found>(), reasons = new Set<string>(), barren: string[] = [];
  for (const folder of folders) {
    let isBarren = true;
    for (const result of search(host, folder)) {
      isBarren = false;
      if (result instanceof WaybillError) reasons.add(explain(result));
      else if (!found.has(result.identity)) found.set(result.identity, result.item);
      if (found.size > MAX_ITEMS) {
        throw pastLimit("The number of items", formatCount(MAX_ITEMS), NARROW);
      }
    }
    if (isBarren) barren.push(folder);
  }
  return { found: [...found.values()], reasons: [...reasons], barren };
}

type Sighting = { item: Found; identity: string };

/** Follows links to folders, except back up, and visits each folder once. */
function* search(host: Host, top: string): Generator<Sighting | WaybillError> {
  const start = attempt(() => host.realPath(top));
  if (start instanceof WaybillError) return yield start;
  const stack = [{ path: top, real: start }], visited = new Set<string>();
  let entryCount = 0;
  for (let folder; (folder = stack.pop());) {
    const { path, real } = folder;
    if (visited.has(real)) continue;
    visited.add(real);
    const entries = attempt(() => host.list(path));
    if (entries instanceof WaybillError) {
      yield entries;
      continue;
    }
    if ((entryCount += entries.length) > MAX_ENTRIES) {
      throw pastLimit(`The number of entries in ${quote(top)}`, formatCount(MAX_ENTRIES), NARROW);
    }
    host.progress(() => `Searching: ${formatCount(entryCount)} entries`);

    const items = attempt(() => itemsIn(host, path, real, entries));
    if (items instanceof WaybillError) yield items;
    else yield* items;
    for (const entry of entries.sort((a, b) => byCodePoint(b.name, a.name))) {
      const inner = attempt(() => folderBehind(host, path, real, entry));
      if (inner instanceof WaybillError) yield inner;
      else if (inner) stack.push({ path: join(path, entry.name), real: inner });
    }
  }
}

/** The resolved folder that an entry is or leads to, if it is to be searched. */
function folderBehind(
  host: Host,
  parent: string,
  real: string,
  entry: DirectoryEntry,
): string | undefined {
  const { name, kind } = entry, path = join(parent, name);
  if (kind === "file" || kind === "other" || NOT_SEARCHED.includes(name) || isStaging(name)) {
    return undefined;
  }
  if (entry.undecodable) {
    throw new WaybillError("unsupported", `Cannot search ${quote(path)}: its name is not UTF-8`, {
      remedy: "Rename it, or name the folders to search",
    });
  }
  if (kind === "directory") return join(real, name);
  if (statThroughLink(host, path)?.kind !== "directory") return undefined;
  const target = host.realPath(path);
  return isWithin(target, real) ? undefined : target;
}

function itemsIn(
  host: Host,
  path: string,
  real: string,
  entries: readonly DirectoryEntry[],
): Sighting[] {
  const sightings: Sighting[] = [];
  const scanKey = recognizeRecord(host, path, entries);
  if (scanKey !== undefined) {
    sightings.push({ item: { kind: "evidence", path, scanKey }, identity: `evidence ${real}` });
  }
  for (
    const { name } of entries.filter(({ name }) => name === BASELINE_NAME || name === LOCK_NAME)
  ) {
    sightings.push({
      item: { kind: "skill", path: join(path, name) },
      identity: `${name} ${real}`,
    });
  }
  if (delegationFiles(host, real).length > 0) {
    sightings.push({ item: { kind: "handoff", path }, identity: `handoff ${real}` });
  }
  return sightings;
}
