// The commands that work on a project, which is a folder with a `waybill.json`.

import { AGENT_HOSTS } from "../../agents/registry.ts";
import { type Command, defineCommand, REPORT_FORMATS } from "../command.ts";

export const RUN = {
  type: "text",
  label: "NAME",
  help: "A run of waybill.json: its newest record that applies, else its newest finished one",
} as const;

const init = defineCommand({
  name: "init",
  summary: "Write a waybill.json for this folder, and install an agent host's hooks",
  description: "Looks for a colcon workspace, a CMake or pytest project, and skills or plugins, " +
    "and writes waybill.json for what it finds. One that exists is never overwritten. With " +
    "--host, that host's test runs and delegations are then recorded as they happen.",
  examples: ["waybill init", "waybill init --host claude-code"],
  options: {
    host: {
      type: "text",
      label: "HOST",
      many: true,
      choices: AGENT_HOSTS,
      help: "Merge waybill's hooks into this agent host's project settings",
    },
    remove: { type: "switch", help: "Take that host's hooks out again" },
  },
  // An agent could take out the hooks that send it back.
  mcp: "never",
  run: async (values, { host }) => (await import("../run/init.ts")).runInit(host, values),
});

const status = defineCommand({
  name: "status",
  summary: "Say where the project stands, and what to type next",
  description: "Judges each run of waybill.json, the project's skills, recent delegations and " +
    "the hooks. A run holds if a record applies to the files as they are, its declared exit " +
    "code is 0 and its test results agree. It differs if the files moved on or the run failed, " +
    "and is incomplete if it never ran.",
  examples: ["waybill status", "waybill status --format html --output status.html"],
  options: {},
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (_values, { host }) => (await import("../run/status.ts")).runStatus(host),
});

const list = defineCommand({
  name: "evidence list",
  summary: "List the records of the named runs",
  description: "Prints a line for each record under .waybill: whether it applies to the files as " +
    "they are, its age, its commits and its test counts. Exits 2 if one cannot be read.",
  examples: ["waybill evidence list --run test"],
  options: { run: { ...RUN, help: "List only this run's records" } },
  jsonWhenPiped: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/records.ts")).runList(host, values),
});

const COMPARED = { type: "path", positional: true, required: true } as const;

const diff = defineCommand({
  name: "evidence diff",
  summary: "Compare the tests, commits, files and settings of two records",
  description: "Compares two finished records, without looking at the workspace. Exits 1 if a " +
    "test is newly failed, newly skipped or has vanished.",
  examples: [
    "waybill evidence diff test-3 test-4",
    "waybill evidence diff evidence/run1 evidence/run2",
  ],
  options: {
    old: { ...COMPARED, help: "The earlier record: its folder, or a name such as test-3" },
    new: { ...COMPARED, help: "The later one" },
  },
  jsonWhenPiped: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/records.ts")).runDiff(host, values),
});

const prune = defineCommand({
  name: "evidence prune",
  summary: "Remove old records of the named runs",
  description:
    "Removes old records under .waybill, and nothing else. It keeps each run's newest, " +
    "those that apply to the files as they are, those that a kept one follows, and those that " +
    "it cannot read.",
  examples: ["waybill evidence prune --keep 3 --dry-run"],
  options: {
    keep: {
      type: "integer",
      label: "N",
      help: "Keep each run's N newest finished records (default: 10)",
    },
    dryRun: { type: "switch", help: "Say what would be removed, and remove nothing" },
  },
  jsonWhenPiped: true,
  mcp: "all-tools",
  replaces: true,
  run: async (values, { host }) => (await import("../run/records.ts")).runPrune(host, values),
});

export const PROJECT: readonly Command[] = [init, status];

/** They belong to the group `evidence`. */
export const RECORD_KEEPING: readonly Command[] = [list, diff, prune];
