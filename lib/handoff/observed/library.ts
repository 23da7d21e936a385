// The text of the supplied inputs, against which delivered text is checked.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { MIB } from "../../core/limits.ts";
import { basename } from "../../core/paths.ts";
import { readBytes } from "../../core/read.ts";
import { sniffEncoding } from "../../core/text.ts";
import type { Moment } from "../moment.ts";
import { type Supplies, type Supply, versionAt } from "../supplied/supplies.ts";
import { type FileText, trimmedLines } from "./output.ts";
import { RunIndex } from "./runs.ts";

/** Lines of a larger input are not checked: shell reads of it are opaque. */
const MAX_TEXT_SIZE = 64 * MIB;
/** How much text is kept in memory, and again how much is searched for an unknown program. */
const MAX_HELD_SIZE = 8 * MIB;

export interface InputText extends FileText {
  digest: string;
  size: number;
}

/** A supplied file, as it is now. */
export interface Checked {
  /** Absent where it is gone, unreadable or too large. */
  text?: InputText;
  /** The text is that of the version which was current at the call. */
  isIntact: boolean;
  /** That version, where it can be compared. */
  version?: string;
}

export class Library {
  private readonly held = new Map<string, InputText | undefined>();
  private heldSize = 0;
  private readonly indexes = new WeakMap<InputText, RunIndex>();
  private everything?: { index: RunIndex; unsearched: string[] };
  private names?: Map<string, string[]>;

  constructor(private readonly host: Host, private readonly supplies: Supplies) {}

  supplyOf(file: string): Supply | undefined {
    return this.supplies.byFile.get(file)?.at(-1);
  }

  /** The supplied files that have this last segment, under any of their paths. */
  named(name: string): readonly string[] {
    if (!this.names) {
      this.names = new Map();
      for (const [file, [{ ref, path }]] of this.supplies.byFile) {
        for (const key of new Set([basename(file), basename(path ?? ref)])) {
          if (!this.names.get(key)?.push(file)) this.names.set(key, [file]);
        }
      }
    }
    return this.names.get(name) ?? [];
  }

  /** A call without a time may have seen any version, so the one on disk stands if it was supplied. */
  check(file: string, moment?: Moment): Checked {
    const versions = this.supplies.byFile.get(file), text = this.load(file);
    if (!versions || !text) return { isIntact: false };
    const candidates = moment ? [versionAt(versions, { moment })] : versions;
    const supply = candidates.findLast(({ digest }) => !digest || digest === text.digest);
    return { text, isIntact: supply !== undefined, version: supply?.digest };
  }

  indexOf(file: string, text: InputText): RunIndex {
    const index = this.indexes.get(text) ?? new RunIndex([{ file, lines: text.lines }]);
    this.indexes.set(text, index);
    return index;
  }

  /** An index of the inputs, and those that it lacks because they have changed or do not fit. */
  all(): { index: RunIndex; unsearched: string[] } {
    if (this.everything) return this.everything;
    const indexed = [], unsearched: string[] = [];
    let room = MAX_HELD_SIZE;
    for (const [file, versions] of this.supplies.byFile) {
      const { text, isIntact } = (versions.at(-1)?.size ?? 0) <= room ? this.check(file) : {};
      if (text && isIntact && text.size <= room) {
        indexed.push({ file, lines: text.lines });
        room -= text.size;
      } else unsearched.push(file);
    }
    return this.everything = { index: new RunIndex(indexed), unsearched };
  }

  private load(file: string): InputText | undefined {
    if (this.held.has(file)) return this.held.get(file);
    const bytes = attempt(() => readBytes(this.host, file, MAX_TEXT_SIZE));
    const text = bytes instanceof WaybillError ? undefined : this.decode(bytes);
    for (const [oldest, old] of this.held) {
      if (this.heldSize <= MAX_HELD_SIZE) break;
      this.held.delete(oldest);
      this.heldSize -= old?.size ?? 0;
    }
    this.heldSize += text?.size ?? 0;
    this.held.set(file, text);
    return text;
  }

  private decode(bytes: Uint8Array): InputText {
    const text = new TextDecoder(sniffEncoding(bytes)).decode(bytes);
    const digest = `sha256:${sha256Hex(this.host, bytes)}`;
    return {
      digest,
      size: bytes.length,
      lines: trimmedLines(text),
      endsOpen: !text.endsWith("\n"),
    };
  }
}
