// The layout of a delegation folder.

import { quote, WaybillError } from "../core/errors.ts";
import type { DirectoryEntry } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { formatCount, pastLimit } from "../core/limits.ts";
import { byCodePoint } from "../core/order.ts";
import { join, resolve } from "../core/paths.ts";

export const HANDOFFS = "handoffs";
export const LOG = "observed_access.jsonl";
/** An empty file, which even a full disk may have room for: a hook could not write to the log. */
export const LOSS_MARK = "observed_access.lost";
/** Copies of the files that an automatic delegation requires, each named by its digest. */
const COPIES = "required";
export const RESPONSE_SUFFIX = "-response.md";

/** Of records, and again of responses. */
const MAX_FILES = 10_000;
const LAYOUT = /^(.*)\/(workspace\/([^/]+)\/__delegate\/([^/]+))$/s;

/** What a path of the form `ROOT/workspace/{node}/__delegate/{delegate}` says. */
interface Layout {
  root: string;
  /** The folder, relative to `root`. */
  folder: string;
  node: string;
  delegate: string;
}

export function layoutOf(directory: string): Layout | undefined {
  const [, root, folder, node, delegate] = LAYOUT.exec(directory) ?? [];
  return folder && node && delegate ? { root: root || "/", folder, node, delegate } : undefined;
}

/** The absolute path of a delegation folder that must exist already. */
export function existingFolder(host: Host, given: string): string {
  const directory = resolve(host.cwd(), given);
  const kind = host.stat(directory)?.kind;
  if (kind === "directory") return directory;
  const problem = kind ? "is not a folder" : "does not exist";
  throw new WaybillError("not-found", `The delegation folder ${quote(given)} ${problem}`, {
    remedy: "Name the folder that was given to `waybill handoff dispatch`",
  });
}

/** A folder to write in. Only one in the usual layout is created, so that a typing error is not. */
export function writableFolder(host: Host, given: string): string {
  const directory = resolve(host.cwd(), given);
  if (!host.lstat(directory) && host.lstat(layoutOf(directory)?.root ?? directory)) {
    host.makeDirectory(directory);
  }
  return existingFolder(host, given);
}

const isRecord = (name: string): boolean => /^[^.].*\.json$/is.test(name);
const isResponse = (name: string): boolean => /^(?:[^.].*-)?response\.md$/is.test(name);

/** Whether a path, relative to a delegation folder, belongs to one of the three planes. */
export function isPlaneFile(path: string): boolean {
  return path === LOG || path === LOSS_MARK || path.startsWith(`${HANDOFFS}/`) ||
    (!path.includes("/") && isResponse(path));
}

/** The names in `handoffs/`, in numeric order. */
export function recordNames(host: Host, directory: string): string[] {
  const folder = join(directory, HANDOFFS);
  return host.lstat(folder) ? namesIn(host, folder, isRecord) : [];
}

/** Where the copy of a required file lies, if one was kept. */
export function copyPath(directory: string, version: string): string {
  return join(directory, `${COPIES}/${version.replace("sha256:", "")}`);
}

/** The name that `dispatch` gives a record. */
export function recordName(sequence: number): string {
  return `${String(sequence).padStart(3, "0")}.json`;
}

/**
 * The records that are numbered without a break. It lists no folder unless there is none, since
 * the offline build's first listing takes longer than all else that a hook does.
 */
export function numberedRecordNames(host: Host, directory: string): string[] {
  const names: string[] = [];
  while (names.length < MAX_FILES) {
    const name = recordName(names.length + 1);
    if (!host.lstat(join(directory, `${HANDOFFS}/${name}`))) break;
    names.push(name);
  }
  return names.length > 0 ? names : recordNames(host, directory);
}

/** The names of the responses, with `r2` before `r10`. */
export function responseNames(host: Host, directory: string): string[] {
  return namesIn(host, directory, isResponse);
}

function namesIn(host: Host, folder: string, wanted: (name: string) => boolean): string[] {
  const entries = host.list(folder).filter(({ name }) => wanted(name));
  if (entries.length > MAX_FILES) {
    const subject = `The number of files in ${quote(folder)}`;
    throw pastLimit(subject, formatCount(MAX_FILES), "Give each delegation a folder of its own");
  }
  const padded = (name: string): string => name.replace(/\d+/g, (run) => run.padStart(20, "0"));
  return entries.map((entry) => openableName(folder, entry))
    .sort((a, b) => byCodePoint(padded(a), padded(b)) || byCodePoint(a, b));
}

/** An entry's name. One that is not UTF-8 is refused, since it could only be skipped. */
export function openableName(folder: string, entry: DirectoryEntry): string {
  if (!entry.undecodable) return entry.name;
  const path = quote(join(folder, entry.name));
  throw new WaybillError("unsupported", `Cannot read ${path}: its name is not valid UTF-8`, {
    remedy: "Rename it",
  });
}

/**
 * The files that an audit reads, relative to the folder. It is empty unless the folder is a
 * delegation: one with a numbered record, or with a log, or with a response in the usual layout.
 */
export function delegationFiles(host: Host, directory: string): string[] {
  const hasRecords = host.stat(join(directory, HANDOFFS))?.kind === "directory";
  const records = hasRecords ? recordNames(host, directory) : [];
  const log = [LOG, LOSS_MARK].filter((name) => host.lstat(join(directory, name)));
  const numbered = records.some((name) => /^\d+\.json$/i.test(name));
  if (!numbered && log.length === 0 && !layoutOf(directory)) return [];
  return [
    ...records.map((name) => `${HANDOFFS}/${name}`),
    ...log,
    ...responseNames(host, directory),
  ];
}
