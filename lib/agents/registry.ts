// The agent hosts. To add one, give it a folder beside this file and a row below.

import type { Adapter } from "./calls.ts";
import type { Live } from "./live.ts";

/** Every command loads the rows, so what is more than a fact is imported on demand. */
interface Agent {
  adapter(): Promise<Adapter>;
  live(): Promise<Live>;
  handoffHook: {
    /** What calls `handoff hook`. */
    events: string[];
    /** The matcher of the events that concern a tool. */
    anyTool: string;
    /** In the host's own unit. */
    timeout: number;
    /** What the hook must print. */
    reply?: string;
  };
}

/** The hosts that have hooks. */
export type AgentHost = "claude-code" | "codex" | "gemini";

export const AGENTS: Record<AgentHost, Agent> = {
  "claude-code": {
    adapter: async () => (await import("./claude_code/adapter.ts")).CLAUDE_CODE,
    live: async () => (await import("./claude_code/live.ts")).CLAUDE_CODE_LIVE,
    handoffHook: {
      events: [
        "PostToolUse",
        "PostToolUseFailure",
        "InstructionsLoaded",
        "SubagentStop",
        "Stop",
        "SessionEnd",
      ],
      anyTool: "*",
      timeout: 10,
    },
  },
  codex: {
    adapter: async () => (await import("./codex/adapter.ts")).CODEX,
    live: async () => (await import("./codex/live.ts")).CODEX_LIVE,
    handoffHook: { events: ["PostToolUse", "SubagentStop", "Stop"], anyTool: "*", timeout: 10 },
  },
  gemini: {
    adapter: async () => (await import("./gemini/adapter.ts")).GEMINI,
    live: async () => (await import("./gemini/live.ts")).GEMINI_LIVE,
    handoffHook: {
      events: ["AfterTool", "AfterAgent", "SessionEnd"],
      anyTool: ".*",
      timeout: 10_000,
      reply: "{}\n",
    },
  },
};

export const AGENT_HOSTS = Object.keys(AGENTS) as AgentHost[];
