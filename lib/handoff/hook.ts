// `handoff hook`: logs one live call. Its cost does not depend on the length of the log.

import type { Call } from "../agents/calls.ts";
import { type Json, parseObject } from "../agents/fields.ts";
import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { MIB } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { existingFolder, LOG, numberedRecordNames, recordNames } from "./folder.ts";
import { appendToLog } from "./observed/append.ts";
import { eventLine, lossLine, sourceLine } from "./observed/events.ts";
import { Resolver } from "./observed/resolver.ts";
import { readHandoffs } from "./supplied/records.ts";

export const MAX_EVENT_SIZE = 64 * MIB;

/** Where a hook logs, and for whom. */
export interface HookOptions {
  /** The delegation folder. */
  dir: string;
  /** The host that calls the hook. */
  host: AgentHost;
  /** Keeps only the calls of the subagent with this id or type, or of this session's main agent. */
  agent?: string;
}

/**
 * Logs the call that a hook's event reports.
 *
 * @param text The JSON that the host wrote to standard input.
 * @throws Where it cannot. The caller then owes the log a `recordHookFailure`.
 */
export async function recordHook(host: Host, options: HookOptions, text: string): Promise<void> {
  const directory = existingFolder(host, options.dir), event = parseObject(text);
  if (!event) {
    throw new WaybillError("malformed", "The hook's event is not a JSON object", {
      remedy: "Pass on what the host wrote to standard input",
    });
  }
  const call = (await AGENTS[options.host].adapter()).readHook?.(event, text);
  if (!call || !isWanted(call, event, options.agent)) return;
  const hasText = call.actions.some(({ kind }) => kind !== "read" && kind !== "touch");
  const texts = hasText ? new (await import("./observed/credit_text.ts")).TextCredit() : undefined;
  // A read gives its own lines, so it loses little to a record that stands apart from the others.
  const names = (hasText ? recordNames : numberedRecordNames)(host, directory);
  const handoffs = readHandoffs(host, directory, names);
  const resolver = new Resolver(host, directory, handoffs, { isLive: true, texts });
  await resolver.preload(call);
  // A hook runs before the host shortens a result, so the transcript may later say less.
  const { stamp, effects } = resolver.resolve({ ...call, provisional: true }, options.host);
  const lines = effects.map((effect) => eventLine(stamp, effect)).join("");
  if (lines) appendToLog(host, directory, lines, false);
  else if (!host.stat(join(directory, LOG))?.size) {
    appendToLog(host, directory, sourceLine({ ...stamp, id: undefined }), false);
  }
}

function isWanted(call: Call, event: Json, agent: string | undefined): boolean {
  return agent === undefined || agent === (call.agent ?? call.session) ||
    (call.agent !== undefined && agent === event.agent_type);
}

/** Leaves an opaque event for a call that was missed, if the folder exists and can be written. */
export function recordHookFailure(host: Host, dir: string): void {
  attempt(() => appendToLog(host, existingFolder(host, dir), lossLine("failed_hook"), false));
}
