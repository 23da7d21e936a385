// Changed files as a tree of folders that open and close without a script.

import { byCodePoint } from "../../core/order.ts";
import type { FileChange } from "../../evidence/compare.ts";
import type { PhaseChanges } from "../evidence_changes.ts";
import { type Child, tag, tagWith } from "./markup.ts";

type Kind = FileChange["change"];

/** Past this many, a browser slows down. Folders still count every change. */
const MOST_FILES = 10_000;
/** The way to a kind of change that occurs at most this often stands open. */
const FEW = 25;
const MOST_DEPTH = 40;

interface Folder {
  folders: Map<string, Folder>;
  files: { name: string; change: Kind; isRare: boolean }[];
  counts: Map<Kind, number>;
  holdsRare: boolean;
}

const emptyFolder = (): Folder => ({
  folders: new Map(),
  files: [],
  counts: new Map(),
  holdsRare: false,
});

export function changeTree(changes: PhaseChanges["files"]): Child {
  const top = emptyFolder();
  let shown = 0, total = 0;
  // The rarest kinds go first, so that the cap never hides them.
  for (const { change, paths } of changes.toSorted((a, b) => a.paths.length - b.paths.length)) {
    const isRare = paths.length <= FEW;
    for (const path of paths) {
      const segments = path.split("/"), isShown = total++ < MOST_FILES;
      let folder: Folder | undefined = top;
      for (const name of segments.splice(0, Math.min(segments.length - 1, MOST_DEPTH))) {
        if (isShown && !folder?.folders.has(name)) folder?.folders.set(name, emptyFolder());
        if (!(folder = folder?.folders.get(name))) break;
        folder.counts.set(change, (folder.counts.get(change) ?? 0) + 1);
        folder.holdsRare ||= isRare;
      }
      if (isShown && ++shown) folder?.files.push({ name: segments.join("/"), change, isRare });
    }
  }
  return total > 0 && [
    contents(top, true),
    total > shown &&
    tag("p.muted", "The tree names ", shown, " of ", total, " changes. --json lists all."),
  ];
}

export function chip(change: Kind, count?: number): Child {
  return tag(`span.chip.${change}`, count !== undefined && [count, " "], change);
}

function contents({ folders, files }: Folder, isTop: boolean): Child {
  const leaves = (isRare: boolean): Child[] =>
    files.filter((file) => file.isRare === isRare).sort((a, b) => byCodePoint(a.name, b.name))
      .map(({ name, change }) => tag("li.row", tag("code", name), chip(change)));
  const branches = [...folders]
    .sort(([a, one], [b, other]) =>
      Number(other.holdsRare) - Number(one.holdsRare) || byCodePoint(a, b)
    )
    .map(([name, folder]) => branch(name, folder, isTop && folders.size === 1));
  const common = leaves(false), isCrowded = common.length > FEW && files.length > common.length;
  return tag(
    isTop ? "ul.tree" : "ul",
    leaves(true),
    branches,
    isCrowded
      ? tag(
        "li",
        tag("details", tag("summary.row.muted", common.length, " more files"), tag("ul", common)),
      )
      : common,
  );
}

function branch(name: string, folder: Folder, isOnly: boolean): Child {
  // A chain of folders with nothing else in them takes one row.
  const [only] = folder.folders;
  if (only && folder.folders.size === 1 && folder.files.length === 0) {
    return branch(`${name}/${only[0]}`, only[1], isOnly);
  }
  const chips = [...folder.counts].map(([change, count]) => chip(change, count));
  return tag(
    "li",
    tagWith(
      "details",
      { open: folder.holdsRare || (isOnly && folder.files.length <= FEW) },
      tag("summary.row", tag("code", `${name}/`), tag("span.counts", chips)),
      contents(folder, false),
    ),
  );
}
