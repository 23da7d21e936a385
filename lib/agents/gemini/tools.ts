// What Gemini CLI's tools take and return, in a recording or in a hook's event.

import {
  type Action,
  injected,
  isInert,
  numberLines,
  type Result,
  savedOutput,
  shownIn,
  touching,
  unknownTool,
} from "../calls.ts";
import { countOf, type Json, objectOf, objectsOf, stringOf, stringsIn, textOf } from "../fields.ts";

const INERT =
  /^(?:web_fetch|google_web_search|invoke_agent|save_memory|write_todos|ask_user|update_topic|complete_task|\w+_plan_mode)$/;
/** What stands before the text of a file that is shown in part. */
const PARTIAL =
  /^\s*(?:IMPORTANT:[^\n]*\n)?Status: Showing lines (\d{1,9})-(\d{1,9}) of[^\n]*\n(?:Action:[^\n]*\n)?(?:\n?--- FILE CONTENT[^\n]*\n)?/;
const TOO_LARGE = /^\s*(?:<tool_output_masked>|(?:Tool o|O)utput (?:was )?too large)/;
const SHELL_TRAILER =
  /^(?:(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*|Stderr: \(empty\))?$/;
const SHELL_FAILURE = /^(?:Exit Code: -?[1-9]|Signal: [1-9A-Z])/;
/** What follows the last line, itself cut short, of a result that was too long. */
export const CUT_NOTICE = "\n... [Tool output truncated to conserve memory";
/** Where the whole of such a result is kept. */
const SAVED_OUTPUT = /\/tool-outputs\/(?:[^/]+\/)?[^/]+\.txt$/;
const DISCOVERED_CONTEXT = "\n\n--- Newly Discovered Project Context ---";
const CONTEXT_START = /^--- Context from: (.{1,4096}) ---$/gm;

interface Answer {
  failed: boolean;
  text: string;
  /** An image or a PDF came with it. */
  isMedia: boolean;
}

/** Reads a string, a part, or a list of parts, any of which may wrap a function's response. */
export function answerOf(content: unknown, failed: boolean): Answer {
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

export function actionsOf(tool: string, args: Json, answer?: Answer): Action[] {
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
    case "read_file": {
      if (!answer || !path) return [{ kind: "touch", access: "opaque", path }];
      const [text = "", context = ""] = answer.text.split(DISCOVERED_CONTEXT, 2);
      const read = readAction(path, args, { ...answer, text });
      if (read.kind !== "read" || !SAVED_OUTPUT.test(path)) return [read, ...contextIn(context)];
      const saved = (read.lines ?? []).map((line) => line.text).join("\n");
      return [savedOutput(saved.replace(/^Output: /m, ""))];
    }
    case "read_many_files": {
      if (!answer) return [{ kind: "touch", access: "opaque" }];
      const paths = Array.from(
        answer.text.matchAll(/^--- (.{1,4096}) ---$/gm),
        ([, name = ""]) => name,
      );
      const files = paths.filter((name) => !/^(?:End of content$|FILE CONTENT)/.test(name));
      return [{ kind: "files", paths: files, result: { text: answer.text, status: "ok" } }];
    }
    case "activate_skill":
      return shownIn(answer?.text ?? "");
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

/** The files of instructions, such as `GEMINI.md`, in a text. What they import has no heading. */
export function contextIn(text: string): Action[] {
  const paths = Array.from(text.matchAll(CONTEXT_START), ([, path = ""]) => path);
  return [...paths.length > 0 ? [injected(paths, text)] : [], ...shownIn(text)];
}

function readAction(path: string, args: Json, { text, isMedia }: Answer): Action {
  if (isMedia || text.startsWith("Binary content")) return { kind: "read", path };
  if (text.startsWith("Cannot display content")) return { kind: "read", path, lines: [] };
  if (TOO_LARGE.test(text)) return { kind: "files", paths: [path], result: { text, status: "ok" } };
  const cut = text.lastIndexOf(CUT_NOTICE);
  const content = cut < 0 ? text : `${text.slice(0, cut)}... [truncated]`;
  const [header, from, to] = PARTIAL.exec(content) ?? [];
  if (header === undefined) {
    const first = countOf(args.start_line) || (countOf(args.offset) ?? 0) + 1;
    return { kind: "read", path, lines: numberLines(content, first) };
  }
  const first = Math.max(Number(from), 1);
  const count = Math.max(Number(to) - first + 1, 0);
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
