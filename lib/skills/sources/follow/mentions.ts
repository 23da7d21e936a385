// The files that a script may run, as its text names them. Nothing here looks at a disk.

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

export function isScriptName(path: string): boolean {
  return SCRIPT.test(path);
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
    word.length < 300 && (isScriptName(word) || ANCHORED.test(word));
  return new Set([...words].filter(mayRun));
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
