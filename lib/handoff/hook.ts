// `handoff hook`: logs one live call, at a cost that does not depend on the length of the log, or
// imports the transcript of an agent that has stopped.

import { type Call, idOf, type Speaker } from "../agents/calls.ts";
import { type Json, parseObject } from "../agents/fields.ts";
import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { MIB } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { existingFolder, LOG, LOSS_MARK, numberedRecordNames, recordNames } from "./folder.ts";
import { Resolver } from "./observed/credit/resolver.ts";
import { appendToLog } from "./observed/log/append.ts";
import { eventLine, hookLine, lossLine } from "./observed/log/encode.ts";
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
  const directory = existingFolder(host, options.dir);
  const event = parseObject(text);
  if (!event) {
    throw new WaybillError("malformed", "The hook's event is not a JSON object", {
      remedy: "Pass on what the host wrote to standard input",
    });
  }
  const adapter = await AGENTS[options.host].adapter();
  const stop = adapter.readStop?.(event);
  if (stop) {
    const { settle } = await import("./observed/import/settle.ts");
    if (await settle(host, directory, stop, options)) return;
  }
  const call = stop
    ? { ...stop, tool: "stop", id: "stop", actions: [] }
    : adapter.readHook?.(event, text);
  if (!call || !isWanted(call, event, options.agent)) return;
  const { events, agent } = await linesFor(host, directory, call, options.host);
  if (events) appendToLog(host, directory, events, false);
  // Even a subagent that read nothing must be known, or its parent's reads would count for it.
  else if (stop?.agent || !host.stat(join(directory, LOG))?.size) {
    appendToLog(host, directory, agent, false);
  }
}

/** What the log would say of a call, and of the agent that made it. */
async function linesFor(
  host: Host,
  directory: string,
  call: Call,
  hostName: AgentHost,
): Promise<{ events: string; agent: string }> {
  const hasText = call.actions.some(({ kind }) => kind !== "read" && kind !== "touch");
  const texts = hasText ? new (await import("./observed/credit/text.ts")).TextCredit() : undefined;
  // A read gives its own lines, so it loses little to a record that stands apart from the others.
  const names = (hasText ? recordNames : numberedRecordNames)(host, directory);
  const handoffs = readHandoffs(host, directory, names);
  const resolver = new Resolver(host, directory, handoffs, { isLive: true, texts });
  await resolver.preload(call);
  // A hook runs before the host shortens a result, so the transcript may later say less.
  const { stamp, effects } = resolver.resolve({ ...call, provisional: true }, hostName);
  const events = effects.map((effect) => eventLine(stamp, effect)).join("");
  return { events, agent: hookLine({ ...stamp, id: undefined }) };
}

function isWanted(speaker: Speaker, event: Json, agent: string | undefined): boolean {
  return agent === undefined || agent === idOf(speaker) ||
    (speaker.agent !== undefined && agent === event.agent_type);
}

/** Notes that a call was missed, so that the telemetry is partial, if the folder allows that. */
export function recordHookFailure(host: Host, dir: string): void {
  const directory = attempt(() => existingFolder(host, dir));
  if (directory instanceof WaybillError) return;
  const logged = attempt(() => appendToLog(host, directory, lossLine("failed_hook"), false));
  if (logged instanceof WaybillError) {
    attempt(() => host.append(join(directory, LOSS_MARK))[Symbol.dispose]());
  }
}
