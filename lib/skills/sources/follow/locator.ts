// Finds the file that a written path stands for. No path may lead out of the folder that is read.

import { attempt } from "../../../core/errors.ts";
import type { Files } from "../../../core/files.ts";
import { compileGlob, compileWildcard } from "../../../core/glob.ts";
import { byCodePoint } from "../../../core/order.ts";
import { basename, dirname, isWithin, join, relative, resolve } from "../../../core/paths.ts";
import { walk } from "../walk.ts";

/** All up to the last part that only a host or a shell can fill in, such as `${PLUGIN_ROOT}/`. */
const UNKNOWN_START = /^(?:.*[$%{})][^/]*\/|~\/|\/)/;
const UNKNOWN_NAME = /\$\{[^}]*\}|\$\w+|\{\w*\}/g;

/** A path in a manifest, which starts at the plugin's folder whether or not a variable says so. */
export function fromPluginRoot(written: string): string {
  return written.replace(/^\$\{?\w+\}?\//, "");
}

/** The folders that paths may lead into, each as a path that `Files` takes. */
export interface Reach {
  /** Nothing outside it is read. */
  boundary: string;
  /** The outermost folder that a relative path is tried from. */
  top: string;
  /** The files below `boundary` that have some name, where they are known. */
  named?(name: string): readonly string[];
}

/** Each file and folder that it takes or returns is relative to `folder`. */
export class Locator {
  private readonly home: string;
  private readonly boundary: string;
  private readonly top: string;
  private readonly kinds = new Map<string, string | undefined>();
  private readonly listings = new Map<string, string[]>();

  constructor(private readonly files: Files, folder: string, private readonly reach: Reach) {
    this.home = resolve(files.cwd(), folder);
    this.boundary = resolve(files.cwd(), reach.boundary);
    this.top = resolve(files.cwd(), reach.top);
  }

  /** Whether a path leads out of the folder that is being read, as far as its text says. */
  isOutside(written: string, from: string): boolean {
    return /^(?:~|\$\{?HOME\b)/.test(written) ||
      !isWithin(this.boundary, this.absolute(written, from));
  }

  /** The file at a path from `from`, every file below a folder, or those that fit a glob. */
  filesAt(written: string, from: string): string[] {
    const parts = fromPluginRoot(written).split("/");
    const firstGlob = parts.findIndex((part) => part.includes("*"));
    const glob = firstGlob < 0 ? "**" : parts.splice(firstGlob).join("/");
    const base = this.absolute(parts.join("/"), from), kind = this.kindOf(base);
    if (kind !== "directory") return kind === "file" ? [relative(this.home, base)] : [];
    return this.filesBelow(base, glob);
  }

  /** The files that any of some paths names, seen from `from` and from each folder above it. */
  find(written: readonly string[], from: string): string[] {
    const found: string[] = [];
    for (let base = this.absolute(".", from);; base = dirname(base)) {
      for (const path of written) {
        const known = path.replace(UNKNOWN_START, "").replace(UNKNOWN_NAME, "*");
        // A lone `*.sh` is a test of some name, not a way to run every script.
        if (known.startsWith("*") || /\*[^.]*$/.test(known)) continue;
        found.push(
          ...this.matching(resolve(base, known)).filter((file) => this.kindOf(file) === "file"),
        );
      }
      const isExact = found.length > 0 && written[0]?.startsWith(".");
      if (isExact || base === this.top || !isWithin(this.top, base)) break;
    }
    return found.map((file) => relative(this.home, file));
  }

  /** As `find`, for a path that may start with the folders that the files will be installed in. */
  findInstalled(written: string, from: string): string[] {
    const parts = written.replaceAll("\\", "/").replace(UNKNOWN_START, "").split("/").slice(-20);
    for (let first = 0; first < parts.length; first++) {
      const found = this.find([parts.slice(first).join("/")], from);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The one file below `top` that has a path's last name, for a path that is put together. */
  findByName(written: string): string[] {
    const all = (this.reach.named?.(basename(written)) ?? []).map((file) =>
      join(this.boundary, file)
    );
    const found = all.filter((file) => isWithin(this.top, file) && this.kindOf(file) === "file");
    return found.length === 1 ? found.map((file) => relative(this.home, file)) : [];
  }

  private filesBelow(folder: string, glob: string): string[] {
    const key = join(folder, glob), known = this.listings.get(key);
    if (known) return known;
    const found: string[] = [], fits = compileGlob(glob);
    walk(this.files, folder, undefined, {
      folder: (_, entries) => {
        for (const { path, kind } of entries) {
          if (kind === "file" && fits(path)) found.push(relative(this.home, join(folder, path)));
        }
      },
      // The search of the whole folder has reported it.
      failed: () => {},
    });
    this.listings.set(key, found);
    return found;
  }

  private absolute(written: string, from: string): string {
    return resolve(resolve(this.home, from), written);
  }

  /** A path itself or, if its last name has a `*`, the entries that match. */
  private matching(path: string): string[] {
    if (!basename(path).includes("*") || path.length > 1000) return [path];
    const folder = dirname(path);
    return this.entriesOf(folder).filter(compileWildcard(basename(path))).map((name) =>
      join(folder, name)
    );
  }

  private entriesOf(folder: string): string[] {
    const entries = this.kindOf(folder) === "directory" ? this.files.list(folder) : [];
    return entries.map(({ name }) => name).filter((name) => !/^(?:\.|node_modules$)/.test(name))
      .sort(byCodePoint);
  }

  private kindOf(path: string): string | undefined {
    if (!this.kinds.has(path)) {
      const isReachable = isWithin(this.boundary, path) &&
        !/\0|\/node_modules\//.test(path.slice(this.boundary.length));
      const kind = isReachable ? attempt(() => this.files.stat(path)?.kind) : undefined;
      this.kinds.set(path, typeof kind === "string" ? kind : undefined);
    }
    return this.kinds.get(path);
  }
}
