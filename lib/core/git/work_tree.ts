// What git tracks and what it ignores in a checkout.

import { quote, WaybillError } from "../errors.ts";
import type { Host } from "../host.ts";
import { dirname, join, resolve } from "../paths.ts";
import type { Config } from "./config.ts";
import { readGitText } from "./folders.ts";
import { type Index, readIndex } from "./index_file.ts";
import { IgnoreRules, parseIgnoreFile } from "./patterns.ts";
import type { Repository } from "./repository.ts";
import { expandHome, readIfPermitted, readSettings, userFile } from "./settings.ts";

/** Paths are relative to the top of the working tree. */
export class WorkTree {
  readonly settings: Config;
  readonly index: Index;
  readonly ignoreCase: boolean;
  readonly #rules: IgnoreRules;
  readonly #tracked: Set<string>;
  #trackedFolders?: Set<string>;

  constructor(private readonly host: Host, readonly repository: Repository) {
    const { top, own, common } = repository.folders;
    this.settings = readSettings(host, repository);
    const elsewhere = this.settings.get("core.worktree");
    const isHere = !elsewhere ||
      host.stat(resolve(own, elsewhere))?.inode === host.stat(top)?.inode;
    if (own === common && (!isHere || this.settings.flag("core.bare"))) {
      throw new WaybillError(
        "unsupported",
        `Git does not take ${quote(top)} for its working tree`,
        {
          remedy: "Check `core.worktree` and `core.bare`",
        },
      );
    }
    this.index = readIndex(host, repository.codecs, own);
    this.ignoreCase = this.settings.flag("core.ignorecase");
    this.#rules = new IgnoreRules((folder) => this.ignorePatternsIn(folder), this.ignoreCase);
    this.#tracked = new Set(this.index.entries.map(({ path }) => this.#fold(path)));
  }

  /** Whether the index has this file, link or submodule. */
  tracks(path: string): boolean {
    return this.#tracked.has(this.#fold(path));
  }

  tracksBelow(folder: string): boolean {
    if (!this.#trackedFolders) {
      const folders = this.#trackedFolders = new Set();
      for (const path of this.#tracked) {
        for (let above = dirname(path); !folders.has(above); above = dirname(above)) {
          folders.add(above);
        }
      }
    }
    return this.#trackedFolders.has(this.#fold(folder));
  }

  /** Whether git ignores a path, with all that is below it. It never ignores what it tracks. */
  ignores(path: string, isDirectory: boolean): boolean {
    return !this.tracks(path) && this.#rules.ignores(path, isDirectory) &&
      !(isDirectory && this.tracksBelow(path));
  }

  /** A folder's `.gitignore`. At the top, the user's file and `info/exclude` come before it. */
  ignorePatternsIn(folder: string): string[] {
    const general = folder === "."
      ? [this.userRules("core.excludesfile", "ignore"), this.infoRules("exclude")]
      : [];
    return [...general, this.folderRules(folder, ".gitignore")].flatMap(parseIgnoreFile);
  }

  /** The text of the file that a setting names, or else of the one in `~/.config/git`. */
  userRules(key: string, name: string): string {
    const set = this.settings.get(key);
    const path = set === undefined ? userFile(this.host, name) : expandHome(this.host, set);
    return path ? readIfPermitted(this.host, resolve(this.repository.top, path)) : "";
  }

  infoRules(name: string): string {
    return readGitText(this.host, join(this.repository.folders.common, `info/${name}`)) ?? "";
  }

  /** Git does not follow a link to such a file. */
  folderRules(folder: string, name: string): string {
    const path = join(this.repository.top, join(folder, name));
    return this.host.lstat(path)?.kind === "file" ? readGitText(this.host, path) ?? "" : "";
  }

  #fold(path: string): string {
    return this.ignoreCase ? path.toLowerCase() : path;
  }
}
