// The files of a commit or an archive, presented as if they lay in a folder on disk.

import { HostError, quote } from "./errors.ts";
import type { DirectoryEntry, FileInfo, Files, Reader } from "./files.ts";
import { dirname, isWithin, join, relative, resolve } from "./paths.ts";

/** A file's bytes, or anything that can give a stretch of them. It stops short at the end. */
interface Content {
  subarray(start: number, end: number): Uint8Array;
}

/** Content is asked for only when it is needed. */
export type StoredNode =
  & { undecodable?: true }
  & (
    | { kind: "file"; mode: number; size(): number; content(): Content }
    | { kind: "symlink"; target(): string }
    | { kind: "directory"; children(): ReadonlyMap<string, StoredNode> }
    | { kind: "other" }
  );

/** As many as Linux follows in one path. */
const MAX_LINKS = 40;

const REFUSALS = {
  ENOENT: ["no such file or folder", "Check the path"],
  ENOTDIR: ["it is not a folder", "Check the path"],
  EISDIR: ["it is a folder", "Name a file"],
  EINVAL: ["it is not a link", "Check the path"],
  ESPECIAL: ["it is a FIFO, socket or device, not a regular file", "Name a regular file"],
  ELOOP: ["its links form a loop", "Repair or remove the link"],
  EXDEV: ["a link leads out of it", "Replace the link with what it leads to"],
} as const;

/**
 * A tree at the absolute path `top`. Nothing else exists but the folders on the way to it.
 *
 * Links are resolved inside the tree. To follow one that leaves it throws `EXDEV`: what lies there
 * is unknown, which is not the same as nothing.
 */
export class StoredTree implements Files {
  readonly #root: StoredNode;
  readonly #inodes = new Map<string, number>();

  /** @param source Names the tree in errors, as in "commit 1a2b3c4". */
  constructor(
    content: StoredNode,
    private readonly place: { top: string; cwd: string; source: string },
  ) {
    this.#root = place.top.split("/").filter(Boolean).reduceRight<StoredNode>((below, name) => {
      const children = new Map([[name, below]]);
      return { kind: "directory", children: () => children };
    }, content);
  }

  cwd(): string {
    return this.place.cwd;
  }

  lstat(path: string): FileInfo | undefined {
    const found = this.#find(path, false);
    return found && this.#describe(found);
  }

  stat(path: string): FileInfo | undefined {
    const found = this.#find(path, true);
    return found && this.#describe(found);
  }

  list(path: string): DirectoryEntry[] {
    const { node } = this.#require(path, true);
    if (node.kind !== "directory") throw this.#refusal(path, "ENOTDIR");
    return Array.from(
      node.children(),
      ([name, { kind, undecodable }]) => undecodable ? { name, kind, undecodable } : { name, kind },
    );
  }

  readLink(path: string): string {
    const { node } = this.#require(path, false);
    if (node.kind !== "symlink") throw this.#refusal(path, "EINVAL");
    return node.target();
  }

  realPath(path: string): string {
    return this.#require(path, true).real;
  }

  open(path: string): Reader {
    const found = this.#require(path, true), { node } = found;
    if (node.kind !== "file") {
      throw this.#refusal(path, node.kind === "directory" ? "EISDIR" : "ESPECIAL");
    }
    let content: Content | undefined, at = 0;
    return {
      info: this.#describe(found),
      read(buffer) {
        const piece = (content ??= node.content()).subarray(at, at + buffer.length);
        buffer.set(piece);
        at += piece.length;
        return piece.length;
      },
      seek: (offset) => void (at = offset),
      [Symbol.dispose]: () => {},
    };
  }

  /** Walks a path as the kernel does: a `..` applies after the link before it. */
  #find(path: string, followLast: boolean): Found | undefined {
    const { top } = this.place, pending = this.#namesIn(path);
    const above: StoredNode[] = [];
    let node = this.#root, real = "/", links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (node.kind !== "directory") return undefined;
      if (name === "" || name === ".") continue;
      if (name === "..") {
        if (links > 0 && real === top) throw this.#refusal(path, "EXDEV");
        [node, real] = [above.pop() ?? node, dirname(real)];
        continue;
      }
      const child = node.children().get(name);
      if (!child) return undefined;
      if (child.kind === "symlink" && (followLast || pending.length > 0)) {
        const target = child.target();
        if (target === "") return undefined;
        if (target.startsWith("/")) throw this.#refusal(path, "EXDEV");
        if (++links > MAX_LINKS) throw this.#refusal(path, "ELOOP");
        for (const segment of target.split("/").reverse()) pending.push(segment);
      } else {
        above.push(node);
        [node, real] = [child, join(real, name)];
      }
    }
    return { node, real };
  }

  /**
   * The names from the root to a path, the last first. The way into the tree is taken as text, as
   * the folders that it passes, the current one included, need not exist here.
   */
  #namesIn(path: string): string[] {
    const { top, cwd } = this.place, names = path.split("/").reverse();
    let start = path.startsWith("/") ? "/" : cwd;
    for (let next = names.at(-1); next !== undefined; next = names.at(-1)) {
      if (isWithin(top, start) && next !== "." && next !== "..") break;
      start = resolve(start, next);
      names.pop();
    }
    return names.concat(start.split("/").reverse());
  }

  #require(path: string, followLast: boolean): Found {
    const found = this.#find(path, followLast);
    if (!found) throw this.#refusal(path, "ENOENT");
    return found;
  }

  #describe({ node, real }: Found): FileInfo {
    const inode = this.#inodes.get(real) ?? this.#inodes.size + 1;
    this.#inodes.set(real, inode);
    return {
      kind: node.kind,
      get size() {
        return node.kind === "file" ? node.size() : 0;
      },
      mode: node.kind === "file" ? node.mode : 0o755,
      mtime: 0,
      device: 0,
      inode,
    };
  }

  #refusal(path: string, errno: keyof typeof REFUSALS): HostError {
    const { top, cwd, source } = this.place, [reason, remedy] = REFUSALS[errno];
    const absolute = resolve(cwd, path);
    const shown = isWithin(top, absolute) ? relative(top, absolute) : path;
    const message = `Cannot read ${quote(shown)} in ${source}: ${reason}`;
    return new HostError(message, { errno, reason, remedy });
  }
}

interface Found {
  node: StoredNode;
  real: string;
}
