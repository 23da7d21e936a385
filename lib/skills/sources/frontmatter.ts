// What a skill's frontmatter declares. A wrong type or value under a known key is refused.

import { quote, type WaybillError } from "../../core/errors.ts";
import { malformed } from "../../core/json.ts";
import { formatCount, formatSize, pastLimit } from "../../core/limits.ts";
import { lineAt } from "../../core/text.ts";
import { scalarValue, type TreeNode } from "../../core/tree.ts";
import { PERMISSION_MODES } from "../capability.ts";
import { type Rule, splitRules } from "../grants.ts";
import { MAX_FRONTMATTER_SIZE, MAX_RULE_LENGTH, MAX_RULES } from "../limits.ts";
import { type Needs, needsOf } from "./needs.ts";
import { parseYaml } from "../../core/yaml/parse.ts";

export const DEFAULT_SCOPE = "./**";

export interface Placed<T = string> {
  value: T;
  line: number;
}

/** Something that the host starts by itself: a hook or an MCP server. */
export interface Launch {
  command?: Placed;
  args: string[];
  url?: Placed;
  /** The values of `env` and `headers`, which may expand a secret. */
  settings: Placed[];
  prompt?: Placed;
}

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
  launches: Launch[];
  mcpServers: Placed[];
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
    return { frontmatter: new Decoder(path).frontmatter(), body: text, bodyLine: 1, notes: [] };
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
  const frontmatter = new Decoder(path).frontmatter(root);
  return { frontmatter, body: text.slice(end + 3), bodyLine: lineAt(text, end), notes };
}

/** A node with the name that errors give it. */
interface Keyed {
  key: string;
  node: TreeNode;
}

function isNull(node: TreeNode): boolean {
  return node.kind === "scalar" && scalarValue(node) === null;
}

/** Keys match whatever their case and separators: `allowedTools` is `allowed-tools`. */
function findAll(map: TreeNode | undefined, key: string): Keyed[] {
  const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  return (map?.kind === "map" ? [...map.entries] : [])
    .filter(([name, node]) => fold(name) === fold(key) && !isNull(node))
    .map(([, node]) => ({ key, node }));
}

class Decoder {
  constructor(private readonly path: string) {}

  frontmatter(root?: TreeNode): Frontmatter {
    if (root && !isNull(root)) this.members({ key: "the frontmatter", node: root });
    const get = (key: string): Keyed | undefined => this.find(root, key);
    const rules = (key: string): Placed<Rule>[] => findAll(root, key).flatMap((f) => this.rules(f));
    const name = get("name"), tools = get("tools"), hooks = get("hooks");
    const sentences = [...findAll(root, "description"), ...findAll(root, "compatibility")];
    const servers = this.servers(get("mcpServers"));
    const blankTools = tools?.node.kind === "scalar" && !tools.node.text.trim();
    const hookMap = hooks?.node.kind === "map";
    return {
      name: name && this.scalar(name).value,
      sentences: sentences.filter(({ node }) => node.kind === "scalar").map((f) => this.scalar(f)),
      needs: needsOf(root),
      listedTools: tools?.node.kind === "list" ? this.texts(tools).map(({ value }) => value) : [],
      tools: tools && !blankTools ? this.rules(tools) : undefined,
      allowed: rules("allowed-tools"),
      disallowed: rules("disallowed-tools"),
      network: this.boolean(get("network")),
      filesystem: this.choice(get("filesystem"), ["none", "read-only", "read-write"]),
      scope: this.scope(get("scope")),
      hookScripts: hooks && !hookMap
        ? this.texts(hooks, "a list of scripts or a map of events")
        : [],
      launches: [...hooks && hookMap ? this.hooks(hooks) : [], ...servers.launches],
      mcpServers: servers.names,
      permissionMode: this.choice(get("permissionMode"), [...PERMISSION_MODES.keys()]),
    };
  }

  private wrong({ key, node }: Keyed, expected: string): WaybillError {
    const given = node.kind === "scalar" ? quote(node.text.slice(0, 60)) : `a ${node.kind}`;
    const source = { path: this.path, line: node.line, remedy: "Correct the value" };
    return malformed(source, `${key} must be ${expected}, not ${given}`);
  }

  private find(map: TreeNode | undefined, key: string): Keyed | undefined {
    const [first, second] = findAll(map, key);
    if (!second) return first;
    const source = { path: this.path, line: second.node.line, remedy: "Keep one of the two" };
    throw malformed(source, `duplicate key ${quote(key)}`);
  }

  private scalar(field: Keyed): Placed {
    if (field.node.kind !== "scalar") throw this.wrong(field, "text");
    return { value: field.node.text, line: field.node.line };
  }

  private text(field: Keyed, expected = "text"): Placed {
    const { node } = field;
    if (node.kind === "scalar" && typeof scalarValue(node) === "string") return this.scalar(field);
    throw this.wrong(field, expected);
  }

  private items(field: Keyed, expected = "a list"): Keyed[] {
    if (field.node.kind !== "list") throw this.wrong(field, expected);
    this.requireFew(field.key, field.node.items.length);
    return field.node.items.map((node, index) => ({ key: `${field.key}[${index}]`, node }));
  }

  private requireFew(key: string, count: number): void {
    if (count <= MAX_RULES) return;
    const limit = `${formatCount(MAX_RULES)} entries`;
    throw pastLimit(`The length of ${key} in ${quote(this.path)}`, limit, "List fewer");
  }

  private texts(field: Keyed, expected?: string): Placed[] {
    return this.items(field, expected).map((item) => this.text(item));
  }

  private members(field: Keyed): [name: string, member: Keyed][] {
    if (field.node.kind !== "map") throw this.wrong(field, "a map of `key: value` lines");
    const members = [...field.node.entries];
    return members.map(([key, node]) => [key, { key: `${field.key}.${key}`, node }]);
  }

  private boolean(field: Keyed | undefined): Placed<boolean> | undefined {
    if (!field) return undefined;
    const value = field.node.kind === "scalar" ? scalarValue(field.node) : undefined;
    if (typeof value !== "boolean") throw this.wrong(field, "true or false, without quotes");
    return { value, line: field.node.line };
  }

  private choice(field: Keyed | undefined, choices: readonly string[]): Placed | undefined {
    if (!field) return undefined;
    const given = field.node.kind === "scalar" ? field.node.text.toLowerCase() : "";
    const value = choices.find((choice) => choice.toLowerCase() === given);
    if (!value) throw this.wrong(field, `one of ${choices.join(", ")}`);
    return { value, line: field.node.line };
  }

  private scope(field: Keyed | undefined): Placed | undefined {
    if (!field) return undefined;
    const scope = this.text(field, "a glob");
    if (!scope.value.trim()) throw this.wrong(field, "a glob");
    this.requireShort(scope.value, scope.line);
    return scope;
  }

  private requireShort(text: string, line: number): void {
    if (text.length <= MAX_RULE_LENGTH) return;
    const limit = `${formatCount(MAX_RULE_LENGTH)} characters`;
    throw pastLimit(`The rule in ${quote(this.path)}, line ${line},`, limit, "Shorten it");
  }

  private rules(field: Keyed): Placed<Rule>[] {
    const pieces = field.node.kind === "list"
      ? this.texts(field)
      : [this.text(field, "a list or a string of tools")];
    const rules = splitRules(pieces);
    if (!rules) throw this.wrong(field, "tools whose parentheses are balanced");
    this.requireFew(field.key, rules.length);
    for (const { value, line } of rules) this.requireShort(value.tool + (value.detail ?? ""), line);
    return rules;
  }

  private hooks(events: Keyed): Launch[] {
    const groups = this.members(events).flatMap(([, e]) => isNull(e.node) ? [] : this.items(e));
    return groups.flatMap((group) => {
      const hooks = this.find(group.node, "hooks");
      return (hooks ? this.items(hooks) : [group]).map((hook) => {
        const launch = this.launch(hook);
        if (launch.command || launch.url || launch.prompt) return launch;
        // A hook that calls an MCP tool starts nothing of its own.
        if (this.find(hook.node, "server")) return launch;
        throw this.wrong(hook, "a hook with a command, a url or a prompt");
      });
    });
  }

  /** Servers are named in a list, or defined in a map, or both. */
  private servers(field: Keyed | undefined): { names: Placed[]; launches: Launch[] } {
    const names: Placed[] = [], launches: Launch[] = [];
    for (const item of field?.node.kind === "list" ? this.items(field) : field ? [field] : []) {
      if (item.node.kind === "scalar") {
        const { value, line } = this.text(item, "a server's name or definition");
        for (const name of value.match(/[^\s,]+/g) ?? []) names.push({ value: name, line });
        continue;
      }
      for (const [name, server] of this.members(item)) {
        names.push({ value: name, line: server.node.line });
        if (!isNull(server.node)) launches.push(this.launch(server));
      }
    }
    return { names, launches };
  }

  private launch(field: Keyed): Launch {
    this.members(field);
    const scalar = (key: string): Placed | undefined => {
      const found = this.find(field.node, key);
      return found && this.scalar(found);
    };
    const args = this.find(field.node, "args");
    return {
      command: scalar("command"),
      args: args ? this.items(args).map((item) => this.scalar(item).value) : [],
      url: scalar("url"),
      settings: [...findAll(field.node, "env"), ...findAll(field.node, "headers")]
        .flatMap((map) => this.members(map).map(([, member]) => this.scalar(member))),
      prompt: scalar("prompt"),
    };
  }
}
