// Branches, tags and HEAD: loose files, and `packed-refs`.

import { quote } from "../errors.ts";
import type { Files } from "../files.ts";
import { join } from "../paths.ts";
import { damagedGit, unsupportedFormat } from "./errors.ts";
import { type GitFolders, readGitText } from "./folders.ts";
import { MAX_INDIRECTION, MAX_TABLE_SIZE } from "./limits.ts";

/** Where a reference leads, through any symbolic ones. */
export interface Reference {
  /** The full name of the last one, such as `refs/heads/main`. */
  name: string;
  /** Absent if that does not exist, as on a branch that has no commit yet. */
  id?: string;
}

/** What each linked worktree has for itself. */
const OWN_REFERENCE = /^(?!refs\/)|^refs\/(bisect|rewritten|worktree)\//;
/** What `git check-ref-format` forbids, which includes every way out of the git folder. */
// deno-lint-ignore no-control-regex
const FORBIDDEN_IN_NAME = /[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|\/[./]|\.lock(\/|$)|[./]$/;

function isReferenceName(name: string): boolean {
  return /^(refs\/|([A-Z_]+_)?HEAD$)/.test(name) && !FORBIDDEN_IN_NAME.test(name);
}

export class References {
  #packed?: string;

  constructor(private readonly files: Files, private readonly folders: GitFolders) {}

  head(): Reference {
    const head = this.resolve("HEAD");
    if (head.name === "HEAD" && !head.id) throw damagedGit(this.#pathOf("HEAD"))("it is missing");
    return head;
  }

  resolve(start: string): Reference {
    const { top, config } = this.folders, storage = config.get("extensions.refstorage") ?? "files";
    if (storage !== "files") {
      throw unsupportedFormat(
        top,
        `${quote(storage)} references`,
        "Run `git refs migrate --ref-format=files`",
      );
    }
    let name = start;
    if (!isReferenceName(name)) return { name };
    for (let depth = 0; depth < MAX_INDIRECTION; depth++) {
      const path = this.#pathOf(name), text = readGitText(this.files, path);
      if (text === undefined) return { name, id: this.#findPacked(name) };
      // FETCH_HEAD has more after its id.
      if (/^[0-9a-f]{40}(\s|$)/.test(text)) return { name, id: text.slice(0, 40) };
      name = text.startsWith("ref:") ? text.slice(4).trim() : "";
      if (!isReferenceName(name)) throw damagedGit(path)("it names no commit or branch");
    }
    throw damagedGit(this.#pathOf(start))("its symbolic references form a loop");
  }

  /** What a reference has pointed to, the newest first. */
  history(name: string): string[] {
    const log = readGitText(this.files, this.#pathOf(name, "logs/"), MAX_TABLE_SIZE) ?? "";
    return Array.from(log.matchAll(/^[0-9a-f]{40} ([0-9a-f]{40}) /gm), ([, id = ""]) => id)
      .reverse();
  }

  #pathOf(name: string, below = ""): string {
    return join(OWN_REFERENCE.test(name) ? this.folders.own : this.folders.common, below + name);
  }

  #findPacked(name: string): string | undefined {
    const path = join(this.folders.common, "packed-refs");
    const packed = this.#packed ??= readGitText(this.files, path, MAX_TABLE_SIZE) ?? "";
    if (packed && !packed.endsWith("\n")) throw damagedGit(path)("it is cut short");
    const end = packed.indexOf(` ${name}\n`);
    if (end < 0) return undefined;
    const id = packed.slice(packed.lastIndexOf("\n", end) + 1, end);
    if (!/^[0-9a-f]{40}$/.test(id)) throw damagedGit(path)(`the line of ${name} is garbled`);
    return id;
  }
}
