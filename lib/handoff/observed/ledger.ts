// Adds an import's events to the log, each only once, without making a live hook wait.

import { sha256Hex } from "../../core/digest.ts";
import type { Host } from "../../core/host.ts";
import { MIB } from "../../core/limits.ts";
import { join } from "../../core/paths.ts";
import { chunks, lines } from "../../core/read.ts";
import { LOG } from "../folder.ts";
import { appendToLog } from "./append.ts";
import {
  type CallIdentity,
  callKey,
  type CallStamp,
  type Effect,
  eventKey,
  eventLine,
  isDoubtful,
  type LogEntry,
  lossLine,
  MAX_LOG_LINE,
  retractionLine,
  sourceLine,
} from "./events.ts";
import { logTooLong, MAX_LOG_LINES, parseLogLine } from "./log.ts";

/** The lock is held for one batch at a time. */
const BATCH_SIZE = MIB / 2;

/** The first 64 bits of a key's digest: a million keys fit in memory, and do not collide. */
type Fingerprint = bigint;

interface Candidate {
  call: CallStamp;
  effects: readonly Effect[];
  lines: string[];
}

/** What became of a transcript's events. */
export interface Tally {
  added: number;
  duplicates: number;
  opaque: number;
}

/**
 * An import that fits one batch is one write. A longer one opens with an opaque event, which its
 * last batch retracts, so that a killed import never reads as a whole one.
 */
export class Ledger {
  private readonly path: string;
  /** The settled events and the sources that the log holds. */
  private readonly known = new Set<Fingerprint>();
  /** What the log's provisional events say, by call. */
  private readonly provisional = new Map<Fingerprint, Set<string>>();
  private batch: Candidate[] = [];
  private batchSize = 0;
  private tally: Tally = { added: 0, duplicates: 0, opaque: 0 };
  private offset = 0;
  private lineCount = 0;

  constructor(private readonly host: Host, private readonly directory: string) {
    this.path = join(directory, LOG);
    // Finished lines never change, so the bulk is read without the lock.
    this.catchUp(appendToLog(host, directory, "", true));
  }

  add(source: CallIdentity, call: CallStamp, effects: readonly Effect[]): void {
    if (effects.length === 0 && this.provisional.size === 0) return;
    const lines = effects.map((effect) => eventLine(call, effect));
    this.batch.push({ call, effects, lines });
    this.batchSize += lines.reduce((size, line) => size + line.length, callKey(call).length);
    if (this.batchSize < BATCH_SIZE) return;
    this.flush((text) => text && !this.isOpen(source) ? this.opening(source) + text : text);
  }

  /** Writes what is left of one transcript, then the line about the transcript itself. */
  finish(source: CallIdentity, transcript: string): Tally {
    this.flush((text) => {
      const isOpen = this.provisional.delete(this.fingerprint(callKey(source)));
      const isFirst = this.remember(callKey(source));
      return text + (isFirst ? sourceLine(source, transcript) : "") +
        (isOpen ? retractionLine(source) : "");
    });
    const { tally } = this;
    this.tally = { added: 0, duplicates: 0, opaque: 0 };
    return tally;
  }

  private isOpen(source: CallIdentity): boolean {
    return this.provisional.has(this.fingerprint(callKey(source)));
  }

  private opening(source: CallIdentity): string {
    this.holdProvisional(source, [{ access: "opaque" }]);
    return lossLine("unfinished_import", { ...source, provisional: true });
  }

  private flush(frame: (text: string) => string): void {
    const { host, directory } = this;
    host.withLock(directory, () => {
      this.catchUp(appendToLog(host, directory, "", true));
      const text = frame(this.batch.flatMap((candidate) => this.admit(candidate)).join(""));
      this.lineCount += text.split("\n").length - 1;
      if (this.lineCount > MAX_LOG_LINES) throw logTooLong(this.path);
      this.offset = appendToLog(host, directory, text, true);
    });
    this.batch = [];
    this.batchSize = 0;
  }

  /** The lines of a call that the log lacks. */
  private admit({ call, effects, lines }: Candidate): string[] {
    const key = this.provisional.size > 0 ? this.fingerprint(callKey(call)) : undefined;
    const earlier = key === undefined ? undefined : this.provisional.get(key);
    const admitted: string[] = [];
    if (key !== undefined && earlier) {
      const agrees = effects.length === earlier.size && effects.every((e) => earlier.has(gist(e)));
      // A hook saw the file as it was then, so doubt that came later does not replace it.
      if (agrees || effects.some(isDoubtful)) {
        this.tally.duplicates += effects.length;
        return [];
      }
      this.provisional.delete(key);
      admitted.push(retractionLine(call));
    }
    const isNew = effects.map((effect) =>
      call.provisional
        ? !this.known.has(this.fingerprint(eventKey(call, effect)))
        : this.remember(eventKey(call, effect))
    );
    const added = effects.filter((_, index) => isNew[index]);
    if (call.provisional && added.length > 0) this.holdProvisional(call, added);
    this.tally.added += added.length;
    this.tally.duplicates += effects.length - added.length;
    this.tally.opaque += added.filter(isDoubtful).length;
    return admitted.concat(lines.filter((_, index) => isNew[index]));
  }

  /** Learns what others have appended, up to the offset `end`. */
  private catchUp(end: number): void {
    if (end <= this.offset) return;
    using reader = this.host.open(this.path);
    reader.seek(this.offset);
    const read = (buffer: Uint8Array): number => {
      const count = reader.read(buffer.subarray(0, end - this.offset));
      this.offset += count;
      return count;
    };
    for (const line of lines(chunks({ read }), this.path, MAX_LOG_LINE)) {
      const entry = parseLogLine({ ...line, number: ++this.lineCount }, this.path);
      if (entry) this.learn(entry);
    }
  }

  private learn(entry: LogEntry): void {
    if (entry.kind === "unavailable" || entry.call.id === undefined) return;
    const key = callKey(entry.call);
    if (entry.kind === "source") this.remember(key);
    else if (entry.kind === "retraction") this.provisional.delete(this.fingerprint(key));
    else if (entry.provisional) this.holdProvisional(entry.call, [entry]);
    else this.remember(eventKey(entry.call, entry));
  }

  private holdProvisional(call: CallIdentity, effects: readonly Effect[]): void {
    const key = this.fingerprint(callKey(call)), gists = this.provisional.get(key) ?? new Set();
    for (const effect of effects) gists.add(gist(effect));
    this.provisional.set(key, gists);
  }

  /** Whether the key is new. */
  private remember(key: string): boolean {
    const count = this.known.size;
    return this.known.add(this.fingerprint(key)).size > count;
  }

  private fingerprint(key: string): Fingerprint {
    return BigInt(`0x${sha256Hex(this.host, key).slice(0, 16)}`);
  }
}

function gist(effect: Effect): string {
  return JSON.stringify([effect.access, effect.path, effect.ranges, isDoubtful(effect)]);
}
