import { AGENT_HOSTS } from "../../agents/registry.ts";
import { type Command, defineCommand } from "../command.ts";

export const HOOK: Command = defineCommand({
  name: "hook",
  summary: "Answer one event of an agent host, which `init --host` sets up to call this",
  description: "Reads the event on standard input. Records the project's runs and delegations as " +
    "they happen, and sends an agent back that stops with its tests or its reading undone. It " +
    "always exits 0; `waybill status` shows where it failed.",
  examples: ["waybill hook --host claude-code"],
  options: {
    host: {
      type: "text",
      label: "HOST",
      required: true,
      choices: AGENT_HOSTS,
      help: "The host that calls it",
    },
  },
  mcp: "never",
  run: async (values, { host }) => (await import("../run/hook.ts")).runHook(host, values.host),
  recover: async (args, error, host) => (await import("../run/hook.ts")).recover(host, args, error),
});
