// Where a repository keeps its files, and whether they are in a format that waybill reads.

import { textOf } from "../bytes.ts";
import { quote, WaybillError } from "../errors.ts";
import type { Files } from "../files.ts";
import { dirname, join } from "../paths.ts";
import { readBytes } from "../read.ts";
import { Config, parseConfig } from "./config.ts";
import { damagedGit, unsupportedFormat } from "./errors.ts";
import { MAX_TEXT_SIZE } from "./limits.ts";

/** Resolved paths. */
export interface GitFolders {
  /** The top of the working tree, or a bare repository's own folder. */
  top: string;
  /** Holds `HEAD` and the index. */
  own: string;
  /** Holds objects, branches and configuration. It is `own`, except in a linked worktree. */
  common: string;
  /** The repository's own file, without its includes. */
  config: Config;
}

/** The extensions that change nothing that waybill reads, or that it checks by value. */
const KNOWN_EXTENSIONS = [
  ...["noop", "noop-v1", "partialclone", "preciousobjects", "relativeworktrees", "worktreeconfig"],
  ...["objectformat", "compatobjectformat", "refstorage", "submodulepathconfig"],
];

/** The text of one of git's files, or `undefined` if there is no such file. */
export function readGitText(files: Files, path: string, limit = MAX_TEXT_SIZE): string | undefined {
  return files.stat(path)?.kind === "file" ? textOf(readBytes(files, path, limit)) : undefined;
}

/** Whether a folder is the top of a working tree, be its repository sound or damaged. */
export function isCheckout(files: Files, folder: string): boolean {
  const marker = join(folder, ".git"), kind = files.stat(marker)?.kind;
  return kind === "file" ||
    (kind === "directory" && ["HEAD", "objects"].some((name) => files.lstat(join(marker, name))));
}

export function isBareRepository(files: Files, folder: string): boolean {
  return ["objects", "refs", "HEAD"].every((name) => files.lstat(join(folder, name)));
}

/** The nearest folder at or above a resolved path that passes `test`. */
export function nearest(path: string, test: (folder: string) => boolean): string | undefined {
  for (let folder = path;; folder = dirname(folder)) {
    if (test(folder)) return folder;
    if (folder === "/") return undefined;
  }
}

/** The folders of the checkout, or else of the bare repository, at the resolved path `top`. */
export function readFolders(files: Files, top: string): GitFolders {
  const marker = join(top, ".git"), pointer = readGitText(files, marker);
  if (pointer !== undefined && !pointer.startsWith("gitdir: ")) {
    throw damagedGit(marker)("it names no git folder");
  }
  const own = follow(files, top, pointer?.slice(8) ?? (files.stat(marker) ? ".git" : "."));
  const common = follow(files, own, readGitText(files, join(own, "commondir")) ?? ".");
  const path = join(common, "config");
  const config = new Config(parseConfig(readGitText(files, path) ?? "", path));
  requireReadable(top, config);
  return { top, own, common, config };
}

function follow(files: Files, from: string, line: string): string {
  const target = line.trimEnd(), path = target.startsWith("/") ? target : `${from}/${target}`;
  if (files.stat(path)?.kind === "directory") return files.realPath(path);
  throw new WaybillError(
    "not-found",
    `The git folder of ${quote(from)} is missing: there is no ${quote(target)}`,
    { remedy: "Make that folder visible here, or run `git worktree repair` if it has moved" },
  );
}

function requireReadable(top: string, config: Config): void {
  const hash = config.get("extensions.objectformat") ?? "sha1";
  if (hash !== "sha1") {
    throw unsupportedFormat(
      top,
      hash === "sha256" ? "SHA-256 object names" : `the object format ${quote(hash)}`,
      "Unpack each revision with `git archive`, and give waybill the files",
    );
  }
  const version = config.get("core.repositoryformatversion") ?? "0";
  if (version === "0") return;
  const unknown = config.entries.map(([key]) => key).find((key) =>
    key.startsWith("extensions.") && !KNOWN_EXTENSIONS.includes(key.slice("extensions.".length))
  );
  if (version !== "1" || unknown) {
    throw unsupportedFormat(
      top,
      quote(unknown ?? `format ${version}`),
      "Use a plain `git clone` of it",
    );
  }
}
