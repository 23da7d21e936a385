// Gemini CLI: chat recordings in both forms, and the AfterTool hook.

import {
  type Action,
  type Adapter,
  type Call,
  isInert,
  numberLines,
  type Result,
  touching,
  type TranscriptReader,
  type TranscriptRecord,
  unknownTool,
} from "../calls.ts";
import { countOf, type Json, objectOf, objectsOf, stringOf, stringsIn, textOf } from "../fields.ts";
import { Window } from "../window.ts";

const INERT =
  /^(?:web_fetch|google_web_search|invoke_agent|save_memory|write_todos|ask_user|update_topic|complete_task|\w+_plan_mode)$/;
/** What stands before the text of a file that is shown in part. */
const PARTIAL =
  /^\s*(?:IMPORTANT:[^\n]*\n)?Status: Showing lines (\d{1,9})-(\d{1,9}) of[^\n]*\n(?:Action:[^\n]*\n)?(?:\n?--- FILE CONTENT[^\n]*\n)?/;
const TOO_LARGE = /^\s*(?:<tool_output_masked>|(?:Tool o|O)utput (?:was )?too large)/;
const SHELL_TRAILER =
  /^(?:(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*|Stderr: \(empty\))?$/;
const SHELL_FAILURE = /^(?:Exit Code: -?[1-9]|Signal: [1-9A-Z])/;
/** Longer output is cut after a hook has seen it. */
const MAX_SHELL_OUTPUT = 40_000;
/** What a numbered line takes in memory besides its text. */
const LINE_OVERHEAD = 80;

interface Answer {
  failed: boolean;
  text: string;
  /** An image or a PDF came with it. */
  isMedia: boolean;
}

export const GEMINI: Adapter = {
  recognises: ({ json = {} }) =>
    ("sessionId" in json && ("projectHash" in json || "messages" in json)) ||
    messagesOf(json).some((message) => message.type === "gemini"),
  open: () => new Recording(),
  readHook(event, text) {
    if ((event.hook_event_name ?? "AfterTool") !== "AfterTool") return undefined;
    const tool = stringOf(event.tool_name) ?? "unknown", response = objectOf(event.tool_response);
    const answer = answerOf(response.llmContent, !!response.error);
    const isCutLater = tool === "run_shell_command" && answer.text.length > MAX_SHELL_OUTPUT;
    const isKnown = !isCutLater && ("llmContent" in response || answer.failed);
    return {
      tool,
      id: { source: text },
      session: stringOf(event.session_id),
      timestamp: stringOf(event.timestamp),
      cwd: stringOf(event.cwd),
      actions: actionsOf(tool, objectOf(event.tool_input), isKnown ? answer : undefined),
    };
  },
};

function messagesOf(json: Json): Json[] {
  return [json, ...objectsOf(json.messages), ...objectsOf(objectOf(json.$set).messages)];
}

/** Calls wait a while for a later version of their message. A rewind undoes no read. */
class Recording implements TranscriptReader {
  private readonly calls = new Window<Call>();
  private readonly ids = new Window<true>();
  private session?: string;
  private isSubagent = false;

  read({ json, text }: TranscriptRecord): Call[] {
    if (!json) return this.damaged(text);
    this.session ??= stringOf(json.sessionId);
    this.isSubagent ||= json.kind === "subagent";
    return messagesOf(json).flatMap((message) =>
      objectsOf(message.toolCalls).flatMap((call) => this.record(call, message))
    );
  }

  end(): Call[] {
    return this.calls.drain();
  }

  private record(entry: Json, message: Json): Call[] {
    const tool = stringOf(entry.name) ?? "unknown", args = objectOf(entry.args);
    const failed = entry.status === "error" || entry.status === "cancelled";
    const isDone = failed || ((entry.status ?? "success") === "success" && !!entry.result);
    const answer = isDone ? answerOf(entry.result, failed) : undefined;
    const words = stringsIn(args), id = stringOf(entry.id);
    const key = `${id ?? stringOf(message.id)} ${tool} ${words}`;
    if (id) this.ids.put(id, true);
    // Output is masked in later versions to save room, but had been delivered by then.
    const saysLess = !answer || answer.text.startsWith("<tool_output_masked>");
    if (saysLess && this.calls.get(key)) return [];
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
    const found = text.matchAll(/\{"id": ?"([^"\\]{1,200})", ?"name": ?"(\w{1,100})", ?"args"/g);
    const actions: Action[] = [{ kind: "touch", access: "opaque" }];
    return [...found].flatMap(([, id = "", tool = ""]) =>
      this.ids.get(id) ? [] : { ...this.thread(), tool, id, provisional: true, actions }
    );
  }

  private thread(): Pick<Call, "session" | "agent"> {
    return { session: this.session, agent: this.isSubagent ? this.session : undefined };
  }
}

/** Reads a string, a part, or a list of parts, any of which may wrap a function's response. */
function answerOf(content: unknown, failed: boolean): Answer {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  const responses = parts.map((part) =>
    objectOf(objectOf(objectOf(part).functionResponse).response)
  );
  return {
    failed: failed || responses.some(({ error }) => !!error),
    text: textOf(parts.map((part, at) => responses[at]?.output ?? responses[at]?.error ?? part)),
    isMedia: objectsOf(parts).some((part) => "inlineData" in part || "fileData" in part),
  };
}

function actionsOf(tool: string, args: Json, answer?: Answer): Action[] {
  const path = stringOf(args.file_path) ?? stringOf(args.absolute_path);
  const folder = stringOf(args.dir_path) ?? stringOf(args.directory) ?? stringOf(args.path);
  const command = stringOf(args.command);
  if (tool === "run_shell_command" && command) {
    return [{
      kind: "shell",
      scripts: [{ command, cwd: folder }],
      result: answer && shellResult(answer),
    }];
  }
  if (answer?.failed || isInert(tool, INERT)) return [];
  switch (tool) {
    case "read_file":
      return answer && path
        ? [readAction(path, args, answer)]
        : [{ kind: "touch", access: "opaque", path }];
    case "read_many_files": {
      if (!answer) return [{ kind: "touch", access: "opaque" }];
      const paths = Array.from(
        answer.text.matchAll(/^--- (.{1,4096}) ---$/gm),
        ([, name = ""]) => name,
      );
      const files = paths.filter((name) => !/^(?:End of content$|FILE CONTENT)/.test(name));
      return [{ kind: "files", paths: files, result: { text: answer.text, status: "ok" } }];
    }
    case "write_file":
    case "replace":
      return answer ? touching("write", [path]) : [];
    case "grep_search":
    case "search_file_content":
      return answer ? touching("search", [folder ?? "."]) : [];
    case "glob":
    case "list_directory":
      return answer ? touching("list", [folder ?? "."]) : [];
  }
  return [unknownTool(stringsIn(args), answer?.text)];
}

function readAction(path: string, args: Json, { text, isMedia }: Answer): Action {
  if (isMedia || text.startsWith("Binary content")) return { kind: "read", path };
  if (text.startsWith("Cannot display content")) return { kind: "read", path, lines: [] };
  if (TOO_LARGE.test(text)) return { kind: "files", paths: [path], result: { text, status: "ok" } };
  const content = text.split("\n\n--- Newly Discovered Project Context ---", 1)[0] ?? "";
  const [header, from, to] = PARTIAL.exec(content) ?? [];
  if (header === undefined) {
    const first = countOf(args.start_line) || (countOf(args.offset) ?? 0) + 1;
    return { kind: "read", path, lines: numberLines(content, first) };
  }
  const first = Math.max(Number(from), 1), count = Math.max(Number(to) - first + 1, 0);
  const body = content.slice(header.length);
  // Without the line that opens the content, a blank line sets it apart.
  const isSetApart = !header.includes("--- FILE CONTENT") && body.startsWith("\n");
  return { kind: "read", path, lines: numberLines(body.slice(Number(isSetApart)), first, count) };
}

function shellResult({ text, failed }: Answer): Result {
  const lines = text.replace(/<\/?untrusted_context>\n?/g, "").split("\n");
  const last = lines.findLastIndex((line) => !SHELL_TRAILER.test(line));
  const hasFailed = lines.slice(last + 1).some((line) => SHELL_FAILURE.test(line));
  // The output itself may end in a line that starts with `Error:`.
  const errorLine = lines.findLastIndex((line) => /^Error: (?!\(none\))/.test(line));
  const body = lines.slice(0, Math.max(last, errorLine) + 1).join("\n");
  const start = /^(?:Output|Stdout): /m.exec(body);
  const output = start ? body.slice(start.index + start[0].length) : body;
  return {
    text: output === "(empty)" ? "" : output,
    status: failed || hasFailed ? "failed" : "ok",
  };
}
