import { gzip } from "../../core/archive/gzip.ts";
import { type TarMember, writeTar } from "../../core/archive/write_tar.ts";
import { hashing, sha256Hex } from "../../core/digest.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatJson } from "../../core/json.ts";
import { formatCount, formatSize } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { dirname, isWithin, join, normalize, relative, resolve } from "../../core/paths.ts";
import { chunks } from "../../core/read.ts";
import { utf8 } from "../../core/text.ts";
import { replaceFile } from "../../core/write.ts";
import {
  decodeRecord,
  readManifest,
  recordFiles,
  requireEnding,
} from "../../evidence/record/read.ts";
import { delegationFiles } from "../../handoff/folder.ts";
import { discover } from "../discover.ts";
import {
  INDEX_NAME,
  indexOf,
  isMemberName,
  MAX_INDEX_SIZE,
  MAX_MEMBERS,
  MAX_PACK_SIZE,
  MAX_UNPACKED_SIZE,
  type PackIndex,
  packTooLarge,
} from "./index.ts";

/** The options of `pack`. */
export interface PackOptions {
  /** Records, delegation folders, or folders to search for them. */
  paths: string[];
  /** The `.tar.gz` to write. One that exists is replaced. */
  output: string;
}

/** What `pack` wrote. */
export interface PackReport {
  output: string;
  sha256: string;
  size: number;
  /** With the paths that they have in the pack. */
  items: PackIndex["items"];
  /** Skill baselines and locks that were found. They travel with their skills, not in a pack. */
  left_out: string[];
}

type PackedFile = PackIndex["files"][number] & { source: string };

export async function pack(host: Host, { paths, output }: PackOptions): Promise<PackReport> {
  if (!/\.(tar\.gz|tgz)$/i.test(output)) {
    throw new WaybillError("usage", `The pack's name ${quote(output)} does not end in .tar.gz`, {
      remedy: "Give --output such a name",
    });
  }
  const { sources, leftOut } = findSources(host, paths);
  // Names start below the folder that all items share, so they do not depend on where that is.
  let base = dirname(sources[0]?.path ?? "/");
  while (!sources.every(({ path }) => isWithin(base, dirname(path)))) base = dirname(base);

  const items = sources.map(({ kind, path }) => ({ kind, path: relative(base, path) }));
  const files = [...new Set(sources.flatMap(({ kind, path }) => filesOf(host, kind, path)))]
    .sort(byCodePoint).map((source) => describe(host, source, relative(base, source)));
  const index = utf8(formatJson(indexOf(items, files)));
  if (files.length >= MAX_MEMBERS || index.length > MAX_INDEX_SIZE) {
    throw packTooLarge("The number of files to pack", formatCount(MAX_MEMBERS));
  }

  const members: TarMember[] = [
    { name: INDEX_NAME, size: index.length, content: [index] },
    ...files.map((file) => ({ name: file.path, size: file.size, content: contentOf(host, file) })),
  ];
  const packed = await gzip(withinLimit(writeTar(members)));
  const size = packed.reduce((sum, chunk) => sum + chunk.length, 0);
  if (size > MAX_PACK_SIZE) throw packTooLarge("The pack's size", formatSize(MAX_PACK_SIZE));
  replaceFile(host, output, packed);
  return { output, sha256: sha256Hex(host, packed), size, items, left_out: leftOut };
}

/** The items to pack, with absolute paths, in order. */
function findSources(
  host: Host,
  paths: string[],
): { sources: PackIndex["items"]; leftOut: string[] } {
  const { found, reasons, barren } = discover(host, paths.map(normalize));
  if (reasons[0]) {
    throw new WaybillError("io", `Not everything could be searched. ${reasons[0].slice(0, -1)}`, {
      remedy: "Nothing was packed",
    });
  }
  const sources = found
    .flatMap(({ kind, path }) =>
      kind === "skill" ? [] : [{ kind, path: resolve(host.cwd(), path) }]
    )
    .sort((a, b) => byCodePoint(a.path, b.path));
  if (barren.length > 0 || sources.length === 0) {
    const where = (barren.length > 0 ? barren : paths).map(quote).join(", ");
    const message = `There is no evidence record or delegation folder in ${where}`;
    throw new WaybillError("not-found", message, {
      remedy: "Name the folders that `evidence begin` or `handoff dispatch` wrote",
    });
  }
  return { sources, leftOut: found.filter(({ kind }) => kind === "skill").map(({ path }) => path) };
}

/** An open or damaged record is refused here, not on the far side of an air gap. */
function filesOf(host: Host, kind: "evidence" | "handoff", folder: string): string[] {
  if (kind === "handoff") {
    return delegationFiles(host, host.realPath(folder)).map((name) => join(folder, name));
  }
  const record = decodeRecord(host, readManifest(host, folder));
  requireEnding(record, folder);
  // All are there by now, but for the empty marker, which a copy may have lost.
  return recordFiles(record).map((name) => join(folder, name)).filter((path) => host.lstat(path));
}

function describe(host: Host, source: string, path: string): PackedFile {
  if (!isMemberName(path) || path.startsWith(`${INDEX_NAME}/`)) {
    throw new WaybillError("unsupported", `A pack cannot hold the name ${quote(path)}`, {
      remedy: "Give its folder a shorter, or another, name",
    });
  }
  using reader = host.open(source);
  if (reader.info.size > MAX_UNPACKED_SIZE) throw packTooLarge();
  return { source, path, size: reader.info.size, sha256: sha256Hex(host, chunks(reader)) };
}

/** The index comes first, so each file is read twice and must be the same both times. */
function* contentOf(host: Host, { source, size, sha256 }: PackedFile): Generator<Uint8Array> {
  using reader = host.open(source);
  const hasher = host.sha256();
  let count = 0;
  for (const chunk of hashing(hasher, chunks(reader))) {
    count += chunk.length;
    host.progress(() => `Packing ${source}`);
    yield chunk;
  }
  if (hasher.digest() === sha256 && count === size) return;
  throw new WaybillError("conflict", `${quote(source)} changed while it was packed`, {
    remedy: "Wait until the work has ended, then pack again",
  });
}

/** Refuses to write what `verify` would refuse to open. */
function* withinLimit(tar: Iterable<Uint8Array>): Generator<Uint8Array> {
  let size = 0;
  for (const chunk of tar) {
    if ((size += chunk.length) > MAX_UNPACKED_SIZE) throw packTooLarge();
    yield chunk;
  }
}
