// Where Gemini CLI keeps recordings: `chats/session-*.jsonl`, and each subagent's as
// `chats/PARENT/ID.jsonl`.

import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import type { Owner } from "../calls.ts";
import { type Json, stringOf } from "../fields.ts";
import { pathsIn } from "../files.ts";

const RECORDING_FILE = /\.jsonl?$/;

export function ownerOf(_host: Host, file: string, record: Json): Owner | undefined {
  const session = stringOf(record.sessionId);
  if (!session) return undefined;
  if (record.kind !== "subagent") return { session };
  return { session, agent: session, parent: basename(dirname(file)) };
}

export function relatives(host: Host, file: string, { session, agent }: Owner): string[] {
  const chats = agent ? dirname(dirname(file)) : dirname(file);
  return session ? pathsIn(host, join(chats, basename(session)), RECORDING_FILE) : [];
}
