// Reads the observed plane.

import { quote } from "../../../core/errors.ts";
import type { Host } from "../../../core/host.ts";
import { parseJson } from "../../../core/json.ts";
import { formatCount, pastLimit } from "../../../core/limits.ts";
import { join } from "../../../core/paths.ts";
import { chunks, type Line, lines } from "../../../core/read.ts";
import { LOG, LOSS_MARK } from "../../folder.ts";
import { decodeEntry, isTorn, MAX_LOG_LINE } from "./decode.ts";
import {
  agentKey,
  callKey,
  eventKey,
  type LogEntry,
  type LoggedEvent,
  type Source,
} from "./events.ts";
import { type KnownAgent, knownAgents } from "./worker.ts";

export const MAX_LOG_LINES = 2_000_000;

export interface Log {
  /** Without duplicates. A provisional event that an import has since met is replaced or settled. */
  events: LoggedEvent[];
  /** Every agent that it knows of, by id. */
  agents: Map<string, KnownAgent>;
  /** False where no host is known to have been watching. */
  watched: boolean;
  /** Its finished lines. */
  lineCount: number;
}

/** Reads the whole log. A last line that was cut short becomes an opaque event, as a lost one does. */
export function readLog(host: Host, directory: string): Log {
  const events: LoggedEvent[] = [];
  const sources: Source[] = [];
  const retractedAt = new Map<string, number>();
  const importedAt = new Map<string, number>();
  let unavailableAt: number | undefined, lineCount = 0;
  const path = join(directory, LOG);
  using reader = host.lstat(path) && host.open(path);
  for (const line of reader ? lines(chunks(reader), path, MAX_LOG_LINE) : []) {
    if (line.terminated) lineCount++;
    const entry = isTorn(line) ? loss(line.number) : parseLogLine(line, path);
    if (entry?.kind === "event") events.push(entry);
    else if (entry?.kind === "retraction") retractedAt.set(callKey(entry.call), line.number);
    else if (entry?.kind === "unavailable") unavailableAt = line.number;
    else if (entry?.kind === "source") {
      sources.push(entry);
      if (entry.settles) importedAt.set(agentKey(entry.call), line.number);
      unavailableAt = undefined;
    }
  }
  const watched = sources.length > 0 || events.length > 0;
  // Beside events, the mark means that the host saw only a part.
  if (watched && unavailableAt !== undefined) events.push(loss(unavailableAt));
  if (host.lstat(join(directory, LOSS_MARK))) events.push(loss(lineCount + 1));
  const agents = knownAgents(sources, events);
  const settle = (event: LoggedEvent): LoggedEvent =>
    event.provisional && event.line < (importedAt.get(agentKey(event.call)) ?? 0)
      ? { ...event, provisional: false }
      : event;
  return { events: standing(events, retractedAt).map(settle), agents, watched, lineCount };
}

export function parseLogLine({ text, number }: Line, path: string): LogEntry | undefined {
  if (number > MAX_LOG_LINES) throw logTooLong(path);
  if (!text.trim()) return undefined;
  const remedy = "Restore the log from version control or a backup";
  return decodeEntry(parseJson(text, { path, line: number, remedy }), number);
}

export function logTooLong(path: string): Error {
  const limit = `${formatCount(MAX_LOG_LINES)} lines`;
  return pastLimit(`The length of ${quote(path)}`, limit, "Give each delegation its own folder");
}

function loss(line: number): LoggedEvent {
  return { kind: "event", call: {}, access: "opaque", provisional: false, line };
}

function standing(events: LoggedEvent[], retractedAt: Map<string, number>): LoggedEvent[] {
  const settled = new Set<string>();
  const seen = new Set<string>();
  if (events.some(({ provisional }) => provisional)) {
    for (const { call, provisional } of events) if (!provisional) settled.add(callKey(call));
  }
  return events.filter((event) => {
    if (event.call.id === undefined) return true;
    if (event.provisional) {
      const call = callKey(event.call);
      if (settled.has(call) || event.line < (retractedAt.get(call) ?? 0)) return false;
    }
    const key = eventKey(event.call, event);
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  });
}
