// The root that a delegation's paths are relative to, and the files below it.

import { attempt, quote, WaybillError } from "../core/errors.ts";
import type { FileKind } from "../core/files.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../core/paths.ts";
import { layoutOf } from "./folder.ts";
import type { Handoff } from "./supplied/records.ts";

/** No file has a longer path, so longer text is never looked up. */
export const MAX_PATH_LENGTH = 4096;
const MAX_REMEMBERED = 50_000;

/** Answers questions about paths. Each may be absolute, or relative to the root. */
export class Tree {
  /** Absolute, with links resolved. */
  readonly root: string;
  private readonly files = new Map<string, string>();

  constructor(private readonly host: Host, root: string) {
    this.root = host.realPath(root);
  }

  /** One name for all the ways to a file: absolute, with links resolved as far as they exist. */
  fileOf(path: string): string {
    const absolute = resolve(this.root, path);
    if (absolute === "/" || absolute.length > MAX_PATH_LENGTH) return absolute;
    let file = this.files.get(absolute);
    if (file === undefined) {
      // `realPath` looks at every folder on the way, so it is kept for links.
      const entry = join(this.fileOf(dirname(absolute)), basename(absolute));
      const real = attempt(() =>
        this.host.lstat(entry)?.kind === "symlink" ? this.host.realPath(entry) : entry
      );
      file = typeof real === "string" ? real : entry;
      if (this.files.size >= MAX_REMEMBERED) this.files.clear();
      this.files.set(absolute, file);
    }
    return file;
  }

  /** The path relative to the root, or `undefined` where it lies outside. */
  inside(path: string): string | undefined {
    const absolute = resolve(this.root, path);
    if (isWithin(this.root, absolute)) return relative(this.root, absolute);
    // The root may have been reached through a link, and the file itself be one that leads out.
    const entry = join(this.fileOf(dirname(absolute)), basename(absolute));
    const found = [entry, this.fileOf(absolute)].find((way) => isWithin(this.root, way));
    return found === undefined ? undefined : relative(this.root, found);
  }

  /** `undefined` where nothing is, and also where the text cannot be a path. */
  kindOf(path: string): FileKind | undefined {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    const info = attempt(() => this.host.stat(resolve(this.root, path)));
    return info instanceof WaybillError ? undefined : info?.kind;
  }
}

/** The root that the newest record of waybill's own names. */
export function recordedRoot(
  host: Host,
  directory: string,
  handoffs: readonly Handoff[],
): string | undefined {
  const root = handoffs.findLast(({ notes }) => notes)?.notes?.root;
  return root === undefined ? undefined : resolve(host.realPath(directory), root);
}

/** The root given, else the one recorded, else the one that the layout implies, else here. */
export function openTree(
  host: Host,
  directory: string,
  handoffs: readonly Handoff[],
  given?: string,
): Tree {
  const root = given === undefined
    ? recordedRoot(host, directory, handoffs) ?? layoutOf(directory)?.root ?? host.cwd()
    : resolve(host.cwd(), given);
  if (host.stat(root)?.kind === "directory") return new Tree(host, root);
  throw new WaybillError("not-found", `The root ${quote(root)} is not a folder`, {
    remedy: "Give --root the folder that the supplied paths are relative to",
  });
}
