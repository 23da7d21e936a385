// Reads the observed plane.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { parseJson } from "../../core/json.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { join } from "../../core/paths.ts";
import { chunks, type Line, lines } from "../../core/read.ts";
import { LOG } from "../folder.ts";
import {
  callKey,
  decodeEntry,
  eventKey,
  isTorn,
  type LogEntry,
  type LoggedEvent,
  MAX_LOG_LINE,
} from "./events.ts";

export const MAX_LOG_LINES = 2_000_000;

export interface Log {
  /** Without duplicates, and without the provisional events that were replaced. */
  events: LoggedEvent[];
  /** False where no host is known to have been watching. */
  watched: boolean;
  /** Its finished lines. */
  lineCount: number;
}

/** Reads the whole log. A last line that was cut short becomes an opaque event. */
export function readLog(host: Host, directory: string): Log {
  const path = join(directory, LOG);
  if (!host.lstat(path)) return { events: [], watched: false, lineCount: 0 };
  using reader = host.open(path);
  const events: LoggedEvent[] = [], retractedAt = new Map<string, number>();
  let hasSource = false, unavailableAt: number | undefined, lineCount = 0;
  for (const line of lines(chunks(reader), path, MAX_LOG_LINE)) {
    if (line.terminated) lineCount++;
    const entry = isTorn(line) ? loss(line.number) : parseLogLine(line, path);
    if (entry?.kind === "event") events.push(entry);
    else if (entry?.kind === "retraction") retractedAt.set(callKey(entry.call), line.number);
    else if (entry?.kind === "unavailable") unavailableAt = line.number;
    else if (entry?.kind === "source") [hasSource, unavailableAt] = [true, undefined];
  }
  const watched = hasSource || events.length > 0;
  // Beside events, the mark means that the host saw only a part.
  if (watched && unavailableAt !== undefined) events.push(loss(unavailableAt));
  return { events: standing(events, retractedAt), watched, lineCount };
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
  const settled = new Set<string>(), seen = new Set<string>();
  if (events.some(({ provisional }) => provisional)) {
    for (const { call, provisional } of events) if (!provisional) settled.add(callKey(call));
  }
  return events.filter((event) => {
    if (event.call.id === undefined) return true;
    if (event.provisional) {
      const call = callKey(event.call);
      if (settled.has(call) || event.line < (retractedAt.get(call) ?? 0)) return false;
    }
    const count = seen.size;
    return seen.add(eventKey(event.call, event)).size > count;
  });
}
