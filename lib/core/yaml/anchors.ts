// Anchors, aliases, merge keys and tags.

import type { Cursor } from "../cursor.ts";
import { quote } from "../errors.ts";
import { formatSize, KIB, pastLimit } from "../limits.ts";
import type { TreeNode } from "../tree.ts";
import { QUOTE_IT } from "./scalars.ts";

/** All that a document's aliases stand for, which could otherwise double with every line. */
const MAX_ALIASED_SIZE = 256 * KIB;

const ANCHOR_OR_TAG = /[ \t]*(?:&[^\s,[\]{}]+|!!?[\w./:-]*)(?=\s|$)[ \t]*/y;
const ALIAS = /\*[^\s,[\]{}]*/y;

export class Anchors {
  private readonly nodes = new Map<string, TreeNode>();
  private aliasedSize = 0;

  constructor(private readonly cursor: Cursor) {}

  /** Reads a node that an anchor and a tag may come before. A tag changes nothing. */
  around(read: () => TreeNode): TreeNode {
    const marks = [this.cursor.take(ANCHOR_OR_TAG), this.cursor.take(ANCHOR_OR_TAG)];
    const node = read();
    for (const mark of marks) {
      if (mark?.trim().startsWith("&")) this.nodes.set(mark.trim().slice(1), node);
    }
    return node;
  }

  readAlias(): TreeNode {
    const alias = this.cursor.take(ALIAS) ?? "", node = this.nodes.get(alias.slice(1));
    if (!node) throw this.cursor.invalid(`the alias ${quote(alias)} has no anchor`, QUOTE_IT);
    this.count(node);
    return node;
  }

  /** Holds a node to the limits as if it were written out here. */
  private count(node: TreeNode): void {
    this.aliasedSize += node.kind === "scalar" ? node.text.length + 1 : 1;
    if (this.aliasedSize > MAX_ALIASED_SIZE) {
      const subject = `What the aliases in ${quote(this.cursor.path)} stand for`;
      throw pastLimit(subject, formatSize(MAX_ALIASED_SIZE), "Use fewer aliases");
    }
    if (node.kind === "scalar") return;
    const members = node.kind === "list" ? node.items : [...node.entries.values()];
    this.cursor.nested(() => members.forEach((member) => this.count(member)));
  }
}

/** Replaces `<<` by the keys of the maps that it holds. The map's own keys win. */
export function merged(entries: Map<string, TreeNode>): Map<string, TreeNode> {
  const merge = entries.get("<<");
  if (!merge || merge.kind === "scalar") return entries;
  entries.delete("<<");
  for (const map of merge.kind === "list" ? merge.items : [merge]) {
    for (const [key, value] of map.kind === "map" ? map.entries : []) {
      if (!entries.has(key)) entries.set(key, value);
    }
  }
  return entries;
}
