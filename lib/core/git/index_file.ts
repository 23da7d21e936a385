// Git's index, versions 2 to 4: what the next commit would hold, and how each file last looked.

import { ByteCursor, type Damaged, hexOf, textOf } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import { quote, WaybillError } from "../errors.ts";
import type { Files } from "../files.ts";
import { join } from "../paths.ts";
import { concatBytes, readBytes } from "../read.ts";
import { readDistance } from "./delta.ts";
import { damagedGit } from "./errors.ts";
import { MAX_TABLE_SIZE } from "./limits.ts";
import { ID_SIZE } from "./object.ts";

export interface IndexEntry {
  /** From the top of the working tree. In a sparse index, a whole folder ends in `/`. */
  path: string;
  mode: number;
  id: Uint8Array;
  /** As a `FileStamp` has them, but the size and the inode modulo 2³². */
  ctime: number;
  mtime: number;
  inode: number;
  size: number;
  /** A side of a conflict, or a file that `git add --intent-to-add` announced. */
  isUnsettled: boolean;
  /** Marked `--assume-unchanged` or `--skip-worktree`, as all outside a sparse checkout is. */
  isOverlooked: boolean;
}

export interface Index {
  entries: IndexEntry[];
  /** The id of the tree that the entries make, if git has worked it out since the last `git add`. */
  tree?: string;
  /** When the file was written. An entry is to be trusted only for a file older than that. */
  mtime: number;
}

const ASSUME_UNCHANGED = 0x8000, EXTENDED = 0x4000, STAGE = 0x3000;
const SKIP_WORKTREE = 0x4000, INTENT_TO_ADD = 0x2000;
/** An entry up to its flags: ten numbers and an id. */
const FIXED_SIZE = 60;
const MAX_PATH_SIZE = 4096;
const REBUILD = "Remove it and run `git reset`, which keeps the files and unstages all changes";

/** A repository that has no index yet tracks nothing. */
export function readIndex(files: Files, codecs: Codecs, gitFolder: string): Index {
  const path = join(gitFolder, "index"), info = files.stat(path);
  if (!info) return { entries: [], mtime: 0 };
  const read = (path: string): ParsedIndex =>
    parseIndex(codecs, readBytes(files, path, MAX_TABLE_SIZE), damagedGit(path, REBUILD));
  const { entries, tree, link } = read(path);
  const shared = link && hexOf(link.take(ID_SIZE));
  if (!link || /^0+$/.test(shared ?? "")) return { entries, tree, mtime: info.mtime };
  const base = read(join(gitFolder, `sharedindex.${shared}`)).entries;
  return { entries: mergeSplit(base, entries, link), tree, mtime: info.mtime };
}

interface ParsedIndex {
  entries: IndexEntry[];
  tree?: string;
  /** In a split index: the id of the shared part, and how this part alters it. */
  link?: ByteCursor;
}

function parseIndex(codecs: Codecs, bytes: Uint8Array, damaged: Damaged): ParsedIndex {
  const body = bytes.subarray(0, -ID_SIZE), cursor = new ByteCursor(body, damaged);
  if (textOf(cursor.take(4)) !== "DIRC") throw damaged("it is no index");
  const checksum = hexOf(bytes.subarray(-ID_SIZE));
  // `index.skipHash` leaves zeros.
  if (!/^0+$/.test(checksum) && codecs.sha1([body]) !== checksum) {
    throw damaged("its checksum is wrong");
  }
  const version = cursor.bigEndian(4);
  if (version < 2 || version > 4) throw unsupported(`version ${version}`);

  const parsed: ParsedIndex = { entries: readEntries(body, cursor, version) };
  while (cursor.left > 0) {
    const name = textOf(cursor.take(4));
    const extension = new ByteCursor(cursor.take(cursor.bigEndian(4)), damaged);
    if (name === "TREE") parsed.tree = topTree(extension);
    else if (name === "link") parsed.link = extension;
    // One whose name starts with a capital is only a cache.
    else if (name !== "sdir" && !/^[A-Z]/.test(name)) {
      throw unsupported(`the extension ${quote(name)}`);
    }
  }
  return parsed;
}

function unsupported(what: string): WaybillError {
  return new WaybillError("unsupported", `Git's index has ${what}, which waybill cannot read`, {
    remedy: "Use a newer waybill",
  });
}

function readEntries(body: Uint8Array, cursor: ByteCursor, version: number): IndexEntry[] {
  const view = new DataView(body.buffer, body.byteOffset, body.length), entries: IndexEntry[] = [];
  let name: Uint8Array = new Uint8Array();
  for (let left = cursor.bigEndian(4); left > 0; left--) {
    const start = cursor.skip(FIXED_SIZE);
    const flags = cursor.bigEndian(2), more = flags & EXTENDED ? cursor.bigEndian(2) : 0;
    if (version === 4) {
      // A name is stored as how much to drop from the one before, and what to add.
      const kept = name.length - readDistance(cursor);
      if (kept < 0) throw cursor.damaged("a name is garbled");
      name = concatBytes([name.subarray(0, kept), cursor.takeUntil(0)]);
    } else {
      name = cursor.takeUntil(0);
      cursor.skip((start - cursor.at) & 7);
    }
    if (name.length > MAX_PATH_SIZE) throw cursor.damaged("a name is too long");
    entries.push({
      path: textOf(name),
      ctime: view.getUint32(start),
      mtime: view.getUint32(start + 8) * 1000 + Math.floor(view.getUint32(start + 12) / 1e6),
      inode: view.getUint32(start + 20),
      mode: view.getUint32(start + 24),
      size: view.getUint32(start + 36),
      id: body.subarray(start + 40, start + FIXED_SIZE),
      isUnsettled: Boolean(flags & STAGE || more & INTENT_TO_ADD),
      isOverlooked: Boolean(flags & ASSUME_UNCHANGED || more & SKIP_WORKTREE),
    });
  }
  return entries;
}

/** The cache of trees starts with the top one: no name, and a count that is -1 when outdated. */
function topTree(cache: ByteCursor): string | undefined {
  const name = cache.takeUntil(0), counts = textOf(cache.takeUntil(0x0a));
  return name.length > 0 || counts.startsWith("-") ? undefined : hexOf(cache.take(ID_SIZE));
}

/** The first of the own entries replace shared ones, and take their names. The rest are new. */
function mergeSplit(shared: IndexEntry[], own: IndexEntry[], link: ByteCursor): IndexEntry[] {
  const deleted = readBitmap(link, shared.length), replaced = readBitmap(link, shared.length);
  let used = 0;
  const merged = shared.flatMap((entry, position) => {
    const current = replaced.has(position) ? own[used++] : entry;
    if (!current) throw link.damaged("it does not fit its shared part");
    return deleted.has(position) ? [] : [{ ...current, path: entry.path }];
  });
  return merged.concat(own.slice(used));
}

/**
 * The set bits below `size` of an EWAH bitmap. It is a series of 64-bit words: a marker, which
 * stands for a run of equal words, and then as many literal words as the marker says.
 */
function readBitmap(cursor: ByteCursor, size: number): Set<number> {
  const set = new Set<number>();
  if (cursor.left === 0) return set;
  cursor.skip(4);
  const words = new ByteCursor(cursor.take(cursor.bigEndian(4) * 8), cursor.damaged);
  cursor.skip(4);
  for (let position = 0; words.left > 0;) {
    const high = words.bigEndian(4), low = words.bigEndian(4);
    const runEnd = position + ((low >>> 1) + (high & 1) * 2 ** 31) * 64;
    if (low & 1) { for (; position < Math.min(runEnd, size); position++) set.add(position); }
    position = runEnd;
    for (let literals = high >>> 1; literals > 0; literals--) {
      const word = words.take(8);
      for (let bit = 0; bit < 64; bit++, position++) {
        if (position < size && (word[7 - (bit >> 3)] ?? 0) & (1 << (bit & 7))) set.add(position);
      }
    }
  }
  return set;
}
