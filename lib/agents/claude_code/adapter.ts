// Claude Code: session and subagent transcripts, `--output-format stream-json`, and hooks.

import type { Adapter } from "../calls.ts";
import { objectOf, stringOf } from "../fields.ts";
import { ownerOf, relatives } from "./layout.ts";
import { complete, toRequest } from "./tools.ts";
import { Transcript } from "./transcript.ts";

export const CLAUDE_CODE: Adapter = {
  recognises: ({ json = {} }) =>
    (json.type === "user" || json.type === "assistant") && "content" in objectOf(json.message) ||
    typeof json.type === "string" &&
      ("leafUuid" in json || ("uuid" in json && "sessionId" in json)),
  open: (host, file) => new Transcript(host, file),
  ownerOf,
  relatives,
  readHook(event, text) {
    const name = stringOf(event.hook_event_name) ?? "PostToolUse";
    const tool = stringOf(event.tool_name);
    const call = {
      id: stringOf(event.tool_use_id) ?? { source: text },
      session: stringOf(event.session_id),
      agent: stringOf(event.agent_id),
      cwd: stringOf(event.cwd),
    };
    const path = stringOf(event.file_path);
    if (name === "InstructionsLoaded" && path) {
      return { ...call, tool: name, actions: [{ kind: "read", path, inputsOnly: true }] };
    }
    if (!name.startsWith("PostToolUse")) return undefined;
    if (!tool) return { ...call, tool: name, actions: [{ kind: "touch", access: "opaque" }] };
    const failed = name === "PostToolUseFailure";
    const detail = failed ? event.error : event.tool_response;
    const request = toRequest({ ...call, tool }, objectOf(event.tool_input));
    return complete(request, detail === undefined && !failed ? undefined : { failed, detail });
  },
  readStop(event) {
    const name = event.hook_event_name;
    const session = stringOf(event.session_id);
    if (name === "Stop" || name === "SessionEnd") {
      return { session, transcript: stringOf(event.transcript_path) };
    }
    const transcript = stringOf(event.agent_transcript_path);
    const agent = stringOf(event.agent_id);
    return name === "SubagentStop" ? { session, agent, transcript } : undefined;
  },
};
