import { basename } from "../../core/paths.ts";
import { type Json, objectOf, parseObject, stringOf, textOf } from "../fields.ts";
import { HOOK_TIMEOUT_SECONDS as timeout, type Live } from "../live.ts";
import { classifyEvent, type Tools } from "../live_events.ts";

/** The back end may encrypt a prompt, which then is one long word of base64. */
const CIPHERTEXT = /^[\w+/=-]{80,}$/;

function promptOf(input: Json): string | undefined {
  const message = stringOf(input.message) ?? textOf(input.items);
  return message === "" || CIPHERTEXT.test(message) ? undefined : message;
}

/** A task's name is unique among the subagents of the agent that makes the call. */
function keyOf(payload: Json, taskName = ""): string {
  return `${payload.agent_id ?? payload.session_id}/${taskName}`;
}

const TOOLS: Tools = {
  delegating: /spawn_agent$/,
  messaging: /^collaboration(?:followup_task|send_message)$/,
  reading: /(?:wait_agent|list_agents|update_plan|view_image|web_search)$/,
  delegateStart(payload, call) {
    const input = objectOf(payload.tool_input), name = stringOf(input.task_name);
    const key = keyOf(payload, name);
    return { kind: "delegate-start", call, key, task: name ?? "subagent", prompt: promptOf(input) };
  },
  delegateMore(payload) {
    const input = objectOf(payload.tool_input), target = textOf(input.target);
    const to = [target, keyOf(payload, basename(target))];
    return { kind: "delegate-more", to, prompt: promptOf(input) };
  },
  delegateEnd: (payload, call) => ({
    kind: "delegate-end",
    call,
    subagent: stringOf(parseObject(textOf(payload.tool_response))?.agent_id),
  }),
};

export const CODEX_LIVE: Live = {
  name: "Codex",
  settingsFile: ".codex/hooks.json",
  events: {
    SessionStart: { timeout },
    UserPromptSubmit: { timeout },
    PreToolUse: { matcher: "*", timeout },
    PostToolUse: { matcher: "^Bash$|spawn_agent$", timeout },
    SubagentStop: { timeout },
    Stop: { timeout },
    SessionEnd: { timeout: 3 },
  },
  activation: "Start Codex in this folder, type /hooks and trust waybill's hooks. " +
    "Until then Codex skips them without a word",
  sendBack: "block",
  silence: "",
  classify: (payload) => classifyEvent(payload, TOOLS),
  details: async () => (await import("./live_details.ts")).CODEX_DETAILS,
};
