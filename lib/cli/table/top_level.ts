import { type Command, defineCommand, REPORT_FORMATS } from "../command.ts";
import { COVERAGE, JUDGING } from "./evidence.ts";
import { PROJECT, RUN } from "./project.ts";

const verify = defineCommand({
  name: "verify",
  summary: "Judge every record, skill baseline and delegation folder at once",
  description: "Finds every evidence record, skill baseline or lock, and delegation folder below " +
    "the paths, or in a pack. Judges each as its own command would, and exits with the worst " +
    "result. Finding nothing is exit 2. It searches .waybill only when that is named.",
  examples: [
    "waybill verify",
    "waybill verify --format html --output report.html",
    "waybill verify run1.tar.gz --workspace . --allowed-signers allowed_signers",
    "waybill verify run1.tar.gz --only produced --map install=/opt/acme",
  ],
  options: {
    paths: {
      type: "path",
      label: "PATH",
      positional: true,
      many: true,
      help: "A folder to search, a baseline or lock, or a pack (default: the current folder)",
    },
    ...JUDGING,
    workspace: {
      ...JUDGING.workspace,
      help: "The tree to compare records with, and the root of a pack's handoffs",
    },
    expect: {
      ...JUDGING.expect,
      help: "Accept only the record with this record_digest, and the builds that it follows",
    },
    ...COVERAGE,
    strict: { type: "switch", help: "Judge skills and handoffs as their own --strict does" },
    failOn: {
      type: "text",
      label: "VERDICT",
      choices: ["drift", "review"],
      help: "The mildest verdict on skills that counts as a difference",
    },
    allowNarrowing: { type: "switch", help: "Let skills hold that only lost capabilities" },
    allowedSigners: {
      type: "path",
      label: "FILE",
      help: "Accept only packs signed by a key in this allowed_signers file",
    },
  },
  formats: REPORT_FORMATS,
  outputFlag: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/verify.ts")).runVerify(host, values),
});

const pack = defineCommand({
  name: "pack",
  summary: "Put records and delegation folders into one reproducible archive",
  description: "Writes a .tar.gz with every finished evidence record and every delegation folder " +
    "below the paths, and an index of their digests. The same input gives the same bytes. Sign " +
    "it with `ssh-keygen -Y sign -n waybill -f KEY FILE`.",
  examples: [
    "waybill pack --run test --output run.tar.gz",
    "waybill pack evidence/run1 --output run1.tar.gz",
  ],
  options: {
    paths: {
      type: "path",
      label: "PATH",
      positional: true,
      many: true,
      help: "A record, a delegation folder, or a folder to search for them",
    },
    run: { ...RUN, help: `${RUN.help}, with the build that it follows` },
    output: { type: "path", label: "FILE", required: true, help: "The .tar.gz to write" },
  },
  replaces: true,
  mcp: "always",
  run: async (values, { host }) => (await import("../run/pack.ts")).runPack(host, values),
});

const mcp = defineCommand({
  name: "mcp",
  summary: "Offer these commands to an agent, as an MCP server",
  description: "Speaks the Model Context Protocol on standard input and output. Without " +
    "--all-tools it offers no tool with which an agent could approve its own drift or write " +
    "telemetry.",
  examples: ["waybill mcp"],
  options: {
    allTools: {
      type: "switch",
      help: "Also offer the tools that approve drift, write telemetry or remove records",
    },
  },
  mcp: "never",
  run: async ({ allTools = false }, context) =>
    (await import("../mcp/server.ts")).serve(context, allTools),
});

const completions = defineCommand({
  name: "completions",
  summary: "Print a shell's completion script",
  description: "Prints a script that completes commands, flags and their values.",
  examples: ["source <(waybill completions bash)", "waybill completions fish | source"],
  options: {
    shell: {
      type: "text",
      positional: true,
      required: true,
      choices: ["bash", "zsh", "fish"],
      help: "The shell",
    },
  },
  mcp: "never",
  readOnly: true,
  run: async ({ shell }) => {
    const script = (await import("../completions.ts")).completionScript(shell);
    return { exitCode: 0, data: { shell, script }, render: () => script };
  },
});

export const TOP_LEVEL: readonly Command[] = [...PROJECT, verify, pack, mcp, completions];
