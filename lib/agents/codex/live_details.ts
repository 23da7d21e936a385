// Codex's payloads have no exit code and do not name a subagent's task. Its rollouts have both.

import type { Host } from "../../core/host.ts";
import { basename } from "../../core/paths.ts";
import { pause } from "../../core/pause.ts";
import { type Json, objectOf, stringOf, textOf } from "../fields.ts";
import type { LiveDetails, ShellEnd, Subagent } from "../live.ts";
import { recordsOf } from "../transcript.ts";

/** The rollout is written on another thread than the one that calls hooks. */
const ROLLOUT_WAITS_MS = [50, 200, 500];

async function shellEnd(host: Host, payload: Json): Promise<ShellEnd> {
  const call = String(payload.tool_use_id), rollout = stringOf(payload.transcript_path);
  let end = recordedEnd(host, call, rollout);
  for (const wait of rollout && host.stat(rollout) ? ROLLOUT_WAITS_MS : []) {
    if (end) break;
    await pause(wait);
    end = recordedEnd(host, call, rollout);
  }
  return {
    exit: end?.exit ?? "unknown",
    output: end?.output || textOf(payload.tool_response),
    command: stringOf(objectOf(payload.tool_input).command),
  };
}

function recordedEnd(host: Host, call: string, rollout: string | undefined): ShellEnd | undefined {
  if (rollout === undefined || !host.stat(rollout)) return undefined;
  for (const { json } of recordsOf(host, rollout)) {
    const event = objectOf(json?.payload), item = objectOf(event.item);
    if (event.type !== "item_completed" || item.id !== call) continue;
    // The words are those of `bash -lc LINE`.
    const command = Array.isArray(item.command) ? stringOf(item.command.at(-1)) : undefined;
    return { exit: exitOf(item), output: textOf(item.aggregated_output), command };
  }
  return undefined;
}

/** A command that Codex killed has the code -1. */
function exitOf({ status, exit_code: code }: Json): ShellEnd["exit"] {
  if (status === "declined") return "never-ran";
  if (typeof code !== "number") return "unknown";
  return code < 0 ? "cut-short" : code;
}

function stopping(host: Host, payload: Json): Subagent[] {
  const id = stringOf(payload.agent_id), transcript = stringOf(payload.agent_transcript_path);
  if (id === undefined || transcript === undefined) return [];
  const [opening] = host.stat(transcript) ? recordsOf(host, transcript) : [];
  const session = objectOf(opening?.json?.payload);
  const key = `${session.parent_thread_id}/${basename(stringOf(session.agent_path) ?? "")}`;
  return [{ id, key, transcript, lastMessage: stringOf(payload.last_assistant_message) }];
}

export const CODEX_DETAILS: LiveDetails = {
  shellEnd,
  // A command that outlasts its call fires no event unless the model asks after it.
  missingEnd: (host, _, { call, transcript }) =>
    recordedEnd(host, call, transcript) ?? { exit: "running", output: "" },
  stopping,
};
