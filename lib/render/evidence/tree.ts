// Changed files as a tree of folders that open and close without a script.

import { byCodePoint } from "../../core/order.ts";
import type { FileChange } from "../../evidence/judge/compare.ts";
import type { KindOfChange } from "./changes.ts";
import { type Child, tag, tagWith } from "../html/markup.ts";

type Kind = FileChange["change"];

/** Past this many of one kind, a browser slows down. */
const MAX_FILES = 10_000;
/** A kind of change that occurs at most this often is shown in full. */
const FEW = 30;
const MAX_DEPTH = 40;

interface Node {
  children: Map<string, Node>;
  /** Its own change. A folder may have one too. */
  change?: Kind;
  /** The changes at and below it. */
  count: number;
}

/** The rare kinds share one open tree. Each common kind gets a folded one, so it buries nothing. */
export function changeTrees(changes: readonly KindOfChange[]): Child {
  const rare = changes.filter(({ paths }) => paths.length <= FEW);
  return [
    rare.length > 0 && tag("ul.tree", rows(grow(rare), true)),
    changes.filter(({ paths }) => paths.length > FEW).map(({ change, paths }) => {
      const top = grow([{ change, paths: paths.slice(0, MAX_FILES) }]);
      const cut = paths.length > MAX_FILES &&
        [" The first ", MAX_FILES, " follow; --json lists all."];
      return [
        tag("p.bulk", chip(change), " ", paths.length, " entries.", cut),
        tag("ul.tree", rows(top, false)),
      ];
    }),
  ];
}

function grow(changes: readonly KindOfChange[]): Node {
  const top: Node = { children: new Map(), count: 0 };
  for (const { change, paths } of changes) {
    for (const path of paths) {
      const names = path.split("/"), tail = names.splice(MAX_DEPTH).join("/");
      let node = top;
      for (const name of tail ? [...names, tail] : names) {
        const child = node.children.get(name) ?? { children: new Map(), count: 0 };
        node.children.set(name, child);
        child.count++;
        node = child;
      }
      node.change = change;
    }
  }
  return top;
}

function chip(change: Kind): Child {
  return tag(`span.chip.${change}`, change);
}

/** Folders come first. In a folded tree, a folder stands open only if it is all there is. */
function rows({ children }: Node, isOpen: boolean): Child {
  const isLeaf = (node: Node): number => Number(node.children.size === 0);
  return [...children]
    .sort(([a, one], [b, other]) => isLeaf(one) - isLeaf(other) || byCodePoint(a, b))
    .map(([name, node]) => row(name, node, isOpen, children.size === 1));
}

function row(name: string, node: Node, isOpen: boolean, isAlone: boolean): Child {
  const own = node.change && chip(node.change), [first] = node.children;
  if (!first) return tag("li.row", tag("code", name), own);
  // A chain of folders with nothing else in them takes one row.
  if (!own && node.children.size === 1 && first[1].children.size > 0) {
    return row(`${name}/${first[0]}`, first[1], isOpen, isAlone);
  }
  const summary = tag(
    "summary.row",
    tag("code", `${name}/`),
    own,
    !isOpen && tag("small", node.count),
  );
  const open = isOpen || (isAlone && node.children.size <= FEW);
  return tag("li", tagWith("details", { open }, summary, tag("ul", rows(node, isOpen))));
}
