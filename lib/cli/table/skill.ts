import { defineCommand, type Group, REPORT_FORMATS } from "../command.ts";

const PATH = {
  type: "path",
  positional: true,
  required: true,
  help: "A SKILL.md, subagent, command or MEMORY.md, or a folder of them",
} as const;

const BASELINE = {
  type: "path",
  label: "FILE",
  help:
    "The baseline (default: .evolveguard-baseline.json beside a file, waybill.lock in a folder)",
} as const;

const POLICY = {
  allowDrift: { type: "switch", help: "Exit 0 on drift, which is still reported" },
  allowNarrowing: { type: "switch", help: "Exit 0 when capabilities were only lost" },
  strict: { type: "switch", help: "Count notes, such as a changed script, as drift" },
} as const;

const record = defineCommand({
  name: "skill record",
  summary: "Accept what a skill, or a folder of skills, can do now",
  description: "Writes a baseline for a file, or one reproducible lock for a folder. Over an " +
    "existing one it prints the changes that it accepts, so review them first with skill check.",
  examples: [
    "waybill skill record .claude",
    "waybill skill record skills/bags/SKILL.md --fixtures fixtures.json",
  ],
  options: {
    path: PATH,
    fixtures: {
      type: "path",
      label: "FILE",
      help: "A JSON list of prompts and the tools that each expects (default: one for everything)",
    },
    baseline: BASELINE,
  },
  mcp: "all-tools",
  run: async (values, { host }) => (await import("../run/skill.ts")).record(host, values),
});

const check = defineCommand({
  name: "skill check",
  summary: "Say what a skill gained or lost since it was recorded",
  description: "Reads the skill without running it, and compares its grants, hosts, programs, " +
    "writes, secrets, installs and robot commands with the baseline. Exits 1 on drift.",
  examples: [
    "waybill skill check .claude --allow-narrowing",
    "waybill skill check skills/bags/SKILL.md --strict",
  ],
  options: {
    path: PATH,
    baseline: BASELINE,
    report: {
      type: "path",
      label: "FILE",
      notInMcp: true,
      help: "Write the report here (default for a file: ./evolveguard-report.json)",
    },
    ...POLICY,
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  run: async (values, { host }) => (await import("../run/skill.ts")).check(host, values),
});

const report = defineCommand({
  name: "skill report",
  summary: "Print a saved report again, with the same exit code",
  description:
    "Reads a report that skill check or evolveguard wrote. It does not look at the skill.",
  examples: ["waybill skill report", "waybill skill report drift.json --json"],
  options: {
    file: {
      type: "path",
      positional: true,
      help: "The report (default: ./evolveguard-report.json)",
    },
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).report(host, values),
});

const scan = defineCommand({
  name: "skill scan",
  summary: "List what a skill, or a folder of skills, can do",
  description: "Lists each capability with its strength, file and line. Nothing is run or written.",
  examples: ["waybill skill scan skills/bags/SKILL.md", "waybill skill scan . --json"],
  options: { path: PATH },
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).scan(host, values),
});

const diff = defineCommand({
  name: "skill diff",
  summary: "Compare two versions of a skill, or of a folder of skills",
  description: "Gives the same report as skill check, from two files or two folders and no " +
    "baseline. Nothing is written.",
  examples: [
    "waybill skill diff old/SKILL.md new/SKILL.md",
    "waybill skill diff ../main/skills skills",
  ],
  options: {
    old: { ...PATH, help: "The file or folder before the edit" },
    new: { ...PATH, help: "The file or folder after it" },
    ...POLICY,
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).diff(host, values),
});

export const SKILL: Group = {
  name: "skill",
  summary: "Did this edit give an agent skill new powers?",
  commands: [record, check, report, scan, diff],
};
