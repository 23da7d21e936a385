// Gemini CLI's chat recordings, in which a later version of a message replaces the earlier.

import {
  type Action,
  type Call,
  injected,
  type Speaker,
  type TranscriptReader,
  type TranscriptRecord,
  unsent,
} from "../calls.ts";
import { type Json, objectOf, objectsOf, stringOf, stringsIn, textOf } from "../fields.ts";
import { Window } from "../window.ts";
import { actionsOf, answerOf, contextIn } from "./tools.ts";

/** What a numbered line takes in memory besides its text. */
const LINE_OVERHEAD = 80;
/** The part of a prompt before the one that holds the text of an `@file`. */
const MENTION = /^\nContent from @?(.{1,4096}):\n$/;
/** A call in a record that is not whole JSON. */
const CALL_START = /\{"id": ?"([^"\\]{1,200})", ?"name": ?"(\w{1,100})", ?"args"/g;

export function messagesOf(json: Json): Json[] {
  return [json, ...objectsOf(json.messages), ...objectsOf(objectOf(json.$set).messages)];
}

/** Calls wait a while for a later version of their message. A rewind undoes no read. */
export class Recording implements TranscriptReader {
  private readonly calls = new Window<Call>();
  private readonly ids = new Window<true>();
  private session?: string;
  private isSubagent = false;
  /**
   * The model's last message, if it was recorded while its calls were still scheduled. The versions
   * that do so record each response at once, so without another the model never got the results.
   */
  private unanswered?: { id: unknown; calls: Set<unknown> };

  read({ json, text }: TranscriptRecord): Call[] {
    if (!json) return this.damaged(text);
    this.session ??= stringOf(json.sessionId);
    this.isSubagent ||= json.kind === "subagent";
    this.follow(json);
    return messagesOf(json).flatMap((message) =>
      message.type === "user"
        ? this.prompt(message)
        : objectsOf(message.toolCalls).flatMap((call) => this.record(call, message))
    );
  }

  end(): Call[] {
    return this.calls.drain().map((call) =>
      this.unanswered?.calls.has(call.id) ? unsent(call) : call
    );
  }

  private follow({ id, type, toolCalls }: Json): void {
    if (type !== "gemini" || id === this.unanswered?.id) return;
    const scheduled = objectsOf(toolCalls).filter(({ status }) => status === "scheduled");
    const calls = new Set(scheduled.map((call) => call.id));
    this.unanswered = calls.size > 0 ? { id, calls } : undefined;
  }

  /** A prompt, with the files in it. The worker did not choose when, so the call has no time. */
  private prompt(message: Json): Call[] {
    const parts = [message.content].flat().map(textOf);
    const id = stringOf(message.id) ?? "prompt";
    const actions = parts.flatMap((text, at) => {
      const mentioned = MENTION.exec(parts[at - 1] ?? "")?.[1];
      return mentioned ? injected([mentioned], text) : contextIn(text);
    });
    if (actions.length === 0) return [];
    return this.calls.put(
      id,
      { ...this.thread(), tool: "prompt", id, actions },
      parts.join().length,
    );
  }

  private record(entry: Json, message: Json): Call[] {
    const tool = stringOf(entry.name) ?? "unknown";
    const args = objectOf(entry.args);
    const failed = entry.status === "error" || entry.status === "cancelled";
    const isDone = failed || ((entry.status ?? "success") === "success" && !!entry.result);
    const answer = isDone ? answerOf(entry.result, failed) : undefined;
    const words = stringsIn(args);
    const id = stringOf(entry.id);
    const key = `${id ?? stringOf(message.id)} ${tool} ${words}`;
    if (id) this.ids.put(id, true);
    // Output is masked in later versions to save room, but had been delivered by then.
    const saysLess = !answer || answer.text.startsWith("<tool_output_masked>");
    if (saysLess && this.calls.get(key)?.provisional === false) return [];
    const actions = actionsOf(tool, args, answer);
    const lineCount = actions.reduce(
      (sum, a) => sum + (a.kind === "read" ? a.lines?.length ?? 0 : 0),
      0,
    );
    return this.calls.put(key, {
      ...this.thread(),
      tool,
      id: id ?? { source: key },
      timestamp: stringOf(entry.timestamp) ?? stringOf(message.timestamp),
      provisional: !answer,
      actions,
    }, words.length + (answer?.text.length ?? 0) + LINE_OVERHEAD * lineCount);
  }

  /** A record that was cut short held the results of its calls, which are opaque until it is whole. */
  private damaged(text: string): Call[] {
    const actions: Action[] = [{ kind: "touch", access: "opaque" }];
    return [...text.matchAll(CALL_START)].flatMap(([, id = "", tool = ""]) =>
      this.ids.get(id) ? [] : { ...this.thread(), tool, id, provisional: true, actions }
    );
  }

  private thread(): Speaker {
    return { session: this.session, agent: this.isSubagent ? this.session : undefined };
  }
}
