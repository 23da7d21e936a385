// Unpacks a pack into a private folder, and holds it to its index.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { dirname, join } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { recognizeRecord } from "../../evidence/recognize.ts";
import type { Found } from "../discover.ts";
import { gunzip, tooLarge } from "./gzip.ts";
import {
  decodeIndex,
  INDEX_NAME,
  isMemberName,
  MAX_INDEX_SIZE,
  MAX_MEMBERS,
  MAX_UNPACKED_SIZE,
  type PackIndex,
} from "./index.ts";
import { badPack, readTar } from "./tar.ts";

interface Members {
  /** The size and digest of each file. */
  files: Map<string, { size: number; sha256: string }>;
  folders: string[];
}

/**
 * Writes only below `folder`, and only plain files, so that no member can lead elsewhere.
 *
 * @returns The pack's items, with paths relative to `folder`.
 */
export async function unpack(
  host: Host,
  bytes: Uint8Array,
  folder: string,
  name: string,
): Promise<Found[]> {
  const members = await extract(host, bytes, folder);
  if (!members.files.delete(INDEX_NAME)) {
    throw badPack(`it has no ${INDEX_NAME}, so it is no waybill pack`);
  }
  const text = readText(host, join(folder, INDEX_NAME), MAX_INDEX_SIZE);
  const index = decodeIndex(text, join(name, INDEX_NAME));
  requireMatch(index, members);
  return index.items.map(({ kind, path }) => {
    if (kind === "handoff") return { kind, path };
    const record = join(folder, path), names = new Set(host.list(record).map(({ name }) => name));
    return { kind, path, scanKey: recognizeRecord(host, record, names) ?? "" };
  });
}

async function extract(host: Host, bytes: Uint8Array, folder: string): Promise<Members> {
  const members: Members = { files: new Map(), folders: [] };
  let total = 0;
  for await (const entry of readTar(gunzip(bytes, MAX_UNPACKED_SIZE))) {
    if (members.files.size + members.folders.length >= MAX_MEMBERS) {
      throw pastLimit(
        "The number of members",
        formatCount(MAX_MEMBERS),
        "Split it into several packs",
      );
    }
    if ((total += entry.size) > MAX_UNPACKED_SIZE) throw tooLarge(MAX_UNPACKED_SIZE);
    // `tar -C DIR .` spells names this way, and lists the folders too.
    const name = entry.name.replace(/^\.\/(?=.)/s, "");
    if (entry.kind === "directory") {
      members.folders.push(name.replace(/(?<=.)\/$/s, ""));
      continue;
    }
    if (!isMemberName(name)) throw badPack(`the member ${quote(entry.name)} leaves the archive`);
    if (members.files.has(name)) throw badPack(`the member ${quote(name)} is there twice`);
    host.makeDirectory(dirname(join(folder, name)));
    using writer = host.create(join(folder, name));
    const hasher = host.sha256();
    for await (const piece of entry.content) {
      hasher.update(piece);
      writer.write(piece);
      host.progress(() => `Unpacking ${name}`);
    }
    members.files.set(name, { size: entry.size, sha256: hasher.digest() });
  }
  return members;
}

function requireMatch({ items, files }: PackIndex, members: Members): void {
  const itemPaths = new Set(items.map(({ path }) => path)), folders = new Set(["."]);
  for (const { path, size, sha256 } of files) {
    const member = members.files.get(path);
    if (!member) throw badPack(`the member ${quote(path)} is missing`);
    if (member.size !== size || member.sha256 !== sha256) {
      throw badPack(`the member ${quote(path)} does not have the digest in the index`);
    }
    members.files.delete(path);
    let owned = false;
    for (let above = dirname(path); above !== "."; above = dirname(above)) {
      folders.add(above);
      owned ||= itemPaths.has(above);
    }
    if (!owned) {
      throw badPack(`the member ${quote(path)} belongs to no item, and would go unjudged`);
    }
  }
  const extra =
    [...members.files.keys(), ...members.folders.filter((name) => !folders.has(name))][0];
  if (extra !== undefined) {
    throw badPack(`the member ${quote(extra)} is extra: it is not in the index`);
  }
  const hollow = items.find(({ path }) => !folders.has(path));
  if (hollow) throw badPack(`the item ${quote(hollow.path)} has no files`);
  if (items.length === 0) throw badPack("it carries nothing");
}
