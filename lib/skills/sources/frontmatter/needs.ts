// What frontmatter says that a skill needs, under keys that each marketplace names its own way.

import type { Placed, TreeNode } from "../../../core/tree.ts";

export interface Needs {
  programs: Placed[];
  /** Every key and value that is one word. Some name a credential's variable. */
  words: Placed[];
}

const PROGRAM_LIST = /^(?:bins|anyBins|binaries)$/;

/** These keys are no host's, so nothing under them is refused. */
export function needsOf(root: TreeNode | undefined): Needs {
  const needs: Needs = { programs: [], words: [] };
  const visit = (node: TreeNode, key: string): void => {
    const { line } = node;
    if (node.kind === "list") { for (const item of node.items) visit(item, key); }
    else if (node.kind === "map") {
      for (const [name, member] of node.entries) {
        needs.words.push({ value: name, line: member.line });
        visit(member, name);
      }
    } else if (/^[\w.+-]+$/.test(node.text)) {
      (PROGRAM_LIST.test(key) ? needs.programs : needs.words).push({ value: node.text, line });
    }
  };
  if (root) visit(root, "");
  return needs;
}
