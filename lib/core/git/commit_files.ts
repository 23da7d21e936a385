// The files of a commit, at the paths that they would have in the working tree.

import { textOf } from "../bytes.ts";
import { quote, WaybillError } from "../errors.ts";
import type { Files } from "../files.ts";
import { isPlainRelative, join } from "../paths.ts";
import { type StoredNode, StoredTree } from "../stored_tree.ts";
import { Config, parseConfig } from "./config.ts";
import { isBareRepository, isCheckout } from "./folders.ts";
import { MODE, type TreeEntry } from "./object.ts";
import { Repository } from "./repository.ts";

/** A commit of the repository or of a submodule, and where its files go. */
interface Mount {
  repository: Repository;
  tree: string;
  top: string;
  /** The tree of the commit that this one is compared with. */
  otherTree?: string;
}

/**
 * A commit's files, as stored: no filter or line-end conversion is applied.
 *
 * A submodule that was not fetched cannot be listed. If the commit `other` pins it alike, it is an
 * empty folder, as nothing in it differs between the two.
 */
export function commitFiles(repository: Repository, commit: string, other?: string): Files {
  const { top, files } = repository;
  const { tree } = repository.commit(commit), otherTree = other && repository.commit(other).tree;
  const root = toNode({ repository, tree, otherTree, top }, ".", {
    mode: MODE.directory,
    id: tree,
  });
  return new StoredTree(root, { top, cwd: files.cwd(), source: `commit ${commit.slice(0, 12)}` });
}

function toNode(
  mount: Mount,
  path: string,
  { mode, id, undecodable }: Omit<TreeEntry, "name">,
): StoredNode {
  const { repository } = mount;
  const content = (): Uint8Array => repository.content(id, "blob");
  if (mode === MODE.symlink) {
    return {
      kind: "symlink",
      undecodable,
      target: () => textOf(content()),
    };
  }
  if (mode === MODE.file || mode === MODE.executable) {
    const size = once(() => repository.object(id).size());
    return { kind: "file", undecodable, mode: mode & 0o777, size, content };
  }
  const children = once(() => {
    if (mode === MODE.directory) return childrenOf(mount, path, id);
    const inner = enterSubmodule(mount, path, id);
    return inner ? childrenOf(inner, ".", inner.tree) : new Map();
  });
  return { kind: "directory", undecodable, children };
}

function childrenOf(mount: Mount, folder: string, tree: string): Map<string, StoredNode> {
  const entries = mount.repository.tree(tree);
  return new Map(
    entries.map((entry) => [entry.name, toNode(mount, join(folder, entry.name), entry)]),
  );
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => made ??= make();
}

function enterSubmodule(mount: Mount, path: string, commit: string): Mount | undefined {
  const top = join(mount.top, path), repository = openSubmodule(mount, path);
  const pinned = mount.otherTree && entryAt(mount.repository, mount.otherTree, path);
  const other = pinned && pinned.mode === MODE.submodule ? pinned.id : undefined;
  if (repository?.objects.find(commit)) {
    const otherTree = other && repository.objects.find(other) && repository.commit(other).tree;
    return { repository, top, tree: repository.commit(commit).tree, otherTree };
  }
  if (other === commit) return undefined;
  throw new WaybillError(
    "not-found",
    `The commit ${commit} of the submodule ${quote(top)} has not been fetched`,
    { remedy: "Run `git submodule update --init --recursive`, at each of the two revisions" },
  );
}

/** Its repository is in its working tree, or under its name in the parent's `modules` folder. */
function openSubmodule({ repository, tree, top }: Mount, path: string): Repository | undefined {
  const { files, codecs, folders } = repository;
  const open = (folder: string): Repository =>
    new Repository(files, codecs, files.realPath(folder));
  if (isCheckout(files, join(top, path))) return open(join(top, path));
  const listing = entryAt(repository, tree, ".gitmodules");
  const text = listing ? textOf(repository.content(listing.id, "blob")) : "";
  const [name] = new Config(parseConfig(text, ".gitmodules")).each("submodule", "path")
    .find(([, value]) => value === path) ?? [];
  if (!name || !isPlainRelative(name)) return undefined;
  const folder = [folders.own, folders.common].map((folder) => join(folder, `modules/${name}`))
    .find((folder) => isBareRepository(files, folder));
  return folder === undefined ? undefined : open(folder);
}

function entryAt(repository: Repository, tree: string, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { name: "", mode: MODE.directory, id: tree };
  for (const segment of path.split("/")) {
    if (entry?.mode !== MODE.directory) return undefined;
    entry = repository.tree(entry.id).find(({ name }) => name === segment);
  }
  return entry;
}
