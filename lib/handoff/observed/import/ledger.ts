// Adds an import's events to the log, each only once, without making a live hook wait.

import type { Host } from "../../../core/host.ts";
import { MIB } from "../../../core/limits.ts";
import { join } from "../../../core/paths.ts";
import { chunks, lines } from "../../../core/read.ts";
import { LOG } from "../../folder.ts";
import { appendToLog } from "../log/append.ts";
import { MAX_LOG_LINE } from "../log/decode.ts";
import { eventLine, importLine, lossLine, retractionLine } from "../log/encode.ts";
import {
  agentKey,
  type CallIdentity,
  callKey,
  type CallStamp,
  type Effect,
  eventKey,
  isDoubtful,
  type LogEntry,
  type Role,
  type Source,
} from "../log/events.ts";
import { logTooLong, MAX_LOG_LINES, parseLogLine } from "../log/read.ts";
import { KeySet } from "./key_set.ts";
import { ProvisionalCalls } from "./provisional.ts";

/** The lock is held for one batch at a time. */
const BATCH_SIZE = MIB / 2;

interface Candidate {
  call: CallStamp;
  effects: readonly Effect[];
  lines: string[];
}

/** A transcript whose calls have all been added. */
interface Imported {
  name: string;
  agents: readonly CallIdentity[];
  role: Role;
  /** It is the host's full account of those agents. */
  overrides: boolean;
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
  /** The settled events that the log holds. */
  private readonly known: KeySet;
  /** For each agent, the imports that the log notes after its last provisional event. */
  private readonly imports = new Map<string, Set<string>>();
  private readonly provisional = new ProvisionalCalls();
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
    this.provisional.startImport();
  }

  add(source: CallIdentity, call: CallStamp, effects: readonly Effect[]): void {
    if (effects.length === 0 && this.provisional.size === 0) return;
    const lines = effects.map((effect) => eventLine(call, effect));
    this.batch.push({ call, effects, lines });
    this.batchSize += lines.reduce((size, line) => size + line.length, callKey(call).length);
    if (this.batchSize < BATCH_SIZE) return;
    this.flush((text) =>
      text && !this.provisional.has(source) ? this.opening(source) + text : text
    );
  }

  /** Writes what is left of one transcript, then a line about each of its agents. */
  finish(source: CallIdentity, { name, agents, role, overrides }: Imported): Tally {
    this.flush((text) => {
      const fresh = agents
        .map((call): Source => {
          return { kind: "source", call, role, settles: !this.provisional.isAhead(call) };
        })
        .filter((agent) => this.noteImport(agent));
      const stale = overrides ? agents.flatMap((agent) => this.provisional.takeStale(agent)) : [];
      if (this.provisional.delete(source)) stale.push(source);
      return text + fresh.map((agent) => importLine(agent, name)).join("") +
        stale.map(retractionLine).join("");
    });
    const { tally } = this;
    this.tally = { added: 0, duplicates: 0, opaque: 0 };
    return tally;
  }

  private opening(source: CallIdentity): string {
    this.provisional.hold(source, [{ access: "opaque" }]);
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
    const admitted: string[] = [];
    if (this.provisional.stands(call, effects)) {
      this.tally.duplicates += effects.length;
      return [];
    }
    if (this.provisional.delete(call)) admitted.push(retractionLine(call));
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
    if (entry.kind === "source") this.noteImport(entry);
    else if (entry.kind === "retraction") this.provisional.delete(entry.call);
    else if (entry.provisional) this.hold(entry.call, [entry]);
    else this.known.add(eventKey(entry.call, entry));
  }

  private hold(call: CallIdentity, effects: readonly Effect[]): void {
    this.provisional.hold(call, effects);
    this.imports.delete(agentKey(call));
  }

  /** Says whether the log lacks a line about this import. */
  private noteImport({ call, role, settles }: Source): boolean {
    const noted = this.imports.get(agentKey(call)) ?? new Set();
    const key = JSON.stringify([callKey(call), role, settles]);
    const isNew = !noted.has(key);
    this.imports.set(agentKey(call), noted.add(key));
    return isNew;
  }
}
