// The frame around every command: find it, run it, print its outcome and pick the exit code.

import { asWaybillError, attempt, quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { didYouMean } from "../core/suggest.ts";
import { VERSION } from "../core/version.ts";
import { type Content, toBytes } from "../core/write.ts";
import { createHost, type Watcher } from "../host/host.ts";
import { colourAllowed, runtimeName, stderr, stdout, type Stream } from "../host/terminal.ts";
import { createStyle, printable, type Style, withoutWorkflowCommands } from "../render/text.ts";
import { type Command, type Context, type ExitCode, type Format, formatsOf } from "./command.ts";
import { jsonOutput } from "./json_output.ts";
import { parseArguments } from "./parse.ts";
import { createProgress } from "./progress.ts";
import { COMMANDS, findCommand, GROUPS } from "./table.ts";

const progress = createProgress(stderr);

const WATCHER: Watcher = {
  progress: progress.report,
  waitsFor(folder) {
    const text = `waybill: Waiting for the lock on ${quote(folder)}, which another process holds.`;
    attempt(() => print(stderr, `${printable(text)}\n`));
  },
};

/** Runs one command line. Never throws: any failure, a bug included, is exit 2. */
export async function main(args: readonly string[]): Promise<ExitCode> {
  const { command, rest } = findCommand(args);
  try {
    if (command) return await run(command, rest, await createHost(WATCHER));
    print(stdout, await describeProgram(args));
    return 0;
  } catch (thrown) {
    const error = asWaybillError(thrown);
    if (command?.recover) {
      await recover(command, rest, error);
      return 0;
    }
    const group = GROUPS.find(({ name }) => name === args[0]);
    printError(error, wantsJson(command, rest) && { error, ...await group?.reportOf?.(error) });
    return 2;
  }
}

async function run(command: Command, args: readonly string[], host: Host): Promise<ExitCode> {
  const given = parseArguments(command, args);
  if (given.help) {
    print(stdout, (await import("./help.ts")).commandHelp(command));
    return 0;
  }
  const own = Object.entries(given).filter(([key]) => Object.hasOwn(command.options, key));
  const named = command.outputFlag && typeof given.output === "string" ? given.output : "-";
  const inputs = own.flatMap(([key, value]) => command.options[key]?.type === "path" ? value : []);
  const file = named === "-" || named === "/dev/stdout"
    ? undefined
    : new (await import("../core/report_file.ts")).ReportFile(host, named, inputs.map(String));
  const context: Context = { host: file?.host ?? host, print: (text) => print(stdout, text) };
  const outcome = await command.run(Object.fromEntries(own), context);

  // A format that only the command knows is its text.
  const format = formatsOf(command).find((known) => known === given.format) ??
    (given.format ? "text" : defaultFormat(command));
  let output: Content = "";
  if (format !== "json") {
    const text = await outcome.render(format, file ? createStyle(false) : styleFor(stdout));
    output = format === "text" ? withoutWorkflowCommands(text) : text;
  } else if (outcome.data !== undefined) output = jsonOutput(outcome.data);
  file?.write(output);
  print(stdout, file ? "" : output);
  return outcome.exitCode;
}

/** Answers a command line that names no command: with help, the version or a usage error. */
async function describeProgram(args: readonly string[]): Promise<string> {
  if (args[0] === "--version" || args[0] === "-V") return `waybill ${VERSION} (${runtimeName()})\n`;
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const group = GROUPS.find(({ name }) => name === words[0]);
  const word = words[group ? 1 : 0];
  const command = COMMANDS.find(({ name }) => name === (group ? `${group.name} ${word}` : word));
  if (command || word === "--help" || word === "-h") {
    const help = await import("./help.ts");
    if (command) return help.commandHelp(command);
    return group ? help.groupHelp(group) : help.programHelp();
  }
  const names = (group?.commands ?? COMMANDS).map(({ name }) =>
    name.split(" ")[group ? 1 : 0] ?? ""
  );
  const choices = [...new Set(names)];
  const elsewhere = COMMANDS.find(({ name }) => name.endsWith(` ${word}`));
  const hint = elsewhere
    ? `Did you mean ${elsewhere.name}? `
    : didYouMean(word ?? "", word ? [...choices, "--help", "--version"] : []);
  const level = group ? `waybill ${group.name}` : "waybill";
  const problem = word === undefined ? "Missing a command" : `Unknown command ${quote(word)}`;
  throw new WaybillError("usage", problem, {
    remedy: `${hint}The commands are ${choices.join(", ")}. See \`${level} --help\``,
  });
}

async function recover(command: Command, args: string[], error: WaybillError): Promise<void> {
  const message = `The hook could not record this event. ${error.message}`;
  printError(new WaybillError(error.code, message, { remedy: error.remedy }), false);
  try {
    print(stdout, await command.recover?.(args, error, await createHost()) ?? "");
  } catch {
    // Such a command must exit 0, and there is nothing left to try.
  }
}

function defaultFormat(command: Command | undefined): Format {
  return command?.jsonWhenPiped && !stdout.isTerminal ? "json" : "text";
}

/** Reads the format leniently, since the error may be that the words did not parse. */
function wantsJson(command: Command | undefined, args: readonly string[]): boolean {
  const named = args.find((word, at) =>
    word.startsWith("--format=") || args[at - 1] === "--format"
  );
  const format = named?.replace("--format=", "") ?? defaultFormat(command);
  return args.includes("--json") || format === "json";
}

function printError(error: WaybillError, json: object | false): void {
  const label = styleFor(stderr).bad("waybill:");
  const text = `${label} ${printable(error.message)}.\n${printable(error.remedy)}.\n`;
  // A stream that cannot be written must not turn exit 2 into a crash.
  attempt(() => print(stderr, withoutWorkflowCommands(text)));
  if (json) attempt(() => print(stdout, jsonOutput(json)));
}

function styleFor(stream: Stream): Style {
  return createStyle(stream.isTerminal && colourAllowed());
}

function print(stream: Stream, content: Content): void {
  progress.clear();
  stream.write(toBytes(content));
}
