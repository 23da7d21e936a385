// A Markdown file's frontmatter. Where two readings of it differ, the wider one counts.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import { malformed } from "../../core/json.ts";
import { formatCount, formatSize, pastLimit } from "../../core/limits.ts";
import { basename } from "../../core/paths.ts";
import { lineAt } from "../../core/text.ts";
import type { Placed, TreeNode } from "../../core/tree.ts";
import { TreeField } from "../../core/tree_field.ts";
import { identity, isGuard } from "../capability.ts";
import { MAX_FRONTMATTER_SIZE, MAX_RULE_LENGTH } from "../limits.ts";
import { Declarations } from "./declarations.ts";
import { readAsClaudeCode } from "./frontmatter/claude_reading.ts";
import { readHostKeys, type Role } from "./frontmatter/host_keys.ts";
import { readAsMeant } from "./frontmatter/meant_reading.ts";
import type { Needs } from "../scan/needs.ts";
import { needsOf } from "./frontmatter/needs.ts";

export const DEFAULT_SCOPE = "./**";

/** The keys that evolveguard shares, in any case. A wrong type or value under one is refused. */
export interface Frontmatter {
  name?: string;
  /** `tools` as the basic surface takes it: only where it is a list. */
  listedTools: string[];
  network?: Placed<boolean>;
  filesystem?: Placed;
  scope?: Placed;
  hookScripts: Placed[];
}

export interface Document {
  frontmatter: Frontmatter;
  /** What the hosts' own keys say. */
  declared: Declarations;
  needs: Needs;
  /** Starts with the end of the closing `---`, so that this is its first line. */
  body: string;
  bodyLine: number;
}

const OPENING = /^\s*---[ \t]*(?:\n|$)/;
/** The line that closes frontmatter and, failing that, one that Claude Code takes for it. */
const CLOSINGS = [/(?<=\n)---(?=-*[ \t]*(?:\n|$))/g, /(?<=\n)[ \t]*---/g];
const NO_FIELDS: TreeNode = { kind: "map", entries: new Map(), line: 1 };

export function hasFrontmatter(text: string): boolean {
  return OPENING.test(text);
}

export function parseDocument(text: string, path: string, role: Role = "other"): Document {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return { ...decode(NO_FIELDS, path, role), body: text, bodyLine: 1 };
  const { end, bodyStart } = closingOf(text, start, path);
  const { root, slips } = readAsMeant(text.slice(start, end), path, lineAt(text, start));
  const decoded = decode(root, path, role), { declared } = decoded;
  declared.notes.push(...slips);
  // Only Copilot reads a prompt file.
  const claude = role === "prompt" ? undefined : readAsClaudeCode(text, start, end, path);
  if (claude) widen(declared, claude.root, role);
  if (claude?.departure) {
    const { value, line } = claude.departure;
    declared.notes.push({ value: `${value}, so the wider reading was taken`, line });
  }
  if (claude && claude.bodyStart < end) {
    const value = text.slice(claude.bodyStart, end);
    declared.bodies.push({ value, line: lineAt(text, claude.bodyStart), since: 2 });
  }
  return { ...decoded, body: text.slice(bodyStart), bodyLine: lineAt(text, end) };
}

function closingOf(text: string, start: number, path: string): { end: number; bodyStart: number } {
  for (const closing of CLOSINGS) {
    closing.lastIndex = start;
    const end = closing.exec(text)?.index;
    if (end === undefined) continue;
    if (end - start <= MAX_FRONTMATTER_SIZE) return { end, bodyStart: closing.lastIndex };
    const limit = formatSize(MAX_FRONTMATTER_SIZE);
    throw pastLimit(`The frontmatter of ${quote(path)}`, limit, "Move long text into the body");
  }
  const source = { path, line: lineAt(text, start - 1), remedy: "End it with a line of `---`" };
  throw malformed(source, "the frontmatter is never closed");
}

function decode(node: TreeNode, path: string, role: Role): Omit<Document, "body" | "bodyLine"> {
  const given = new TreeField(node, path),
    root = given.isNull ? new TreeField(NO_FIELDS, path) : given;
  if (root.node.kind !== "map") throw root.wrong("a map of `key: value` lines");
  const declared = new Declarations(basename(path), path);
  readHostKeys(root, role, declared);
  return { frontmatter: sharedKeys(root), declared, needs: needsOf(node) };
}

/** Adds what another reading grants, and drops each guard that it lacks. */
function widen(declared: Declarations, root: TreeNode | undefined, role: Role): void {
  const { path } = declared, read = attempt(() => decodeHostKeys(root ?? NO_FIELDS));
  const { grants } = read instanceof WaybillError ? decodeHostKeys(NO_FIELDS) : read;
  const kept = new Set(grants.map(identity));
  declared.dropGrants((grant) => isGuard(grant) && !kept.has(identity(grant)));
  for (const grant of grants) if (!isGuard(grant)) declared.grants.push({ ...grant, since: 2 });

  function decodeHostKeys(node: TreeNode): Declarations {
    const other = new Declarations(declared.file, path);
    readHostKeys(new TreeField(node, path), role, other);
    return other;
  }
}

function sharedKeys(root: TreeField): Frontmatter {
  const tools = root.get("tools"), hooks = root.get("hooks");
  const scripts = hooks?.node.kind === "map"
    ? []
    : hooks?.items("a list of scripts or a map of events");
  return {
    name: root.get("name")?.scalar().value,
    listedTools: tools?.node.kind === "list" ? tools.items().map((item) => item.text().value) : [],
    network: root.get("network")?.boolean(),
    filesystem: root.get("filesystem")?.choice(["none", "read-only", "read-write"]),
    scope: scopeOf(root.get("scope")),
    hookScripts: scripts?.map((item) => item.text()) ?? [],
  };
}

function scopeOf(field: TreeField | undefined): Placed | undefined {
  if (!field) return undefined;
  const scope = field.text("a glob");
  if (!scope.value.trim()) throw field.wrong("a glob");
  if (scope.value.length <= MAX_RULE_LENGTH) return scope;
  const limit = `${formatCount(MAX_RULE_LENGTH)} characters`;
  throw pastLimit(`The scope in ${quote(field.path)}, line ${scope.line},`, limit, "Shorten it");
}
