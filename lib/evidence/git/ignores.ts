// `begin --gitignore`. The rules are read once and stored, so a record means the same in a copy
// that has no `.git`, and for a user who has other global rules.

import type { Codecs } from "../../core/codecs.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import { isCheckout, nearest } from "../../core/git/folders.ts";
import { below, IgnoreRules } from "../../core/git/patterns.ts";
import { Repository } from "../../core/git/repository.ts";
import { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, dirname, isWithin, join, relative } from "../../core/paths.ts";
import type { Scope } from "../snapshot/scope.ts";
import { type Ignorer, type Visitor, walk } from "../snapshot/walk.ts";
import type { IgnoreArea, StoredIgnores } from "./model.ts";

const IGNORE_FILE = ".gitignore";

/** Applies stored rules. What git tracks by now is watched too, as far as git's files tell. */
export async function storedIgnorer(host: Host, stored: StoredIgnores): Promise<Ignorer> {
  const checkouts = new Checkouts(host, await host.codecs()), kept = new Set(stored.kept);
  const matchers = new Map(stored.areas.map((area) => {
    const patterns = new Map(area.rules.map(({ folder, patterns }) => [folder, patterns]));
    return [area.path, matcherFor(area, (folder) => patterns.get(folder) ?? [])];
  }));
  return (path, isDirectory, real) => {
    let folder = dirname(path);
    while (folder !== "." && !matchers.has(folder)) folder = dirname(folder);
    if (!matchers.get(folder)?.(path, isDirectory) || kept.has(path)) return false;
    if (attempt(() => checkouts.holdsSources(real, isDirectory)) !== true) return true;
    // A checkout that has come since has no stored rules.
    if (isDirectory && isCheckout(host, real)) matchers.set(path, () => false);
    return false;
  };
}

/** The scope with git's rules as they are now, and with the ignore files above its watched paths. */
export async function withIgnores(host: Host, workspace: string, scope: Scope): Promise<Scope> {
  const gatherer = new RuleGatherer(host, new Checkouts(host, await host.codecs()), scope.watch);
  // The scan that follows reports the files that cannot be read. Git's own must be reported here.
  let failure: WaybillError | undefined;
  const ignorer: Ignorer = (...entry) => {
    const ignored = attempt(() => gatherer.ignores(...entry));
    if (ignored instanceof WaybillError) failure ??= ignored;
    return ignored !== false;
  };
  const pass = (): void => {};
  const visitor: Visitor = {
    file: pass,
    directory: pass,
    link: pass,
    refuse: pass,
    passedStore: false,
    gitFolders: new Map(),
  };
  walk(host, workspace, scope, visitor, ".", ignorer);
  if (failure) throw failure;
  const above = [...gatherer.ignoreFiles]
    .filter((path) => isWithin(workspace, path)).map((path) => relative(workspace, path))
    .filter((path) => !scope.watch.some((root) => isWithin(root, path)));
  return {
    ...scope,
    watchIfPresent: sortedUnique([...scope.watchIfPresent, ...above]),
    gitignore: gatherer.stored,
  };
}

type Matcher = (path: string, isDirectory: boolean) => boolean;

/** Whether an area's rules match a workspace path. An ignore file that applies never matches. */
function matcherFor(area: IgnoreArea, patternsIn: (folder: string) => readonly string[]): Matcher {
  const rules = new IgnoreRules(patternsIn, area.ignore_case, area.prefix);
  return (path, isDirectory) => {
    const inner = join(area.prefix, below(area.path, path));
    return basename(path) === IGNORE_FILE
      ? rules.ignores(dirname(inner), true)
      : rules.ignores(inner, isDirectory);
  };
}

/** An area while its rules are being gathered. */
interface OpenArea {
  area: IgnoreArea;
  tree?: WorkTree;
  patterns: Map<string, string[]>;
  matches: Matcher;
}

/** Reads the rules of each folder as a walk comes to it. */
class RuleGatherer {
  readonly stored: StoredIgnores = { areas: [], kept: [] };
  /** The resolved paths of those that lie above an area. */
  readonly ignoreFiles = new Set<string>();
  readonly #folders = new Map<string, { real: string; open: OpenArea }>();

  constructor(
    private readonly host: Host,
    private readonly checkouts: Checkouts,
    private readonly watch: readonly string[],
  ) {}

  ignores(path: string, isDirectory: boolean, real: string): boolean {
    if (!this.#enter(dirname(path), dirname(real)).matches(path, isDirectory)) return false;
    if (!this.checkouts.holdsSources(real, isDirectory)) return true;
    this.stored.kept.push(path);
    return false;
  }

  #enter(folder: string, real: string): OpenArea {
    const known = this.#folders.get(folder);
    if (known) return known.open;
    const outer = this.watch.includes(folder) ? undefined : this.#folders.get(dirname(folder));
    const continues = outer && outer.real === dirname(real) &&
      basename(folder) === basename(real) &&
      !isCheckout(this.host, real);
    const open = continues ? outer.open : this.#openArea(folder, real);
    this.#folders.set(folder, { real, open });
    this.#readRules(open, join(open.area.prefix, below(open.area.path, folder)));
    return open;
  }

  #openArea(path: string, real: string): OpenArea {
    let tree = this.checkouts.holding(real);
    const prefix = tree ? relative(tree.repository.top, real) : ".";
    // A checkout that ignores the whole of a watched path has no say in it.
    if (tree?.ignores(prefix, true)) tree = undefined;
    const area = { path, prefix, ignore_case: tree?.ignoreCase ?? false, rules: [] };
    const patterns = new Map<string, string[]>();
    const open = {
      area,
      tree,
      patterns,
      matches: matcherFor(area, (folder) => patterns.get(folder) ?? []),
    };
    this.stored.areas.push(area);
    for (let folder = prefix; tree && folder !== ".";) {
      this.#readRules(open, folder = dirname(folder));
      const file = join(tree.repository.top, join(folder, IGNORE_FILE));
      if (this.host.lstat(file)?.kind === "file") this.ignoreFiles.add(file);
    }
    return open;
  }

  #readRules(open: OpenArea, folder: string): void {
    const patterns = open.tree?.ignorePatternsIn(folder) ?? [];
    if (patterns.length === 0) return;
    open.patterns.set(folder, patterns);
    open.area.rules.push({ folder, patterns });
  }
}

/** Opens each checkout once. Paths are resolved. */
class Checkouts {
  readonly #tops = new Map<string, string | undefined>();
  readonly #trees = new Map<string, WorkTree | WaybillError>();

  constructor(private readonly host: Host, private readonly codecs: Codecs) {}

  holding(folder: string): WorkTree | undefined {
    const { host } = this;
    if (!this.#tops.has(folder)) {
      this.#tops.set(
        folder,
        nearest(folder, (top) => isCheckout(host, top)),
      );
    }
    const top = this.#tops.get(folder);
    if (top === undefined) return undefined;
    const tree = this.#trees.get(top) ??
      attempt(() => new WorkTree(host, new Repository(host, this.codecs, top)));
    this.#trees.set(top, tree);
    if (tree instanceof WaybillError) throw tree;
    return tree;
  }

  /**
   * Whether a path is tracked, or is a folder with tracked files. A checkout counts, and so does a
   * folder of checkouts: a workspace's own repository often ignores those that are imported into it.
   */
  holdsSources(path: string, isDirectory: boolean): boolean {
    const tree = this.holding(dirname(path)),
      inner = tree ? relative(tree.repository.top, path) : "";
    if (tree?.tracks(inner)) return true;
    if (!isDirectory) return false;
    if (tree?.tracksBelow(inner)) return true;
    const { host } = this;
    return attempt(() =>
      isCheckout(host, path) ||
      host.list(path).some(({ name, kind }) =>
        kind === "directory" && isCheckout(host, join(path, name))
      )
    ) === true;
  }
}
