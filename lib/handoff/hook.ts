// `handoff hook`: logs one live call, at a cost that does not depend on the length of the log, or
// imports the transcript of an agent that has stopped.

import { type Call, idOf, type Speaker, type Stop } from "../agents/calls.ts";
import { type Json, parseObject } from "../agents/fields.ts";
import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { MIB } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { existingFolder, LOG, LOSS_MARK, numberedRecordNames, recordNames } from "./folder.ts";
import { appendToLog } from "./observed/append.ts";
import { eventLine, hookLine, lossLine } from "./observed/events.ts";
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
  const adapter = await AGENTS[options.host].adapter(), stop = adapter.readStop?.(event);
  const call = stop ? undefined : adapter.readHook?.(event, text);
  if (stop && isWanted(stop, event, options.agent)) {
    await recordStop(host, directory, options, stop);
  }
  if (call && isWanted(call, event, options.agent)) {
    await recordCall(host, directory, options.host, call);
  }
}

async function recordStop(
  host: Host,
  directory: string,
  options: HookOptions,
  stop: Stop,
): Promise<void> {
  const { settle } = await import("./observed/settle.ts");
  const wanted = options.agent === undefined ? stop : { ...stop, withSubagents: undefined };
  if (await settle(host, directory, options.host, wanted) || stop.agent === undefined) return;
  // Even a subagent that read nothing must be known, or its parent's reads would count for it.
  appendToLog(host, directory, hookLine({ ...stop, host: options.host }), false);
}

async function recordCall(
  host: Host,
  directory: string,
  hostName: AgentHost,
  call: Call,
): Promise<void> {
  const hasText = call.actions.some(({ kind }) => kind !== "read" && kind !== "touch");
  const texts = hasText ? new (await import("./observed/credit_text.ts")).TextCredit() : undefined;
  // A read gives its own lines, so it loses little to a record that stands apart from the others.
  const names = (hasText ? recordNames : numberedRecordNames)(host, directory);
  const handoffs = readHandoffs(host, directory, names);
  const resolver = new Resolver(host, directory, handoffs, { isLive: true, texts });
  await resolver.preload(call);
  // A hook runs before the host shortens a result, so the transcript may later say less.
  const { stamp, effects } = resolver.resolve({ ...call, provisional: true }, hostName);
  const lines = effects.map((effect) => eventLine(stamp, effect)).join("");
  if (lines) appendToLog(host, directory, lines, false);
  else if (!host.stat(join(directory, LOG))?.size) {
    appendToLog(host, directory, hookLine({ ...stamp, id: undefined }), false);
  }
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
