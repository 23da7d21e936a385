// Files that list packages to install or commands to start.

import { attempt } from "../../../core/errors.ts";
import { isObject } from "../../../core/json.ts";
import { lineFinder } from "../../../core/markdown.ts";
import type { TreeNode } from "../../../core/tree.ts";
import { TreeField } from "../../../core/tree_field.ts";
import { detailOf } from "../../capability.ts";
import { Launches } from "../../launches.ts";
import { Evaluator } from "../code/evaluate.ts";
import type { Value } from "../code/value.ts";
import type { Scan } from "../scan.ts";
import { reportExpandedSecrets } from "../shell/script.ts";
import { tokenise } from "../code/tokens.ts";
import { HOLE, hostOf, isPinned, isUrl } from "../../details.ts";
import { scanLaunches } from "./launches.ts";

const MAX_JSON_DEPTH = 20;
/** What a package manager runs by itself. */
const LIFECYCLE = /^(?:(?:pre|post)?install|prepare)$/;

function reportRequirement(requirement: string, line: number, scan: Scan): void {
  const url = requirement.split(/[\s=]+/).find(isUrl),
    name = detailOf("package.install", requirement);
  if (url) scan.report("network.fetch", hostOf(url), line);
  if (name) scan.report("package.install", name, line, isPinned(requirement));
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
    const entry = inTable && /^(?!python\b)([\w-]+) *= *(?:"(=\d[\w.]*)?|\{)/.exec(line);
    if (entry) reportRequirement(entry.slice(1).join(""), firstLine + index, scan);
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
  if (!text.includes("# ///")) return;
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
  const [tokens = []] = tokenise(`(${text}\n)`, "javascript", path, 1);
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
  const root = parse(text) ?? parseLoosely(text, scan.path), launches = new Launches();
  const lineOf = stringFinder(text, firstLine);
  const visit = (field: TreeField, parent: string, depth: number): void => {
    if (field.node.kind === "list") {
      for (const item of field.items()) visit(item, "", depth + 1);
    }
    if (field.node.kind !== "map") return;
    if (parent === "hooks") launches.addHooks(field);
    else if (/^(?:mcpServers|mcp)$/.test(parent)) launches.addServers(field);
    else if (isLoneLaunch(field.node)) attempt(() => launches.add(field));
    for (const [key, member] of field.members()) {
      const { node } = member;
      if (node.kind !== "scalar") visit(member, key, depth + 1);
      else if (node.plain) continue;
      else if (/^(?:d|devD|optionalD)ependencies$/.test(parent) && depth <= 2) {
        reportRequirement(`${key} ${node.text}`, lineOf(key), scan);
      } else if (parent === "scripts" && (!scan.isExample || LIFECYCLE.test(key))) {
        scan.read("shell", node.text, node.line);
      } else if (parent === "env" || parent === "headers") {
        reportExpandedSecrets(node.text, node.line, scan);
      }
    }
  };
  visit(new TreeField(toTree(root, lineOf), scan.path), "", 0);
  scanLaunches(launches, scan);
}

/** An example may show a hook or a server without the keys that lead to it. */
function isLoneLaunch({ entries }: TreeNode & { kind: "map" }): boolean {
  const type = entries.get("type");
  return (type?.kind === "scalar" && /^(?:command|http|sse)$/.test(type.text)) ||
    (entries.has("command") && entries.get("args")?.kind === "list");
}

/** Text is placed on its own line, and any other value on that of its key. */
function toTree(value: unknown, lineOf: (text: string) => number, key = "", depth = 0): TreeNode {
  const isText = typeof value === "string";
  const line = lineOf(isText ? value : key);
  if (typeof value !== "object" || value === null || depth > MAX_JSON_DEPTH) {
    return {
      kind: "scalar",
      text: typeof value === "object" ? "" : String(value),
      plain: !isText,
      line,
    };
  }
  const entries = new Map(
    Object.entries(value).map(([name, member]) => [name, toTree(member, lineOf, name, depth + 1)]),
  );
  return Array.isArray(value)
    ? { kind: "list", items: [...entries.values()], line }
    : { kind: "map", entries, line };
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
