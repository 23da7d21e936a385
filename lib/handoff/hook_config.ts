// `handoff hook-config`: the settings that make a host call `handoff hook`.

import { AGENTS } from "../agents/registry.ts";
import { shellWord } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { resolve } from "../core/paths.ts";
import type { HookOptions } from "./hook.ts";

/** A snippet to merge into a host's settings. */
export interface HookConfig {
  /** By the name of the host's event. */
  hooks: Record<
    string,
    { matcher: string; hooks: { type: "command"; command: string; timeout: number }[] }[]
  >;
}

/** The folder is made absolute, since a hook runs wherever the agent has gone. */
export function hookConfig(host: Host, options: HookOptions): HookConfig {
  const { events, anyTool, timeout } = AGENTS[options.host].handoffHook;
  const directory = resolve(host.cwd(), options.dir);
  const words = ["waybill", "handoff", "hook", directory, "--host", options.host];
  if (options.agent !== undefined) words.push("--agent", options.agent);
  const command = words.map(shellWord).join(" ");
  return {
    hooks: Object.fromEntries(
      events.map((event) => [event, [{
        matcher: event.includes("Tool") ? anyTool : "*",
        hooks: [{ type: "command", command, timeout }],
      }]]),
    ),
  };
}
