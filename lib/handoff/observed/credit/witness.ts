// Collects what one call did, as one effect for each file.

import type { Moment } from "../../../core/moment.ts";
import { ALL_LINES, type LineRange, mergeRanges, subtractRanges } from "../../ranges.ts";
import type { Supply } from "../../supplied/supplies.ts";
import { MAX_PATH_LENGTH, type Tree } from "../../tree.ts";
import type { Access, Effect } from "../log/events.ts";
import type { Checked, Library } from "./library.ts";

/** Past this many written files, only the inputs among them are remembered. */
const MAX_WRITTEN = 10_000;

interface Notes {
  path?: string;
  accesses: Set<Access>;
  /** One entry for each read: `undefined` where its extent is unknown. */
  reads: (readonly LineRange[] | undefined)[];
  /** Lines that it may have shown, or showed in a way that earns nothing. */
  doubts: (readonly LineRange[])[];
  version?: string;
  assumed?: boolean;
}

/** Takes absolute paths. A file that is neither supplied nor under the root leaves no effect. */
export class Witness {
  private readonly notes = new Map<string | undefined, Notes>();
  /** Whether it read a file outside the root, which may mean that the root is wrong. */
  readOutside = false;

  /** @param written The files that the agent has written so far, to which this call's are added. */
  constructor(
    readonly tree: Tree,
    readonly library: Library,
    private readonly written: Set<string>,
    private readonly moment?: Moment,
  ) {}

  /** `undefined` for a file that was not supplied. */
  check(path: string): Checked | undefined {
    const file = this.tree.fileOf(path);
    return this.library.supplyOf(file) && this.library.check(file, this.moment);
  }

  supplyOf(path: string): Supply | undefined {
    return this.library.supplyOf(this.tree.fileOf(path));
  }

  wasWritten(path: string): boolean {
    return this.written.has(this.tree.fileOf(path));
  }

  read(path: string, ranges?: readonly LineRange[], version?: string, assumed = false): void {
    const notes = this.notesOf(path);
    if (!notes) {
      this.readOutside = true;
      return;
    }
    notes.accesses.add("read");
    notes.reads.push(ranges);
    notes.version ??= version;
    notes.assumed ||= assumed;
  }

  /** Notes lines that were shown in a way that earns nothing, such as a preview or a quotation. */
  glimpse(path: string, lines: readonly LineRange[], version?: string): void {
    this.read(path, [], version);
    this.notesOf(path)?.doubts.push(lines);
  }

  /**
   * Notes a call that cannot be resolved, and the only lines that it could have shown.
   *
   * @param version Given where those lines were worked out from the supplied text.
   */
  doubt(path: string | undefined, lines: readonly LineRange[], version?: string): void {
    const notes = this.notesOf(path);
    if (!notes) return;
    notes.accesses.add("opaque");
    notes.doubts.push(lines);
    notes.version ??= version;
  }

  /** Without a path, an opaque access may concern any input. */
  touch(access: Access, path?: string): void {
    if (access === "opaque") this.doubt(path, ALL_LINES);
    else this.notesOf(path)?.accesses.add(access);
    if (access !== "write" || !path || path.length > MAX_PATH_LENGTH) return;
    if (this.written.size < MAX_WRITTEN || this.supplyOf(path)) {
      this.written.add(this.tree.fileOf(path));
    }
  }

  earned(path: string): LineRange[] {
    return linesIn(this.notes.get(this.tree.fileOf(path))?.reads ?? []);
  }

  effects(): Effect[] {
    return [...this.notes.values()].flatMap((notes) => {
      const { path, accesses } = notes;
      const use = useOf(notes);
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
    this.notes.set(file, notes = { path, accesses: new Set(), reads: [], doubts: [] });
    return notes;
  }
}

function linesIn(sets: readonly (readonly LineRange[] | undefined)[]): LineRange[] {
  return mergeRanges(sets.flatMap((set) => set ?? []));
}

/** The one effect that says most about what the model saw of a file. */
function useOf({ path, accesses, reads, doubts, version, assumed }: Notes): Effect | undefined {
  const ranges = linesIn(reads);
  const isUnknown = reads.includes(undefined);
  const possible = linesIn(doubts);
  const isUnbounded = isUnknown || possible.at(-1)?.[1] === Infinity;
  const isOpaque = accesses.has("opaque");
  const doubted = subtractRanges(possible, ranges);
  const bound = !isUnbounded && (isOpaque || doubted.length > 0) && { doubted };
  if (ranges.length > 0) {
    const unresolved = isOpaque || isUnknown;
    return { access: "read", path, ranges, version, unresolved, ...bound, assumed };
  }
  if (isUnknown) return { access: "read", path };
  if (isOpaque) return { access: "opaque", path, version, ...bound };
  if (reads.length > 0) return { access: "read", path, ranges, version, ...bound };
  const access = (["search", "hash", "list"] as const).find((kind) => accesses.has(kind));
  return access && { access, path };
}
