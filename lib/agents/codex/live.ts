import { objectOf, parseObject, stringOf, textOf } from "../fields.ts";
import { HOOK_TIMEOUT_SECONDS as timeout, type Live } from "../live.ts";
import { classifyEvent, type Tools } from "../live_events.ts";

/** The back end may encrypt a prompt, which then is one long word of base64. */
const CIPHERTEXT = /^[\w+/=-]{80,}$/;

const TOOLS: Tools = {
  delegating: /spawn_agent$/,
  reading: /(?:wait_agent|list_agents|update_plan|view_image|web_search)$/,
  delegateStart(payload, call) {
    const input = objectOf(payload.tool_input), name = stringOf(input.task_name);
    const message = stringOf(input.message) ?? textOf(input.items);
    return {
      kind: "delegate-start",
      call,
      key: `${payload.agent_id ?? payload.session_id}/${name ?? ""}`,
      task: name ?? "subagent",
      prompt: message === "" || CIPHERTEXT.test(message) ? undefined : message,
    };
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
