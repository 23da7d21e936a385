import { type Json, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import { type Happening, HOOK_TIMEOUT_SECONDS as timeout, type Live } from "../live.ts";
import { classifyEvent, type Tools } from "../live_events.ts";

const TOOLS: Tools = {
  delegating: /^(?:Agent|Task)$/,
  messaging: /^SendMessage$/,
  reading: /^(?:Read|Grep|Glob|WebFetch|WebSearch|ToolSearch|TodoWrite|AskUserQuestion)$/,
  delegateStart(payload, call) {
    const input = objectOf(payload.tool_input), prompt = stringOf(input.prompt);
    const task = stringOf(input.description) ?? "subagent";
    return prompt === undefined
      ? undefined
      : { kind: "delegate-start", call, key: call, task, prompt };
  },
  delegateMore(payload) {
    const { to, message } = objectOf(payload.tool_input);
    return { kind: "delegate-more", to: [textOf(to)], prompt: textOf(message) };
  },
  delegateEnd: (payload, call) => ({
    kind: "delegate-end",
    call,
    subagent: stringOf(objectOf(payload.tool_response).agentId),
    failed: payload.hook_event_name === "PostToolUseFailure",
  }),
};

/** The background jobs and subagents that are at work, which the payload of a stop lists. */
export function runningTasks(payload: Json): Json[] {
  return objectsOf(payload.background_tasks).filter(({ status }) => status === "running");
}

function classify(payload: Json): Happening | undefined {
  const happening = classifyEvent(payload, TOOLS);
  if (happening?.kind === "prompt" && happening.text.startsWith("<task-notification>")) {
    return { kind: "wake-up", text: happening.text };
  }
  if (happening?.kind !== "stop") return happening;
  const types = runningTasks(payload).map(({ type }) => type);
  const wakesFor = { subagent: types.includes("subagent"), shell: types.includes("shell") };
  return { ...happening, wakesFor };
}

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
  activation:
    "Start Claude Code in this folder. Started in a subfolder, it runs none of these hooks",
  projectVariable: "CLAUDE_PROJECT_DIR",
  sendBack: "block",
  silence: "",
  classify,
  details: async () => (await import("./live_details.ts")).CLAUDE_CODE_DETAILS,
};
