// Codex rollouts. They record a command twice, as a call and as an event; the call's output is
// what the model got, so the event counts only where there is no call.

import { MIB } from "../../core/limits.ts";
import { foldersAbove, join, resolve } from "../../core/paths.ts";
import {
  type Action,
  type Call,
  injected,
  isInert,
  shownIn,
  type Speaker,
  type TranscriptReader,
  type TranscriptRecord,
} from "../calls.ts";
import {
  countOf,
  type Json,
  objectOf,
  objectsOf,
  parseObject,
  stringOf,
  stringsIn,
  textOf,
} from "../fields.ts";
import { Outbox } from "../outbox.ts";
import { Window } from "../window.ts";
import { asSent } from "./budget.ts";
import { ScriptedCommands } from "./code_mode.ts";
import { ForkGate, type Origin } from "./fork.ts";
import { ownerOf } from "./layout.ts";
import { complete, giveUp, type Request, sizeOf } from "./request.ts";
import { folderOf, INERT, parseResult, patchedFiles, resultOfItem, scriptOf } from "./tools.ts";

const SHELLS = /^(?:shell|shell_command|exec_command|local_shell|container\.exec)$/;
/** Of the output of one running command. */
const MAX_HELD = 2 * MIB;
const INSTRUCTIONS = /^# AGENTS\.md instructions for (.{1,4096})\n\n<INSTRUCTIONS>\n/;

export class Rollout implements TranscriptReader {
  private readonly gate = new ForkGate();
  private readonly pending = new Window<Request>();
  private readonly running = new Window<Request>();
  private readonly called = new Window<true>();
  private readonly scripted = new ScriptedCommands();
  private readonly outbox = new Outbox();
  /** A fork's inherited calls wait for its own first one, since a compaction may yet drop them. */
  private readonly replayed = new Window<Call>();
  private thread?: Speaker;
  private cwd?: string;
  /** Which layer has recorded commands in this turn. */
  private layer?: "calls" | "script";

  read({ json = {}, text }: TranscriptRecord): Call[] {
    // The earliest rollouts have no envelope.
    const payload = objectOf(json.payload ?? json);
    this.follow(json, payload);
    const origin = this.gate.originOf(json);
    const agent = this.thread?.agent;
    if (origin !== "own") {
      if (json.type === "compacted") this.replayed.drain();
      if (json.type === "event_msg") return [];
      for (const call of this.interpret(json, text, origin)) {
        this.replayed.put(JSON.stringify(call.id), call, text.length);
      }
      return [];
    }
    if (payload.type === "task_complete" || payload.type === "turn_aborted") {
      this.outbox.cutOff(agent);
    }
    const response = countOf(objectOf(json.metadata).sampled_through_sequence);
    const sent = isFromModel(payload) ? this.outbox.answered(agent, response) : [];
    return [
      ...this.replayed.drain(),
      ...sent,
      ...this.outbox.hold(this.interpret(json, text, origin)),
    ];
  }

  end(): Call[] {
    return [
      ...this.replayed.drain(),
      ...this.outbox.hold(this.pending.drain().map(giveUp)),
      ...this.outbox.end(),
      ...this.running.drain().map(giveUp),
    ];
  }

  /** Keeps track of the thread, the folder and the turn. */
  private follow(json: Json, payload: Json): void {
    if (json.type === "session_meta") this.gate.sessionMeta(payload);
    if (json.type === "session_meta" && !this.thread) {
      const { session, agent } = ownerOf(json) ?? {};
      [this.thread, this.cwd] = [{ session, agent }, folderOf(payload.cwd)];
    }
    if (json.type === "turn_context") this.cwd = folderOf(payload.cwd) ?? this.cwd;
    if (json.type === "turn_context" || payload.type === "task_started") {
      this.gate.turnStarted(payload);
    }
    if (payload.type === "task_started") this.layer = undefined;
  }

  private interpret(json: Json, text: string, origin: Origin): Call[] {
    const payload = objectOf(json.payload ?? json);
    const timestamp = stringOf(json.timestamp);
    const item = payload.type === "item_completed" ? objectOf(payload.item) : payload;
    const id = stringOf(item.call_id) ?? stringOf(item.id);
    const request = (tool: string): Request => ({
      ...this.thread,
      tool,
      id: id ?? { source: text },
      timestamp,
      cwd: this.cwd,
      scripts: [],
      paths: [],
      words: "",
      inherited: origin === "own" ? undefined : true,
      isUnvouched: origin === "replayed",
    });
    switch (item.type) {
      case "message":
        if (item.role !== "user") return [];
        return unasked(request("prompt"), objectsOf(item.content).flatMap(prompted));
      case "function_call":
      case "custom_tool_call":
        return this.call(
          id ?? "",
          request(stringOf(item.name) ?? "unknown"),
          item.arguments ?? item.input,
        );
      case "local_shell_call":
        return this.call(id ?? "", request("local_shell"), item.action);
      case "function_call_output":
      case "custom_tool_call_output":
      case "local_shell_call_output": {
        const known = this.pending.take(id ?? "");
        const output = asSent(item.output, objectOf(json.metadata));
        if (known || !this.called.get(id ?? "")) {
          return this.answer({ ...known ?? request("unknown"), timestamp }, output);
        }
        // Each `notify` of a script is one more output of its call.
        if (item.type !== "custom_tool_call_output" || origin === "replayed") return [];
        return unasked({ ...request("notify"), id: { source: text } }, shownIn(textOf(output)));
      }
      case "exec_command_end":
      case "CommandExecution":
        return id && this.called.get(id) ? [] : this.executed(request("exec_command"), item);
      case "patch_apply_end":
      case "FileChange": {
        if (item.success === false || item.status === "failed" || item.status === "declined") {
          return [];
        }
        const paths = Object.keys(objectOf(item.changes));
        return [complete({ ...request("apply_patch"), paths }, { text: "Success", status: "ok" })];
      }
    }
    return [];
  }

  private call(id: string, request: Request, input: unknown): Call[] {
    const { tool } = request;
    const source = stringOf(input) ?? "";
    const args = parseObject(source) ?? objectOf(input);
    const script = scriptOf(args);
    if (SHELLS.test(tool) && script) {
      request.scripts = [script];
      this.layer = "calls";
    } else if (tool === "exec") {
      request.words = source;
      this.layer = "script";
    } else if (tool === "write_stdin") {
      request.process = JSON.stringify(args.session_id)?.replaceAll('"', "");
      request.words = stringOf(args.chars) ?? "";
    } else if (tool === "apply_patch") {
      // The copy frees the patch, which a slice of it would keep alive.
      request.paths = structuredClone(patchedFiles(stringOf(args.input) ?? source));
    } else if (tool === "view_image") request.paths = [stringOf(args.path) ?? ""];
    else if (!isInert(tool, INERT)) request.words = stringsIn(args) || source;
    this.called.put(id, true);
    return this.pending.put(id, request, sizeOf(request)).map(giveUp);
  }

  private answer(request: Request, output: unknown): Call[] {
    const result = parseResult(output);
    if (request.tool === "exec" || (request.tool === "wait" && this.layer === "script")) {
      return [this.scripted.answer(request, result)];
    }
    // A running command is judged once, on all that it printed, so that no line is cut in two.
    const started = request.process === undefined ? undefined : this.running.take(request.process);
    const typed = started && request.words.trim() ? [{ command: request.words }] : [];
    const whole = started ? { ...started, scripts: [...started.scripts, ...typed] } : request;
    const text = (whole.printed ?? "") + result.text;
    if (result.running === undefined || text.length + sizeOf(whole) > MAX_HELD) {
      return [complete(whole, { text, status: result.status })];
    }
    const held = { ...whole, printed: text };
    return this.running.put(result.running, held, sizeOf(held)).map(giveUp);
  }

  private executed(request: Request, item: Json): Call[] {
    const script = scriptOf(item);
    if (!script || this.layer === "calls") return [];
    if (this.layer === undefined) {
      return [complete({ ...request, scripts: [script] }, resultOfItem(item))];
    }
    const call = complete({ ...request, scripts: [script] });
    // Once it is held, the command is still named, so that a hook's account of it is withdrawn.
    return [this.scripted.add(script, resultOfItem(item).text) ? { ...call, actions: [] } : call];
  }
}

function isFromModel({ type, role, last_agent_message }: Json): boolean {
  return role === "assistant" || type === "reasoning" ||
    stringOf(last_agent_message) !== undefined ||
    stringOf(type)?.endsWith("_call") === true;
}

/** The worker did not choose when it was sent these, so their time is never held against it. */
function unasked(request: Request, actions: Action[]): Call[] {
  return actions.length > 0 ? [{ ...complete(request), timestamp: undefined, actions }] : [];
}

/** Codex joins the files of instructions from the project's root down to the working folder. */
function prompted(part: Json): Action[] {
  const text = textOf(part);
  const [heading, deepest] = INSTRUCTIONS.exec(text) ?? [];
  if (!heading || !deepest) return shownIn(text);
  const folder = resolve("/", deepest);
  const paths = [folder, ...foldersAbove(folder)]
    .flatMap((level) => [join(level, "AGENTS.override.md"), join(level, "AGENTS.md")]);
  return [injected(paths, text.slice(heading.length))];
}
