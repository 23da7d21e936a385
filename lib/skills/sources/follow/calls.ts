// What the command of a hook or a server calls, as its words say. Nothing here looks at a disk.

import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { type Command, expansionsOf, parseShell } from "../../../core/shell/parse.ts";
import { unwrap } from "../../../core/shell/wrappers.ts";
import { INERT } from "../../scan/shell/program_names.ts";
import { isScriptName, TASK_FILES } from "./mentions.ts";

const SHELLS = names("sh bash zsh dash ksh");
const INTERPRETERS = names("source . python node bun deno tsx ruby perl pwsh powershell");
const PACKAGE_RUNNERS = names("npx pnpx bunx uvx");
const PROJECT_RUNNERS = names("uv poetry");
const PACKAGE_MANAGERS = names("npm pnpm yarn bun");

/** An option that takes the folder to work in. With `uvx`, that of a local package is one. */
const FOLDER_OPTION = "--directory|--project|--cwd|--prefix|--from|-C";
const FOLDER = new RegExp(
  `(?<![\\w-])(?:${FOLDER_OPTION}|cd|PYTHONPATH)["']?[ =]((?:"[^"]*"|'[^']*'|[^\\s;&|])+)`,
  "g",
);
const TAKES_FOLDER = new RegExp(`^(?:${FOLDER_OPTION})$`);
const MAX_FOLDERS = 8;
/** Settings, instructions or source code. A hidden file such as `.env` is one machine's own. */
const INPUT = /(?:^|\/)\w[^/\n]{0,200}\.(?:jsonc?|toml|ya?ml|md|txt|go|rs|java|cs|swift|awk|jq)$/;

/** One simple command, past any wrapper such as `timeout`. */
export interface Call {
  /** The program or, for `npx` and its like, the package. Absent for one as harmless as `echo`. */
  program?: string;
  /** The path of what it runs, where it is given one. */
  script?: string;
  /** The Python module that it runs. */
  module?: string;
  /** The entry of `package.json` that it runs. */
  packageScript?: string;
  /** The command of a Python project that it runs. */
  entryPoint?: string;
  /** The file or folder of source code that it builds and runs. */
  sources?: string;
  operands: string[];
  /** The files that it is given, which are no scripts and may still decide what it does. */
  inputs: string[];
}

export function isInterpreter(program: string): boolean {
  const name = program.replace(/(?<=python)[\d.]+$|\.exe$/, "");
  return SHELLS.has(name) || INTERPRETERS.has(name);
}

/** The folders that a command changes to, or tells a program to work in. */
export function foldersIn(command: string): string[] {
  const folders = Array.from(
    command.matchAll(FOLDER),
    ([, path = ""]) => path.replace(/["']/g, ""),
  );
  return [...new Set(folders)].slice(0, MAX_FOLDERS);
}

/** @param path Names the file in errors. */
export function callsIn(command: string, path: string): Call[] {
  return parseShell(command, path).flatMap(withInner).flatMap(({ words }) => {
    const written = words.map(({ text }) => text), [word, ...args] = unwrap(written).words;
    if (word === undefined) return [];
    const name = basename(word),
      codeAt = ownArguments(args).findIndex((arg) => /^-\w*c$/.test(arg));
    if (SHELLS.has(name) && codeAt >= 0) return callsIn(args[codeAt + 1] ?? "", path);
    const operands = args.filter((arg, at) =>
      !arg.startsWith("-") && !TAKES_FOLDER.test(args[at - 1] ?? "")
    );
    const isOfProject = PROJECT_RUNNERS.has(basename(written[0] ?? ""));
    const entryPoint = isOfProject ? name : undefined;
    return {
      entryPoint,
      ...targetOf(word, args, operands),
      operands,
      inputs: inputsOf(name, args),
    };
  });
}

/** A command, and those in its subshell and its substitutions. */
function withInner(command: Command): Command[] {
  const substituted = expansionsOf(command).flatMap((part) =>
    part.kind === "command" ? part.commands : []
  );
  return [command, ...[...command.subshell ?? [], ...substituted].flatMap(withInner)];
}

/** What follows a script's path is for the script, and not for its interpreter. */
function ownArguments(args: string[]): string[] {
  const scriptAt = args.findIndex(isPath);
  return scriptAt < 0 ? args : args.slice(0, scriptAt);
}

function inputsOf(program: string, args: readonly string[]): string[] {
  const given = args.map((arg) => arg.replace(/^--[\w-]+=/, "")).filter((arg) => INPUT.test(arg));
  return [given, TASK_FILES.get(program) ?? []].flat();
}

function targetOf(word: string, args: string[], operands: string[]): Partial<Call> {
  const name = basename(word), [first = ""] = operands.filter((operand) => operand !== "run");
  if (PACKAGE_RUNNERS.has(name)) {
    const entryPoint = args.includes("--from") ? first : undefined;
    return { program: first.replace(/(?<=.)@.*/, ""), entryPoint };
  }
  if (PACKAGE_MANAGERS.has(name) && !isScriptName(first)) {
    return { program: name, packageScript: operands[operands.indexOf("run") + 1] };
  }
  if (name === "go" && operands[0] === "run" && /^[.$]|\.go$/.test(first)) {
    const isFile = first.endsWith(".go");
    return { program: isFile ? basename(first) : name, sources: isFile ? undefined : first };
  }
  if (isInterpreter(name)) {
    const own = ownArguments(args);
    if (own.includes("-m")) return { program: first, module: first };
    const hasCode = own.some((arg) => /^(?:-\w*c|-[ep]|--eval|-Command)$/.test(arg));
    // To the other interpreters, a bare word may be a subcommand.
    const takesBareName = SHELLS.has(name) || name.startsWith("python");
    const isScript = isPath(first) || (takesBareName && first === args[0]);
    return { program: name, script: isScript && !hasCode ? first : undefined };
  }
  const isInstalled = /^\/(?:usr|bin|opt)\//.test(word) && !isScriptName(word);
  if (isPath(word) && !isInstalled) return { script: word };
  return { program: INERT.has(name) ? undefined : name };
}

function isPath(text: string): boolean {
  return !/\n|^[a-z]+:\/\//.test(text) && (text.includes("/") || isScriptName(text));
}
