// The index of a pack: what it carries, and each file's digest.

import { WaybillError } from "../../core/errors.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { formatSize, MIB, pastLimit } from "../../core/limits.ts";
import { basename, isPlainRelative } from "../../core/paths.ts";
import { SNAPSHOT_FILES } from "../../evidence/record/model.ts";
import { LOSS_MARK } from "../../handoff/folder.ts";

export const INDEX_NAME = "waybill-pack.json";
const NEWEST_VERSION = 2;

/** A reader of version 1 does not know these files, and would call a pack with one altered. */
const SINCE_VERSION_2: readonly string[] = [
  SNAPSHOT_FILES.producedBefore,
  SNAPSHOT_FILES.producedAfter,
  LOSS_MARK,
];

/** A pack is held in memory while its signature is checked. */
export const MAX_PACK_SIZE: number = 256 * MIB;
export const MAX_UNPACKED_SIZE: number = 1024 * MIB;
export const MAX_MEMBERS = 50_000;
export const MAX_INDEX_SIZE: number = 16 * MIB;

export function badPack(problem: string): WaybillError {
  return new WaybillError("untrusted", `The pack is damaged or altered: ${problem}`, {
    remedy: "Get it again from its sender",
  });
}

export function packTooLarge(
  subject = "The pack's unpacked size",
  limit: string = formatSize(MAX_UNPACKED_SIZE),
): WaybillError {
  return pastLimit(subject, limit, "Split it into several packs");
}

export interface PackIndex {
  pack_version: number;
  items: { kind: "evidence" | "handoff"; path: string }[];
  files: { path: string; size: number; sha256: string }[];
}

/** The index has the lowest version whose readers know all its files. */
export function indexOf(items: PackIndex["items"], files: PackIndex["files"]): PackIndex {
  const isNewer = files.some(({ path }) => SINCE_VERSION_2.includes(basename(path)));
  return {
    pack_version: isNewer ? 2 : 1,
    items,
    files: files.map(({ path, size, sha256 }) => ({ path, size, sha256 })),
  };
}

/** Whether a member's name stays inside the archive, and is spelled in the one plain way. */
export function isMemberName(name: string): boolean {
  return name.length <= 1024 && isPlainRelative(name);
}

export function decodeIndex(text: string, path: string): PackIndex {
  const root = parseJson(text, { path, remedy: "Get the pack again from its sender" });
  const name = (entry: Field): string => {
    const field = entry.get("path");
    if (!isMemberName(field.string())) throw field.invalid("leaves the archive");
    return field.string();
  };
  return {
    pack_version: root.get("pack_version").version("pack", NEWEST_VERSION),
    items: root.get("items").items().map((item) => ({
      kind: item.get("kind").oneOf(["evidence", "handoff"]),
      path: name(item),
    })),
    files: root.get("files").items().map((file) => ({
      path: name(file),
      size: file.get("size").integer(),
      sha256: file.get("sha256").sha256(),
    })),
  };
}
