// Gemini CLI gives calls no id, and a subagent's calls look like its parent's.

import { type Json, objectOf, stringOf } from "../fields.ts";
import { type Happening, HOOK_TIMEOUT_SECONDS, type Live } from "../live.ts";

const timeout = HOOK_TIMEOUT_SECONDS * 1000;

const PLAIN_EVENTS = new Map<unknown, Happening>([
  ["SessionStart", { kind: "conversation-start" }],
  ["SessionEnd", { kind: "conversation-end" }],
  ["AfterAgent", { kind: "stop" }],
]);

const READING_TOOL =
  /^(?:read_file|read_many_files|glob|grep_search|list_directory|web_fetch|google_web_search)$/;

function classify(payload: Json): Happening | undefined {
  const event = payload.hook_event_name, isStart = event === "BeforeTool";
  if (event === "BeforeAgent") return { kind: "prompt", text: stringOf(payload.prompt) ?? "" };
  if (!isStart && event !== "AfterTool") return PLAIN_EVENTS.get(event) ?? { kind: "nothing" };

  const tool = stringOf(payload.tool_name), input = objectOf(payload.tool_input);
  if (tool === undefined) return undefined;
  if (tool === "run_shell_command") {
    const { command } = input, folder = stringOf(input.dir_path);
    if (typeof command !== "string") return undefined;
    const call = JSON.stringify([command, folder]);
    return isStart ? { kind: "shell-start", call, command, folder } : { kind: "shell-end", call };
  }
  if (tool === "invoke_agent") {
    const prompt = stringOf(input.prompt), task = stringOf(input.agent_name) ?? "subagent";
    if (prompt === undefined) return undefined;
    return isStart
      ? { kind: "delegate-start", call: prompt, key: prompt.trim(), task, prompt }
      : { kind: "delegate-end", call: prompt, failed: "error" in objectOf(payload.tool_response) };
  }
  if (!isStart || READING_TOOL.test(tool)) return { kind: "nothing" };
  return { kind: tool === "complete_task" ? "subagent-stop" : "edit" };
}

export const GEMINI_LIVE: Live = {
  name: "Gemini CLI",
  settingsFile: ".gemini/settings.json",
  allowsComments: true,
  events: {
    SessionStart: { timeout },
    BeforeAgent: { timeout },
    BeforeTool: { matcher: ".*", timeout },
    AfterTool: { matcher: "^(run_shell_command|invoke_agent)$", timeout },
    AfterAgent: { timeout },
    SessionEnd: { timeout },
  },
  activation: "Start Gemini CLI in this folder, and trust the folder if it asks. " +
    "A session that is already open, or is started in a subfolder, runs none of these hooks",
  projectVariable: "GEMINI_PROJECT_DIR",
  sendBack: "deny",
  silence: "{}\n",
  classify,
  details: async () => (await import("./live_details.ts")).GEMINI_DETAILS,
};
