// Codex CLI: rollouts, the events of `codex exec --json`, and hooks.

import {
  type Action,
  type Adapter,
  type Call,
  isInert,
  touching,
  type TranscriptReader,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { type Json, objectOf, objectsOf, stringOf, stringsIn } from "../fields.ts";
import { Window } from "../window.ts";
import { Rollout } from "./rollout.ts";
import { folderOf, INERT, parseResult, patchedFiles, resultOfItem, scriptOf } from "./tools.ts";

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
    const rollout = new Rollout(), exec = new ExecStream();
    return {
      read: (record) => (isExecEvent(record) ? exec : rollout).read(record),
      end: () => [...rollout.end(), ...exec.end()],
    };
  },
  readHook(event, text) {
    if ((event.hook_event_name ?? "PostToolUse") !== "PostToolUse") return undefined;
    const tool = stringOf(event.tool_name) ?? "unknown";
    return {
      tool,
      id: stringOf(event.tool_use_id) ?? { source: text },
      session: stringOf(event.session_id),
      agent: stringOf(event.agent_id),
      cwd: folderOf(event.cwd),
      actions: hookActions(tool, objectOf(event.tool_input), event.tool_response),
    };
  },
};

function hookActions(tool: string, input: Json, response: unknown): Action[] {
  if (isInert(tool, INERT)) return [];
  if (response === undefined) return [{ kind: "touch", access: "opaque" }];
  if (tool === "apply_patch") return touching("write", patchedFiles(stringsIn(input)));
  const script = scriptOf(input);
  if (script) return [{ kind: "shell", scripts: [script], result: parseResult(response) }];
  return [unknownTool(stringsIn(input), stringsIn(response))];
}

/** Item ids start again when a thread is resumed, so a call goes by the digest of its record. */
class ExecStream implements TranscriptReader {
  private readonly started = new Window<Call>();
  private session?: string;

  read({ json = {}, text }: TranscriptRecord): Call[] {
    if (json.type === "thread.started") this.session = stringOf(json.thread_id);
    const item = objectOf(json.item), key = stringOf(item.id) ?? "", script = scriptOf(item);
    const tool = stringOf(item.type) ?? "unknown";
    const call = { tool, id: { source: text }, session: this.session };
    if (json.type === "item.started" && script) {
      const actions: Action[] = [{ kind: "shell", scripts: [script] }];
      return this.started.put(key, { ...call, provisional: true, actions }, 2 * text.length);
    }
    if (json.type !== "item.completed") return [];
    const done = { ...call, actions: itemActions(item) }, start = this.started.take(key);
    // An import of this stream while the command ran may have logged its start as opaque.
    return start ? [{ ...start, provisional: false, actions: [] }, done] : [done];
  }

  end(): Call[] {
    return this.started.drain();
  }
}

function itemActions(item: Json): Action[] {
  const script = scriptOf(item);
  if (script) return [{ kind: "shell", scripts: [script], result: resultOfItem(item) }];
  if (item.status === "failed") return [];
  if (item.type === "file_change") {
    return touching("write", objectsOf(item.changes).map(({ path }) => path));
  }
  if (item.type !== "mcp_tool_call") return [];
  const tool = `${stringOf(item.server)}_${stringOf(item.tool)}`;
  return isInert(tool, INERT)
    ? []
    : [unknownTool(stringsIn(item.arguments), stringsIn(item.result))];
}
