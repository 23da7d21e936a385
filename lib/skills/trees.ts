// Skills that are not plain files on disk: in an archive, or in a commit.

import { isArchiveName, openArchive } from "../core/archive/open.ts";
import type { Files } from "../core/files.ts";
import { commitFiles } from "../core/git/commit_files.ts";
import { openRepository, type Repository } from "../core/git/repository.ts";
import { resolveCommit } from "../core/git/revision.ts";
import { WorkTree } from "../core/git/work_tree.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import type { Source } from "./sources/bundle.ts";

/** Two versions of one path in a repository. */
export interface Revisions {
  /** The top of the repository. */
  top: string;
  /** The path, absolute and with its links resolved, which is how a commit knows it. */
  path: string;
  base: Source;
  head: Source;
}

/** The archive at `path`, which then reads as a folder; or else the disk. */
export async function openIfArchive(host: Host, path: string): Promise<Source> {
  const isArchive = isArchiveName(path) && host.stat(path)?.kind === "file";
  return isArchive ? sourceOf(host, await openArchive(host, path)) : host;
}

/** Without `head`, the newer side is the working tree, less what git ignores. */
export async function openRevisions(
  host: Host,
  { path, base, head }: { path: string; base: string; head?: string },
): Promise<Revisions> {
  const repository = await openRepository(host, path);
  const older = resolveCommit(repository, base), newer = resolveCommit(repository, head ?? "HEAD");
  return {
    top: repository.top,
    path: realPathOf(host, resolve(host.cwd(), path)),
    base: sourceOf(host, commitFiles(repository, older, newer)),
    head: head === undefined
      ? workingTree(host, repository)
      : sourceOf(host, commitFiles(repository, newer, older)),
  };
}

/** The end of the path may exist only in a commit. */
function realPathOf(host: Host, path: string): string {
  if (host.stat(path)) return host.realPath(path);
  return join(realPathOf(host, dirname(path)), basename(path));
}

/** What git ignores, such as bytecode or a person's own settings, is no part of a change. */
function workingTree(host: Host, repository: Repository): Source {
  const tree = new WorkTree(host, repository), { top } = repository;
  const isIgnored = (path: string, isFolder: boolean): boolean =>
    isWithin(top, path) && tree.ignores(relative(top, path), isFolder);
  return {
    ...sourceOf(host, host),
    list(path) {
      const folder = host.realPath(path);
      return host.list(path)
        .filter(({ name, kind }) => !isIgnored(join(folder, name), kind === "directory"));
    },
  };
}

function sourceOf(host: Host, files: Files): Source {
  return {
    cwd: () => files.cwd(),
    lstat: (path) => files.lstat(path),
    stat: (path) => files.stat(path),
    list: (path) => files.list(path),
    readLink: (path) => files.readLink(path),
    realPath: (path) => files.realPath(path),
    open: (path) => files.open(path),
    sha256: () => host.sha256(),
    progress: (describe) => host.progress(describe),
  };
}
