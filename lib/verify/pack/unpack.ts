// Unpacks a pack into a private folder, and holds it to its index.

import { gunzip } from "../../core/archive/gzip.ts";
import { readTar } from "../../core/archive/read_tar.ts";
import { HostError, quote } from "../../core/errors.ts";
import type { Host, Writer } from "../../core/host.ts";
import { formatCount } from "../../core/limits.ts";
import { dirname, join } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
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
  requireAllJudged(host, folder, index);
  return index.items.map(({ kind, path }) => {
    if (kind === "handoff") return { kind, path };
    const record = join(folder, path), entries = host.list(record);
    return { kind, path, scanKey: recognizeRecord(host, record, entries) ?? "" };
  });
}

async function extract(host: Host, bytes: Uint8Array, folder: string): Promise<Members> {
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
    using writer = createMember(host, folder, name);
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

function createMember(host: Host, folder: string, name: string): Writer {
  try {
    host.makeDirectory(dirname(join(folder, name)));
    return host.create(join(folder, name));
  } catch (error) {
    const isNameAtFault = error instanceof HostError &&
      ["EEXIST", "ENOTDIR", "ENAMETOOLONG"].includes(error.errno);
    throw isNameAtFault
      ? badPack(`the name ${quote(name)} is too long, or clashes with another`)
      : error;
  }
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
