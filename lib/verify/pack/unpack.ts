// Opens a pack as a folder to read, and holds it to its index.

import { gunzip } from "../../core/archive/gzip.ts";
import { readTar } from "../../core/archive/read_tar.ts";
import { quote } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import type { Host, ScratchFile } from "../../core/host.ts";
import { formatCount } from "../../core/limits.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { type StoredNode, StoredTree } from "../../core/stored_tree.ts";
import { recognizeRecord } from "../../evidence/record/recognize.ts";
import { RECORD_FILES } from "../../evidence/record/model.ts";
import { delegationFiles } from "../../handoff/folder.ts";
import type { Found } from "../discover.ts";
import {
  badPack,
  decodeIndex,
  INDEX_NAME,
  isMemberName,
  MAX_INDEX_SIZE,
  MAX_MEMBERS,
  MAX_UNPACKED_SIZE,
  type PackIndex,
  packTooLarge,
} from "./index.ts";

interface Members {
  /** Each file's digest, and where in the scratch file it lies. */
  files: Map<string, { start: number; size: number; sha256: string }>;
  folders: string[];
}

/**
 * Nothing gets a name on disk, so no member can lead elsewhere and no signal leaves one behind.
 *
 * @param folder The absolute path at which the members are to appear.
 * @returns The pack's items, with paths relative to `folder`, and a host that sees them there.
 */
export async function unpack(
  disk: Host,
  pack: { name: string; bytes: Uint8Array },
  scratch: ScratchFile,
  folder: string,
): Promise<{ host: Host; items: Found[] }> {
  const members = await extract(disk, pack.bytes, scratch);
  const place = { top: folder, cwd: "/", source: quote(pack.name) };
  const host = mount(disk, folder, new StoredTree(treeOf(members, scratch), place));
  if (!members.files.delete(INDEX_NAME)) {
    throw badPack(`it has no ${INDEX_NAME}, so it is no waybill pack`);
  }
  const text = readText(host, join(folder, INDEX_NAME), MAX_INDEX_SIZE);
  const index = decodeIndex(text, join(pack.name, INDEX_NAME));
  requireMatch(index, members);
  requireAllJudged(host, folder, index);
  const items = index.items.map(({ kind, path }): Found => {
    if (kind === "handoff") return { kind, path };
    const record = join(folder, path), entries = host.list(record);
    return { kind, path, scanKey: recognizeRecord(host, record, entries) ?? "" };
  });
  return { host, items };
}

async function extract(host: Host, bytes: Uint8Array, scratch: ScratchFile): Promise<Members> {
  const members: Members = { files: new Map(), folders: [] };
  let total = 0;
  const tar = gunzip([bytes], badPack, { size: MAX_UNPACKED_SIZE, error: packTooLarge });
  for await (const entry of readTar(tar, badPack)) {
    if (members.files.size + members.folders.length >= MAX_MEMBERS) {
      throw packTooLarge("The number of members", formatCount(MAX_MEMBERS));
    }
    if ((total += entry.size) > MAX_UNPACKED_SIZE) throw packTooLarge();
    // `tar -C DIR .` spells names this way, and lists the folders too.
    const name = entry.name.replace(/^\.\/(?=.)/s, "");
    if (entry.kind === "directory") {
      members.folders.push(name.replace(/(?<=.)\/$/s, ""));
      continue;
    }
    if (entry.kind !== "file") {
      const what = entry.kind === "other" ? "no plain file" : "a link";
      throw badPack(`the member ${quote(entry.name)} is ${what}`);
    }
    if (!isMemberName(name)) throw badPack(`the member ${quote(entry.name)} leaves the archive`);
    if (members.files.has(name)) throw badPack(`the member ${quote(name)} is there twice`);
    const hasher = host.sha256(), start = scratch.size;
    for await (const piece of entry.content) {
      hasher.update(piece);
      scratch.append(piece);
      host.progress(() => `Unpacking ${name}`);
    }
    members.files.set(name, { start, size: entry.size, sha256: hasher.digest() });
  }
  return members;
}

function treeOf({ files }: Members, scratch: ScratchFile): StoredNode {
  const root = new Map<string, StoredNode>(), folders = new Map([[".", root]]);
  const add = (path: string, node: StoredNode): void => {
    const parent = dirname(path), known = folders.get(parent);
    const siblings = known ?? new Map<string, StoredNode>();
    if (!known) {
      folders.set(parent, siblings);
      add(parent, { kind: "directory", children: () => siblings });
    }
    if (siblings.has(basename(path))) throw badPack(`the name ${quote(path)} clashes with another`);
    siblings.set(basename(path), node);
  };
  for (const [path, { start, size }] of files) {
    const subarray = (from: number, to: number): Uint8Array =>
      scratch.read(start + Math.min(from, size), start + Math.min(to, size));
    add(path, { kind: "file", mode: 0o644, size: () => size, content: () => ({ subarray }) });
  }
  return { kind: "directory", children: () => root };
}

/** A host on which `files` stands in for all that is below `folder`. */
function mount(host: Host, folder: string, files: Files): Host {
  const at = (path: string): Files =>
    path === folder || path.startsWith(`${folder}/`) ? files : host;
  return {
    ...host,
    lstat: (path) => at(path).lstat(path),
    stat: (path) => at(path).stat(path),
    list: (path) => at(path).list(path),
    realPath: (path) => at(path).realPath(path),
    open: (path) => at(path).open(path),
  };
}

function requireMatch({ items, files }: PackIndex, members: Members): void {
  const folders = new Set(["."]);
  for (const { path, size, sha256 } of files) {
    const member = members.files.get(path);
    if (!member) throw badPack(`the member ${quote(path)} is missing`);
    if (member.size !== size || member.sha256 !== sha256) {
      throw badPack(`the member ${quote(path)} does not have the digest in the index`);
    }
    members.files.delete(path);
    for (let above = dirname(path); !folders.has(above); above = dirname(above)) folders.add(above);
  }
  const [extra] = [
    ...members.files.keys(),
    ...members.folders.filter((name) => !folders.has(name)),
  ];
  if (extra !== undefined) {
    throw badPack(`the member ${quote(extra)} is extra: it is not in the index`);
  }
  const hollow = items.find(({ path }) => !folders.has(path));
  if (hollow) throw badPack(`the item ${quote(hollow.path)} has no files`);
}

/** A pack that holds must not have carried anything past the judging. */
function requireAllJudged(host: Host, folder: string, { items, files }: PackIndex): void {
  if (new Set(items.map(({ kind, path }) => `${kind} ${path}`)).size < items.length) {
    throw badPack("its index lists an item twice");
  }
  const judged = new Set(
    items.flatMap(({ kind, path }) =>
      (kind === "evidence" ? RECORD_FILES : delegationFiles(host, join(folder, path))).map((name) =>
        join(path, name)
      )
    ),
  );
  const stray = files.find(({ path }) => !judged.has(path));
  if (stray) {
    throw badPack(`the member ${quote(stray.path)} belongs to no item, and would go unjudged`);
  }
  if (items.length === 0) throw badPack("it carries nothing");
}
