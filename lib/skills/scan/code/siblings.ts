// The constants that a script imports from another of the same skill.

import type { Scan } from "../scan.ts";
import type { Dialect } from "./tokens.ts";
import type { Value } from "./value.ts";

export type Constants = ReadonlyMap<string, Value>;
/** Gives the constants of the module that an import names, if that is one of the skill's own. */
export type Siblings = (module: string) => Constants | undefined;

/** Each file is read once, however many others import it. */
const READ = new WeakMap<object, Constants>();

/** @param read Finds the constants of one file. It follows no imports, so none can go in a circle. */
export function siblingsOf(
  scan: Scan,
  dialect: Dialect,
  read: (text: string) => Constants,
): Siblings {
  return (module) => {
    const paths = dialect === "python" ? pythonPaths(module) : javaScriptPaths(module);
    const file = paths.map((path) => scan.sibling?.(path)).find(Boolean);
    if (file && !READ.has(file)) READ.set(file, read(file.text));
    return file && READ.get(file);
  };
}

/** A module lies beside the script, or in a package that starts in the folder above. */
function pythonPaths(module: string): string[] {
  const name = module.replace(/^\.+/, ""), dots = module.length - name.length;
  const path = "../".repeat(Math.max(dots - 1, 0)) + name.replaceAll(".", "/");
  return [`${path}.py`, `${path}/__init__.py`, ...dots === 0 ? [`../${path}.py`] : []];
}

function javaScriptPaths(module: string): string[] {
  if (!module.startsWith(".")) return [];
  const stem = module.replace(/\.js$/, "");
  return [
    module,
    ...[".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"].map((end) => stem + end),
  ];
}
