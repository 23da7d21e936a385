// The events of `codex exec --json`. They hold what each command printed, uncut, and not whether a
// script of code mode passed that on to the model.

import {
  type Action,
  type Call,
  isInert,
  touching,
  type TranscriptReader,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { type Json, objectOf, objectsOf, stringOf, stringsIn } from "../fields.ts";
import { Window } from "../window.ts";
import { DEFAULT_TOKENS, withinBudget } from "./budget.ts";
import { INERT, resultOfItem, scriptOf } from "./tools.ts";

/** Item ids start again when a thread is resumed, so a call goes by the digest of its record. */
export class ExecStream implements TranscriptReader {
  private readonly started = new Window<Call>();
  private session?: string;

  read({ json = {}, text }: TranscriptRecord): Call[] {
    if (json.type === "thread.started") this.session = stringOf(json.thread_id);
    const item = objectOf(json.item);
    const key = stringOf(item.id) ?? "";
    const script = scriptOf(item);
    const tool = stringOf(item.type) ?? "unknown";
    const call = { tool, id: { source: text }, session: this.session, provisional: true };
    if (json.type === "item.started" && script) {
      const actions: Action[] = [{ kind: "shell", scripts: [script] }];
      return this.started.put(key, { ...call, actions }, 2 * text.length);
    }
    if (json.type !== "item.completed") return [];
    const done = { ...call, actions: itemActions(item) };
    const start = this.started.take(key);
    // An import of this stream while the command ran may have logged its start as opaque.
    return start ? [{ ...start, actions: [] }, done] : [done];
  }

  end(): Call[] {
    return this.started.drain();
  }
}

function itemActions(item: Json): Action[] {
  const script = scriptOf(item);
  if (script) {
    const printed = resultOfItem(item);
    const [text = ""] = withinBudget([printed.text], DEFAULT_TOKENS);
    const status = printed.status === "ok" ? "assumed" : printed.status;
    return [{ kind: "shell", scripts: [script], result: { text, status } }];
  }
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
