// Finds the installed files that make Python run code from elsewhere.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { KIB } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";
import { basename, dirname, join, resolve } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import type { EditableInstall } from "../record/model.ts";
import type { Scan } from "../snapshot/scan.ts";
import { storedPath } from "../snapshot/workspace.ts";

/** More than any workspace has Python packages. The first ones are enough for a note. */
const MAX_EDITABLE_INSTALLS = 2000;
const MAX_POINTER_SIZE = 64 * KIB;

export function findEditableInstalls(
  host: Host,
  workspace: string,
  scans: readonly Scan[],
): EditableInstall[] {
  const pointers: string[] = [];
  for (const scan of scans) {
    for (const { path } of scan.outline()) if (isEditablePointer(path)) pointers.push(path);
  }
  return pointers.slice(0, MAX_EDITABLE_INSTALLS).map((path) => {
    const code = attempt(() => codeBehind(host, join(workspace, path)));
    const found = code instanceof WaybillError ? [] : code;
    return { path, code: found.map((place) => storedPath(workspace, place)) };
  });
}

/** What `--symlink-install` and `pip install -e` leave in place of a Python package. */
function isEditablePointer(path: string): boolean {
  return path.endsWith(".egg-link") ||
    (path.endsWith(".pth") && basename(path).startsWith("__editable__"));
}

/** The first line names a folder. colcon fills that one with links to the package's sources. */
function codeBehind(host: Host, pointer: string): string[] {
  const [line = ""] = readText(host, pointer, MAX_POINTER_SIZE).split("\n");
  const folder = host.realPath(resolve(dirname(pointer), line.trim()));
  const linked = host.list(folder).filter(({ kind }) => kind === "symlink")
    .map(({ name }) => resolve(folder, host.readLink(join(folder, name))));
  return linked.length > 0 ? sortedUnique(linked) : [folder];
}
