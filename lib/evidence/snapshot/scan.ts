// Hashes the watched paths as they are now. Every byte is read every time: nothing is cached.

import type { HashQueue, Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { join } from "../../core/paths.ts";
import type { Link } from "./links.ts";
import { type Offender, ScanRefusal, unreadable } from "./refusal.ts";
import type { Scope } from "./scope.ts";
import { type Entry, MAX_ENTRIES } from "./model.ts";
import { type Visitor, walk } from "./walk.ts";

type Outline = Pick<Entry, "path" | "kind" | "leadsTo">;

export interface Scan {
  entries(): Iterable<Entry>;
  /** The paths of the files and links. */
  leaves(): Iterable<string>;
  /** The same without digests, which is much quicker. */
  outline(): Iterable<Outline>;
  /** The entries that have a digest. */
  readonly fileCount: number;
  /** The resolved path of each directory that a link led to, by the link's path. */
  readonly linkedFolders: ReadonlyMap<string, string>;
  /** The resolved path of each watched folder that has a `.git`, by its own path. */
  readonly gitFolders: ReadonlyMap<string, string>;
  /** Whether a watched folder has a project's store, which is never watched. */
  readonly passedStore: boolean;
}

/**
 * @param seenAt The recorded path for which `folder` stands. By default, it is the workspace.
 * @throws A `ScanRefusal` that names what cannot be recorded. Nothing is skipped in silence.
 */
export type Scanner = (folder: string, scope: Scope, seenAt?: string) => Promise<Scan>;

/** Enough for the sources and outputs of a build and of its test run. */
const MAX_KEPT_SCANS = 4;

/**
 * A scanner that answers a repeated question from the first scan.
 *
 * It is meant to live for one command. It keeps the latest few scans only, which bounds memory.
 */
export function createScanner(host: Host): Scanner {
  const kept = new Map<string, Promise<Scan>>();
  return (folder, scope, seenAt = ".") => {
    const key = scanKey(folder, scope, seenAt);
    const found = kept.get(key) ?? scan(host, folder, scope, seenAt);
    kept.delete(key);
    kept.set(key, found);
    for (const oldest of [...kept.keys()].slice(0, -MAX_KEPT_SCANS)) kept.delete(oldest);
    return found;
  };
}

/** Equal for two scans that would see the same entries. */
function scanKey(folder: string, scope: Scope, seenAt: string): string {
  const { watch, watchIfPresent, exclude, links, gitignore } = scope;
  return JSON.stringify([folder, seenAt, watch, watchIfPresent, exclude, links, gitignore]);
}

async function scan(host: Host, folder: string, scope: Scope, seenAt: string): Promise<Scan> {
  const isIgnored = scope.gitignore &&
    await (await import("../git/ignores.ts")).storedIgnorer(host, scope.gitignore);
  using queue = await host.hashQueue();
  const table = new EntryTable(queue);
  walk(host, folder, scope, table, seenAt, isIgnored);
  await queue.drain();
  const offenders = table.offenders();
  if (offenders.length > 0) throw new ScanRefusal(offenders);
  return table;
}

/** Keeps entries by column, as a million objects would take several times the memory. */
class EntryTable implements Visitor, Scan {
  fileCount = 0;
  passedStore = false;
  readonly linkedFolders = new Map<string, string>();
  readonly gitFolders = new Map<string, string>();
  readonly #folders: string[] = [];
  readonly #names: string[] = [];
  /** A ticket of the hash queue, or the bitwise complement of a directory's mode. */
  readonly #facts: number[] = [];
  readonly #links = new Map<number, Link>();
  readonly #refused: Offender[] = [];

  constructor(private readonly queue: HashQueue) {}

  file(folder: string, name: string, real: string): void {
    this.fileCount++;
    this.#add(folder, name, this.queue.add(real));
  }

  directory(folder: string, name: string, mode: number): void {
    this.#add(folder, name, ~mode);
  }

  link(folder: string, name: string, link: Link): void {
    this.#links.set(this.#names.length, link);
    if (link.leadsTo === "file") return this.file(folder, name, link.real ?? "");
    if (link.real) this.linkedFolders.set(join(folder, name), link.real);
    this.#add(folder, name, ~0);
  }

  refuse(offender: Offender): void {
    this.#refused.push(offender);
    this.#checkSize();
  }

  #add(folder: string, name: string, fact: number): void {
    this.#folders.push(folder);
    this.#names.push(name);
    this.#facts.push(fact);
    this.#checkSize();
  }

  #checkSize(): void {
    if (this.#names.length + this.#refused.length <= MAX_ENTRIES) return;
    const remedy = "Watch less, or leave generated folders out with `begin --exclude`";
    throw pastLimit("The number of watched entries", formatCount(MAX_ENTRIES), remedy);
  }

  #pathAt(index: number): string {
    return join(this.#folders[index] ?? "", this.#names[index] ?? "");
  }

  offenders(): Offender[] {
    if (this.queue.failures.size === 0) return this.#refused;
    return this.#refused.concat(this.#facts.flatMap((ticket, index) => {
      const failure = this.queue.failures.get(ticket);
      return failure ? [unreadable(this.#pathAt(index), failure)] : [];
    }));
  }

  *leaves(): Generator<string> {
    for (const [index, fact] of this.#facts.entries()) {
      if (fact >= 0 || this.#links.has(index)) yield this.#pathAt(index);
    }
  }

  *outline(): Generator<Outline> {
    for (let index = 0; index < this.#facts.length; index++) {
      const path = this.#pathAt(index), leadsTo = this.#links.get(index)?.leadsTo;
      if (leadsTo) {
        yield { path, kind: "symlink", leadsTo: leadsTo === "file" ? undefined : leadsTo };
      } else yield { path, kind: (this.#facts[index] ?? 0) < 0 ? "directory" : "file" };
    }
  }

  *entries(): Generator<Entry> {
    for (let index = 0; index < this.#facts.length; index++) {
      const path = this.#pathAt(index), fact = this.#facts[index] ?? 0;
      const link = this.#links.get(index);
      if (link && link.leadsTo !== "file") {
        yield {
          path,
          kind: "symlink",
          mode: link.mode,
          target: link.target,
          leadsTo: link.leadsTo,
        };
      } else if (fact < 0) {
        yield { path, kind: "directory", mode: ~fact };
      } else {
        const { sha256, mode, mtime, inode } = this.queue.result(fact);
        const stamp = `${mtime}-${inode}`;
        yield { path, kind: link ? "symlink" : "file", mode, sha256, target: link?.target, stamp };
      }
    }
  }
}
