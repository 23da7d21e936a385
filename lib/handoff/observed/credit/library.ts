// The text of the supplied inputs, against which delivered text is checked.

import { sha256Hex } from "../../../core/digest.ts";
import { attempt, WaybillError } from "../../../core/errors.ts";
import type { Host } from "../../../core/host.ts";
import { MIB } from "../../../core/limits.ts";
import type { Moment } from "../../../core/moment.ts";
import { readBytes } from "../../../core/read.ts";
import { copyPath } from "../../folder.ts";
import { type Supplies, type Supply, versionAt } from "../../supplied/supplies.ts";
import { decodeInput, type InputText } from "../match/input_text.ts";

/** Lines of a larger input are not checked: shell reads of it are opaque. */
const MAX_TEXT_SIZE = 64 * MIB;
/** How much text is kept in memory, besides the newest. */
const MAX_HELD_SIZE = 8 * MIB;
/** Large inputs that are needed a second time stay, so that no call pays for reading them again. */
const MIN_PINNED_SIZE = MIB / 2, MAX_PINNED_SIZE = 256 * MIB;

/** A supplied file as it is now or, if it has changed, the copy that was kept of it. */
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
  private readonly dropped = new Set<string>();
  private readonly pinned = new Map<string, InputText>();
  private pinnedSize = 0;

  constructor(
    private readonly host: Host,
    private readonly directory: string,
    readonly supplies: Supplies,
  ) {}

  supplyOf(file: string): Supply | undefined {
    return this.supplies.byFile.get(file)?.at(-1);
  }

  /** A call without a time may have seen any version, so the one on disk stands if it was supplied. */
  check(file: string, moment?: Moment): Checked {
    const versions = this.supplies.byFile.get(file);
    if (!versions) return { isIntact: false };
    const text = this.load(file);
    const candidates = moment ? [versionAt(versions, { moment })] : versions;
    const supply = text && candidates.findLast(({ digest }) => !digest || digest === text.digest);
    if (supply) return { text, isIntact: true, version: supply.digest };
    const version = candidates.findLast(({ required }) => required)?.digest;
    const copy = version === undefined ? undefined : this.load(copyPath(this.directory, version));
    return copy && copy.digest === version
      ? { text: copy, isIntact: true, version }
      : { text, isIntact: false };
  }

  /** Hashes an input through Web Crypto, which has no library to load first. */
  async preload(file: string): Promise<void> {
    const bytes = this.supplyOf(file) && this.bytesOf(file);
    if (!bytes) return;
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as BufferSource));
    const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    this.hold(file, decodeInput(bytes, hex));
  }

  private load(file: string): InputText | undefined {
    if (!this.held.has(file) && !this.pinned.has(file)) {
      const bytes = this.bytesOf(file);
      this.hold(file, bytes && decodeInput(bytes, sha256Hex(this.host, bytes)));
    }
    return this.pinned.get(file) ?? this.held.get(file);
  }

  private bytesOf(file: string): Uint8Array | undefined {
    const bytes = attempt(() => readBytes(this.host, file, MAX_TEXT_SIZE));
    return bytes instanceof WaybillError ? undefined : bytes;
  }

  private hold(file: string, text: InputText | undefined): void {
    const isWorthPinning = text && text.size >= MIN_PINNED_SIZE && this.dropped.has(file);
    if (isWorthPinning && this.pinnedSize + text.size <= MAX_PINNED_SIZE) {
      this.pinnedSize += text.size;
      this.pinned.set(file, text);
      return;
    }
    for (const [oldest, old] of this.held) {
      if (this.heldSize <= MAX_HELD_SIZE) break;
      this.held.delete(oldest);
      this.dropped.add(oldest);
      this.heldSize -= old?.size ?? 0;
    }
    this.heldSize += text?.size ?? 0;
    this.held.set(file, text);
  }
}
