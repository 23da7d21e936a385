// The files that an agent worked among, as paths of this machine's root.

import { attempt, WaybillError } from "../../../core/errors.ts";
import type { FileKind } from "../../../core/files.ts";
import type { Host } from "../../../core/host.ts";
import {
  basename,
  dirname,
  foldersAbove,
  isWithin,
  join,
  relative,
  resolve,
} from "../../../core/paths.ts";
import { readText } from "../../../core/read.ts";
import type { Supplies } from "../../supplied/supplies.ts";
import { MAX_PATH_LENGTH, type Tree } from "../../tree.ts";
import type { Disk } from "../shell/words.ts";

/** Hosts make a worktree as `PROJECT/.HOST/worktrees/NAME`, and often remove it before an import. */
const HOST_WORKTREE = /^(.+)\/\.(?!git\/)[^/]+\/worktrees\/[^/]+$/s;
/** What the file `.git` of a linked worktree holds. */
const GIT_LINK = /^gitdir: (.+)\/worktrees\/[^/\n]+\/?$/m;
const MAX_REMEMBERED = 50_000;

/** Maps another machine's folder, and any git worktree of the project, onto the root. */
export class Workplace implements Disk {
  /** Where a call ran that names no folder. */
  readonly cwd: string;
  /** A folder of another machine that `cwd` stands for, `null` for none, `undefined` if undecided. */
  private foreign?: string | null;
  private readonly originals = new Map<string, string>();

  /** @param givenCwd Where the user says that the agent ran. */
  constructor(
    private readonly host: Host,
    private readonly tree: Tree,
    private readonly supplies: Supplies,
    private readonly givenCwd?: string,
  ) {
    this.cwd = givenCwd === undefined ? tree.root : resolve(host.cwd(), givenCwd);
  }

  startTranscript(): void {
    this.foreign = undefined;
  }

  /** The folder of a call. The first that a transcript names tells whether it is this machine's. */
  folderOf(cwd = "."): string {
    if (this.foreign === undefined && cwd.startsWith("/")) {
      const folder = this.originalOf(resolve("/", cwd));
      const isElsewhere = this.givenCwd !== undefined && !this.tree.kindOf(folder);
      this.foreign = isElsewhere ? HOST_WORKTREE.exec(folder)?.[1] ?? folder : null;
    }
    return this.resolve(this.cwd, cwd);
  }

  resolve(base: string, path: string): string {
    const absolute = resolve(base, path);
    const { foreign } = this;
    const isForeign = foreign && isWithin(foreign, absolute);
    return this.originalOf(isForeign ? join(this.cwd, relative(foreign, absolute)) : absolute);
  }

  kindOf(path: string): FileKind | undefined {
    return this.tree.kindOf(path);
  }

  list(folder: string): string[] {
    const entries = attempt(() => this.host.list(folder));
    return entries instanceof WaybillError ? [] : entries.map(({ name }) => name);
  }

  /** The path in the project of what lies in one of its worktrees. Any other path is its own. */
  private originalOf(path: string): string {
    if (path.length > MAX_PATH_LENGTH || isWithin(path, this.tree.root)) return path;
    let original = this.originals.get(path);
    if (original === undefined) {
      original = this.projectOf(path) ?? join(this.originalOf(dirname(path)), basename(path));
      if (this.originals.size >= MAX_REMEMBERED) this.originals.clear();
      this.originals.set(path, original);
    }
    return original;
  }

  /** The project that a folder is a worktree of, unless the inputs were supplied from the worktree. */
  private projectOf(folder: string): string | undefined {
    const { tree } = this;
    const main = HOST_WORKTREE.exec(folder)?.[1];
    const repository = this.repositoryOf(folder) ?? (main && tree.fileOf(join(main, ".git")));
    const project = repository && this.checkoutOf(repository);
    if (!project) return undefined;
    const real = tree.fileOf(folder);
    const used = [tree.root, ...this.supplies.byFile.keys()];
    return used.some((path) => isWithin(real, path)) ? undefined : project;
  }

  /** The checkout of a repository that holds the root: its main one, or another of its worktrees. */
  private checkoutOf(repository: string): string | undefined {
    const { root } = this.tree;
    return [root, ...foldersAbove(root)].find((folder) =>
      this.tree.fileOf(join(folder, ".git")) === repository ||
      this.repositoryOf(folder) === repository
    );
  }

  /** For a linked worktree, the git folder that all checkouts of its repository share. */
  private repositoryOf(folder: string): string | undefined {
    const link = join(folder, ".git");
    if (this.tree.kindOf(link) !== "file") return undefined;
    const text = attempt(() => readText(this.host, link, MAX_PATH_LENGTH));
    const shared = typeof text === "string" ? GIT_LINK.exec(text)?.[1] : undefined;
    return shared && this.tree.fileOf(resolve(folder, shared));
  }
}
