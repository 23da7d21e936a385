// What frontmatter says that a skill needs, under keys that each marketplace names its own way.

import type { TreeNode } from "../../../core/tree.ts";
import type { Needs } from "../../scan/needs.ts";

const PROGRAM_LIST = /(?:^|\.)(?:bins|anyBins|binaries)$/;
/** Below the top level, where `tools` is a grant. A tool is an item, or the `name` of one. */
const TOOL_LIST =
  /(?:^require[sd]|\.(?:\w*(?<!(?:dis|un)allowed|denied|blocked|forbidden|related)[_-])?|\.require[sd])[_-]?tools(?:\.name)?$/i;
const WORD = /^[\w.+:/-]{1,200}$/;

/** These keys are no host's, so nothing under them is refused. */
export function needsOf(root: TreeNode | undefined): Needs {
  const needs: Needs = { programs: [], tools: [], words: [] };
  const visit = (node: TreeNode, path: string): void => {
    const { line } = node;
    if (node.kind === "list") { for (const item of node.items) visit(item, path); }
    else if (node.kind === "map") {
      for (const [name, member] of node.entries) {
        needs.words.push({ value: name, line: member.line });
        visit(member, (path ? `${path}.${name}` : name).slice(-200));
      }
    } else if (WORD.test(node.text)) {
      const list = PROGRAM_LIST.test(path) ? "programs" : TOOL_LIST.test(path) ? "tools" : "words";
      needs[list].push({ value: node.text, line });
    }
  };
  if (root) visit(root, "");
  return needs;
}
