// The events that Claude Code defined, and Codex adopted.

import { type Json, objectOf, stringOf } from "./fields.ts";
import type { Happening } from "./live.ts";

const PLAIN_EVENTS = new Map<unknown, Happening>([
  ["SessionStart", { kind: "conversation-start" }],
  ["SessionEnd", { kind: "conversation-end" }],
]);

/** What differs between the two. */
export interface Tools {
  delegating: RegExp;
  /** Those that send a subagent a later message. */
  messaging: RegExp;
  /** Those that change no file. */
  reading: RegExp;
  delegateStart(payload: Json, call: string): Happening | undefined;
  delegateMore(payload: Json): Happening;
  delegateEnd(payload: Json, call: string): Happening;
}

export function classifyEvent(payload: Json, tools: Tools): Happening | undefined {
  const event = String(payload.hook_event_name);
  if (event === "UserPromptSubmit") {
    // What a parent says to its subagent starts no turn of the user's.
    if (payload.agent_id) return { kind: "nothing" };
    const turn = stringOf(payload.turn_id ?? payload.prompt_id);
    return { kind: "prompt", text: stringOf(payload.prompt) ?? "", turn };
  }
  if (event === "Stop" || event === "SubagentStop") {
    const kind = event === "Stop" ? "stop" : "subagent-stop";
    return { kind, isFirst: payload.stop_hook_active === false };
  }
  const isStart = event === "PreToolUse";
  if (!isStart && !event.startsWith("PostToolUse")) {
    return PLAIN_EVENTS.get(event) ?? { kind: "nothing" };
  }
  const tool = stringOf(payload.tool_name), call = stringOf(payload.tool_use_id);
  if (tool === undefined) return undefined;
  if (isStart && tools.messaging.test(tool)) return tools.delegateMore(payload);
  if (tool !== "Bash" && !tools.delegating.test(tool)) {
    return { kind: isStart && !tools.reading.test(tool) ? "edit" : "nothing" };
  }
  if (call === undefined) return undefined;
  if (tool !== "Bash") return (isStart ? tools.delegateStart : tools.delegateEnd)(payload, call);
  if (!isStart) return { kind: "shell-end", call };
  const { command } = objectOf(payload.tool_input);
  return typeof command === "string" ? { kind: "shell-start", call, command } : undefined;
}
