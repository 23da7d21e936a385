import { defineCommand, type Group } from "../command.ts";
import { RECORD_KEEPING, RUN } from "./project.ts";

const RECORD = {
  type: "path",
  label: "DIR",
  positional: true,
  help: "The record's folder",
} as const;

/** The options of every command that judges a record. */
export const JUDGING = {
  workspace: {
    type: "path",
    label: "DIR",
    help: "The workspace to compare with (default: the recorded one)",
  },
  expect: { type: "text", label: "DIGEST", help: "Accept only the record with this record_digest" },
  only: {
    type: "text",
    label: "SECTION",
    many: true,
    choices: ["files", "environment", "produced"],
    help: "Judge this section, and name the others as not judged",
  },
  map: {
    type: "text",
    label: "FROM=TO",
    many: true,
    help: "Judge the recorded folder FROM, and nothing else, at the local folder TO",
  },
} as const;

/** The options that say which packages must have run a test. */
export const COVERAGE = {
  packages: {
    type: "text",
    label: "NAME",
    many: true,
    greedy: true,
    help: "Packages that must each have run a test; give paths before this flag",
  },
  allPackages: { type: "switch", help: "Every watched package must have run a test" },
} as const;

const begin = defineCommand({
  name: "evidence begin",
  summary: "Snapshot a workspace before a command runs",
  description: "Hashes the watched paths, notes the ROS settings in waybill's own environment, " +
    "and writes an open record. waybill never runs the command: run it next, then finish the record. " +
    "Name a run of waybill.json, or else give --output, --scope and --command.",
  examples: [
    "waybill evidence begin test",
    'waybill evidence begin --output evidence/run1 --scope "arm limits" --command "colcon test"',
    "waybill evidence begin --preset ros --follows evidence/build1 --output evidence/test1 " +
    '--scope arm --command "colcon test"',
  ],
  options: {
    run: {
      type: "text",
      positional: true,
      help: "A run of waybill.json, whose keys stand in for the flags that are not given",
    },
    output: {
      type: "path",
      label: "DIR",
      help: "A new folder for the record, outside the watched paths",
    },
    scope: { type: "text", label: "TEXT", help: "What the run is meant to show" },
    command: { type: "text", label: "TEXT", help: "The command that you will run" },
    workspace: { type: "path", label: "DIR", help: "The workspace (default: the current folder)" },
    watch: {
      type: "path",
      label: "PATH",
      many: true,
      help: "A path in the workspace to snapshot (default: src)",
    },
    preset: {
      type: "text",
      label: "NAME",
      choices: ["ros"],
      help: "Record links, be portable, skip caches, and watch more settings",
    },
    exclude: { type: "text", label: "GLOB", many: true, help: "Leave out, as .gitignore would" },
    links: {
      type: "text",
      label: "MODE",
      choices: ["record"],
      help: "Record every link and hash what it leads to, even outside the workspace",
    },
    portable: { type: "switch", help: "Let a clone under another path or umask match" },
    env: {
      type: "text",
      label: "KEY",
      many: true,
      help: "One more variable to compare; stored as a hash if it looks secret",
    },
    git: { type: "switch", help: "Store each git checkout's commit, and whether it was modified" },
    gitignore: { type: "switch", help: "Leave out the untracked files that git ignores" },
    follows: { type: "path", label: "RECORD", help: "The record of the build that this run tests" },
    produced: {
      type: "path",
      label: "PATH",
      many: true,
      help: "An output, such as install: hashed at finish, and compared from then on",
    },
    testResults: {
      type: "path",
      label: "DIR",
      many: true,
      help: "Where the run will write JUnit and CTest results, for finish to count; usually build",
    },
  },
  jsonWhenPiped: true,
  mcp: "always",
  run: async (values, { host }) => (await import("../run/evidence.ts")).begin(host, values),
});

const finish = defineCommand({
  name: "evidence finish",
  summary: "Snapshot again, and store the command's log and declared result",
  description: "Closes an open record, once. Give --exit-code and --log, or --outcome if the " +
    "command did not exit. The exit code is stored as a claim, and never changes the verdict. " +
    "Without DIR it closes the open record of a named run, and --log is optional.",
  examples: [
    "waybill evidence finish --exit-code 0",
    "waybill evidence finish evidence/run1 --exit-code 0 --log test.log --test-results build",
    "waybill evidence finish evidence/run1 --outcome timeout",
  ],
  options: {
    record: RECORD,
    run: { ...RUN, help: "The run of waybill.json to finish, where several are open" },
    exitCode: { type: "integer", label: "CODE", range: [0, 255], help: "The command's exit code" },
    outcome: {
      type: "text",
      label: "OUTCOME",
      choices: ["timeout", "unavailable"],
      help: "Why there is no exit code",
    },
    log: {
      type: "path",
      label: "FILE",
      help: "The command's output, at most 16 MiB; - reads standard input",
    },
    logTail: { type: "switch", help: "Store the last 16 MiB of a longer log" },
    testResults: {
      type: "path",
      label: "DIR",
      many: true,
      help:
        "Count the JUnit and CTest results written here since begin (default: what begin was given)",
    },
  },
  jsonWhenPiped: true,
  mcp: "always",
  run: async (values, { host }) => (await import("../run/evidence.ts")).finish(host, values),
});

const inspect = defineCommand({
  name: "evidence inspect",
  summary: "Say whether a record still applies",
  description: "Hashes the watched paths again, and compares them and waybill's own environment " +
    "with the record. Consistent means that nothing differs, not that the command went well.",
  examples: [
    "waybill evidence inspect evidence/run1 --workspace ~/clone",
    "waybill evidence inspect evidence/build1 --only produced --map install=/opt/acme",
  ],
  options: { record: RECORD, run: RUN, ...JUDGING },
  jsonWhenPiped: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/evidence.ts")).inspect(host, values),
});

const tests = defineCommand({
  name: "evidence tests",
  summary: "Say whether tests really ran, and still apply",
  description: "Inspects a record finished with --test-results. Exits 0 when tests ran and none " +
    "failed, and 1 when one failed. Exits 2 when none ran, the run was cut short, a result " +
    "file is unreadable, the build is stale or the record is not consistent.",
  examples: [
    "waybill evidence tests",
    "waybill evidence tests evidence/run1 --packages arm_driver arm_limits",
  ],
  options: {
    record: {
      ...RECORD,
      help: "The record's folder, or a pack (default: the one run that reads results)",
    },
    run: RUN,
    ...COVERAGE,
    ...JUDGING,
  },
  jsonWhenPiped: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/evidence.ts")).tests(host, values),
});

const exportRecord = defineCommand({
  name: "evidence export",
  summary: "Print a record as an in-toto Statement, or its commits for vcstool",
  description: "Prints an unsigned in-toto Statement v1 with the link predicate. The files at " +
    "begin are its materials, and those at finish its subjects. With --format repos, it prints the commits that " +
    "begin --git stored, for vcs import. The workspace is not looked at.",
  examples: [
    "waybill evidence export evidence/run1 > run1.intoto.json",
    "waybill evidence export --run test --format repos > tested.repos",
  ],
  options: {
    record: RECORD,
    run: RUN,
    format: {
      type: "text",
      label: "FORMAT",
      choices: ["text", "json", "repos"],
      help: "What to print",
    },
  },
  jsonWhenPiped: true,
  mcp: "always",
  readOnly: true,
  run: async (values, { host }) => (await import("../run/evidence.ts")).exportRecord(host, values),
});

export const EVIDENCE: Group = {
  name: "evidence",
  summary: 'Does "I ran the tests" still apply to this workspace?',
  commands: [begin, finish, inspect, tests, ...RECORD_KEEPING, exportRecord],
  reportOf: async (error) => (await import("../../evidence/judge/report.ts")).refused(error),
};
