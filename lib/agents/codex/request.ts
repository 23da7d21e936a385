// A call of a rollout, cut down to what its result will need, and what the two then show.

import {
  type Action,
  type Call,
  isInert,
  type Result,
  type Script,
  touching,
  unknownTool,
} from "../calls.ts";
import { commandsInSource, INERT, lengthOf } from "./tools.ts";

export interface Request extends Omit<Call, "actions"> {
  scripts: Script[];
  /** The files of a patch, or an image. */
  paths: string[];
  /** The arguments of a tool that is not known, or the source of a script. */
  words: string;
  /** For `write_stdin`, the session of the running command. */
  process?: string;
  /** What a running command has printed so far. */
  printed?: string;
  /** It is replayed from a parent thread, and nothing says that this one was sent it. */
  isUnvouched: boolean;
}

export function sizeOf({ scripts, paths, words, printed = "" }: Request): number {
  return lengthOf(scripts) + paths.join().length + words.length + printed.length;
}

/** A call whose end is not in the transcript, or is too far away. */
export function giveUp(request: Request): Call {
  const { printed, tool, words } = request;
  const scripts = tool === "exec" ? commandsInSource(words) : request.scripts;
  const result: Result | undefined = printed === undefined
    ? undefined
    : { text: printed, status: "ok" };
  return { ...complete({ ...request, scripts }, result), provisional: true };
}

export function complete(request: Request, result?: Result): Call {
  const { tool, id, session, agent, timestamp, cwd, inherited, isUnvouched } = request;
  const sent: Result | undefined = result && isUnvouched
    ? { ...result, status: "unvouched" }
    : result;
  return { tool, id, session, agent, timestamp, cwd, inherited, actions: actionsOf(request, sent) };
}

function actionsOf({ tool, scripts, paths, words }: Request, result?: Result): Action[] {
  if (scripts.length > 0) return [{ kind: "shell", scripts, result }];
  if (tool === "apply_patch") {
    return result?.status === "ok" && /^Success/m.test(result.text) ? touching("write", paths) : [];
  }
  if (tool === "view_image") {
    if (!result) return touching("opaque", paths);
    return /^unable to/i.test(result.text) ? [] : paths.map((path) => ({ kind: "read", path }));
  }
  return isInert(tool, INERT) ? [] : [unknownTool(words, result?.text)];
}
