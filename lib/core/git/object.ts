// Git's objects: their names, and the content of trees, commits and tags.

import { ByteCursor, type Damaged, hexOf, nameOf, textOf } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import { formatSize, pastLimit } from "../limits.ts";
import { utf8 } from "../text.ts";
import { MAX_OBJECT_SIZE } from "./limits.ts";

/** In the order of their numbers in a pack, from 1. */
export const OBJECT_TYPES = ["commit", "tree", "blob", "tag"] as const;
export type ObjectType = typeof OBJECT_TYPES[number];

export const ID_SIZE = 20;

export interface GitObject {
  type: ObjectType;
  content: Uint8Array;
}

/** The modes that trees and the index give their entries. */
export const MODE = {
  directory: 0o40000,
  file: 0o100644,
  executable: 0o100755,
  symlink: 0o120000,
  submodule: 0o160000,
} as const;

export interface TreeEntry {
  name: string;
  undecodable?: true;
  /** One of `MODE`. */
  mode: number;
  id: string;
}

/** The name that git gives an object whose content, of `size` bytes, is streamed. */
export function objectId(
  codecs: Codecs,
  type: ObjectType,
  size: number,
  content: Iterable<Uint8Array>,
): string {
  function* stored(): Generator<Uint8Array> {
    yield utf8(`${type} ${size}\0`);
    yield* content;
  }
  return codecs.sha1(stored());
}

export function requireObjectSize(id: string, size: number): void {
  if (size <= MAX_OBJECT_SIZE) return;
  const remedy = `Leave that file out. \`git log --find-object=${id}\` names it`;
  throw pastLimit(`The size of git's object ${id}`, formatSize(MAX_OBJECT_SIZE), remedy);
}

/** Refuses a name that could lead out of the tree, or that stands for two things. */
export function parseTree(content: Uint8Array, damaged: Damaged): TreeEntry[] {
  const cursor = new ByteCursor(content, damaged), entries: TreeEntry[] = [];
  const seen = new Set<string>();
  while (cursor.left > 0) {
    const mode = canonicalMode(textOf(cursor.takeUntil(0x20)));
    const bytes = cursor.takeUntil(0), named = nameOf(bytes);
    if (mode === undefined) throw damaged("an entry has an unknown mode");
    if (/^\.{0,2}$|\//.test(named.name)) throw damaged("an entry has a name that no file can have");
    if (!named.undecodable && seen.has(named.name)) throw damaged("two entries have one name");
    seen.add(named.name);
    entries.push({ ...named, mode, id: hexOf(cursor.take(ID_SIZE)) });
  }
  return entries;
}

/** Early versions of git stored all of a file's permissions. Only the owner's `x` counts. */
function canonicalMode(octal: string): number | undefined {
  const mode = /^[0-7]{5,7}$/.test(octal) ? parseInt(octal, 8) : 0, kind = mode & 0o170000;
  if (kind === 0o100000) return mode & 0o100 ? MODE.executable : MODE.file;
  return Object.values<number>(MODE).includes(kind) ? kind : undefined;
}

export interface Commit {
  tree: string;
  parents: string[];
}

export function parseCommit(content: Uint8Array, damaged: Damaged): Commit {
  const cursor = new ByteCursor(content, damaged), parents: string[] = [];
  const tree = idLine(cursor, "tree");
  if (!tree) throw damaged("it names no tree");
  for (let id = idLine(cursor, "parent"); id; id = idLine(cursor, "parent")) parents.push(id);
  return { tree, parents };
}

/** The id of the object that an annotated tag is for. */
export function parseTag(content: Uint8Array, damaged: Damaged): string {
  const target = idLine(new ByteCursor(content, damaged), "object");
  if (!target) throw damaged("it names no object");
  return target;
}

/** Reads one line, and returns its id if it starts with `key`. */
function idLine(cursor: ByteCursor, key: string): string | undefined {
  const [, found, id] = /^(\w+) ([0-9a-f]{40})$/.exec(textOf(cursor.takeUntil(0x0a))) ?? [];
  return found === key ? id : undefined;
}
