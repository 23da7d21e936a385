import type { Host } from "../../core/host.ts";
import { MIB } from "../../core/limits.ts";
import { basename } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { type Json, objectOf, parseObject, stringOf, textOf } from "../fields.ts";
import type { LiveDetails, PendingCall, ShellEnd, Subagent } from "../live.ts";
import { runningTasks } from "./live.ts";

const FAILURE_CODE = /^Exit code (\d+)(?:\n|$)/;
/** A summary quotes the command, which could hold these words too, before it gives the code. */
const SUMMARY_CODE = /exit code (\d+)[^"]{0,200}$/;
/** The host's own last line in the output file of a background job. */
const JOB_TRAILER = /\n\[(?:exited with code (\d+)|killed)\]\n*$/;
const TRAILER_SIZE = 64;

/** Success carries no code. It is 0, unless the host has excused a 1, as from `grep` or `diff`. */
function shellEnd(_: Host, payload: Json): ShellEnd {
  const command = stringOf(objectOf(payload.tool_input).command);
  if (payload.hook_event_name === "PostToolUseFailure") {
    const error = textOf(payload.error), code = FAILURE_CODE.exec(error)?.[1];
    const exit = code === undefined || payload.is_interrupt ? "cut-short" : Number(code);
    return { exit, output: error.replace(FAILURE_CODE, ""), command };
  }
  const response = objectOf(payload.tool_response);
  const output = textOf([response.stdout, response.stderr]);
  const outputFile = stringOf(response.backgroundOutputPath ?? response.persistedOutputPath);
  return { exit: exitOf(response), output, outputFile, command };
}

function exitOf(response: Json): ShellEnd["exit"] {
  if (response.backgroundTaskId) return "running";
  if (response.interrupted) return "cut-short";
  if (response.exitMeaning || response.returnCodeInterpretation) return 1;
  return typeof response.stdout === "string" ? 0 : "unknown";
}

/** No event announces the end of a subagent's background job, or of one that an agent killed. */
function missingEnd(host: Host, payload: Json, { outputFile }: PendingCall): ShellEnd {
  // Every call that ran is followed by an event, so this one was denied.
  if (outputFile === undefined) return { exit: "never-ran", output: "" };
  const isRunning = runningTasks(payload).some(({ id }) => basename(outputFile) === `${id}.output`);
  const trailer = !isRunning && JOB_TRAILER.exec(endOf(host, outputFile));
  if (!trailer) return { exit: "running", output: "", outputFile };
  const [, code] = trailer;
  return { exit: code === undefined ? "cut-short" : Number(code), output: "", outputFile };
}

function endOf(host: Host, file: string): string {
  if (!host.stat(file)) return "";
  using reader = host.open(file);
  reader.seek(Math.max(0, reader.info.size - TRAILER_SIZE));
  const end = new Uint8Array(TRAILER_SIZE);
  return new TextDecoder().decode(end.subarray(0, reader.read(end)));
}

function announcedEnds(text: string): Map<string, ShellEnd> {
  const ends = new Map<string, ShellEnd>();
  for (const notification of text.split("<task-notification>")) {
    const field = (name: string): string | undefined => {
      const start = notification.indexOf(`<${name}>`), end = notification.indexOf(`</${name}>`);
      return start < 0 || end < start
        ? undefined
        : notification.slice(start + name.length + 2, end);
    };
    const call = field("tool-use-id"), status = field("status");
    if (call === undefined || status === undefined) continue;
    const code = SUMMARY_CODE.exec(field("summary") ?? "")?.[1];
    const uncoded = status === "completed" ? "unknown" : "cut-short";
    const exit = code === undefined ? uncoded : Number(code);
    ends.set(call, { exit, output: "", outputFile: field("output-file") });
  }
  return ends;
}

/** The file beside a subagent's transcript names the call that started it. */
function subagentOf(host: Host, id: string, transcript: string): Subagent {
  const metaFile = transcript.replace(/(\.jsonl)?$/, ".meta.json");
  const meta = host.stat(metaFile) && parseObject(readText(host, metaFile, MIB));
  return { id, key: stringOf(meta?.toolUseId) ?? id, transcript };
}

function stopping(host: Host, payload: Json): Subagent[] {
  const id = stringOf(payload.agent_id), transcript = stringOf(payload.agent_transcript_path);
  if (id === undefined || transcript === undefined) return [];
  const lastMessage = stringOf(payload.last_assistant_message);
  return [{ ...subagentOf(host, id, transcript), lastMessage }];
}

function subagents(host: Host, payload: Json): Subagent[] {
  const folder = `${textOf(payload.transcript_path).replace(/\.jsonl$/, "")}/subagents`;
  return (host.stat(folder) ? host.list(folder) : []).flatMap(({ name }) => {
    const id = /^agent-(.+)\.jsonl$/.exec(name)?.[1];
    return id === undefined ? [] : subagentOf(host, id, `${folder}/${name}`);
  });
}

export const CLAUDE_CODE_DETAILS: LiveDetails = {
  shellEnd,
  missingEnd,
  announcedEnds,
  stopping,
  subagents,
};
