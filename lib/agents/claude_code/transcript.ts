// Claude Code's transcripts, and `--output-format stream-json`, which has the same messages.

import type { Host } from "../../core/host.ts";
import {
  type Action,
  type Call,
  injected,
  shownIn,
  type TranscriptReader,
  type TranscriptRecord,
} from "../calls.ts";
import { type Json, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import { Outbox } from "../outbox.ts";
import { recordsOf } from "../transcript.ts";
import { Window } from "../window.ts";
import { parentFile } from "./layout.ts";
import { complete, linesOf, type Request, toRequest } from "./tools.ts";

/** A fork of a fork is followed this far. */
const MAX_FORK_DEPTH = 4;
/** No context holds more calls, so the oldest would have been compacted away. */
const MAX_INHERITED = 5000;

type Stamp = Pick<Call, "session" | "agent" | "timestamp" | "cwd">;

export class Transcript implements TranscriptReader {
  private readonly pending = new Window<Request>();
  private readonly answered = new Window<true>();
  private readonly outbox = new Outbox();
  /** Version 1 names no subagent, so one goes by the uuid of its first record. */
  private readonly sidechains = new Window<string>();

  constructor(
    private readonly host: Host,
    private readonly file: string,
    private readonly depth = 0,
  ) {}

  read({ json, text }: TranscriptRecord): Call[] {
    if (!json) return [];
    if (json.type === "fork-context-ref") return this.inherit(json);
    const stamp = {
      session: stringOf(json.sessionId) ?? stringOf(json.session_id),
      agent: this.agentOf(json),
      timestamp: stringOf(json.timestamp),
      cwd: stringOf(json.cwd),
    };
    if (json.type === "api-request") this.outbox.requested();
    if (endsRun(json)) this.outbox.cutOff(stamp.agent);
    const sent = json.type === "assistant" && !endsRun(json)
      ? this.outbox.answered(stamp.agent, stringOf(json.requestRef))
      : [];
    const calls = this.pair(json, text, stamp);
    const actions = json.type === "user"
      ? prompted(json)
      : attachedFiles(objectOf(json.attachment));
    if (actions.length > 0) {
      const tool = json.type === "user" ? "prompt" : "attachment";
      const id = stringOf(json.uuid) ?? { source: text };
      // The worker did not choose when it was sent these, so their time is never held against it.
      calls.push({ ...stamp, timestamp: undefined, tool, id, actions });
    }
    return [...sent, ...this.outbox.hold(calls)];
  }

  end(): Call[] {
    const open = this.pending.drain().map((request) => complete(request));
    return [...this.outbox.hold(open), ...this.outbox.end()];
  }

  /** Remembers a message's calls, and completes those that it answers. */
  private pair(json: Json, text: string, stamp: Stamp): Call[] {
    const blocks = objectsOf(objectOf(json.message).content);
    // The record's one description cannot be matched to one of several results.
    const isSole = blocks.filter(({ type }) => type === "tool_result").length === 1;
    return blocks.flatMap((block) => {
      const id = stringOf(block.type === "tool_use" ? block.id : block.tool_use_id) ?? "";
      const key = JSON.stringify([json.agentId, id]);
      if (block.type === "tool_use") {
        const tool = stringOf(block.name) ?? "unknown";
        const request = toRequest({ ...stamp, tool, id }, objectOf(block.input));
        return this.pending.put(key, request, request.words.length).map((old) => complete(old));
      }
      if (block.type !== "tool_result") return [];
      const detail = isSole ? json.toolUseResult ?? json.tool_use_result : undefined;
      const known = this.pending.take(key);
      if (!known && this.answered.get(key)) return [];
      this.answered.put(key, true);
      const path = stringOf(objectOf(objectOf(detail).file).filePath);
      const request = known ?? { ...stamp, id, tool: path ? "Read" : "unknown", path, words: "" };
      return complete(
        { ...request, id: id || { source: text }, timestamp: stamp.timestamp ?? request.timestamp },
        { failed: block.is_error === true, block: block.content ?? "", detail },
      );
    });
  }

  /** A fork is sent its parent's conversation, which only the parent's transcript holds. */
  private inherit(reference: Json): Call[] {
    const fork = {
      session: stringOf(reference.parentSessionId),
      agent: stringOf(reference.agentId),
    };
    const calls = this.parentCalls(stringOf(reference.parentLastUuid));
    if (calls) return calls.map((call) => ({ ...call, ...fork, inherited: true }));
    const actions: Action[] = [{ kind: "touch", access: "opaque" }];
    return [{ ...fork, tool: "unread_parent", id: "fork-context", provisional: true, actions }];
  }

  /** The parent's calls since its last compaction, or `undefined` if its transcript lacks them. */
  private parentCalls(lastUuid: string | undefined): Call[] | undefined {
    const { host, depth } = this;
    const file = parentFile(host, this.file);
    if (!lastUuid || depth >= MAX_FORK_DEPTH || host.stat(file)?.kind !== "file") return undefined;
    let parent = new Transcript(host, file, depth + 1), calls: Call[] = [];
    for (const record of recordsOf(host, file)) {
      if (record.json?.subtype === "compact_boundary") {
        [parent, calls] = [new Transcript(host, file, depth + 1), []];
      }
      calls.push(...parent.read(record));
      if (calls.length > 2 * MAX_INHERITED) calls = calls.slice(-MAX_INHERITED);
      if (record.json?.uuid !== lastUuid) continue;
      // A fork that starts after a result is sent it, though its parent may never be.
      if (record.json.type === "user") parent.outbox.requested();
      return [...calls, ...parent.outbox.end()];
    }
    return undefined;
  }

  private agentOf(json: Json): string | undefined {
    const named = stringOf(json.agentId) ?? stringOf(json.parent_tool_use_id);
    if (named || json.isSidechain !== true) return named;
    const uuid = stringOf(json.uuid);
    const parent = stringOf(json.parentUuid);
    const first = json.parentUuid === null ? uuid : parent && this.sidechains.get(parent);
    if (uuid && first) this.sidechains.put(uuid, first);
    return first ?? "sidechain";
  }
}

/** Whether a record says that the next request was never made, or was refused. */
function endsRun(record: Json): boolean {
  if (record.type === "result") return record.is_error === true || "structured_output" in record;
  const reason = objectOf(record.attachment).type;
  return reason === "max_turns_reached" || reason === "hook_stopped_continuation" ||
    record.isApiErrorMessage === true;
}

/** A prompt, or the text of a skill. The blocks that hold results have no `text`. */
function prompted({ message, isCompactSummary }: Json): Action[] {
  return isCompactSummary === true ? [] : shownIn(textOf(objectOf(message).content));
}

/** An `@file` of the prompt, or the files of instructions such as `CLAUDE.md`. */
function attachedFiles({ type, content, files }: Json): Action[] {
  const file = objectOf(objectOf(content).file);
  const path = stringOf(file.filePath);
  if (path) return [{ kind: "read", path, lines: linesOf(file), inputsOnly: true }];
  const loaded = type === "instructions" ? files : type === "nested_memory" ? [content] : [];
  return objectsOf(loaded).flatMap(({ path, content }) =>
    typeof path === "string" ? injected([path], textOf(content)) : []
  );
}
