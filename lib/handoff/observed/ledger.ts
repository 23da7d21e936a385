// Adds an import's events to the log, each only once, without making a live hook wait.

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
import { KeySet } from "./key_set.ts";
import { logTooLong, MAX_LOG_LINES, parseLogLine } from "./log.ts";

/** The lock is held for one batch at a time. */
const BATCH_SIZE = MIB / 2;

interface Candidate {
  call: CallStamp;
  effects: readonly Effect[];
  lines: string[];
}

/** What became of a transcript's events. */
interface Tally {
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
  private readonly known: KeySet;
  /** The gists of the log's provisional events, by call. */
  private readonly provisional = new Map<string, string>();
  private batch: Candidate[] = [];
  private batchSize = 0;
  private tally: Tally = { added: 0, duplicates: 0, opaque: 0 };
  private offset = 0;
  private lineCount = 0;

  constructor(private readonly host: Host, private readonly directory: string) {
    this.path = join(directory, LOG);
    this.known = new KeySet(host);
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
      const isOpen = this.provisional.delete(callKey(source));
      const isFirst = this.known.add(callKey(source));
      return text + (isFirst ? sourceLine(source, transcript) : "") +
        (isOpen ? retractionLine(source) : "");
    });
    const { tally } = this;
    this.tally = { added: 0, duplicates: 0, opaque: 0 };
    return tally;
  }

  private isOpen(source: CallIdentity): boolean {
    return this.provisional.has(callKey(source));
  }

  private opening(source: CallIdentity): string {
    this.hold(source, [{ access: "opaque" }]);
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
    const key = callKey(call), earlier = this.provisional.get(key), admitted: string[] = [];
    if (earlier !== undefined) {
      if (stands(earlier, effects)) {
        this.tally.duplicates += effects.length;
        return [];
      }
      this.provisional.delete(key);
      admitted.push(retractionLine(call));
    }
    const isNew = effects.map((effect) =>
      call.provisional
        ? !this.known.has(eventKey(call, effect))
        : this.known.add(eventKey(call, effect))
    );
    const added = effects.filter((_, index) => isNew[index]);
    if (call.provisional && added.length > 0) this.hold(call, added);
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
    if (entry.kind === "source") this.known.add(key);
    else if (entry.kind === "retraction") this.provisional.delete(key);
    else if (entry.provisional) this.hold(entry.call, [entry]);
    else this.known.add(eventKey(entry.call, entry));
  }

  private hold(call: CallIdentity, effects: readonly Effect[]): void {
    const key = callKey(call);
    this.provisional.set(key, (this.provisional.get(key) ?? "") + effects.map(gist).join(""));
  }
}

/** What an effect says, as one line of text. */
function gist(effect: Effect): string {
  const certainty = isDoubtful(effect) ? "doubtful" : "sure";
  return `${certainty} ${JSON.stringify([effect.access, effect.path, effect.ranges])}\n`;
}

/**
 * Whether the provisional account of a call stands against a later one. It does where they agree,
 * and where the later one adds only doubt: a hook saw the file as it was then.
 */
function stands(account: string, later: readonly Effect[]): boolean {
  const earlier = new Set(account.match(/[^\n]*\n/g));
  const differing = later.filter((effect) => !earlier.has(gist(effect)));
  if (differing.length === 0) return later.length === earlier.size;
  return /^sure /m.test(account) && differing.every(({ access }) => access === "opaque");
}
