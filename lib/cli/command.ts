// The shape of the command table. Parsing, help, completions, the MCP tools and the library's
// checks of its options all derive from it.

import type { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Style } from "../render/text.ts";

/** One input of a command. Its key in the table is its flag in camelCase. */
export interface Option {
  /** A `switch` takes no value; a `boolean` takes `true` or `false`. */
  type: "text" | "path" | "integer" | "boolean" | "switch";
  help: string;
  /** Names the value in help, such as `DIR`. */
  label?: string;
  /** Given by position, not by flag. */
  positional?: true;
  required?: true;
  /** May be given several times, and is a list. */
  many?: true;
  /** The flag also takes the words after its first value. Needs `many`. */
  greedy?: true;
  /** Withheld from MCP tools, since it names a file to overwrite. */
  notInMcp?: true;
  choices?: readonly string[];
  range?: readonly [min: number, max: number];
}

export type Options = Readonly<Record<string, Option>>;

type ItemOf<O extends Option> = O extends { choices: readonly (infer Choice)[] } ? Choice
  : O["type"] extends "integer" ? number
  : O["type"] extends "boolean" | "switch" ? boolean
  : string;
type ValueOf<O extends Option> = O extends { many: true } ? ItemOf<O>[] : ItemOf<O>;

/** The values that a command receives, typed from its options. */
type ValuesOf<S extends Options> =
  & { [K in keyof S as S[K] extends { required: true } ? K : never]: ValueOf<S[K]> }
  & { [K in keyof S as S[K] extends { required: true } ? never : K]?: ValueOf<S[K]> };

/** Values that fit a command's options, whose types only that command knows. */
export type Values = Readonly<Record<string, unknown>>;

export type Format = "text" | "json" | "markdown" | "sarif" | "html";

/** The further formats of a command that gives a verdict to share. */
export const REPORT_FORMATS: readonly Format[] = ["markdown", "sarif", "html"];

/** 0: it holds. 1: changed, drift or gap. 2: could not judge, which outranks 1. */
export type ExitCode = 0 | 1 | 2;

/** What a command found. Only the frame around it prints. */
export interface Outcome {
  exitCode: ExitCode;
  /** What `--json` prints and the library returns. `undefined` prints nothing. */
  data: unknown;
  /** Called at most once, with one of the command's formats. */
  render(format: Exclude<Format, "json">, style: Style): string | Promise<string>;
}

export interface Context {
  host: Host;
  /** Writes to standard output at once, for a command that converses. */
  print(text: string): void;
}

export interface Command<S extends Options = Options, V = Values> {
  /** The words after `waybill`. */
  name: string;
  /** One line, without a full stop. */
  summary: string;
  /** A paragraph for `--help` and for agents. */
  description: string;
  examples: readonly string[];
  options: S;
  /** Formats besides `text` and `json`. */
  formats?: readonly Format[];
  /** The command line takes `--output FILE`, in place of standard output. */
  outputFlag?: true;
  /** Prints JSON by default when standard output is not a terminal. */
  jsonWhenPiped?: true;
  /** Whether `waybill mcp` offers it: always, only under `--all-tools`, or never. */
  mcp: "always" | "all-tools" | "never";
  /** It changes nothing on disk. */
  readOnly?: true;
  /** It may replace or remove what is stored, where other writers only add. */
  replaces?: true;
  /** Imports its code when called, so that start-up pays for one command only. */
  run(values: V, context: Context): Promise<Outcome>;
  /**
   * Makes the command exit 0 whatever went wrong, usage errors included.
   *
   * @returns What to print on standard output. The error goes to standard error.
   */
  recover?(args: readonly string[], error: WaybillError, host: Host): Promise<string>;
}

/** Commands that share a first word. */
export interface Group {
  name: string;
  summary: string;
  commands: readonly Command[];
  /** Keys that JSON output has beside `error`, for callers that read them on every exit. */
  reportOf?(error: WaybillError): Promise<object>;
}

/** Checks `run` against the options, then forgets their types so that commands share one table. */
export function defineCommand<const S extends Options>(
  command: Command<S, NoInfer<ValuesOf<S>>>,
): Command {
  return command as unknown as Command;
}

export function formatsOf(command: Command): Format[] {
  return ["text", "json", ...command.formats ?? []];
}

/** A command's own options, and those that every command line takes. */
export function commandLineOptions(command: Command): Options {
  return {
    ...command.options,
    format: command.options.format ??
      { type: "text", label: "FORMAT", help: "How to print", choices: formatsOf(command) },
    ...command.outputFlag &&
      { output: { type: "path", label: "FILE", help: "Write the report to a file" } },
    json: { type: "switch", help: "Short for --format json" },
    help: { type: "switch", help: "Show this help" },
  };
}

/** `exitCode` gives `--exit-code`. */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function labelOf(key: string, option: Option): string {
  return option.label ?? key.toUpperCase();
}
