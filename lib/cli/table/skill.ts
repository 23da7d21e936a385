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

const EXCLUDE = {
  type: "text",
  label: "GLOB",
  many: true,
  help: "Leave paths of a folder out, written as in a .gitignore",
} as const;

const STRICTNESS = {
  failOn: {
    type: "text",
    label: "VERDICT",
    choices: ["drift", "review"],
    help: "The mildest verdict that exits 1 (default: drift)",
  },
  allowDrift: { type: "switch", help: "Exit 0 whatever the verdict, which is still reported" },
  allowNarrowing: { type: "switch", help: "Pass when capabilities were only lost" },
  strict: { type: "switch", help: "Fail on review, and count notes on changes as drift" },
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
      help: "A JSON list of prompts and the tools that each expects (default: those stored)",
    },
    baseline: BASELINE,
    exclude: { ...EXCLUDE, help: `${EXCLUDE.help} (default: those in the lock)` },
  },
  mcp: "all-tools",
  replaces: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).record(host, values),
});

const check = defineCommand({
  name: "skill check",
  summary: "Say what a skill gained or lost since it was recorded",
  description: "Reads the skill without running it, and compares its grants, hosts, programs, " +
    "writes, secrets, installs and robot commands with the baseline. The verdict is pass, " +
    "review (some lines need a reader) or drift, which exits 1.",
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
    exclude: EXCLUDE,
    ...STRICTNESS,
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
  options: { path: { ...PATH, help: `${PATH.help}, or a .zip or .tar.gz` }, exclude: EXCLUDE },
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).scan(host, values),
});

const diff = defineCommand({
  name: "skill diff",
  summary: "Compare two versions of a skill, or of a folder of skills",
  description: "Gives the same report as skill check, from two versions and no baseline. With " +
    "both texts at hand it also points at added lines that need a reader. With --base it reads " +
    "git's files itself, and the base's policy rules. Nothing is written.",
  examples: [
    "waybill skill diff --base origin/main",
    "waybill skill diff --base v1.0 --head v1.1 plugins --format markdown",
    "waybill skill diff old/SKILL.md new/SKILL.md",
    "waybill skill diff notes-1.0.zip notes-1.1.zip",
  ],
  options: {
    old: {
      type: "path",
      positional: true,
      help: "The file, folder, lock or archive before the edit. With --base, the same as --path",
    },
    new: { type: "path", positional: true, help: "The file, folder, lock or archive after it" },
    base: { type: "text", label: "REF", help: "Compare with this git revision" },
    head: { type: "text", label: "REF", help: "The revision to judge (default: the working tree)" },
    path: { type: "path", help: "With --base, the file or folder to compare (default: .)" },
    allowApproved: { type: "switch", help: "Exit 0 on gains that the newer lock approves" },
    exclude: EXCLUDE,
    ...STRICTNESS,
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/skill.ts")).diff(host, values),
});

const approve = defineCommand({
  name: "skill approve",
  summary: "Accept some gains of one skill or plugin, with a reason",
  description: "Puts the gains into the folder's lock with the reason, and leaves all other " +
    "drift standing. skill diff --base shows each gain with its approval beside it.",
  examples: [
    'waybill skill approve --skill notes --capability network.fetch:mirror.example --reason "Our mirror"',
    'waybill skill approve .claude --skill deploy --reason "Release week" --by ops --until 2031-06-30',
  ],
  options: {
    path: { type: "path", positional: true, help: "The folder that has the lock (default: .)" },
    skill: {
      type: "text",
      label: "NAME",
      required: true,
      help: "The skill or the unit of configuration, by its name or its path",
    },
    capability: {
      type: "text",
      label: "TOOL[:DETAIL]",
      many: true,
      help: "The gains to accept, as a glob (default: all of them, and its lines to read)",
    },
    reason: { type: "text", label: "TEXT", required: true, help: "Why the gain is needed" },
    by: { type: "text", label: "NAME", help: "Who approves it" },
    until: {
      type: "text",
      label: "DATE",
      help: "Its last day, as YYYY-MM-DD. Then it is drift again",
    },
    baseline: { ...BASELINE, help: "The lock (default: waybill.lock in the folder)" },
  },
  replaces: true,
  mcp: "all-tools",
  run: async (values, { host }) => (await import("../run/skill.ts")).approve(host, values),
});

export const SKILL: Group = {
  name: "skill",
  summary: "Did this edit give an agent skill new powers?",
  commands: [record, check, report, scan, diff, approve],
};
