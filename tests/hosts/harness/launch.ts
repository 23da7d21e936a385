// How each host is started: without a terminal, with a dummy key, and with no telemetry or updates.

import { type HostName, MODULES } from "./install.ts";

export interface Launch {
  /** The project's folder. */
  cwd: string;
  prompt: string;
  /** MCP servers by name. */
  mcp: Record<string, { command: string; args: string[] }>;
  /** More user settings: an object, or TOML for Codex. */
  settings?: Record<string, unknown> | string;
}

interface Start {
  command: string[];
  env: Record<string, string>;
  /** To write first, relative to the home folder. An object is written as JSON. */
  files: Record<string, unknown>;
}

interface Launcher {
  /** Where transcripts lie, relative to the home folder. */
  transcripts: RegExp;
  /** The project's file of hooks, and every event that may be registered in it. */
  hookFile: string;
  events: string[];
  start(launch: Launch, modelUrl: string): Start;
}

const COMMON_EVENTS = [
  ...["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"],
  ...["SubagentStart", "SubagentStop", "Stop", "SessionEnd"],
];

const claudeCode: Launcher = {
  transcripts: /^\.claude\/projects\/.*\.jsonl$/,
  hookFile: ".claude/settings.json",
  events: [...COMMON_EVENTS, "PostToolUseFailure", "PostToolBatch", "InstructionsLoaded"],
  start({ prompt, mcp, settings }, modelUrl) {
    const cpu = Deno.build.arch === "aarch64" ? "arm64" : "x64";
    const tools = ["Bash", "Read", "Edit", "Write", "Grep", "Glob", "Agent", "Skill"];
    const allow = [...tools, ...Object.keys(mcp).map((name) => `mcp__${name}`)];
    return {
      command: [
        `${MODULES}/@anthropic-ai/claude-code-linux-${cpu}/claude`,
        ...["-p", prompt, "--mcp-config", JSON.stringify({ mcpServers: mcp })],
        ...["--permission-mode", "default"],
      ],
      env: {
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_TELEMETRY: "1",
      },
      files: { ".claude/settings.json": { permissions: { allow }, ...settings as object } },
    };
  },
};

const codex: Launcher = {
  transcripts: /^\.codex\/sessions\/.*\.jsonl$/,
  hookFile: ".codex/hooks.json",
  events: COMMON_EVENTS,
  start({ cwd, prompt, mcp, settings = "" }, modelUrl) {
    const table = (name: string, values: object) => [
      `[${name}]`,
      ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ];
    const provider = { name: "scripted", base_url: `${modelUrl}/v1`, env_key: "SCRIPTED_KEY" };
    const config = [
      'model_provider = "scripted"',
      "check_for_update_on_startup = false",
      settings,
      ...table("analytics", { enabled: false }),
      ...table("feedback", { enabled: false }),
      ...table("model_providers.scripted", { ...provider, wire_api: "responses" }),
      ...table(`projects.${JSON.stringify(cwd)}`, { trust_level: "trusted" }),
      ...Object.entries(mcp).flatMap(([name, server]) => table(`mcp_servers.${name}`, server)),
    ];
    // A person trusts a project's hooks with /hooks. This flag is Codex's stand-in for automation.
    const flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust"];
    return {
      command: ["node", `${MODULES}/@openai/codex/bin/codex.js`, "exec", ...flags, prompt],
      env: { SCRIPTED_KEY: "dummy" },
      files: { ".codex/config.toml": `${config.join("\n")}\n` },
    };
  },
};

const gemini: Launcher = {
  transcripts: /^\.gemini\/tmp\/[^/]+\/chats\/.*\.jsonl?$/,
  hookFile: ".gemini/settings.json",
  events: ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"],
  start: ({ cwd, prompt, mcp, settings }, modelUrl) => ({
    command: ["node", `${MODULES}/@google/gemini-cli/bundle/gemini.js`, "--yolo", "-p", prompt],
    env: {
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_API_KEY: "dummy",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    files: {
      ".gemini/trustedFolders.json": { [cwd]: "TRUST_FOLDER" },
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        mcpServers: mcp,
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        telemetry: { enabled: false },
        ...settings as object,
      },
    },
  }),
};

export const LAUNCHERS: Record<HostName, Launcher> = { "claude-code": claudeCode, codex, gemini };
