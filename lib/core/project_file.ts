// Finds and parses `waybill.json`. Each of its sections is decoded by the code that uses it.

import { quote } from "./errors.ts";
import type { Files } from "./files.ts";
import { Field, type Key, malformed } from "./json.ts";
import { parseJsonc } from "./jsonc.ts";
import { MIB } from "./limits.ts";
import { dirname, join } from "./paths.ts";
import { readText } from "./read.ts";
import type { TreeNode } from "./tree.ts";

export const PROJECT_FILE = "waybill.json";
export const PROJECT_VERSION = 1;
export const MAX_PROJECT_FILE_SIZE: number = MIB;

const TOP_LEVEL_KEYS = ["$schema", "version", "runs", "skills", "gate"];

/** The project file in `folder` or its nearest parent. A dangling link counts, and fails to open. */
export function findProjectFile(files: Files, folder: string): string | undefined {
  for (let at = folder;; at = dirname(at)) {
    if (files.lstat(join(at, PROJECT_FILE))) return join(at, PROJECT_FILE);
    if (dirname(at) === at) return undefined;
  }
}

export function readProjectFile(files: Files, path: string): Field {
  return parseProjectFile(readText(files, path, MAX_PROJECT_FILE_SIZE), path);
}

/** Checks the version and the top-level keys. Every error from the result names its line. */
export function parseProjectFile(text: string, path: string): Field {
  const { root: tree, lenientLine, repeated } = parseJsonc(text, path);
  if (lenientLine !== undefined) {
    const problem = "it has a comment or a trailing comma, which JSON does not allow";
    throw malformed({ path, line: lenientLine, remedy: "Remove it" }, problem);
  }
  if (repeated) {
    const problem = `the key ${quote(repeated.key)} is there twice`;
    throw malformed({ path, line: repeated.line, remedy: "Keep the one that you mean" }, problem);
  }
  const lineOf = (keys: readonly Key[]): number => nodeAt(tree, keys).line;
  const root = new Field(JSON.parse(text), { path, lineOf, remedy: "Correct the file" });
  root.get("version").version("project file", PROJECT_VERSION);
  return root.onlyKeys(TOP_LEVEL_KEYS);
}

/** What the keys lead to, or for a missing field the node that lacks it. */
function nodeAt(node: TreeNode, [key, ...rest]: readonly Key[]): TreeNode {
  if (key === undefined || node.kind === "scalar") return node;
  const inner = node.kind === "map" ? node.entries.get(String(key)) : node.items[Number(key)];
  return inner ? nodeAt(inner, rest) : node;
}
