// One event of a host, and the reply to it.

import { type Json, parseObject, stringOf } from "../agents/fields.ts";
import type { Happening, Live } from "../agents/live.ts";
import { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { MIB } from "../core/limits.ts";
import { resolve } from "../core/paths.ts";
import { readAll } from "../core/read.ts";

export const MAX_PAYLOAD_SIZE = 64 * MIB;

export interface HookEvent {
  happening: Happening;
  session: string;
  /** Where the agent is. */
  cwd: string;
  /** Absent for the main agent, and for every agent of Gemini CLI. */
  subagent?: string;
  payload: Json;
}

/** Lines of text, in which users' text is quoted but not yet made printable. */
export interface Reply {
  /** Keeps the agent from stopping, and is what its model is told. */
  sendBack?: string[];
  /** For the user. */
  tell?: string[];
}

export function readEvent(host: Host, live: Live): HookEvent {
  const bytes = readAll(host.stdin, "standard input", MAX_PAYLOAD_SIZE);
  const payload = parseObject(new TextDecoder().decode(bytes));
  const session = stringOf(payload?.session_id), name = stringOf(payload?.hook_event_name);
  const happening = payload && name !== undefined && live.classify(payload);
  if (!payload || !happening || session === undefined) {
    throw new WaybillError("malformed", `The input is not an event of ${live.name}`, {
      remedy:
        "Check that --host names the host that calls the hook, and that its version is supported",
    });
  }
  const cwd = resolve(host.cwd(), stringOf(payload.cwd) ?? ".");
  return { happening, session, cwd, subagent: stringOf(payload.agent_id), payload };
}

/** Whether it is the start of a call that could change a file. */
export function isAction({ kind }: Happening): boolean {
  return ["edit", "shell-start", "delegate-start", "delegate-more"].includes(kind);
}
