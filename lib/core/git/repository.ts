// A git repository, read from its files. No program runs, so neither do its hooks or filters.

import type { Codecs } from "../codecs.ts";
import { quote, WaybillError } from "../errors.ts";
import type { Files } from "../files.ts";
import type { Host } from "../host.ts";
import { join, relative, resolve } from "../paths.ts";
import { damagedGit } from "./errors.ts";
import { type GitFolders, isBareRepository, isCheckout, nearest, readFolders } from "./folders.ts";
import { readIndex } from "./index_file.ts";
import { type Commit, type ObjectType, parseCommit, parseTree, type TreeEntry } from "./object.ts";
import { ObjectStore, type StoredObject } from "./object_store.ts";
import { References } from "./refs.ts";

/** Git knows this tree without storing it. */
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export const DEEPEN = "Run `git fetch --unshallow`; in GitHub Actions, set `fetch-depth: 0`";

/** Opens the nearest repository at or above a path, which need not exist. */
export async function openRepository(host: Host, path: string): Promise<Repository> {
  const present = nearest(resolve(host.cwd(), path), (path) => host.stat(path) !== undefined);
  const codecs = await host.codecs();
  const top = nearest(
    host.realPath(present ?? "/"),
    (folder) =>
      isCheckout(host, folder) ||
      (isBareRepository(host, folder) && !isTracked(host, codecs, folder)),
  );
  if (top) return new Repository(host, codecs, top);
  throw new WaybillError("not-found", `${quote(path)} is not in a git repository`, {
    remedy: "Name a path inside a clone",
  });
}

/** A change could commit a bare repository among its files, and so choose what it is compared with. */
function isTracked(files: Files, codecs: Codecs, bare: string): boolean {
  const top = nearest(bare, (folder) => isCheckout(files, folder));
  if (top === undefined) return false;
  const head = relative(top, join(bare, "HEAD"));
  return readIndex(files, codecs, readFolders(files, top).own).entries.some(({ path }) =>
    path === head
  );
}

export class Repository {
  readonly folders: GitFolders;
  readonly references: References;
  #objects?: ObjectStore;

  /** @param top The resolved top of the working tree, or a bare repository's folder. */
  constructor(readonly files: Files, readonly codecs: Codecs, readonly top: string) {
    this.folders = readFolders(files, top);
    this.references = new References(files, this.folders);
  }

  get objects(): ObjectStore {
    return this.#objects ??= new ObjectStore(
      this.files,
      this.codecs,
      join(this.folders.common, "objects"),
    );
  }

  get isShallow(): boolean {
    return this.files.stat(join(this.folders.common, "shallow")) !== undefined;
  }

  /** @throws If it is missing, with the command that fetches it. */
  object(id: string): StoredObject {
    const stored = this.objects.find(id);
    if (!stored) throw this.#missing(id);
    return stored;
  }

  content(id: string, expected: ObjectType): Uint8Array {
    const { type, content } = this.object(id).read();
    if (type !== expected) throw damagedGit(`object ${id}`)(`it is a ${type}, not a ${expected}`);
    return content;
  }

  commit(id: string): Commit {
    return parseCommit(this.content(id, "commit"), damagedGit(`commit ${id}`));
  }

  tree(id: string): TreeEntry[] {
    return id === EMPTY_TREE ? [] : parseTree(this.content(id, "tree"), damagedGit(`tree ${id}`));
  }

  #missing(id: string): WaybillError {
    const { config, common } = this.folders;
    const lacks = (what: string, remedy: string): WaybillError =>
      new WaybillError("not-found", `The ${what} ${quote(this.top)} lacks the object ${id}`, {
        remedy,
      });
    if (config.get("extensions.partialclone") || config.each("remote", "promisor").length > 0) {
      return lacks("partial clone", "Run `git fetch --refetch --no-filter`");
    }
    if (this.isShallow) return lacks("shallow clone", DEEPEN);
    return this.files.stat(join(common, "objects/info/alternates"))
      ? lacks("repository", "Check that each folder in `objects/info/alternates` is visible here")
      : lacks("repository", "Run `git fetch`, and `git fsck` if it is still missing");
  }
}
