// Files that list packages to install or commands to start.

import { isObject } from "../../../core/json.ts";
import { lineFinder } from "../../../core/markdown.ts";
import { detailOf } from "../../capability.ts";
import { Evaluator } from "../code/evaluate.ts";
import type { Value } from "../code/value.ts";
import type { Scan } from "../scan.ts";
import { reportExpandedSecrets, shellQuote } from "../shell/script.ts";
import { tokenise } from "../code/tokens.ts";
import { HOLE, hostOf, isUrl, withHoles } from "../../details.ts";

const MAX_JSON_DEPTH = 20;
/** What a package manager runs by itself. */
const LIFECYCLE = /^(?:(?:pre|post)?install|prepare)$/;

function reportRequirement(requirement: string, line: number, scan: Scan): void {
  const url = requirement.split(/[\s=]+/).find(isUrl),
    name = detailOf("package.install", requirement);
  if (url) scan.report("network.fetch", hostOf(url), line);
  if (name) scan.report("package.install", name, line);
}

export function scanRequirements(text: string, firstLine: number, scan: Scan): void {
  text.split("\n").forEach((line, index) => {
    reportRequirement(line.replace(/(?:^|\s)#.*/, "").trim(), firstLine + index, scan);
  });
}

/** The `dependencies` lists of a `pyproject.toml`, and such tables as Cargo's and Poetry's. */
export function scanToml(text: string, firstLine: number, scan: Scan): void {
  let inList = false, listsOnly = false, inTable = false;
  text.split("\n").forEach((line, index) => {
    if (line.startsWith("[")) {
      listsOnly = /optional-dependencies|dependency-groups/.test(line);
      inTable = !listsOnly && /[[.-]dependencies\]/.test(line);
    }
    const entry = inTable && /^(?!python\b)([\w-]+) *= *["{]/.exec(line)?.[1];
    if (entry) reportRequirement(entry, firstLine + index, scan);
    const key = /^\s*([\w-]+) *= *\[/.exec(line)?.[1];
    if (key) inList = listsOnly || /^(?:dev-)?dependencies$/.test(key);
    if (!inList) return;
    for (const [token, double, single] of line.matchAll(/"([^"]*)"|'([^']*)'|#.*|\{[^{}]*\}|\]/g)) {
      if (token === "]") inList = false;
      else if (inList) reportRequirement(double ?? single ?? "", firstLine + index, scan);
    }
  });
}

/** The `# /// script` block, whose dependencies `uv run` and `pipx run` install. */
export function scanInlineMetadata(text: string, firstLine: number, scan: Scan): void {
  const start = text.search(/^# \/\/\/ script$/m), end = text.indexOf("\n# ///", start);
  if (start < 0 || end < 0) return;
  scanToml(text.slice(start, end).replace(/^# ?/gm, ""), lineFinder(text, firstLine)(start), scan);
}

/** A script that imports a package, and says how to install it, asks for that install. */
export function scanInstallHints(text: string, firstLine: number, scan: Scan): void {
  if (!text.includes(" install ")) return;
  const imports = text.matchAll(/^[ \t]*(?:import|from) (\w+)/gm),
    lineOf = lineFinder(text, firstLine);
  const modules = new Set(Array.from(imports, ([, module = ""]) => module.toLowerCase()));
  for (const { 1: list = "", index } of text.matchAll(/\bpip3? install((?: [\w-]+){1,12})/g)) {
    for (const name of list.toLowerCase().match(/(?<= )\w[\w-]*/g) ?? []) {
      const module = name.replaceAll("-", "_");
      if (!modules.has(module) && !modules.has(module.replace(/^py(?:thon_)?/, ""))) continue;
      scan.inner("prose").report("package.install", name, lineOf(index));
    }
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON as examples write it: with comments, gaps and spare commas, or without its outer braces. */
function parseLoosely(text: string, path: string): unknown {
  // Code can make one value part of many, so no more are taken than the text could spell out.
  let budget = text.length;
  const plain = ({ text, items = [], fields }: Value, depth: number): unknown => {
    if (text !== HOLE || depth > MAX_JSON_DEPTH || budget-- < 0) return text;
    if (!fields?.size) return items.map((item) => plain(item, depth + 1));
    return Object.fromEntries(Array.from(fields, ([key, field]) => [key, plain(field, depth + 1)]));
  };
  const tokens = tokenise(`(${text}\n)`, "javascript", path, 1);
  return plain(new Evaluator("javascript", { call: () => undefined }).run(tokens), -1);
}

/** Finds the line of a string in JSON text. Strings that repeat are all placed at the first. */
function stringFinder(text: string, firstLine: number): (value: string) => number {
  const lines = new Map<string, number>();
  text.split("\n").forEach((line, index) => {
    for (const [written] of line.matchAll(/"(?:[^"\\]+|\\.){0,2000}"?/g)) {
      if (!lines.has(written)) lines.set(written, firstLine + index);
    }
  });
  return (value) => lines.get(JSON.stringify(value)) ?? firstLine;
}

/** `package.json`, and the settings of hooks and MCP servers. Other JSON is data. */
export function scanJson(text: string, firstLine: number, scan: Scan): void {
  if (!/"(?:\w*[dD]ependencies|scripts|hooks|mcp\w*|command|env|headers|http|sse)"/.test(text)) {
    return;
  }
  const root = parse(text) ?? parseLoosely(text, scan.path), lineOf = stringFinder(text, firstLine);
  const visit = (value: unknown, parent: string, depth: number): void => {
    if (typeof value !== "object" || value === null || depth > MAX_JSON_DEPTH) return;
    if (isObject(value)) scanLaunch(value, parent, lineOf, scan);
    for (const [key, member] of Object.entries(value)) {
      if (typeof member !== "string") {
        visit(member, /^(?:mcpServers|mcp)$/.test(parent) ? "server" : key, depth + 1);
      } else if (
        /^(?:d|devD|optionalD)ependencies$/.test(parent) && isObject(value) && depth <= 2
      ) {
        reportRequirement(`${key} ${member}`, lineOf(key), scan);
      } else if (parent === "scripts" && (scan.strength !== "example" || LIFECYCLE.test(key))) {
        scan.read("shell", member, lineOf(member));
      } else if (parent === "env" || parent === "headers") {
        reportExpandedSecrets(member, lineOf(member), scan);
      }
    }
  };
  visit(root, "", 0);
}

function scanLaunch(
  { command, args, url, type }: Record<string, unknown>,
  parent: string,
  lineOf: (value: string) => number,
  scan: Scan,
): void {
  if (
    typeof command === "string" &&
    (type === "command" || parent === "server" || Array.isArray(args))
  ) {
    const words = Array.isArray(args)
      ? args.map((arg) => shellQuote(typeof arg === "string" ? arg : ""))
      : [];
    scan.read("shell", [command, ...words].join(" "), lineOf(command));
  }
  if (typeof url === "string" && (parent === "server" || type === "http" || type === "sse")) {
    scan.report("network.fetch", hostOf(withHoles(url)), lineOf(url));
  }
}

/** The code cells of a notebook, which are examples. Jupyter writes one line of code to a line. */
export function scanNotebook(text: string, firstLine: number, scan: Scan): void {
  const root = parse(text), lineOf = stringFinder(text, firstLine);
  const cells: unknown[] = isObject(root) && Array.isArray(root.cells) ? root.cells : [];
  for (const cell of cells) {
    if (!isObject(cell) || cell.cell_type !== "code") continue;
    const source = [cell.source].flat().filter((line) => typeof line === "string");
    scan.inner("example").read("python", source.join(""), lineOf(source[0] ?? ""));
  }
}
