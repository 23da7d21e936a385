// Writes waybill.schema.json, the JSON Schema of waybill.json, from the command table:
// tools/task schema

import type { Options } from "../lib/cli/command.ts";
import { schemaOf } from "../lib/cli/mcp/tools.ts";
import { COMMANDS } from "../lib/cli/table.ts";
import { formatJson } from "../lib/core/json.ts";
import { PROJECT_VERSION } from "../lib/core/project_file.ts";
import { ONE_OFF_FLAGS, RUN_NAME } from "../lib/project/run_settings.ts";
import { DEFAULT_SEND_BACK, MAX_RUNS, MAX_SEND_BACK } from "../lib/project/settings.ts";
import { POLICY_KEYS } from "../lib/skills/drift/policy.ts";
import { ROOT, run } from "./common.ts";

export const SCHEMA_PATH = `${ROOT}/waybill.schema.json`;

/** Where a key means something else than its flag. */
const RUN_HELP: Readonly<Record<string, string>> = {
  workspace: "The workspace (default: the folder of this file)",
  scope: "What the run is meant to show (default: its name)",
  follows: "The name of the build run that this run tests",
  log: "The file that the command's output goes to",
};

const CAPABILITIES = { type: "text", many: true } as const;

const POLICY_ONLY: Options = {
  allow: { ...CAPABILITIES, help: "TOOL[:DETAIL] globs. Such a gain is a note, and no drift" },
  deny: {
    ...CAPABILITIES,
    help: "TOOL[:DETAIL] globs. Such a capability is drift, even if the lock has it",
  },
};

const GATE: Options = {
  tests: { type: "text", help: "The run that must hold when an agent that changed files stops" },
  sendBack: {
    type: "integer",
    range: [0, MAX_SEND_BACK],
    help: `How often in one turn an agent is sent back (default: ${DEFAULT_SEND_BACK})`,
  },
  mustRead: {
    type: "text",
    many: true,
    help: "Globs for the files that a subagent must read if its prompt names them",
  },
};

/** Of two flags with one name, that of the earlier command counts. */
function flagsOf(...commands: string[]): Options {
  const all = commands.flatMap((name) =>
    Object.entries(COMMANDS.find((one) => one.name === name)?.options ?? {})
  );
  return Object.fromEntries(
    all.filter(([key], at) => all.findIndex(([other]) => other === key) === at),
  );
}

function object(
  description: string,
  options: Options,
  wanted: (key: string) => boolean = () => true,
): object {
  const properties = Object.entries(options).filter(([key]) => wanted(key))
    .map(([key, option]) => [key, schemaOf(option)]);
  return {
    description,
    type: "object",
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}

export function projectSchema(): object {
  const flags = flagsOf("evidence begin", "evidence finish", "evidence inspect", "evidence tests");
  const keys = Object.fromEntries(
    Object.entries(flags).map((
      [key, option],
    ) => [key, { ...option, help: RUN_HELP[key] ?? option.help }]),
  );
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "waybill.json",
    type: "object",
    required: ["version"],
    additionalProperties: false,
    properties: {
      $schema: { type: "string" },
      version: { const: PROJECT_VERSION },
      runs: {
        description: "The named runs",
        type: "object",
        maxProperties: MAX_RUNS,
        propertyNames: { pattern: RUN_NAME.source },
        additionalProperties: {
          ...object(
            "The flags that this run saves typing",
            keys,
            (key) => !ONE_OFF_FLAGS.includes(key),
          ),
          required: ["command"],
        },
      },
      skills: object(
        "The policy for changes to skills",
        { ...flagsOf("skill check"), ...POLICY_ONLY },
        (key) => POLICY_KEYS.some((known) => known === key),
      ),
      gate: object("When an agent is sent back to its work", GATE),
    },
  };
}

if (import.meta.main) {
  Deno.writeTextFileSync(SCHEMA_PATH, formatJson(projectSchema()));
  run([Deno.execPath(), "fmt", SCHEMA_PATH]);
}
