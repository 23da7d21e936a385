// Gemini CLI: chat recordings in both forms, and the AfterTool hook.

import { KIB } from "../../core/limits.ts";
import { utf8 } from "../../core/text.ts";
import type { Adapter } from "../calls.ts";
import { objectOf, stringOf } from "../fields.ts";
import { ownerOf, relatives } from "./layout.ts";
import { messagesOf, Recording } from "./recording.ts";
import { actionsOf, answerOf, CUT_NOTICE } from "./tools.ts";

/** Longer results are cut after a hook has seen them: a command's in characters, any in bytes. */
const MAX_SHELL_OUTPUT = 40_000, SHELL_HEAD = 8000, MAX_RESULT = 64 * KIB;
/** Room for the notice that ends a cut result, which names a file. */
const NOTICE_SIZE = 512;

export const GEMINI: Adapter = {
  recognises: ({ json = {} }) =>
    ("sessionId" in json && ("projectHash" in json || "messages" in json)) ||
    messagesOf(json).some((message) => message.type === "gemini"),
  open: () => new Recording(),
  ownerOf,
  relatives,
  readHook(event, text) {
    if ((event.hook_event_name ?? "AfterTool") !== "AfterTool") return undefined;
    const tool = stringOf(event.tool_name) ?? "unknown";
    const response = objectOf(event.tool_response);
    const answer = answerOf(response.llmContent, !!response.error);
    const isKnown = "llmContent" in response || answer.failed;
    const sent = isKnown ? { ...answer, text: asSent(tool, answer.text) } : undefined;
    return {
      tool,
      id: { source: text },
      session: stringOf(event.session_id),
      timestamp: stringOf(event.timestamp),
      cwd: stringOf(event.cwd),
      actions: actionsOf(tool, objectOf(event.tool_input), sent),
    };
  },
  // A subagent's hooks look exactly like its parent's, so only the recordings tell the two apart.
  readStop({ hook_event_name: name, tool_name: tool, session_id, transcript_path }) {
    const endsSubagent = name === "AfterTool" && tool === "invoke_agent";
    if (name !== "AfterAgent" && name !== "SessionEnd" && !endsSubagent) return undefined;
    const transcript = stringOf(transcript_path);
    return { session: stringOf(session_id), transcript, withSubagents: true };
  },
};

/** What will be left of a result that a hook sees whole. */
function asSent(tool: string, text: string): string {
  if (tool === "run_shell_command" && text.length > MAX_SHELL_OUTPUT) {
    const mark = `\n\n... [${text.length - MAX_SHELL_OUTPUT} characters omitted] ...\n\n`;
    text = text.slice(0, SHELL_HEAD) + mark + text.slice(SHELL_HEAD - MAX_SHELL_OUTPUT);
  }
  const bytes = utf8(text);
  if (bytes.length <= MAX_RESULT) return text;
  return new TextDecoder().decode(bytes.subarray(0, MAX_RESULT - NOTICE_SIZE)) + CUT_NOTICE;
}
