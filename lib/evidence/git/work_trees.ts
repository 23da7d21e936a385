// The checkouts that a scan comes upon, each opened once.

import type { Codecs } from "../../core/codecs.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import { isCheckout } from "../../core/git/folders.ts";
import { Repository } from "../../core/git/repository.ts";
import { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { dirname, join, relative } from "../../core/paths.ts";

/** Paths are resolved, but for their last name. */
export class WorkTrees {
  readonly #tops = new Map<string, string | undefined>();
  readonly #trees = new Map<string, WorkTree | WaybillError>();

  constructor(private readonly host: Host, private readonly codecs: Codecs) {}

  /** @throws If the folder lies in a checkout that cannot be read. */
  holding(folder: string): WorkTree | undefined {
    const { host, codecs } = this, top = this.#topOf(folder);
    if (top === undefined) return undefined;
    const tree = this.#trees.get(top) ??
      attempt(() => new WorkTree(host, new Repository(host, codecs, top)));
    this.#trees.set(top, tree);
    if (tree instanceof WaybillError) throw tree;
    return tree;
  }

  /**
   * Whether a path is tracked, or is a folder with tracked files. Another checkout counts too, and
   * so does a folder of them: a workspace's own repository often ignores those that it imports.
   */
  holdsSources(path: string, isDirectory: boolean): boolean {
    const tree = this.holding(dirname(path));
    if (!tree) return false;
    const { host } = this, { top } = tree.repository, inner = relative(top, path);
    if (tree.tracks(inner) || (isDirectory && tree.tracksBelow(inner))) return true;
    const leadsToOther = (path: string): boolean =>
      host.stat(path)?.kind === "directory" && (this.#topOf(host.realPath(path)) ?? top) !== top;
    // What git ignores need not be readable.
    return attempt(() =>
      leadsToOther(path) ||
      (isDirectory &&
        host.list(path).some(({ name, kind }) => kind !== "file" && leadsToOther(join(path, name))))
    ) === true;
  }

  #topOf(folder: string): string | undefined {
    if (!this.#tops.has(folder)) {
      const above = (): string | undefined =>
        folder === "/" ? undefined : this.#topOf(dirname(folder));
      this.#tops.set(folder, isCheckout(this.host, folder) ? folder : above());
    }
    return this.#tops.get(folder);
  }
}
