// What a skill's frontmatter declares. A wrong type or value under a known key is refused.

import { quote } from "../../core/errors.ts";
import { malformed } from "../../core/json.ts";
import { formatCount, formatSize, pastLimit } from "../../core/limits.ts";
import { lineAt } from "../../core/text.ts";
import type { Placed } from "../../core/tree.ts";
import { TreeField } from "../../core/tree_field.ts";
import { PERMISSION_MODES } from "../capability.ts";
import { type Rule, splitRules } from "../grants.ts";
import { Launches } from "../launches.ts";
import { MAX_FRONTMATTER_SIZE, MAX_RULE_LENGTH, MAX_RULES } from "../limits.ts";
import { type Needs, needsOf } from "./needs.ts";
import { parseYaml } from "../../core/yaml/parse.ts";

export const DEFAULT_SCOPE = "./**";

export interface Frontmatter {
  name?: string;
  /** `description` and `compatibility`, which are read as prose. */
  sentences: Placed[];
  needs: Needs;
  /** `tools` as the basic surface takes it: only where it is a list. */
  listedTools: string[];
  /** `undefined` where there is no `tools`, which gives a subagent every tool. */
  tools?: Placed<Rule>[];
  allowed: Placed<Rule>[];
  disallowed: Placed<Rule>[];
  network?: Placed<boolean>;
  filesystem?: Placed;
  scope?: Placed;
  hookScripts: Placed[];
  launches: Launches;
  permissionMode?: Placed;
}

export interface Document {
  frontmatter: Frontmatter;
  /** Starts with the end of the closing `---`, so that this is its first line. */
  body: string;
  bodyLine: number;
  notes: string[];
}

const OPENING = /^\s*---[ \t]*(?:\n|$)/;

export function hasFrontmatter(text: string): boolean {
  return OPENING.test(text);
}

export function parseDocument(text: string, path: string): Document {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) {
    const frontmatter = decode(new TreeField({ kind: "map", entries: new Map(), line: 1 }, path));
    return { frontmatter, body: text, bodyLine: 1, notes: [] };
  }
  const closing = /(?<=\n)---[ \t]*(?=\n|$)/g;
  closing.lastIndex = start;
  const end = closing.exec(text)?.index;
  if (end === undefined) {
    const source = { path, line: lineAt(text, start - 1), remedy: "End it with a line of `---`" };
    throw malformed(source, "the frontmatter is never closed");
  }
  if (end - start > MAX_FRONTMATTER_SIZE) {
    const limit = formatSize(MAX_FRONTMATTER_SIZE);
    throw pastLimit(`The frontmatter of ${quote(path)}`, limit, "Move long text into the body");
  }
  // Text that was pasted from a web page has no-break spaces.
  const yaml = text.slice(start, end).replaceAll("\u00a0", " ");
  const { root, notes } = parseYaml(yaml, path, lineAt(text, start));
  const frontmatter = decode(new TreeField(root, path));
  return { frontmatter, body: text.slice(end + 3), bodyLine: lineAt(text, end), notes };
}

function decode(root: TreeField): Frontmatter {
  if (!root.isNull && root.node.kind !== "map") throw root.wrong("a map of `key: value` lines");
  const tools = root.get("tools"), hooks = root.get("hooks"), servers = root.get("mcpServers");
  const sentences = [...root.all("description"), ...root.all("compatibility")];
  const blankTools = tools?.node.kind === "scalar" && !tools.node.text.trim();
  const hookMap = hooks?.node.kind === "map", launches = new Launches();
  if (hookMap) launches.addHooks(hooks);
  if (servers) launches.addServers(servers);
  if (launches.problems[0]) throw launches.problems[0];
  return {
    name: root.get("name")?.scalar().value,
    sentences: sentences.filter(({ node }) => node.kind === "scalar").map((each) => each.scalar()),
    needs: needsOf(root.node),
    listedTools: tools?.node.kind === "list" ? textsOf(tools).map(({ value }) => value) : [],
    tools: tools && !blankTools ? rulesOf(tools) : undefined,
    allowed: root.all("allowed-tools").flatMap(rulesOf),
    disallowed: root.all("disallowed-tools").flatMap(rulesOf),
    network: root.get("network")?.boolean(),
    filesystem: root.get("filesystem")?.choice(["none", "read-only", "read-write"]),
    scope: scopeOf(root.get("scope")),
    hookScripts: hooks && !hookMap ? textsOf(hooks, "a list of scripts or a map of events") : [],
    launches,
    permissionMode: root.get("permissionMode")?.choice([...PERMISSION_MODES.keys()]),
  };
}

function requireFew({ key, path }: TreeField, count: number): void {
  if (count <= MAX_RULES) return;
  const limit = `${formatCount(MAX_RULES)} entries`;
  throw pastLimit(`The length of ${key} in ${quote(path)}`, limit, "List fewer");
}

function requireShort({ path }: TreeField, text: string, line: number): void {
  if (text.length <= MAX_RULE_LENGTH) return;
  const limit = `${formatCount(MAX_RULE_LENGTH)} characters`;
  throw pastLimit(`The rule in ${quote(path)}, line ${line},`, limit, "Shorten it");
}

function textsOf(field: TreeField, expected?: string): Placed[] {
  const items = field.items(expected);
  requireFew(field, items.length);
  return items.map((item) => item.text());
}

function scopeOf(field: TreeField | undefined): Placed | undefined {
  if (!field) return undefined;
  const scope = field.text("a glob");
  if (!scope.value.trim()) throw field.wrong("a glob");
  requireShort(field, scope.value, scope.line);
  return scope;
}

function rulesOf(field: TreeField): Placed<Rule>[] {
  const isList = field.node.kind === "list";
  const rules = splitRules(isList ? textsOf(field) : [field.text("a list or a string of tools")]);
  if (!rules) throw field.wrong("tools whose parentheses are balanced");
  requireFew(field, rules.length);
  for (const { value, line } of rules) requireShort(field, value.tool + (value.detail ?? ""), line);
  return rules;
}
