// Import statements, as the names that they bind.

import type { Dialect, Token } from "./tokens.ts";

/** A local name, and the name that it stands for. */
type Alias = [local: string, name: string];

/** A name that an import binds to a module, or to one of its members. `*` binds them all. */
export interface Imported {
  local: string;
  module: string;
  member?: string;
}

/** More tokens than this before a statement's end mean that it is no import. */
const MAX_IMPORT_TOKENS = 200;

/** The names that matter among those that `from module import *` binds. */
const STAR_NAMES = new Map(Object.entries({
  subprocess: ["run", "call", "check_call", "check_output", "Popen"],
  os: ["system", "popen", "remove", "unlink", "makedirs"],
  shutil: ["rmtree", "copy", "copytree", "move"],
  requests: ["get", "post", "put", "patch", "delete"],
}));

/** `node:fs/promises` is `fs`, and `npm:axios@1` is `axios`. */
export function moduleName(specifier: string): string {
  return specifier.replace(/^(?:node|npm|jsr):/, "").replace(/(?<=.)@[^/]*|\/promises$/g, "")
    .replace(/^fs-extra$/, "fs");
}

/** Reads the import at `start`, if there is one, and says where it ends. */
export function readImport(
  tokens: readonly Token[],
  start: number,
  dialect: Dialect,
): { aliases: Imported[]; end: number } | undefined {
  const first = tokens[start];
  if (first?.kind !== "name" || (first.text !== "import" && first.text !== "from")) {
    return undefined;
  }
  let end = start + 1;
  while (end - start < MAX_IMPORT_TOKENS && !/^[\n;]$/.test(tokens[end]?.text ?? ";")) end++;
  const statement = tokens.slice(start + 1, end);
  const aliases = dialect === "python"
    ? pythonAliases(first.text, statement)
    : first.text === "import"
    ? javaScriptAliases(statement)
    : undefined;
  return aliases && { aliases, end };
}

/** The items of `a, b as c`, or of `a, b: c` in a destructuring: each as its local and its own name. */
export function listedNames(tokens: readonly Token[]): Alias[] {
  const words = tokens.map(({ kind, text }) =>
    kind === "end" ? "" : /^(?:as|:)$/.test(text) ? " " : text
  );
  return words.join("").split(",").filter(Boolean).map((item): Alias => {
    const [name = "", local = name] = (item.split("=")[0] ?? "").split(" ");
    return [local, name];
  });
}

function pythonAliases(keyword: string, statement: readonly Token[]): Imported[] | undefined {
  if (keyword === "import") {
    return listedNames(statement).map(([local, module]) => ({ local, module }));
  }
  const split = statement.findIndex(({ text }) => text === "import");
  if (split < 0) return undefined;
  const module = statement.slice(0, split).map(({ text }) => text).join("");
  const list = statement.slice(split + 1).flatMap((t) => t.kind === "group" ? t.tokens : [t]);
  const starred = list[0]?.text === "*" && STAR_NAMES.get(module);
  if (starred) return starred.map((member) => ({ local: member, module, member }));
  return listedNames(list).map(([local, member]) => ({ local, module, member }));
}

function javaScriptAliases(statement: readonly Token[]): Imported[] | undefined {
  const from = statement.findIndex(({ text }) => text === "from"), source = statement[from + 1];
  if (from < 0 || source?.kind !== "string") return undefined;
  const module = moduleName(String(source.parts[0]));
  return statement.slice(0, from).flatMap((token): Imported[] => {
    if (token.kind === "name") {
      return /^(?:as|type)$/.test(token.text) ? [] : [{ local: token.text, module }];
    }
    if (token.kind !== "group") return [];
    return listedNames(token.tokens)
      .map(([local, name]) => ({ local, module, member: name === "default" ? undefined : name }));
  });
}
