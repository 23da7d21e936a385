// Reads the three planes and the files that they name. Nothing here judges, and nothing writes.

import { attempt, explain, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { relative, resolve } from "../../core/paths.ts";
import { existingFolder, HANDOFFS, layoutOf, RESPONSE_SUFFIX } from "../folder.ts";
import { Library } from "../observed/credit/library.ts";
import { type LoggedEvent, showsRead } from "../observed/log/events.ts";
import { type Log, readLog } from "../observed/log/read.ts";
import { attribute, type Attribution } from "../observed/log/worker.ts";
import { type LineRange, rangesOf } from "../ranges.ts";
import type { Claim } from "../reported/claims.ts";
import { readResponses, type Response } from "../reported/response.ts";
import { measureFile, type Measurement } from "../supplied/measure.ts";
import { type Handoff, isAutomatic, readHandoffs } from "../supplied/records.ts";
import { indexSupplies, type Supplies } from "../supplied/supplies.ts";
import { openTree, type Tree } from "../tree.ts";

/** A file that one of the planes names. */
export interface Place {
  /** As `Tree.fileOf` names it. */
  file: string;
  /** Relative to the root. Absent for what lies outside, or is a folder. */
  inside?: string;
}

interface Cited extends Place {
  response: string;
  line: number;
}

/** All that an audit knows. */
export interface Facts {
  root: string;
  /** Where the delegation folder is, and where it was at dispatch, relative to the root. */
  folders: string[];
  handoffs: Handoff[];
  supplies: Supplies;
  /** The supplied files as they are now. A folder, or a file that cannot be read, has no entry. */
  current: Map<string, Measurement | "absent">;
  /** The blank lines of the supplied files that were read, where that version is still at hand. */
  blanks: Map<string, { version?: string; lines: LineRange[] }>;
  /** Others' records may supply a folder without naming its files. */
  suppliedFolders: Set<string>;
  /** `undefined` where there is no response, or one cannot be read. */
  claims?: (Claim & { file: string })[];
  /** The existing files under the root that the responses cite. */
  cited: Cited[];
  /** `undefined` where telemetry is unknown. */
  log?: Attribution & Pick<Log, "agents">;
  /** By the path that events give. */
  places: Map<string, Place>;
  /** Why some of this could not be read. */
  reasons: string[];
}

/** @throws Only where the supplied plane, against which all else is judged, cannot be read. */
export function gatherFacts(host: Host, dir: string, root?: string): Facts {
  const directory = existingFolder(host, dir);
  const handoffs = readHandoffs(host, directory);
  const tree = openTree(host, directory, handoffs, root);
  const reasons: string[] = [];
  const tolerate = <T>(work: () => T): T | undefined => {
    const result = attempt(work);
    if (!(result instanceof WaybillError)) return result;
    reasons.push(explain(result));
  };
  if (handoffs.length === 0) {
    reasons.push(`There is no handoff: ${quote(dir)} has no record in ${HANDOFFS}/.`);
  }
  const responses = tolerate(() => readResponses(host, directory, isAutomatic(handoffs)));
  if (responses?.length === 0 && needsResponse(handoffs)) {
    reasons.push(`There is no response yet: ${quote(dir)} has no file named ID${RESPONSE_SUFFIX}.`);
  }
  for (const problem of handoffs.flatMap(({ notes }) => notes?.unrecorded_requirements ?? [])) {
    reasons.push(`Some required reading cannot be checked. ${problem}.`);
  }
  const log = tolerate(() => readLog(host, directory));

  const supplies = indexSupplies(handoffs, (path) => tree.fileOf(path));
  const current: Facts["current"] = new Map();
  const suppliedFolders = new Set<string>();
  for (const file of supplies.byFile.keys()) {
    tolerate(() => {
      const kind = host.stat(file)?.kind;
      if (kind === "directory") suppliedFolders.add(file);
      else current.set(file, kind === "file" ? measureFile(host, file) : "absent");
    });
    host.progress(() => `Hashed ${current.size} of ${supplies.byFile.size} inputs`);
  }
  const folders = foldersOf(directory, handoffs, tree);
  const claims = responses?.flatMap((response) => response.claims);
  const events = log?.events ?? [];
  const places = placesOf(events, supplies, tree);
  const read = events.filter(showsRead).flatMap(({ path = "" }) => places.get(path)?.file ?? []);
  return {
    root: tree.root,
    folders,
    handoffs,
    supplies,
    current,
    blanks: blanksOf(new Set(read), new Library(host, directory, supplies)),
    suppliedFolders,
    claims: responses?.length
      ? claims?.map((c) => ({ ...c, file: tree.fileOf(c.key) }))
      : undefined,
    cited: (responses ?? []).flatMap((response) => citedFiles(response, folders, supplies, tree)),
    log: log?.watched ? { ...attribute(log.events, log.agents), agents: log.agents } : undefined,
    places,
    reasons,
  };
}

/** Required inputs need no claim. A subagent that has left no last message is still at work. */
function needsResponse(handoffs: readonly Handoff[]): boolean {
  const inputs = handoffs.flatMap((handoff) => handoff.inputs);
  return isAutomatic(handoffs) || inputs.length === 0 || inputs.some(({ required }) => !required);
}

function blanksOf(files: Iterable<string>, library: Library): Facts["blanks"] {
  const blanks: Facts["blanks"] = new Map();
  for (const file of files) {
    const { text, isIntact, version } = library.check(file);
    if (!text || !isIntact) continue;
    const numbers = text.lines.flatMap((line, at) => line ? [] : at + 1);
    blanks.set(file, { version, lines: rangesOf(numbers) });
  }
  return blanks;
}

/** A folder that was copied elsewhere, as from a pack, is known by what its records say. */
function foldersOf(directory: string, handoffs: readonly Handoff[], tree: Tree): string[] {
  const recorded = handoffs.map(({ notes, node, delegate }) =>
    notes?.folder ?? (node && delegate ? `workspace/${node}/__delegate/${delegate}` : undefined)
  );
  const here = tree.inside(directory);
  const all = [here ?? layoutOf(directory)?.folder, ...recorded];
  if (here === undefined) all.push(relative(tree.root, tree.fileOf(directory)));
  return [...new Set(all.filter((folder) => folder !== undefined))];
}

function citedFiles(
  { name, citations }: Response,
  folders: readonly string[],
  supplies: Supplies,
  tree: Tree,
): Cited[] {
  const seen = new Set<string>();
  return citations.flatMap(({ paths, isLink, line }) => {
    const key = JSON.stringify([paths, isLink]);
    if (seen.has(key) || paths.some((path) => supplies.byRef.has(path))) return [];
    seen.add(key);
    const bases = isLink ? [...folders, "."] : ["."];
    const ways = bases.flatMap((base) => paths.map((path) => resolve(base, path)));
    // Forges read a link that starts with a slash from the root of the repository.
    if (isLink) ways.push(...paths.map((path) => `./${path}`));
    const found = ways.find((way) => tree.kindOf(way) === "file");
    if (found === undefined) return [];
    return [{ file: tree.fileOf(found), inside: tree.inside(found), response: name, line }];
  });
}

function placesOf(
  events: readonly LoggedEvent[],
  supplies: Supplies,
  tree: Tree,
): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const { path } of events) {
    if (path === undefined || places.has(path)) continue;
    const kind = tree.kindOf(path);
    const isUrl = !kind && path.includes("://");
    // Others' logs may name an input by its ref.
    const file = (kind ? undefined : supplies.byRef.get(path)?.[0].file) ?? tree.fileOf(path);
    places.set(path, {
      file,
      inside: isUrl || kind === "directory" ? undefined : tree.inside(path),
    });
  }
  return places;
}
