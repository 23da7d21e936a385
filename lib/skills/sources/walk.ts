// A walk over folders that follows links, ends on any tree, and hides no failure.

import { attempt, HostError, quote, WaybillError } from "../../core/errors.ts";
import type { FileKind, Files } from "../../core/files.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, isWithin, join } from "../../core/paths.ts";
import { MAX_ENTRIES, MAX_FOLDER_DEPTH } from "../limits.ts";

const SKIPPED = new Set([".git", "node_modules", "__pycache__"]);
const APPLE_DOUBLE = [0x00, 0x05, 0x16, 0x07];

export interface Entry {
  name: string;
  /** Relative to the root of the walk. */
  path: string;
  /** That of a link's target. It is `symlink` only for a link that leads nowhere. */
  kind: FileKind;
}

/** `State` is what a folder hands down to those inside it. */
export interface Visitor<State> {
  /** Sees a folder's entries, folders included, and returns the state for what is below. */
  folder(path: string, entries: readonly Entry[], state: State): State;
  /** What, besides its real path, makes a second visit to a folder worth while. */
  identify?(path: string, state: State): unknown;
  skipped?(path: string): void;
  failed(path: string, error: WaybillError): void;
}

/**
 * Visits each folder once. Links come last, so that a folder which is reached both
 * ways is known by its own path. A link to a folder above the root is not followed.
 */
export function walk<State>(
  files: Files,
  root: string,
  start: State,
  visitor: Visitor<State>,
): void {
  const realRoot = files.realPath(root), seen = new Set<string>();
  const linked: [path: string, state: State][] = [];
  let count = 0;

  function visit(folder: string, real: string, inherited: State): void {
    if (folder.split("/").length > MAX_FOLDER_DEPTH) {
      const subject = `The depth of the folders in ${quote(root)}`;
      throw pastLimit(subject, `${MAX_FOLDER_DEPTH} levels`, "Name a folder nearer the skills");
    }
    const listed = attempt(() => files.list(join(root, folder)));
    if (listed instanceof WaybillError) return visitor.failed(folder, listed);
    if ((count += listed.length) > MAX_ENTRIES) {
      const subject = `The number of files in ${quote(root)}`;
      throw pastLimit(subject, formatCount(MAX_ENTRIES), "Name a folder nearer the skills");
    }
    const entries: (Entry & { isLink: boolean })[] = [];
    for (const { name, kind, undecodable } of listed.sort((a, b) => byCodePoint(a.name, b.name))) {
      const path = join(folder, name), isLink = kind === "symlink";
      const target = isLink ? attempt(() => files.stat(join(root, path))?.kind) : kind;
      if (undecodable) visitor.failed(path, badName(join(root, path)));
      else if (target instanceof WaybillError && !leadsNowhere(target)) {
        visitor.failed(path, target);
      } else entries.push({ name, path, isLink, kind: typeof target === "string" ? target : kind });
    }
    const state = visitor.folder(folder, entries, inherited);
    for (const { name, path, kind, isLink } of entries) {
      if (kind !== "directory") continue;
      if (SKIPPED.has(name)) visitor.skipped?.(path);
      else if (isLink) linked.push([path, state]);
      else enter(path, join(real, name), state);
    }
  }

  function enter(folder: string, real: string, state: State): void {
    const key = JSON.stringify([real, visitor.identify?.(folder, state)]);
    if (seen.has(key)) return;
    seen.add(key);
    visit(folder, real, state);
  }

  enter(".", realRoot, start);
  for (const [path, state] of linked) {
    const real = files.realPath(join(root, path));
    if (isWithin(real, realRoot)) visitor.skipped?.(path);
    else enter(path, real, state);
  }
}

/** Whether a file is one of the `._NAME` in which macOS keeps another file's attributes. */
export function isAppleDouble(files: Files, path: string): boolean {
  if (!basename(path).startsWith("._") || files.stat(path)?.kind !== "file") return false;
  using reader = files.open(path);
  const head = new Uint8Array(APPLE_DOUBLE.length);
  reader.read(head);
  return APPLE_DOUBLE.every((byte, at) => head[at] === byte);
}

/** A link in a loop, or one that leaves a commit or an archive. */
function leadsNowhere(error: WaybillError): boolean {
  return error instanceof HostError && (error.errno === "ELOOP" || error.errno === "EXDEV");
}

function badName(path: string): WaybillError {
  return new WaybillError("unsupported", `Cannot read ${quote(path)}: its name is not UTF-8`, {
    remedy: "Rename it",
  });
}
