// Finds the records, baselines, locks and delegation folders below some paths.

import { attempt, explain, quote, WaybillError } from "../core/errors.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { formatCount, pastLimit } from "../core/limits.ts";
import { byCodePoint } from "../core/order.ts";
import { basename, dirname, isWithin, join } from "../core/paths.ts";
import { statThroughLink } from "../core/read.ts";
import { isRunsFolder, STATE_FOLDER } from "../core/state_folder.ts";
import { isStaging } from "../core/write.ts";
import { recognizeRecord } from "../evidence/record/recognize.ts";
import { delegationFiles } from "../handoff/folder.ts";
import { BASELINE_NAME, LOCK_NAME } from "../skills/store/files.ts";
import { withoutWorkInProgress } from "./state.ts";

const MAX_ENTRIES = 5_000_000;
const MAX_ITEMS = 10_000;
const NARROW = "Name the folders that hold the records";
/** Other people's code, and history, which hold nothing that was handed over. */
const NOT_SEARCHED: readonly string[] = [".git", "node_modules", STATE_FOLDER];
/** As `compile_commands.json` or an editor's `.#notes`: such a link most likely led to a file. */
const FILE_NAME = /\.[a-z]\w*$|^\.#/i;

export type Found =
  /** Records with the same `scanKey` watch the same files. */
  | { kind: "evidence"; path: string; scanKey: string }
  | { kind: "skill" | "handoff"; path: string };

export interface Discovery {
  found: Found[];
  /** What could not be searched. */
  reasons: string[];
  /** Links that lead nowhere, in places where nothing suggests a record. */
  dangling: string[];
  /** The folders that were searched in full and hold nothing. */
  barren: string[];
}

export interface SearchTerms {
  /** Looks for baselines and locks alone, which needs no more than each folder's listing. */
  onlySkills?: boolean;
  /** Whether to leave a folder below the top unsearched. */
  passesOver?(path: string, entries: readonly DirectoryEntry[]): boolean;
}

type Sighting = { item: Found; identity: string };
type Dangling = { link: string };

/** An item that several of the folders reach is found once. */
export function discover(
  host: Host,
  folders: readonly string[],
  terms: SearchTerms = {},
): Discovery {
  const found = new Map<string, Found>(), reasons = new Set<string>();
  const links: Dangling[] = [], barren: string[] = [];
  for (const folder of folders) {
    let isBarren = true;
    for (const result of search(host, folder, terms)) {
      if ("link" in result) {
        links.push(result);
        continue;
      }
      isBarren = false;
      if (result instanceof WaybillError) reasons.add(explain(result));
      else if (!found.has(result.identity)) found.set(result.identity, result.item);
      if (found.size > MAX_ITEMS) {
        throw pastLimit("The number of items", formatCount(MAX_ITEMS), NARROW);
      }
    }
    if (isBarren) barren.push(folder);
  }
  const items = [...found.values()], dangling = new Set<string>();
  const homes = new Set(items.flatMap(({ kind, path }) => kind === "skill" ? [] : dirname(path)));
  for (const { link } of links) {
    const isAmongRecords = homes.has(dirname(link)) || isRunsFolder(dirname(link));
    if (isAmongRecords && !FILE_NAME.test(basename(link))) reasons.add(describeLostRecord(link));
    else dangling.add(link);
  }
  return { found: items, reasons: [...reasons], dangling: [...dangling], barren };
}

function describeLostRecord(link: string): string {
  return `The link ${quote(link)} lies among records and leads nowhere, so it may stand for one. ` +
    "Mount or restore what it led to, or remove it.";
}

/** Follows links to folders, except back up, and visits each folder once. */
function* search(
  host: Host,
  top: string,
  terms: SearchTerms,
): Generator<Sighting | Dangling | WaybillError> {
  const start = attempt(() => host.realPath(top));
  if (start instanceof WaybillError) return yield start;
  const stack = [{ path: top, real: start }], visited = new Set<string>();
  let entryCount = 0;
  for (let folder; (folder = stack.pop());) {
    const { path, real } = folder;
    if (visited.has(real)) continue;
    visited.add(real);
    const entries = attempt(() => withoutWorkInProgress(host, real, host.list(path)));
    if (entries instanceof WaybillError) {
      yield entries;
      continue;
    }
    if ((entryCount += entries.length) > MAX_ENTRIES) {
      throw pastLimit(`The number of entries in ${quote(top)}`, formatCount(MAX_ENTRIES), NARROW);
    }
    host.progress(() => `Searching: ${formatCount(entryCount)} entries`);
    if (path !== top && terms.passesOver?.(path, entries)) continue;

    const records = terms.onlySkills ? [] : attempt(() => recordsIn(host, path, real, entries));
    if (records instanceof WaybillError) yield records;
    else yield* records;
    yield* skillsIn(path, real, entries);
    for (const entry of entries.filter(mayBeFolder).sort((a, b) => byCodePoint(b.name, a.name))) {
      const inner = attempt(() => folderBehind(host, path, real, entry));
      if (typeof inner === "string") stack.push({ path: join(path, entry.name), real: inner });
      else if (inner) yield inner;
    }
  }
}

function mayBeFolder({ name, kind }: DirectoryEntry): boolean {
  return (kind === "directory" || kind === "symlink") && !NOT_SEARCHED.includes(name) &&
    !isStaging(name);
}

/** The resolved folder that an entry is or leads to, if it is to be searched. */
function folderBehind(
  host: Host,
  parent: string,
  real: string,
  { name, kind, undecodable }: DirectoryEntry,
): string | Dangling | undefined {
  const path = join(parent, name);
  if (undecodable) {
    throw new WaybillError("unsupported", `Cannot search ${quote(path)}: its name is not UTF-8`, {
      remedy: "Rename it, or name the folders to search",
    });
  }
  if (kind === "directory") return join(real, name);
  const end = statThroughLink(host, path);
  if (!end) return { link: path };
  if (end.kind !== "directory") return undefined;
  const target = host.realPath(path);
  return isWithin(target, real) ? undefined : target;
}

function recordsIn(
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
  if (delegationFiles(host, real).length > 0) {
    sightings.push({ item: { kind: "handoff", path }, identity: `handoff ${real}` });
  }
  return sightings;
}

function skillsIn(path: string, real: string, entries: readonly DirectoryEntry[]): Sighting[] {
  return entries.filter(({ name }) => name === BASELINE_NAME || name === LOCK_NAME)
    .map(({ name }) => ({
      item: { kind: "skill", path: join(path, name) },
      identity: `${name} ${real}`,
    }));
}
