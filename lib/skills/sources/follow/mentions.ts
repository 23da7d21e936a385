// The files that a script may run, as its text names them. Nothing here looks at a disk.

import { basename } from "../../../core/paths.ts";

const SCRIPT = /[\w*}]\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|tsx|rb|pl|php|lua|ps1|cmd|bat)$/;
const PATH_LIKE = /[\w@$%{}~*./-]+/g;
const COMMENT_LINE = /^[ \t]*(?:#|\/\/|\/?\*[\s*]).*/gm;
/** What stands between the parts of `join("a", "b")` and of `path / "a" / "b"`. */
const JOINT = /["'`] ?[,/] ?["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from +([\w.]+) +)?import +(?:\(([^()]*)\)|(.*))/gm;
const PYTHON_RUN = /python[\d.]*}?"? -m ([\w.]+)/gi;
/** `source PATH` in a shell, and a relative `import` or `require` in JavaScript. */
const LOADS = new Map([
  ["shell", /(?:^|[;&|{]|\bthen)[ \t]{0,40}(?:source|\.) +([^\n;&|#<>]{1,300})/gm],
  ["javascript", /(?:\bfrom|\bimport|\brequire) ?\(?["'](\.\.?\/[^"'\n]*)["']/g],
]);
/** A path without an extension counts only if it starts here or at a variable. */
const ANCHORED = /^(?:\.\.?|[$}][^/]*)\/.*\w$/;
const NODE_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".tsx", "/index.js", "/index.ts"];

/** The file in which a program looks up what to run. */
export const TASK_FILES = new Map(
  Object.entries({ make: "Makefile", just: "justfile", task: "Taskfile.yml", deno: "deno.json" }),
);
/** One of those programs where a command starts, in a shell or in a string. */
const TASK_RUNNER = /(?:^|[;&|("'`]|\b(?:if|then|do|exec|!) )[ \t]{0,40}(make|just|task|deno)\b/gm;
const PACKAGE_SCRIPT =
  /\b(?:npm|pnpm|yarn|bun)(?: +(?:-[\w=-]+|run|run-script)(?= )){0,8} +(\w[\w:.-]{0,99})/g;
/** What stands between the words of a command that is written as a list. */
const BETWEEN_WORDS = /["'`], ?\[?["'`]/g;
const DATA = /\w\.(?:jsonc?|toml|ya?ml|ini|cfg|conf|md|txt|awk|jq|sed)$/;
/** Files that scripts often look at, and that change with every release or are judged elsewhere. */
const EVERYDAY =
  /(?:^|\/)(?:(?:package|tsconfig|plugin|marketplace|waybill)\.json|(?:pyproject|Cargo)\.toml|(?:README|CHANGELOG|SKILL|CLAUDE|AGENTS|GEMINI)\.md)$|lock\.\w+$|evolveguard/;

export function isScriptName(path: string): boolean {
  return SCRIPT.test(path);
}

/** The words of some code that may be the path of a script that it runs. */
export function pathsIn(code: string): Set<string> {
  return new Set(wordsIn(code).filter((word) => isScriptName(word) || ANCHORED.test(word)));
}

/** The words of some code that may be the path of data that it reads. */
export function dataIn(code: string): string[] {
  return wordsIn(code).filter((word) =>
    DATA.test(word) && !EVERYDAY.test(word) && !/[*${}]/.test(basename(word))
  );
}

function wordsIn(code: string): string[] {
  // What ends a quote or a substitution just before a slash stands for the unknown start of a path.
  const text = code.replace(COMMENT_LINE, "").replace(/__dirname, ?["'`]/g, '"./').replace(
    /["')]\//g,
    "}/",
  );
  const words = [text, text.replace(JOINT, "/")].flatMap((each) => each.match(PATH_LIKE) ?? []);
  return [...new Set(words)].filter((word) => word.length < 300);
}

/** The files of tasks, such as `Makefile`, whose program some code may start. */
export function taskFilesIn(code: string): string[] {
  const starts = code.replace(COMMENT_LINE, "").matchAll(TASK_RUNNER);
  return [...new Set(Array.from(starts, ([, program = ""]) => TASK_FILES.get(program) ?? ""))];
}

/** The entries of `package.json` that some code may start. */
export function packageScriptsIn(code: string): string[] {
  const text = code.replace(COMMENT_LINE, "").replace(BETWEEN_WORDS, " ");
  return [...new Set(Array.from(text.matchAll(PACKAGE_SCRIPT), ([, name = ""]) => name))];
}

/** The paths that some code sources or imports, as far as they are written out. */
export function loadedIn(code: string, language: string): Set<string> {
  const pattern = LOADS.get(language);
  const loads = pattern ? code.replace(COMMENT_LINE, "").matchAll(pattern) : [];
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

/** The Python modules that code imports or runs. In `from a import b`, `a.b` may be one too. */
export function modulesIn(code: string, language: string): Set<string> {
  const modules = new Set(Array.from(code.matchAll(PYTHON_RUN), ([, name]) => `${name}.__main__`));
  if (language !== "python") return modules;
  for (const [, from, bracketed, listed] of code.matchAll(PYTHON_IMPORT)) {
    for (const item of (bracketed ?? listed ?? "").split(",")) {
      const name = /[\w.]+/.exec(item)?.[0] ?? "";
      modules.add(from === undefined ? name : from.endsWith(".") ? from + name : `${from}.${name}`);
    }
  }
  return modules;
}
