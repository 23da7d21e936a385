import { objectOf, stringOf } from "../fields.ts";
import { HOOK_TIMEOUT_SECONDS as timeout, type Live } from "../live.ts";
import { classifyEvent, type Tools } from "../live_events.ts";

const TOOLS: Tools = {
  delegating: /^(?:Agent|Task)$/,
  reading: /^(?:Read|Grep|Glob|WebFetch|WebSearch|ToolSearch|TodoWrite|AskUserQuestion)$/,
  delegateStart(payload, call) {
    const input = objectOf(payload.tool_input), prompt = stringOf(input.prompt);
    const task = stringOf(input.description) ?? "subagent";
    return prompt === undefined
      ? undefined
      : { kind: "delegate-start", call, key: call, task, prompt };
  },
  delegateEnd: (payload, call) => ({
    kind: "delegate-end",
    call,
    subagent: stringOf(objectOf(payload.tool_response).agentId),
    failed: payload.hook_event_name === "PostToolUseFailure",
  }),
};

export const CLAUDE_CODE_LIVE: Live = {
  name: "Claude Code",
  settingsFile: ".claude/settings.json",
  events: {
    SessionStart: { timeout },
    UserPromptSubmit: { timeout },
    PreToolUse: { matcher: "*", timeout },
    PostToolUse: { matcher: "Bash|Agent|Task", timeout },
    PostToolUseFailure: { matcher: "Bash|Agent|Task", timeout },
    SubagentStop: { timeout },
    Stop: { timeout },
    SessionEnd: { timeout: 60 },
  },
  activation: "Start Claude Code in this folder",
  projectVariable: "CLAUDE_PROJECT_DIR",
  sendBack: "block",
  silence: "",
  classify(payload) {
    const happening = classifyEvent(payload, TOOLS);
    return happening?.kind === "prompt" && happening.text.startsWith("<task-notification>")
      ? { kind: "wake-up", text: happening.text }
      : happening;
  },
  details: async () => (await import("./live_details.ts")).CLAUDE_CODE_DETAILS,
};
