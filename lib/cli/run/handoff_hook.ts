// Kept apart from the other handoff commands, so that a hook loads only what it needs.

import { AGENT_HOSTS, AGENTS } from "../../agents/registry.ts";
import type { Host } from "../../core/host.ts";
import { readAll } from "../../core/read.ts";
import {
  type HookOptions,
  MAX_EVENT_SIZE,
  recordHook,
  recordHookFailure,
} from "../../handoff/hook.ts";
import type { Outcome } from "../command.ts";

export async function hook(host: Host, options: HookOptions): Promise<Outcome> {
  const event = readAll(host.stdin, "standard input", MAX_EVENT_SIZE);
  await recordHook(host, options, new TextDecoder().decode(event));
  const { reply = "" } = AGENTS[options.host].handoffHook;
  return { exitCode: 0, data: reply ? {} : undefined, render: () => reply };
}

/** The words may not have parsed, so the folder and the host are picked out leniently. */
export function recover(host: Host, args: readonly string[]): string {
  const dir = args.find((word, at) =>
    !word.startsWith("-") && !["--host", "--agent", "--format"].includes(args[at - 1] ?? "")
  );
  if (dir) recordHookFailure(host, dir);
  const name = AGENT_HOSTS.find((name) => args.includes(name) || args.includes(`--host=${name}`));
  return (name && AGENTS[name].handoffHook.reply) ?? "";
}
