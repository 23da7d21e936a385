// An archive as a folder to read. Nothing is written to disk, so no member can land anywhere.

import { type Damaged, readAt, textOf } from "../bytes.ts";
import { quote, WaybillError } from "../errors.ts";
import type { Files } from "../files.ts";
import type { Host } from "../host.ts";
import { formatCount, formatSize, MIB, pastLimit } from "../limits.ts";
import { normalize, resolve } from "../paths.ts";
import { chunks, concatBytes } from "../read.ts";
import { type StoredNode, StoredTree } from "../stored_tree.ts";
import { gunzip, isGzip } from "./gzip.ts";
import { readTar } from "./read_tar.ts";
import { readZip } from "./read_zip.ts";

/** Of the file, and of all its members unpacked. A `.tar.gz` is held in memory. */
const MAX_ARCHIVE_SIZE = 256 * MIB;
/** Folders count, listed or not. */
const MAX_ENTRIES = 100_000;
const MAX_NAME_LENGTH = 4096;
const UNPACK = "Unpack it, and name the folder";

/** A `.skill` is a zip archive. */
export function isArchiveName(path: string): boolean {
  return /\.(zip|skill|tar\.gz|tgz)$/i.test(path);
}

/** The members of a zip or a gzipped tar archive, below the archive's own path. */
export async function openArchive(host: Host, path: string): Promise<Files> {
  const tree = new MemberTree(path);
  using reader = host.open(path);
  tree.requireSize(reader.info.size);
  if (isGzip(readAt(reader, 0, 2))) {
    reader.seek(0);
    await addTar(tree, chunks(reader));
  } else await addZip(tree, host, path);
  const cwd = host.cwd();
  return new StoredTree(tree.root, { top: resolve(cwd, path), cwd, source: quote(path) });
}

async function addTar(tree: MemberTree, packed: Iterable<Uint8Array>): Promise<void> {
  const tar = gunzip(packed, tree.damaged, {
    size: MAX_ARCHIVE_SIZE,
    error: () => tree.tooLarge(),
  });
  const added = new Map<string, StoredNode>();
  for await (
    const { name, undecodable, kind, mode, target, size, content } of readTar(tar, tree.damaged)
  ) {
    tree.requireSize(size);
    const bytes = concatBytes(await Array.fromAsync(content));
    let node: StoredNode | undefined;
    if (kind === "file") node = { kind, mode, size: () => size, content: () => bytes };
    else if (kind === "symlink") node = { kind, target: () => target };
    else if (kind === "other") node = { kind };
    else if (kind === "hardlink" && !(node = added.get(normalize(target)))) {
      throw tree.damaged(`the hard link ${quote(name)} repeats no earlier member`);
    }
    // `tar` stores a file that was named twice as a hard link to itself.
    if (node && node === added.get(normalize(name))) continue;
    tree.add(name, node, undecodable);
    if (node) added.set(normalize(name), node);
  }
}

async function addZip(tree: MemberTree, host: Host, path: string): Promise<void> {
  for (const entry of readZip(host, await host.codecs(), path, tree.damaged)) {
    const { name, undecodable, kind, mode, size, content } = entry;
    let node: StoredNode | undefined;
    if (kind === "file") node = { kind, mode, size: () => size, content };
    else if (kind === "symlink") {
      if (size > MAX_NAME_LENGTH) throw tree.damaged(`the link ${quote(name)} is too long`);
      const target = textOf(content());
      node = { kind, target: () => target };
    }
    tree.add(name, node, undecodable);
  }
}

/** Sorts members into folders, and refuses any name that is not plainly one place in the archive. */
class MemberTree {
  readonly #children = new Map<StoredNode, Map<string, StoredNode>>();
  readonly root: StoredNode = this.#newFolder();
  #count = 0;
  #size = 0;

  constructor(private readonly path: string) {}

  readonly damaged: Damaged = (problem) =>
    new WaybillError("malformed", `Cannot read the archive ${quote(this.path)}: ${problem}`, {
      remedy: "Get it again, or unpack it and name the folder",
    });

  tooLarge(): WaybillError {
    const subject = `The size of ${quote(this.path)}, packed or unpacked,`;
    return pastLimit(subject, formatSize(MAX_ARCHIVE_SIZE), UNPACK);
  }

  requireSize(size: number): void {
    if (size > MAX_ARCHIVE_SIZE) throw this.tooLarge();
  }

  /** @param leaf `undefined` for a folder. */
  add(name: string, leaf: StoredNode | undefined, undecodable?: true): void {
    const refusal = (problem: string): WaybillError =>
      this.damaged(`the member ${quote(name)} ${problem}`);
    if (name.length > MAX_NAME_LENGTH) throw refusal("has too long a name");
    const segments = name.split("/").filter((segment) => segment !== "" && segment !== ".");
    if (name.startsWith("/") || name.includes("\0") || segments.includes("..")) {
      throw refusal("leaves the archive");
    }
    if (leaf && segments.length === 0) throw refusal("has no name");
    if (leaf?.kind === "file") this.requireSize(this.#size += leaf.size());

    let node = this.root;
    for (const [at, segment] of segments.entries()) {
      const siblings = this.#children.get(node), isLast = at === segments.length - 1;
      if (!siblings) throw refusal("lies below a file or a link");
      const known = siblings.get(segment);
      if (known && isLast && (leaf || known.kind !== "directory")) throw refusal("is there twice");
      node = known ?? (isLast && leaf ? { ...leaf } : this.#newFolder());
      if (known) continue;
      if (undecodable && segment.includes("\ufffd")) node.undecodable = true;
      siblings.set(segment, node);
      if (++this.#count > MAX_ENTRIES) {
        throw pastLimit(
          `The number of entries in ${quote(this.path)}`,
          formatCount(MAX_ENTRIES),
          UNPACK,
        );
      }
    }
  }

  #newFolder(): StoredNode {
    const children = new Map<string, StoredNode>();
    const folder: StoredNode = { kind: "directory", children: () => children };
    this.#children.set(folder, children);
    return folder;
  }
}
