// Collects what one call did, as one effect for each file.

import type { Moment } from "../../core/moment.ts";
import { type LineRange, mergeRanges } from "../ranges.ts";
import { MAX_PATH_LENGTH, type Tree } from "../tree.ts";
import type { Access, Effect } from "./events.ts";
import type { Checked, Library } from "./library.ts";

interface Notes {
  path?: string;
  accesses: Set<Access>;
  /** One entry for each read: `undefined` where its extent is unknown. */
  reads: (readonly LineRange[] | undefined)[];
  version?: string;
}

/** Takes absolute paths. A file that is neither supplied nor under the root leaves no effect. */
export class Witness {
  private readonly notes = new Map<string | undefined, Notes>();
  /** Whether it read a file outside the root, which may mean that the root is wrong. */
  readOutside = false;

  constructor(readonly tree: Tree, readonly library: Library, private readonly moment?: Moment) {}

  /** `undefined` for a file that was not supplied. */
  check(path: string): Checked | undefined {
    const file = this.tree.fileOf(path);
    return this.library.supplyOf(file) && this.library.check(file, this.moment);
  }

  read(path: string, ranges?: readonly LineRange[], version?: string): void {
    const notes = this.notesOf(path);
    if (!notes) return void (this.readOutside = true);
    notes.accesses.add("read");
    notes.reads.push(ranges);
    notes.version ??= version;
  }

  /** Without a path, an opaque access may concern any input. */
  touch(access: Access, path?: string): void {
    this.notesOf(path)?.accesses.add(access);
  }

  hasEarned(path: string): boolean {
    return this.notes.get(this.tree.fileOf(path))?.reads.some((ranges) => ranges?.length) ?? false;
  }

  effects(): Effect[] {
    return [...this.notes.values()].flatMap((notes) => {
      const { path, accesses } = notes, use = useOf(notes);
      const write: Effect | undefined = accesses.has("write")
        ? { access: "write", path }
        : undefined;
      const writtenFirst = [...accesses][0] === "write";
      return (writtenFirst ? [write, use] : [use, write]).filter((effect) => effect !== undefined);
    });
  }

  private notesOf(given: string | undefined): Notes | undefined {
    if (given !== undefined && given.length > MAX_PATH_LENGTH) return undefined;
    // Lines of text that name no file are someone's content, which is never stored.
    if (given?.includes("\n") && !this.tree.kindOf(given)) return undefined;
    const file = given && this.tree.fileOf(given);
    let notes = this.notes.get(file);
    if (notes) return notes;
    const supply = file === undefined ? undefined : this.library.supplyOf(file);
    const path = supply ? supply.path ?? supply.ref : given && this.tree.inside(given);
    if (given !== undefined && path === undefined) return undefined;
    this.notes.set(file, notes = { path, accesses: new Set(), reads: [] });
    return notes;
  }
}

/** The one effect that says most about what the model saw of a file. */
function useOf({ path, accesses, reads, version }: Notes): Effect | undefined {
  const ranges = mergeRanges(reads.flatMap((read) => read ?? []));
  const isUnknown = reads.includes(undefined), isOpaque = accesses.has("opaque");
  if (ranges.length > 0) {
    return { access: "read", path, ranges, version, unresolved: isOpaque || isUnknown };
  }
  if (isUnknown) return { access: "read", path };
  if (isOpaque) return { access: "opaque", path };
  if (reads.length > 0) return { access: "read", path, ranges, version };
  const access = (["search", "hash", "list"] as const).find((kind) => accesses.has(kind));
  return access && { access, path };
}
