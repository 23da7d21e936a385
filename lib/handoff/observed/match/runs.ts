// Finds runs of a file's lines in output whose command does not say which lines it prints.

import type { LineRange } from "../../ranges.ts";
import { MIN_RUN, type Output } from "./output.ts";
import { MIN_TELLING_LENGTH } from "./traces.ts";

/** An index of the lines of some files. Building and searching both take linear time. */
export class RunIndex {
  /** All the files' lines, with a gap after each file. */
  private readonly lines: (string | undefined)[] = [];
  private readonly starts: number[] = [];
  /** Where three lines first stand, by their hash. A collision only makes them seem repeated. */
  private readonly triples = new Map<number, number>();
  private readonly singles = new Map<number, number>();
  /** For three lines that stand at several places, the files that hold them. */
  private readonly repeated = new Map<number, Set<string>>();

  constructor(private readonly files: readonly { file: string; lines: readonly string[] }[]) {
    for (const { lines } of files) {
      this.starts.push(this.lines.length);
      for (const line of lines) this.lines.push(line);
      this.lines.push(undefined);
    }
    const hashes = hashLines(this.lines);
    this.lines.forEach((line, at) => {
      if (line && line.length >= MIN_TELLING_LENGTH) this.singles.set(hashes[at] ?? 0, at);
      const key = tripleKey(this.lines, hashes, at);
      if (key === undefined) return;
      const first = this.triples.get(key);
      if (first === undefined) this.triples.set(key, at);
      else {
        const holders = this.repeated.get(key) ?? new Set([this.locate(first).file]);
        this.repeated.set(key, holders.add(this.locate(at).file));
      }
    });
  }

  /** Takes each run of three or more lines, not all blank, that stands at one place only. */
  takeRuns(output: Output, numbered: boolean): { file: string; range: LineRange }[] {
    const shown = output.lines(numbered);
    const hashes = hashLines(shown);
    const runs = [];
    const agree = (at: number, place: number): boolean =>
      shown[at] !== undefined && shown[at] === this.lines[place];
    for (let at = 0; at < shown.length; at++) {
      const key = tripleKey(shown, hashes, at);
      const place = key === undefined || this.repeated.has(key) ? undefined : this.triples.get(key);
      if (place === undefined) continue;
      let ahead = 0, behind = 0;
      while (agree(at + ahead, place + ahead)) ahead++;
      if (ahead < MIN_RUN) continue;
      while (agree(at - behind - 1, place - behind - 1)) behind++;
      output.take(at - behind, behind + ahead);
      // Text is often pasted in after some words, or before them, on the same line.
      const [before, after] = [this.telling(place - behind - 1), this.telling(place + ahead)];
      if (before && shown[at - behind - 1]?.endsWith(before)) behind++;
      if (after && shown[at + ahead]?.startsWith(after)) ahead++;
      const { file, line } = this.locate(place);
      runs.push({ file, range: [line - behind, line + ahead - 1] satisfies LineRange });
    }
    return runs;
  }

  /**
   * The files that what is left of the output seems to show: by a run that cannot be placed, or
   * because most of it is their lines.
   */
  suspects(output: Output): Set<string> {
    const found = new Set<string>();
    const seen = new Set<number>();
    const leftover = output.leftover();
    for (const numbered of output.forms()) {
      const shown = output.lines(numbered);
      const hashes = hashLines(shown);
      const strays: number[] = [];
      shown.forEach((line, at) => {
        const single = this.singles.get(hashes[at] ?? 0);
        if (single !== undefined && this.lines[single] === line) strays.push(single);
        const key = tripleKey(shown, hashes, at);
        if (key === undefined || seen.has(key)) return;
        const place = this.triples.get(key);
        if (place === undefined || [0, 1, 2].some((n) => shown[at + n] !== this.lines[place + n])) {
          return;
        }
        seen.add(key);
        for (const file of this.repeated.get(key) ?? [this.locate(place).file]) found.add(file);
      });
      if (strays.length * 2 >= leftover) {
        strays.forEach((place) => found.add(this.locate(place).file));
      }
    }
    return found;
  }

  /** The line at a place, unless it could be chance: a short one, in the middle of its file. */
  private telling(place: number): string | undefined {
    const { lines } = this;
    const line = lines[place];
    const isAtEnd = lines[place - 1] === undefined || lines[place + 1] === undefined;
    return line && (isAtEnd || line.length >= MIN_TELLING_LENGTH) ? line : undefined;
  }

  private locate(place: number): { file: string; line: number } {
    let low = 0, high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((this.starts[middle] ?? 0) <= place) low = middle;
      else high = middle - 1;
    }
    return { file: this.files[low]?.file ?? "", line: place - (this.starts[low] ?? 0) + 1 };
  }
}

/** FNV-1a, cut to 30 bits so that a key needs no allocation. Every hit is then compared. */
function hashLines(lines: readonly (string | undefined)[]): Int32Array {
  const hashes = new Int32Array(lines.length);
  lines.forEach((line = "", index) => {
    let hash = 0x811c9dc5;
    for (let at = 0; at < line.length; at++) {
      hash = Math.imul(hash ^ line.charCodeAt(at), 0x1000193);
    }
    hashes[index] = hash >>> 2;
  });
  return hashes;
}

/** `undefined` unless three lines follow each other from `at`, and one of them is not blank. */
function tripleKey(
  lines: readonly (string | undefined)[],
  hashes: Int32Array,
  at: number,
): number | undefined {
  const a = lines[at];
  const b = lines[at + 1];
  const c = lines[at + 2];
  if (a === undefined || b === undefined || c === undefined || !(a || b || c)) return undefined;
  let key = 0;
  for (let n = 0; n < MIN_RUN; n++) {
    key = Math.imul(key ^ (key >>> 15) ^ (hashes[at + n] ?? 0), 0x2c1b3c6d);
  }
  return key >>> 2;
}
