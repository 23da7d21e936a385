// Finds supplied inputs by their names and by their lines.

import { MIB } from "../../../core/limits.ts";
import { basename } from "../../../core/paths.ts";
import { addTo } from "../../multimap.ts";
import type { InputText } from "../match/input_text.ts";
import { RunIndex } from "../match/runs.ts";
import type { Library } from "./library.ts";

/** Of all inputs together. The rest is searched only where a command names it. */
const MAX_SEARCHED_SIZE = 8 * MIB;

/** Builds each index when it is first asked for. */
export class Catalogue {
  private readonly indexes = new WeakMap<InputText, RunIndex>();
  private everything?: { index: RunIndex; unsearched: Set<string> };
  private names?: Map<string, string[]>;

  constructor(private readonly library: Library) {}

  /** The supplied files that have this last segment, under any of their paths. */
  named(name: string): readonly string[] {
    if (!this.names) {
      this.names = new Map();
      for (const [file, [{ ref, path }]] of this.library.supplies.byFile) {
        for (const key of new Set([basename(file), basename(path ?? ref)])) {
          addTo(this.names, key, file);
        }
      }
    }
    return this.names.get(name) ?? [];
  }

  indexOf(file: string, text: InputText): RunIndex {
    const index = this.indexes.get(text) ?? new RunIndex([{ file, lines: text.lines }]);
    this.indexes.set(text, index);
    return index;
  }

  /** An index of the inputs, and those that it lacks because they are gone or do not fit. */
  all(): { index: RunIndex; unsearched: Set<string> } {
    if (this.everything) return this.everything;
    const indexed = [];
    const unsearched = new Set<string>();
    let room = MAX_SEARCHED_SIZE;
    // The smallest come first, since what is left out is in doubt wherever an output could hold it.
    const sizeOf = (file: string): number => this.library.supplyOf(file)?.size ?? 0;
    const files = [...this.library.supplies.byFile.keys()].sort((a, b) => sizeOf(a) - sizeOf(b));
    for (const file of files) {
      const { text } = sizeOf(file) <= room ? this.library.check(file) : {};
      if (text && text.size <= room) {
        indexed.push({ file, lines: text.lines });
        room -= text.size;
      } else unsearched.add(file);
    }
    return this.everything = { index: new RunIndex(indexed), unsearched };
  }
}
