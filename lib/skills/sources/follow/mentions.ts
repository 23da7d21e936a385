// The files that a command or a script may run, as its text names them. Nothing here looks at a disk.

import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { type Command, expansionsOf, parseShell } from "../../../core/shell/parse.ts";
import { unwrap } from "../../../core/shell/wrappers.ts";
import { INERT } from "../../scan/shell/program_names.ts";

const SCRIPT = /[\w*}]\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|tsx|rb|pl|php|lua|ps1|cmd|bat)$/;
const PATH_LIKE = /[\w@$%{}~*./-]+/g;
const COMMENT_LINE = /^[ \t]*(?:#|\/\/|\/?\*[\s*]).*/gm;
/** What stands between the parts of `join("a", "b")` and of `path / "a" / "b"`. */
const JOINT = /["'`] ?[,/] ?["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(?:\(([^()]*)\)|(.*))/gm;
/** `source PATH` in a shell, and a relative `import` or `require` in JavaScript. */
const LOADS = new Map([
  ["shell", /(?:^|[;&|{]|\bthen)[ \t]{0,40}(?:source|\.) +([^\n;&|#<>]{1,300})/gm],
  ["javascript", /(?:\bfrom|\bimport|\brequire) ?\(?["'](\.\.?\/[^"'\n]*)["']/g],
]);
/** Files that a script looks at, or hands to a tool, far more often than it runs them. */
const NOT_RUN = /(?:^|\/)(?:tests?\/|test_)|[._-](?:test|spec|config|d)\.\w+$/;
/** A path without an extension counts only if it starts here or at a variable. */
const ANCHORED = /^(?:\.\.?|[$}][^/]*)\/.*\w$/;
const NODE_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".tsx", "/index.js", "/index.ts"];

const INTERPRETERS = names(
  "sh bash zsh dash ksh source . python node bun deno tsx ruby perl pwsh powershell",
);
const PACKAGE_RUNNERS = names("npx pnpx bunx uvx");
const PACKAGE_MANAGERS = names("npm pnpm yarn bun");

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
  operands: string[];
}

export function isInterpreter(program: string): boolean {
  return INTERPRETERS.has(program.replace(/(?<=python)[\d.]+$|\.exe$/, ""));
}

export function isScriptName(path: string): boolean {
  return SCRIPT.test(path);
}

export function callsIn(command: string, path: string): Call[] {
  return parseShell(command, path).flatMap(withInner).flatMap(({ words }) => {
    const [word, ...args] = unwrap(words.map(({ text }) => text)).words;
    return word === undefined ? [] : [callOf(word, args)];
  });
}

/** A command, and those in its subshell and its substitutions. */
function withInner(command: Command): Command[] {
  const substituted = expansionsOf(command).flatMap((part) =>
    part.kind === "command" ? part.commands : []
  );
  return [command, ...[...command.subshell ?? [], ...substituted].flatMap(withInner)];
}

function callOf(word: string, args: string[]): Call {
  const name = basename(word), operands = args.filter((arg) => !arg.startsWith("-"));
  const [first = ""] = operands.filter((operand) => operand !== "run" && operand !== "--cwd");
  const isPath = (text: string): boolean =>
    !/\n|^[a-z]+:\/\//.test(text) && (text.includes("/") || isScriptName(text));
  if (PACKAGE_RUNNERS.has(name)) return { program: first.replace(/(?<=.)@.*/, ""), operands };
  if (PACKAGE_MANAGERS.has(name) && !isScriptName(first)) {
    return {
      program: name,
      packageScript: operands.find((o) => o !== "run" && !/[$/]/.test(o)),
      operands,
    };
  }
  if (isInterpreter(name)) {
    if (args.includes("-m")) return { program: first, module: first, operands };
    const hasCode = args.some((arg) => /^(?:-\w*c|-[ep]|--eval|-Command)$/.test(arg));
    return { program: name, script: !hasCode && isPath(first) ? first : undefined, operands };
  }
  const isInstalled = /^\/(?:usr|bin|opt)\//.test(word) && !isScriptName(word);
  if (isPath(word) && !isInstalled) return { script: word, operands };
  return { program: INERT.has(name) ? undefined : name, operands };
}

/** The words of some code that may be the path of a script that it runs. */
export function pathsIn(code: string): Set<string> {
  // What ends a quote or a substitution just before a slash stands for the unknown start of a path.
  const text = code.replace(COMMENT_LINE, "").replace(/__dirname, ?["'`]/g, '"./').replace(
    /["')]\//g,
    "}/",
  );
  const words = new Set(
    [text, text.replace(JOINT, "/")].flatMap((each) => each.match(PATH_LIKE) ?? []),
  );
  const mayRun = (word: string): boolean =>
    word.length < 300 && (isScriptName(word) || ANCHORED.test(word)) && !NOT_RUN.test(word);
  return new Set([...words].filter(mayRun));
}

/** The paths that some code sources or imports, as far as they are written out. */
export function loadedIn(code: string, language: string): Set<string> {
  const pattern = LOADS.get(language),
    loads = pattern ? code.replace(COMMENT_LINE, "").matchAll(pattern) : [];
  const paths = Array.from(
    loads,
    ([, path = ""]) => path.replace(/["']/g, "").replace(/ \d$/, "").trim(),
  );
  return new Set(paths.filter((path) => /(?:^|\/)[\w.-]+$/.test(path)));
}

/** The files that one of JavaScript's specifiers may stand for. */
export function withNodeEndings(path: string): string[] {
  if (isScriptName(path)) return [path, path.replace(/\.([cm]?)js$/, ".$1ts")];
  return [path, ...NODE_ENDINGS.map((ending) => path + ending)];
}

/** The files that importing a Python module runs. Each dot at its start is a step up. */
export function filesOfModule(module: string): string[] {
  const dots = module.length - module.replace(/^\.+/, "").length;
  let folder = dots > 0 ? `./${"../".repeat(dots - 1)}` : "";
  const parts = module.slice(dots).split(".").filter(Boolean).slice(0, 20);
  return parts.flatMap((part) => [`${folder}${part}.py`, `${folder += `${part}/`}__init__.py`]);
}

/** The modules that Python code imports. In `from a import b`, `a.b` may be one too. */
export function modulesIn(code: string): Set<string> {
  const modules = new Set<string>();
  for (const [, from, bracketed, listed] of code.matchAll(PYTHON_IMPORT)) {
    for (const item of (bracketed ?? listed ?? "").split(",")) {
      const name = /[\w.]+/.exec(item)?.[0] ?? "";
      modules.add(from === undefined ? name : from.endsWith(".") ? from + name : `${from}.${name}`);
    }
  }
  return modules;
}
