// `begin --gitignore` reads git's rules once, and stores them. So a record means the same in a copy
// that has no `.git`, and for a user who has other global rules.

import { attempt, WaybillError } from "../../core/errors.ts";
import { isCheckout } from "../../core/git/folders.ts";
import { below } from "../../core/git/patterns.ts";
import type { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, dirname, isWithin, join, relative } from "../../core/paths.ts";
import type { Scope } from "../snapshot/scope.ts";
import { type Ignorer, type Visitor, walk } from "../snapshot/walk.ts";
import { type AreaMatcher, IGNORE_FILE, matcherFor } from "./ignores.ts";
import type { IgnoreArea, StoredIgnores } from "./model.ts";
import { WorkTrees } from "./work_trees.ts";

/** The scope with git's rules as they are now, and with the ignore files above its watched paths. */
export async function withIgnores(host: Host, workspace: string, scope: Scope): Promise<Scope> {
  const gatherer = new RuleGatherer(host, new WorkTrees(host, await host.codecs()), scope.watch);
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
    link(folder, name, { leadsTo, real }) {
      if (leadsTo === "directory" && real) gatherer.enter(join(folder, name), real);
    },
    refuse: pass,
    passedStore: false,
    gitFolders: new Map(),
  };
  walk(host, workspace, scope, visitor, ".", ignorer);
  if (failure) throw failure;
  // An area that is still empty must not fall under the rules of the one around it.
  for (const [folder, real] of visitor.gitFolders) gatherer.enter(folder, real);
  for (const root of scope.watch) {
    const path = join(workspace, root);
    if (host.stat(path)?.kind === "directory") gatherer.enter(root, host.realPath(path));
  }
  const above = [...gatherer.ignoreFiles]
    .filter((path) => isWithin(workspace, path)).map((path) => relative(workspace, path))
    .filter((path) => !scope.watch.some((root) => isWithin(root, path)));
  return {
    ...scope,
    watchIfPresent: sortedUnique([...scope.watchIfPresent, ...above]),
    gitignore: gatherer.stored,
  };
}

/** An area while its rules are being gathered. */
interface OpenArea {
  area: IgnoreArea;
  tree?: WorkTree;
  patterns: Map<string, string[]>;
  matches: AreaMatcher;
}

/** Reads the rules of each folder as a walk comes to it. */
class RuleGatherer {
  readonly stored: StoredIgnores = { areas: [], kept: [] };
  /** The resolved paths of those that lie above an area. */
  readonly ignoreFiles = new Set<string>();
  readonly #folders = new Map<string, { real: string; open: OpenArea }>();

  constructor(
    private readonly host: Host,
    private readonly trees: WorkTrees,
    private readonly watch: readonly string[],
  ) {}

  ignores(path: string, isDirectory: boolean, real: string): boolean {
    if (!this.enter(dirname(path), dirname(real)).matches(path, isDirectory)) return false;
    if (!this.trees.holdsSources(real, isDirectory)) return true;
    this.stored.kept.push(path);
    return false;
  }

  /** Reads the rules of a folder, which lies at the resolved path `real`, unless that is done. */
  enter(folder: string, real: string): OpenArea {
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
    let tree = this.trees.holding(real);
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
