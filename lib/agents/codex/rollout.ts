// Codex rollouts. They record a command twice, as a call and as an event; the call's output is
// what the model got, so the event counts only where there is no call.

import { MIB } from "../../core/limits.ts";
import {
  type Action,
  type Call,
  isInert,
  type Result,
  type Script,
  touching,
  type TranscriptReader,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { type Json, objectOf, parseObject, stringOf, stringsIn } from "../fields.ts";
import { Window } from "../window.ts";
import { ForkGate } from "./fork.ts";
import {
  commandsInSource,
  folderOf,
  INERT,
  lengthOf,
  parseResult,
  patchedFiles,
  resultOfItem,
  scriptOf,
  unwrapPrinted,
} from "./tools.ts";

const SHELLS = /^(?:shell|shell_command|exec_command|local_shell|container\.exec)$/;
/** Of the output of one running command, and of the commands of one script. */
const MAX_HELD = 2 * MIB;
const EDGE_LENGTH = 40, SCRIPTED_OVERHEAD = 2000;

interface Request extends Omit<Call, "actions"> {
  scripts: Script[];
  /** The files of a patch, or an image. */
  paths: string[];
  /** The arguments of a tool that is not known, or the source of a script. */
  words: string;
  /** For `write_stdin`, the session of the running command. */
  process?: string;
  /** What a running command has printed so far. */
  printed?: string;
  /** It may be the work of a parent thread. */
  isUnowned: boolean;
}

/** A command that a script of code mode ran. */
interface Scripted extends Script {
  /** The start and the end of its output, which tell whether the script printed it. */
  edges: string[];
}

export class Rollout implements TranscriptReader {
  private readonly gate = new ForkGate();
  private readonly pending = new Window<Request>();
  private readonly running = new Window<Request>();
  private readonly called = new Window<true>();
  private thread?: Pick<Call, "session" | "agent">;
  private cwd?: string;
  /** Commands that a script of code mode has run since its last output. */
  private scripted: Scripted[] = [];
  private scriptedLength = 0;
  /** Which layer has recorded commands in this turn. */
  private layer?: "calls" | "script";

  read({ json = {}, text }: TranscriptRecord): Call[] {
    // The earliest rollouts have no envelope.
    const payload = objectOf(json.payload ?? json), timestamp = stringOf(json.timestamp);
    if (json.type === "session_meta") this.startThread(payload);
    if (json.type === "turn_context") this.cwd = folderOf(payload.cwd) ?? this.cwd;
    if (json.type === "turn_context" || payload.type === "task_started") {
      this.gate.turnStarted(payload);
    }
    if (payload.type === "task_started") this.layer = undefined;
    const origin = this.gate.originOf(timestamp);
    if (origin === "inherited") return [];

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
      isUnowned: origin === "unknown",
    });
    switch (item.type) {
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
        if (!known && this.called.get(id ?? "")) return [];
        return this.answer({ ...known ?? request("unknown"), timestamp }, item.output);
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

  end(): Call[] {
    return [...this.running.drain(), ...this.pending.drain()].map(giveUp);
  }

  private startThread(payload: Json): void {
    this.gate.sessionMeta(payload);
    if (this.thread) return;
    const session = stringOf(payload.id);
    this.thread = { session, agent: "subagent" in objectOf(payload.source) ? session : undefined };
    this.cwd = folderOf(payload.cwd);
  }

  private call(id: string, request: Request, input: unknown): Call[] {
    const { tool } = request, source = stringOf(input) ?? "";
    const args = parseObject(source) ?? objectOf(input), script = scriptOf(args);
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
      const printed = unwrapPrinted(result), ran = this.scripted;
      [this.scripted, this.scriptedLength] = [[], 0];
      const wasPrinted = ({ edges }: Scripted): boolean =>
        edges.length === 0 || edges.some((edge) => printed.text.includes(edge));
      const scripts = ran.length > 0 ? ran.filter(wasPrinted) : commandsInSource(request.words);
      const call = complete({ ...request, tool: "exec", scripts }, printed);
      const dropped = ran.filter((command) => !wasPrinted(command));
      if (dropped.length > 0) call.actions.push({ kind: "shell", scripts: dropped });
      return [call];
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
    this.scriptedLength += lengthOf([script]) + SCRIPTED_OVERHEAD;
    if (this.scriptedLength > MAX_HELD) return [complete({ ...request, scripts: [script] })];
    this.scripted.push({ ...script, edges: edgesOf(resultOfItem(item).text) });
    return [];
  }
}

function edgesOf(output: string): string[] {
  const text = output.trim();
  const edges = [
    text.slice(0, EDGE_LENGTH).split("\n")[0],
    text.slice(-EDGE_LENGTH).split("\n").at(-1),
  ];
  return structuredClone(edges.flatMap((edge) => edge?.trim() || []));
}

function sizeOf({ scripts, paths, words, printed = "" }: Request): number {
  return lengthOf(scripts) + paths.join().length + words.length + printed.length;
}

/** A call whose end is not in the transcript, or is too far away. */
function giveUp(request: Request): Call {
  const { printed, tool, words } = request;
  const scripts = tool === "exec" ? commandsInSource(words) : request.scripts;
  const result: Result | undefined = printed === undefined
    ? undefined
    : { text: printed, status: "ok" };
  return { ...complete({ ...request, scripts }, result), provisional: true };
}

function complete(request: Request, result?: Result): Call {
  const { tool, id, session, agent, timestamp, cwd, isUnowned } = request;
  const actions = actionsOf(request, isUnowned ? undefined : result);
  return { tool, id, session, agent, timestamp, cwd, actions };
}

function actionsOf({ tool, scripts, paths, words }: Request, result?: Result): Action[] {
  if (scripts.length > 0) {
    // A script may drop or reshape what its commands print, so their silence proves nothing.
    const isSilent = tool === "exec" && !result?.text.trim();
    return [{ kind: "shell", scripts, result: isSilent ? undefined : result }];
  }
  if (tool === "apply_patch") {
    return result?.status === "ok" && /^Success/m.test(result.text) ? touching("write", paths) : [];
  }
  if (tool === "view_image") {
    if (!result) return touching("opaque", paths);
    return /^unable to/i.test(result.text) ? [] : paths.map((path) => ({ kind: "read", path }));
  }
  return isInert(tool, INERT) ? [] : [unknownTool(words, result?.text)];
}
