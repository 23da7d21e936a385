// Where Claude Code keeps transcripts: `SESSION.jsonl`, and each subagent's as
// `SESSION/subagents/agent-ID.jsonl` with an `agent-ID.meta.json`.

import type { Host } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import type { Owner } from "../calls.ts";
import { type Json, stringOf } from "../fields.ts";
import { pathsIn, readNote } from "../files.ts";

const SUBAGENT_FILE = /^agent-.+\.jsonl$/;

export function ownerOf(host: Host, file: string, record: Json): Owner | undefined {
  const session = stringOf(record.sessionId ?? record.session_id ?? record.parentSessionId);
  const agent = stringOf(record.agentId);
  if (!agent) return session && "message" in record ? { session } : undefined;
  const meta = metaOf(host, file);
  const names = (): string[] =>
    [meta.agentType, meta.name, meta.description].flatMap((n) => stringOf(n) ?? []);
  return { session, agent, parent: stringOf(meta.parentAgentId) ?? session, names };
}

/** Earlier versions kept a subagent's file beside its parent's, and a workflow has a folder. */
export function relatives(host: Host, file: string): string[] {
  const subagents = join(file.replace(/\.jsonl$/, ""), "subagents");
  return [dirname(file), subagents, ...pathsIn(host, join(subagents, "workflows"), /./)]
    .flatMap((folder) => pathsIn(host, folder, SUBAGENT_FILE));
}

/** The transcript of the agent that started a subagent. */
export function parentFile(host: Host, file: string): string {
  const parent = stringOf(metaOf(host, file).parentAgentId);
  const folder = dirname(file);
  return parent ? join(folder, `agent-${basename(parent)}.jsonl`) : `${dirname(folder)}.jsonl`;
}

function metaOf(host: Host, file: string): Json {
  return readNote(host, file.replace(/(?:\.jsonl)?$/, ".meta.json"));
}
