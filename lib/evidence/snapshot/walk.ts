// Walks the watched paths once, in code point order of whole paths, so no sort is needed after.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import { compileExcludes, type Excluder } from "../../core/excludes.ts";
import type { DirectoryEntry } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { join } from "../../core/paths.ts";
import { isAlwaysExcluded, STORE } from "./excludes.ts";
import { followLink, type Link, linkObjection } from "./links.ts";
import { type Offender, unreadable } from "./refusal.ts";
import type { Scope } from "./scope.ts";

/** Receives each entry as its workspace-relative folder and its name. */
export interface Visitor {
  file(folder: string, name: string, real: string): void;
  directory(folder: string, name: string, mode: number): void;
  link(folder: string, name: string, link: Link): void;
  refuse(offender: Offender): void;
  passedStore: boolean;
  gitFolders: Map<string, string>;
}

/** Whether git's rules leave out an entry, which lies at the resolved path `real`. */
export type Ignorer = (path: string, isDirectory: boolean, real: string) => boolean;

/** The watched paths as a tree of names, so that overlapping ones are walked once. */
interface Route {
  watched: boolean;
  next: Map<string, Route>;
}

interface Folder {
  /** Workspace-relative, through any links. */
  path: string;
  real: string;
  /** False for a folder that only lies on the way to a watched path. */
  watched: boolean;
  route: Route | undefined;
}

/** A thing to do, and the name by which it sorts. A folder's content sorts as `name/`. */
type Step = { key: string; take: () => void };

/** Linux's own limit, which a path through links could otherwise pass. */
const MAX_PATH_LENGTH = 4096;
/** A few dozen links can lead to one folder in a billion ways. */
const MAX_VISITS = 10_000;

const OR_EXCLUDE = "leave it out with `begin --exclude`";
const ALLOW_LINKS = `Remove it, record links with \`begin --links record\`, or ${OR_EXCLUDE}`;

/** @param seenAt The workspace-relative path by which entries of the folder `real` are named. */
export function walk(
  host: Host,
  real: string,
  scope: Scope,
  visitor: Visitor,
  seenAt: string,
  isIgnored?: Ignorer,
): void {
  const top: Route = { watched: false, next: new Map() };
  for (const path of [...scope.watch, ...scope.watchIfPresent]) {
    let route = top;
    for (const name of namesOf(path)) {
      const next = route.next.get(name) ?? { watched: false, next: new Map() };
      route.next.set(name, next);
      route = next;
    }
    route.watched = true;
  }
  const start: Folder = { path: seenAt, real, watched: top.watched, route: top };
  for (const name of namesOf(seenAt)) {
    start.route = start.route?.next.get(name);
    start.watched ||= start.route?.watched === true;
  }
  new Walk(host, real, scope, visitor, isIgnored).enter(start);
}

function namesOf(path: string): string[] {
  return path === "." ? [] : path.split("/");
}

class Walk {
  readonly #isExcluded: Excluder;
  readonly #entered: string[] = [];
  readonly #visits = new Map<string, number>();

  constructor(
    private readonly host: Host,
    private readonly workspace: string,
    private readonly scope: Scope,
    private readonly visitor: Visitor,
    private readonly isIgnored?: Ignorer,
  ) {
    this.#isExcluded = compileExcludes(scope.exclude);
  }

  enter(folder: Folder): void {
    this.#entered.push(folder.real);
    const steps: Step[] = [];
    for (const entry of this.#guard(folder.path, () => this.#entriesOf(folder)) ?? []) {
      this.#guard(join(folder.path, entry.name), () => this.#plan(folder, entry, steps));
    }
    for (const step of steps.sort((a, b) => byCodePoint(a.key, b.key))) step.take();
    this.#entered.pop();
  }

  /** A failure to read becomes an offender, and the walk goes on to find the others. */
  #guard<T>(path: string, work: () => T): T | undefined {
    const result = attempt(work);
    if (!(result instanceof WaybillError)) return result;
    this.visitor.refuse(unreadable(path, result));
    return undefined;
  }

  #entriesOf(folder: Folder): DirectoryEntry[] {
    if (folder.watched) {
      const entries = this.host.list(folder.real);
      return folder.path === "." ? [...entries, { name: ".", kind: "directory" }] : entries;
    }
    return [...folder.route?.next.keys() ?? []].flatMap((name) => {
      const info = this.host.lstat(join(folder.real, name));
      return info ? [{ name, kind: info.kind }] : [];
    });
  }

  #plan(folder: Folder, { name, kind, undecodable }: DirectoryEntry, steps: Step[]): void {
    const { visitor } = this;
    const path = join(folder.path, name), route = folder.route?.next.get(name);
    const here = join(folder.real, name);
    const watched = name === "." || route?.watched === true || (folder.watched &&
      !isAlwaysExcluded(name) && !this.#isExcluded(path, name, kind === "directory") &&
      !this.isIgnored?.(path, kind === "directory", here));
    if (name === ".git" && folder.watched) visitor.gitFolders.set(folder.path, folder.real);
    if (name === STORE && folder.watched) visitor.passedStore = true;
    if (!watched && !route) return;

    const record = (take: () => void): void => void steps.push({ key: name, take });
    const descend = (real: string, watched: boolean): void =>
      void steps.push({ key: `${name}/`, take: () => this.enter({ path, real, watched, route }) });
    const refuse = (problem: string, remedy: string): void =>
      visitor.refuse({ path, problem, remedy });

    if (undecodable) refuse("its name is not UTF-8", `Rename it, or ${OR_EXCLUDE}`);
    else if (path.length > MAX_PATH_LENGTH) {
      refuse(
        `its path is longer than ${formatCount(MAX_PATH_LENGTH)} characters`,
        `Move it, or ${OR_EXCLUDE}`,
      );
    } else if (kind === "directory") {
      if (watched) {
        const mode = this.#modeOf(here);
        if (mode === undefined) return refuse("it changed during the scan", "Repeat the command");
        record(() => visitor.directory(folder.path, name, mode));
      }
      if (here !== this.workspace) descend(here, watched);
    } else if (kind === "symlink") {
      const link = followLink(this.host, here, this.#entered);
      if (this.scope.links === "refuse") {
        const problem = watched
          ? linkObjection(link, this.workspace)
          : "a link above a watched path";
        if (problem) return refuse(`it is ${problem}`, ALLOW_LINKS);
      }
      if (!watched && link.leadsTo === "file") return;
      record(() => visitor.link(folder.path, name, link));
      if (link.leadsTo === "directory") descend(this.#countVisit(link.real ?? here), watched);
      else if (link.leadsTo === "loop" && route?.next.size) descend(here, false);
    } else if (!watched) return;
    else if (kind === "file") record(() => visitor.file(folder.path, name, here));
    else refuse("it is a FIFO, socket or device", `Remove it, or ${OR_EXCLUDE}`);
  }

  #countVisit(real: string): string {
    const visits = (this.#visits.get(real) ?? 0) + 1;
    this.#visits.set(real, visits);
    if (visits <= MAX_VISITS) return real;
    const subject = `The number of ways by which links lead to ${quote(real)}`;
    throw pastLimit(subject, formatCount(MAX_VISITS), `Remove such links, or ${OR_EXCLUDE}`);
  }

  #modeOf(path: string): number | undefined {
    const info = this.host.stamp(path);
    return info?.kind === "directory" ? info.mode : undefined;
  }
}
