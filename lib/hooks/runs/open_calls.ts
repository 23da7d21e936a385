// The shell calls whose records have been begun, and await their end.

import type { PendingCall } from "../../agents/live.ts";
import type { Field } from "../../core/json.ts";
import type { Notes } from "../conversation.ts";

export interface OpenCall extends PendingCall {
  /** Names the folder of its open records. Unlike `call` on Gemini CLI, it is unique. */
  id: string;
  /** In milliseconds since the epoch. */
  began: number;
  /** The subagent that made it. */
  subagent?: string;
  command: string;
  /** What ran in its place, if another hook rewrote it. */
  rewritten?: string;
  /** Where it starts. */
  folder: string;
  /** The runs that it makes, and those of them that a later call has made since. */
  runs: string[];
  overtaken: string[];
  /** Set once the call has returned, and its command has gone on in the background. */
  background?: "running" | "detached";
}

function decodeCall(field: Field): OpenCall {
  const id = field.get("id");
  if (!/^[\w-]+$/.test(id.string())) throw id.invalid("must be a plain name");
  return {
    call: field.get("call").string(),
    id: id.string(),
    began: field.get("began").integer(),
    subagent: field.get("subagent").optional()?.string(),
    transcript: field.get("transcript").optional()?.string(),
    command: field.get("command").string(),
    rewritten: field.get("rewritten").optional()?.string(),
    folder: field.get("folder").string(),
    runs: field.get("runs").strings(),
    overtaken: field.get("overtaken").strings(),
    background: field.get("background").optional()?.oneOf(["running", "detached"]),
    outputFile: field.get("outputFile").optional()?.string(),
  };
}

/** The oldest first. */
export const OPEN_CALLS: Notes<OpenCall[]> = {
  file: "calls.json",
  decode: (field) => field?.items().map(decodeCall) ?? [],
};
