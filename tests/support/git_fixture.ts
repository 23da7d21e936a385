// A small checkout that the real git made, and git's files as git would never write them.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { openArchive } from "../../lib/core/archive/open.ts";
import { Repository } from "../../lib/core/git/repository.ts";
import { readBytes } from "../../lib/core/read.ts";
import { StoredTree } from "../../lib/core/stored_tree.ts";
import { REAL_HOST } from "./in_process.ts";
import { REPOSITORY } from "./scratch.ts";
import { describeTree } from "./trees.ts";

export const CHECKOUT_ARCHIVE = `${REPOSITORY}/fixtures/git/checkout.tar.gz`;
export const CODECS = await REAL_HOST.codecs();

const archive = await openArchive(REAL_HOST, CHECKOUT_ARCHIVE),
  gitFolder = `${CHECKOUT_ARCHIVE}/arm/.git`;

/** The files of its git folder, by path. */
export const GIT_FILES = Object.fromEntries(
  Object.keys(describeTree(archive, gitFolder)).map((
    path,
  ) => [path, readBytes(archive, `${gitFolder}/${path}`, 1e6)]),
);

/** Files in memory, at `/top`. A text that starts with `-> ` is a link. */
export function filesOf(contents: Record<string, string | Uint8Array>, cwd = "/top") {
  const folder = (children = new Map()) => ({ kind: "directory", children: () => children });
  const root = folder();
  for (const [path, content] of Object.entries(contents)) {
    const names = path.split("/"), last = names.pop(), bytes = new Uint8Array(Buffer.from(content));
    let children = root.children();
    for (const name of names) {
      children = children.set(name, children.get(name) ?? folder()).get(name).children();
    }
    children.set(
      last,
      typeof content === "string" && content.startsWith("-> ")
        ? { kind: "symlink", target: () => content.slice(3) }
        : { kind: "file", mode: 0o644, size: () => bytes.length, content: () => bytes },
    );
  }
  return new StoredTree(root, { top: "/top", cwd, source: "memory" });
}

/** The fixture's repository, with some of its files replaced. */
export function repositoryWith(changes = {}) {
  return new Repository(filesOf({ ...GIT_FILES, ...changes }), CODECS, "/top");
}

export function looseObject(type: string, content, size = Buffer.from(content).length) {
  const stored = Buffer.concat([Buffer.from(`${type} ${size}\0`), Buffer.from(content)]);
  const id = createHash("sha1").update(stored).digest("hex");
  return { id, files: { [`objects/${id.slice(0, 2)}/${id.slice(2)}`]: deflateSync(stored) } };
}

/** A pack and its version 1 index. Each entry is an id, the bytes of a header, and what is deflated. */
export function packOf(entries: [id: string, header: number[], content: number[]][]) {
  const index = Buffer.alloc(1024 + 24 * entries.length), parts = [Buffer.alloc(12)];
  let offset = 12;
  for (const [at, [id, header, content]] of entries.entries()) {
    for (let byte = parseInt(id.slice(0, 2), 16); byte < 256; byte++) {
      index.writeUInt32BE(at + 1, byte * 4);
    }
    index.write(id, index.writeUInt32BE(offset, 1024 + 24 * at), "hex");
    parts.push(Buffer.concat([Buffer.from(header), deflateSync(Buffer.from(content))]));
    offset += parts.at(-1).length;
  }
  return { "objects/pack/made.idx": index, "objects/pack/made.pack": Buffer.concat(parts) };
}
