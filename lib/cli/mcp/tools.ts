// The command table as MCP tools.

import { asWaybillError, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Command, Option, Options, Outcome } from "../command.ts";
import { COMMANDS } from "../table.ts";
import { checkValues } from "../values.ts";

type Json = Record<string, unknown>;

const SERVER_ENVIRONMENT = "It sees the environment of the MCP server, not of your shell: ROS " +
  "settings that you sourced are not seen, and may be reported as differences.";

/** The tools on offer, by name, in the table's order. */
export function offeredTools(all: boolean): Map<string, Command> {
  const offered = COMMANDS.filter(({ mcp }) => mcp === "always" || (all && mcp === "all-tools"));
  return new Map(offered.map((command) => [command.name.replace(/[ -]/g, "_"), command]));
}

function inputsOf({ options }: Command): Options {
  return Object.fromEntries(Object.entries(options).filter(([, option]) => !option.notInMcp));
}

export function describeTool(name: string, command: Command): Json {
  const options = Object.entries(inputsOf(command));
  const seesEnvironment = /^(evidence |verify$|status$)/.test(command.name);
  return {
    name,
    title: command.summary,
    description: [
      `${command.summary}. ${command.description}`,
      "Inputs are the flags in camelCase, and paths are relative to the server's folder.",
      ...seesEnvironment ? [SERVER_ENVIRONMENT] : [],
    ].join(" "),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(options.map(([key, option]) => [key, schemaOf(option)])),
      required: options.filter(([, option]) => option.required).map(([key]) => key),
      additionalProperties: false,
    },
    annotations: {
      readOnlyHint: command.readOnly ?? false,
      // Codex cancels a tool that may destroy, where it cannot ask.
      destructiveHint: command.replaces ?? false,
      openWorldHint: false,
    },
  };
}

/** The JSON Schema of an option's value. */
export function schemaOf(option: Option): Json {
  const types = {
    text: "string",
    path: "string",
    integer: "integer",
    boolean: "boolean",
    switch: "boolean",
  };
  const item = {
    type: types[option.type],
    ...option.choices && { enum: option.choices },
    ...option.range && { minimum: option.range[0], maximum: option.range[1] },
  };
  return { ...option.many ? { type: "array", items: item } : item, description: option.help };
}

/** Exit 1 is an ordinary result, since a difference is an answer. Exit 2 is an error. */
export async function callTool(host: Host, command: Command, input: unknown): Promise<Json> {
  const { exitCode, data } = await run(host, command, input)
    .catch((error: unknown) => ({ exitCode: 2, data: { error: asWaybillError(error).toJSON() } }));
  return {
    content: [{ type: "text", text: JSON.stringify(data) }],
    structuredContent: data,
    isError: exitCode === 2,
    _meta: { "waybill/exitCode": exitCode },
  };
}

/** Standard input and output carry the protocol, so a tool gets neither. */
async function run(host: Host, command: Command, input: unknown): Promise<Outcome> {
  const values = checkValues(inputsOf(command), input, {
    name: (key) => key,
    remedy: "See the tool's input schema",
  });
  const refuse = (): never => {
    throw new WaybillError("usage", "A tool cannot use standard input", { remedy: "Name a file" });
  };
  return await command.run(values, { host: { ...host, stdin: { read: refuse } }, print: refuse });
}
