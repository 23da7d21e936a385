// Where Gemini CLI keeps recordings: `chats/session-*.jsonl`, and each subagent's as
// `chats/PARENT/ID.jsonl`.

import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import type { Owner } from "../calls.ts";
import { type Json, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import { pathsIn } from "../files.ts";
import { recordsOf } from "../transcript.ts";

const RECORDING_FILE = /\.jsonl?$/;

export function ownerOf(host: Host, file: string, record: Json): Owner | undefined {
  const session = stringOf(record.sessionId);
  if (!session) return undefined;
  if (record.kind !== "subagent") return { session };
  const parent = basename(dirname(file));
  return {
    session,
    agent: session,
    parent,
    names: () => typesOf(host, dirname(dirname(file)), parent, session),
  };
}

/** A subagent's type stands only in the call that started it, once that has ended. */
function typesOf(host: Host, chats: string, parent: string, agent: string): string[] {
  const recordings = pathsIn(host, chats, RECORDING_FILE).filter((path) =>
    basename(path).includes(parent.slice(0, 8))
  );
  for (const recording of recordings) {
    for (const { json } of recordsOf(host, recording)) {
      const call = objectsOf(json?.toolCalls).find(({ agentId }) => agentId === agent);
      if (call) return [textOf(objectOf(call.args).agent_name)];
    }
  }
  return [];
}

export function relatives(host: Host, file: string, { session, agent }: Owner): string[] {
  const chats = agent ? dirname(dirname(file)) : dirname(file);
  return session ? pathsIn(host, join(chats, basename(session)), RECORDING_FILE) : [];
}
