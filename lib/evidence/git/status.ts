// What `git status` would say of the watched part of one checkout.

import { hexOf } from "../../core/bytes.ts";
import { attempt, quote, WaybillError } from "../../core/errors.ts";
import { Config, parseConfig } from "../../core/git/config.ts";
import type { IndexEntry } from "../../core/git/index_file.ts";
import { MODE } from "../../core/git/object.ts";
import type { WorkTree } from "../../core/git/work_tree.ts";
import type { FileStamp, Host } from "../../core/host.ts";
import { isWithin, join } from "../../core/paths.ts";
import { ContentCheck } from "./content.ts";
import { stagedPaths } from "./staged.ts";

/** The part of a checkout that a record watches. Paths are from the checkout's top. */
export interface Watched {
  /** All that is watched lies at or below these. */
  prefixes: string[];
  /** False for what lies outside them, or is excluded. */
  includes(path: string, isDirectory: boolean): boolean;
  /** The files and links that the scan found, and the tops of the checkouts inside this one. */
  found: string[];
  inner: string[];
}

export interface Status {
  commit: string | null;
  /** Tracked paths that are staged, edited or deleted. */
  changed: string[];
  untracked: string[];
  /** Why a path could be neither. Only the first is kept. */
  doubt?: WaybillError;
  tracksWatched: boolean;
}

/** @param statusAt The status of the checkout whose top is at a resolved path, if there is one. */
export function statusOf(
  host: Host,
  tree: WorkTree,
  watched: Watched,
  statusAt: (top: string) => Status | undefined,
): Status {
  const { prefixes, includes } = watched;
  const entries = tree.index.entries.filter(({ path }) =>
    prefixes.some((prefix) => isWithin(prefix, path))
  );
  const status: Status = {
    commit: tree.repository.references.head().id ?? null,
    changed: stagedPaths(tree, prefixes).filter((path) => includes(path, false)),
    untracked: [
      ...watched.found.filter((path) => !tree.tracks(path) && !tree.ignores(path, false)),
      ...watched.inner
        .filter((path) =>
          !tree.tracks(path) && !tree.tracksBelow(path) && !tree.ignores(path, true)
        )
        .map((path) => `${path}/`),
    ],
    tracksWatched: entries.length > 0,
  };
  const check = new EntryCheck(host, tree, includes, statusAt);
  for (const entry of entries) {
    const differs = attempt(() => check.differs(entry));
    if (differs instanceof WaybillError) status.doubt ??= differs;
    else if (differs) status.changed.push(entry.path);
  }
  return status;
}

/** Compares entries of the index with the disk. */
class EntryCheck {
  readonly #content: ContentCheck;
  readonly #hasModes: boolean;
  readonly #hasLinks: boolean;

  constructor(
    private readonly host: Host,
    private readonly tree: WorkTree,
    private readonly includes: Watched["includes"],
    private readonly statusAt: (top: string) => Status | undefined,
  ) {
    this.#content = new ContentCheck(host, tree);
    this.#hasModes = tree.settings.flag("core.filemode", true);
    this.#hasLinks = tree.settings.flag("core.symlinks", true);
  }

  /** @throws If it cannot be known. */
  differs(entry: IndexEntry): boolean {
    const stamp = this.host.stamp(join(this.tree.repository.top, entry.path));
    if (stamp && this.#isUntouched(entry, stamp)) return false;
    if (!this.includes(entry.path, entry.mode === MODE.submodule)) return false;
    if (entry.isOverlooked && (!stamp || entry.mode === MODE.directory)) return false;
    if (stamp && !entry.isUnsettled && this.#isSame(entry, stamp)) return false;
    if (!entry.isOverlooked) return true;
    // `git status` says nothing, yet the commit is not what is on disk.
    throw new WaybillError(
      "conflict",
      `${quote(entry.path)} differs, but git was told to overlook it`,
      {
        remedy:
          "See `git ls-files -v`, and `git update-index --no-assume-unchanged` or `--no-skip-worktree`",
      },
    );
  }

  /** An edit in the instant in which the index was written can leave the same stamp. */
  #isUntouched(entry: IndexEntry, stamp: FileStamp): boolean {
    return stamp.mtime === entry.mtime && stamp.ctime === entry.ctime &&
      stamp.size === entry.size &&
      stamp.inode % 2 ** 32 === entry.inode && entry.mtime < this.tree.index.mtime &&
      entry.size > 0 && entry.mode !== MODE.submodule && !entry.isUnsettled &&
      this.#hasMode(entry, stamp);
  }

  #hasMode({ mode }: IndexEntry, stamp: FileStamp): boolean {
    if (mode === MODE.submodule) return stamp.kind === "directory";
    if (mode === MODE.symlink) {
      return stamp.kind === "symlink" || (stamp.kind === "file" && !this.#hasLinks);
    }
    return stamp.kind === "file" && (!this.#hasModes || (stamp.mode & 0o100) === (mode & 0o100));
  }

  #isSame(entry: IndexEntry, stamp: FileStamp): boolean {
    if (!this.#hasMode(entry, stamp)) return false;
    if (entry.mode === MODE.submodule) return this.#isSameSubmodule(entry);
    // Git stores the size 0 for a file that it must read again, and else takes a new size for an edit.
    if (entry.size !== 0 && entry.size !== stamp.size % 2 ** 32) return false;
    return stamp.kind === "symlink"
      ? this.#content.isSameLink(entry)
      : this.#content.isSameFile(entry);
  }

  /** One that was never fetched is an empty folder, and no change. */
  #isSameSubmodule({ path, id }: IndexEntry): boolean {
    const inner = this.statusAt(join(this.tree.repository.top, path));
    const overlooked = inner && this.#overlookedIn(path);
    if (!inner || overlooked === "all") return true;
    if (inner.commit !== null && inner.commit !== hexOf(id)) return false;
    if (overlooked === "dirty") return true;
    if (inner.changed.length > 0 || (inner.untracked.length > 0 && overlooked !== "untracked")) {
      return false;
    }
    if (inner.doubt) throw inner.doubt;
    return true;
  }

  /** A submodule's `ignore` setting. */
  #overlookedIn(path: string): string | undefined {
    const { settings } = this.tree;
    const listed = new Config(
      parseConfig(this.tree.folderRules(".", ".gitmodules"), ".gitmodules"),
    );
    const [name] = listed.each("submodule", "path").find(([, value]) => value === path) ?? [];
    const key = `submodule.${name}.ignore`;
    return settings.get(key) ?? listed.get(key) ?? settings.get("diff.ignoresubmodules");
  }
}
