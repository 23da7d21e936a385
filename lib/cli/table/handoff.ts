import { AGENT_HOSTS } from "../../agents/registry.ts";
import { defineCommand, type Group, REPORT_FORMATS } from "../command.ts";

const DIR = {
  type: "path",
  label: "DIR",
  positional: true,
  required: true,
  help: "The delegation folder",
} as const;

const ROOT = {
  type: "path",
  label: "DIR",
  help: "What paths are relative to (default: as recorded, else above workspace/, else here)",
} as const;

const HOOK_OPTIONS = {
  dir: DIR,
  host: {
    type: "text",
    label: "HOST",
    required: true,
    choices: AGENT_HOSTS,
    help: "The agent's host",
  },
  agent: {
    type: "text",
    label: "ID",
    help: "Keep only the calls of the subagent with this id or type",
  },
} as const;

const dispatch = defineCommand({
  name: "handoff dispatch",
  summary: "Record what a worker is given, before it starts",
  description: "Writes the next numbered, read-only record, with each input's digest. It is the " +
    "coordinator's command, and comes before the work: an input that was already claimed or read " +
    "is noted in the record, and the audit then reports a backfilled handoff.",
  examples: [
    'waybill handoff dispatch job --task review-limits --instructions "Check the limits." ' +
    "--input docs/limits.md --input log=run.log",
  ],
  options: {
    dir: DIR,
    task: { type: "text", label: "ID", required: true, help: "Names the task" },
    instructions: { type: "text", label: "TEXT", help: "What the worker is asked to do" },
    instructionsFile: { type: "path", label: "FILE", help: "The instructions, from a file" },
    input: {
      type: "path",
      label: "[REF=]PATH",
      many: true,
      help: "A file to supply, or a folder of them",
    },
    mustRead: {
      type: "path",
      label: "PATH[:RANGE]",
      many: true,
      help: "A file to supply that must be read, or its lines FIRST-LAST; it needs no attest",
    },
    from: { type: "text", label: "NODE", help: "Who delegates (default: from DIR)" },
    to: { type: "text", label: "DELEGATE", help: "Who works (default: from DIR)" },
    root: ROOT,
    allow: {
      type: "text",
      label: "GLOB",
      many: true,
      help: "Paths that the worker may read and cite without their being supplied",
    },
    final: { type: "switch", help: "Permit no follow-up" },
  },
  mcp: "always",
  run: async (values, { host }) => (await import("../run/handoff.ts")).dispatch(host, values),
});

const observe = defineCommand({
  name: "handoff observe",
  summary: "Import what a host's transcript shows was read",
  description: "Logs the paths and the line numbers that were delivered to the model, and never " +
    "their text. With --agent, it finds that subagent's transcript from its parent's or in a " +
    "folder, and no other agent's reads count. Importing a transcript twice adds nothing. Import " +
    "before the inputs are edited.",
  examples: [
    "waybill handoff observe job ~/.claude/projects --agent a1",
    "waybill handoff observe job rollout.jsonl --cwd ~/project",
  ],
  options: {
    dir: DIR,
    files: {
      type: "path",
      label: "FILE",
      positional: true,
      required: true,
      many: true,
      help: "A transcript, a folder of them, or an strace log",
    },
    host: {
      type: "text",
      label: "HOST",
      choices: [...AGENT_HOSTS, "strace"],
      help: "Who wrote it (default: detected)",
    },
    agent: {
      type: "text",
      label: "ID",
      help: "The worker: a subagent's id, type or task, or a session's id",
    },
    cwd: {
      type: "path",
      label: "DIR",
      help:
        "Where the agent ran, if the transcript names no folder of this machine (default: the root)",
    },
  },
  mcp: "all-tools",
  run: async (values, { host }) => (await import("../run/handoff.ts")).observe(host, values),
});

const hook = defineCommand({
  name: "handoff hook",
  summary: "Log one live tool call, from a host's hook",
  description: "Reads the host's event from standard input. When an agent stops, its transcript " +
    "replaces what was logged live. It always exits 0, since other codes block the agent; if it " +
    "fails, it says so on standard error, and leaves an opaque event where it can.",
  examples: ["waybill handoff hook job --host claude-code < event.json"],
  options: HOOK_OPTIONS,
  mcp: "never",
  run: async (values, { host }) => (await import("../run/handoff_hook.ts")).hook(host, values),
  recover: async (args, _, host) => (await import("../run/handoff_hook.ts")).recover(host, args),
});

const hookConfig = defineCommand({
  name: "handoff hook-config",
  summary: "Print the settings that make a host call the hook",
  description: "Prints JSON to merge into .claude/settings.json, .codex/hooks.json or " +
    ".gemini/settings.json. The host must find waybill on its PATH.",
  examples: ["waybill handoff hook-config job --host claude-code"],
  options: HOOK_OPTIONS,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/handoff.ts")).hookConfig(host, values),
});

const attest = defineCommand({
  name: "handoff attest",
  summary: "Claim how far one input was reviewed",
  description: "Adds or updates one entry in the worker's response, and keeps the rest of the " +
    "file. The entry is a claim, which the audit compares with what was supplied and observed.",
  examples: [
    'waybill handoff attest job --id r1 --input docs/limits.md --mode partial --scope "lines 45-130"',
  ],
  options: {
    dir: DIR,
    id: { type: "text", label: "ID", required: true, help: "Names the response, ID-response.md" },
    input: { type: "text", label: "REF", required: true, help: "The input's ref or path" },
    mode: {
      type: "text",
      label: "MODE",
      required: true,
      choices: ["full", "partial", "integrity_check_only", "reused_prior", "not_read"],
      help: "How far it was reviewed",
    },
    scope: {
      type: "text",
      label: "TEXT",
      help: "For partial: what was read; line ranges are checked",
    },
    reason: { type: "text", label: "TEXT", help: "For not_read: why" },
    hashVerified: {
      type: "boolean",
      label: "true|false",
      help: "For integrity_check_only: whether the digest held",
    },
    prior: {
      type: "text",
      label: "HANDOFF_ID",
      help: "For reused_prior: the handoff under which this version was reviewed",
    },
  },
  mcp: "always",
  run: async (values, { host }) => (await import("../run/handoff.ts")).attest(host, values),
});

const audit = defineCommand({
  name: "handoff audit",
  summary: "Compare what was supplied, observed and claimed",
  description:
    "Exits 0 when there is no gap, 1 when there is one, and 2 when there is no handoff, " +
    "no response yet, or a file that cannot be parsed. Without telemetry, claims of reading are " +
    "not checked, and the verdict says so.",
  examples: ["waybill handoff audit job --strict"],
  options: {
    dir: DIR,
    root: ROOT,
    strict: { type: "switch", help: "Make notices gaps, and require whole telemetry" },
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/handoff.ts")).audit(host, values),
});

export const HANDOFF: Group = {
  name: "handoff",
  summary: "Was the delegate given this file, did it read it, and what does it claim?",
  commands: [dispatch, observe, hook, hookConfig, attest, audit],
};
