import type { Host } from "../../core/host.ts";
import { byCodePoint } from "../../core/order.ts";
import { dirname, join } from "../../core/paths.ts";
import { type Json, objectOf, objectsOf, stringOf, textOf } from "../fields.ts";
import type { LiveDetails, ShellEnd, Subagent } from "../live.ts";
import { recordsOf } from "../transcript.ts";

const ENVELOPE = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const TRAILER_LINE = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/;
const FINISHED_CALL = /^(?:success|error|cancelled)$/;

/** The result is text: `Output: …`, then lines such as `Exit Code: 3`, which 0 does not get. */
function shellEnd(_: Host, payload: Json): ShellEnd {
  const response = objectOf(payload.tool_response);
  const text = textOf(response.llmContent).replace(ENVELOPE, "");
  if (/^Command (?:moved to|is running in) background/.test(text)) {
    return { exit: "detached", output: "" };
  }
  if (/^Command was (?:automatically )?cancelled/.test(text)) {
    return { exit: "cut-short", output: text };
  }
  if (!text.startsWith("Output: ")) return { exit: "unknown", output: text };

  const lines = text.slice("Output: ".length).split("\n"), trailer = new Map<string, string>();
  // What the user was shown is the output alone, whose own last lines may look like a trailer.
  const shown = textOf(response.returnDisplay);
  const outputLines = text.startsWith(`Output: ${shown}\n`) ? shown.split("\n").length : 1;
  while (lines.length > outputLines) {
    const [, name, value = ""] = TRAILER_LINE.exec(lines.at(-1) ?? "") ?? [];
    if (name === undefined || trailer.has(name)) break;
    trailer.set(name, value);
    lines.pop();
  }
  return { exit: exitOf(trailer, "error" in response), output: lines.join("\n") };
}

function exitOf(trailer: ReadonlyMap<string, string>, failed: boolean): ShellEnd["exit"] {
  if (trailer.has("Signal") || trailer.has("Error")) return "cut-short";
  const code = trailer.get("Exit Code");
  if (code !== undefined) return /^\d+$/.test(code) ? Number(code) : "cut-short";
  // Only a whole trailer shows that the line with the code is absent, and was not cut off.
  return trailer.has("Process Group PGID") && !failed ? 0 : "unknown";
}

interface Recording {
  subagent: Subagent;
  /** Its latest call of `complete_task`. */
  completion?: Json;
}

function recordings(host: Host, payload: Json): Recording[] {
  const folder = join(dirname(textOf(payload.transcript_path)), textOf(payload.session_id));
  const names = host.stat(folder) ? host.list(folder).map(({ name }) => name) : [];
  return names.filter((name) => name.endsWith(".jsonl")).map((name) => {
    const transcript = join(folder, name);
    let prompt: string | undefined, completion: Json | undefined;
    for (const { json } of recordsOf(host, transcript)) {
      if (json?.type === "user") prompt ??= textOf(json.content);
      completion = objectsOf(json?.toolCalls).find(({ name }) => name === "complete_task") ??
        completion;
    }
    const id = name.replace(/\.jsonl$/, "");
    return { subagent: { id, key: prompt?.trim() ?? "", prompt, transcript }, completion };
  });
}

/** Those whose recording waits on a `complete_task` with the very arguments of this one. */
function stopping(host: Host, payload: Json): Subagent[] {
  const { result } = objectOf(payload.tool_input), args = JSON.stringify(payload.tool_input);
  const lastMessage = stringOf(result) ?? stringOf(objectOf(result).response) ?? args;
  const scheduledAt = ({ completion }: Recording): string => textOf(completion?.timestamp);
  return recordings(host, payload)
    .filter(({ completion }) =>
      completion && JSON.stringify(completion.args) === args &&
      !FINISHED_CALL.test(textOf(completion.status))
    )
    .sort((a, b) => byCodePoint(scheduledAt(a), scheduledAt(b)))
    .map(({ subagent, completion }) => ({
      ...subagent,
      lastMessage,
      attempt: `${subagent.id} ${completion?.id} ${completion?.timestamp}`,
    }));
}

export const GEMINI_DETAILS: LiveDetails = {
  shellEnd,
  // Every call that ran is followed by an event, so this one was denied.
  missingEnd: () => ({ exit: "never-ran", output: "" }),
  stopping,
  subagents: (host, payload) => recordings(host, payload).map(({ subagent }) => subagent),
};
