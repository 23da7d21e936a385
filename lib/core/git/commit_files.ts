// The files of a commit, at the paths that they would have in the working tree.

import { textOf } from "../bytes.ts";
import { quote, WaybillError } from "../errors.ts";
import { isPlainRelative, join } from "../paths.ts";
import { type StoredNode, StoredTree } from "../stored_tree.ts";
import { Config, parseConfig } from "./config.ts";
import { isBareRepository, isCheckout } from "./folders.ts";
import { MODE, objectId, type TreeEntry } from "./object.ts";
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
export function commitFiles(repository: Repository, commit: string, other?: string): CommitFiles {
  const { tree } = repository.commit(commit), otherTree = other && repository.commit(other).tree;
  const ids = new WeakMap<StoredNode, string>();
  const root = toNode({ repository, tree, otherTree, top: repository.top }, ".", {
    mode: MODE.directory,
    id: tree,
  }, ids);
  return new CommitFiles(repository, commit, root, ids);
}

export class CommitFiles extends StoredTree {
  constructor(
    private readonly repository: Repository,
    commit: string,
    root: StoredNode,
    private readonly ids: WeakMap<StoredNode, string>,
  ) {
    const source = `commit ${commit.slice(0, 12)}`;
    super(root, { top: repository.top, cwd: repository.files.cwd(), source });
  }

  /** Git's id of a file, link, folder or submodule. It says nothing of where a link leads. */
  idOf(path: string): string | undefined {
    const found = this.find(path, false);
    return found && this.ids.get(found.node);
  }

  /** Whether the file at `path` has exactly these `size` bytes. It is not read. */
  holds(path: string, content: Iterable<Uint8Array>, size: number): boolean {
    const node = this.find(path, true)?.node;
    return node?.kind === "file" &&
      this.ids.get(node) === objectId(this.repository.codecs, "blob", size, content);
  }
}

function toNode(
  mount: Mount,
  path: string,
  { mode, id, undecodable }: Omit<TreeEntry, "name">,
  ids: WeakMap<StoredNode, string>,
): StoredNode {
  const { repository } = mount;
  const content = (): Uint8Array => repository.content(id, "blob");
  const childrenOf = (mount: Mount, folder: string, tree: string): Map<string, StoredNode> =>
    new Map(
      mount.repository.tree(tree)
        .map((entry) => [entry.name, toNode(mount, join(folder, entry.name), entry, ids)]),
    );
  const list = (): Map<string, StoredNode> => {
    if (mode === MODE.directory) return childrenOf(mount, path, id);
    const inner = enterSubmodule(mount, path, id);
    return inner ? childrenOf(inner, ".", inner.tree) : new Map();
  };

  let node: StoredNode, children: Map<string, StoredNode> | undefined, size: number | undefined;
  if (mode === MODE.directory || mode === MODE.submodule) {
    node = { kind: "directory", undecodable, children: () => children ??= list() };
  } else if (mode === MODE.symlink) {
    node = { kind: "symlink", undecodable, target: () => textOf(content()) };
  } else {
    const sizeOnce = (): number => size ??= repository.object(id).size();
    node = { kind: "file", undecodable, mode: mode & 0o777, size: sizeOnce, content };
  }
  ids.set(node, id);
  return node;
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
    {
      remedy:
        "Run `git submodule update --init --recursive`, with both revisions checked out in turn",
    },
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
