// Codex CLI: rollouts, the events of `codex exec --json`, and hooks.

import {
  type Action,
  type Adapter,
  isInert,
  type Result,
  type Speaker,
  touching,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { type Json, objectOf, stringOf, stringsIn } from "../fields.ts";
import { ExecStream } from "./exec_stream.ts";
import { ownerOf, relatives } from "./layout.ts";
import { Rollout } from "./rollout.ts";
import { folderOf, INERT, parseResult, patchedFiles, scriptOf } from "./tools.ts";

const ROLLOUT_TYPES = /^(?:session_meta|turn_context|response_item|event_msg|compacted)$/;
const EXEC_TYPES = /^(?:thread\.started|turn\.(?:started|completed|failed)|item\.\w+)$/;

const isExecEvent = ({ json }: TranscriptRecord): boolean =>
  EXEC_TYPES.test(stringOf(json?.type) ?? "");

export const CODEX: Adapter = {
  recognises: (record) => {
    const { type, payload, call_id } = record.json ?? {};
    return isExecEvent(record) || (type === "function_call" && call_id !== undefined) ||
      (ROLLOUT_TYPES.test(stringOf(type) ?? "") && payload !== undefined);
  },
  open() {
    const rollout = new Rollout();
    const exec = new ExecStream();
    return {
      read: (record) => (isExecEvent(record) ? exec : rollout).read(record),
      end: () => [...rollout.end(), ...exec.end()],
    };
  },
  ownerOf: (_host, _file, record) => ownerOf(record),
  relatives,
  readHook(event, text) {
    if ((event.hook_event_name ?? "PostToolUse") !== "PostToolUse") return undefined;
    const tool = stringOf(event.tool_name) ?? "unknown";
    const id = stringOf(event.tool_use_id);
    return {
      ...speakerOf(event),
      tool,
      id: id ?? { source: text },
      cwd: folderOf(event.cwd),
      actions: hookActions(tool, event, id?.startsWith("exec-") === true),
    };
  },
  readStop(event) {
    const { hook_event_name: name, agent_transcript_path: own, transcript_path: main } = event;
    if (name !== "Stop" && name !== "SubagentStop") return undefined;
    return { ...speakerOf(event), transcript: stringOf(name === "Stop" ? main : own) };
  },
};

/** A subagent's rollout is a session of its own, though its hooks name the main agent's. */
function speakerOf(event: Json): Speaker {
  const agent = stringOf(event.agent_id);
  return { session: agent ?? stringOf(event.session_id), agent };
}

/** @param isScripted A script of code mode made the call, and may drop or cut what it returned. */
function hookActions(tool: string, event: Json, isScripted: boolean): Action[] {
  const input = objectOf(event.tool_input);
  const response = event.tool_response;
  if (isInert(tool, INERT)) return [];
  if (response === undefined) return [{ kind: "touch", access: "opaque" }];
  if (tool === "apply_patch") return touching("write", patchedFiles(stringsIn(input)));
  const script = scriptOf(input);
  const { text, status } = parseResult(response);
  if (!script) return [unknownTool(stringsIn(input), stringsIn(response))];
  const result: Result = { text, status: isScripted ? "unvouched" : status };
  return [{ kind: "shell", scripts: [script], result }];
}
