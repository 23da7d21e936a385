// Whether a change left a skill's files alone. It needs only bytes, so it can be said even of a
// skill that cannot be read.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { basename, dirname, join } from "../core/paths.ts";
import { readBytes } from "../core/read.ts";
import { MIB } from "../core/limits.ts";

/** A larger file counts as touched. */
const MAX_COMPARED_SIZE = 128 * MIB;

/** @param path A skill's own file, at which both sides have it. */
export function isUntouched(older: Files, newer: Files, path: string): boolean {
  const top = /^skill\.md$/i.test(basename(path)) ? dirname(path) : path;
  return attempt(() => isSame(older, newer, top)) === true;
}

function isSame(older: Files, newer: Files, path: string): boolean {
  const was = older.lstat(path), is = newer.lstat(path);
  if (!was || !is || was.kind !== is.kind) return false;
  if (is.kind === "directory") {
    const entries = newer.list(path);
    return entries.length === older.list(path).length &&
      entries.every(({ name }) => isSame(older, newer, join(path, name)));
  }
  if (is.kind === "symlink") {
    // What a link leads to may have changed, unless it leads nowhere.
    return older.readLink(path) === newer.readLink(path) &&
      [older, newer].every((side) => leadsNowhere(side, path));
  }
  if (was.size !== is.size || (was.mode & 0o100) !== (is.mode & 0o100)) return false;
  const bytes = readBytes(older, path, MAX_COMPARED_SIZE);
  return readBytes(newer, path, MAX_COMPARED_SIZE).every((byte, at) => byte === bytes[at]);
}

function leadsNowhere(files: Files, link: string): boolean {
  const target = attempt(() => files.stat(link));
  return target === undefined || target instanceof WaybillError;
}
