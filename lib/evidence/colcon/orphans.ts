// Finds installed files that have outlived their sources. colcon never removes what it installed.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { KIB } from "../../core/limits.ts";
import { join, normalize } from "../../core/paths.ts";
import { chunks, lines } from "../../core/read.ts";
import type { Scan } from "../snapshot/scan.ts";

/** In a package's build folder, CMake and setuptools list what they last installed. */
const INSTALL_LISTS = ["install_manifest.txt", "install.log"];
/** With `--symlink-install`, the lists are partial. */
const LIST_OF_LINKS = "symlink_install_manifest.txt";
const MAX_LINE_LENGTH = 64 * KIB;

/** What colcon itself adds below a package's prefix, and so is on no list. */
const COLCON_OWN = [
  /^share\/colcon-core\//,
  /^share\/[^/]+\/(hook\/|package\.\w+$)/,
  /^share\/ament_index\/resource_index\/packages\//,
  /^\.catkin$/,
];

/** The links in `install` that dangle, and the files there that their package no longer installs. */
export function findOrphans(host: Host, workspace: string, scans: readonly Scan[]): string[] {
  const orphans: string[] = [];
  let current: { name: string; installed?: Set<string> } | undefined;
  for (const scan of scans) {
    for (const { path, kind, leadsTo } of scan.outline()) {
      if (!path.startsWith("install/")) continue;
      if (leadsTo === "nothing") orphans.push(path);
      const [, name = "", ...rest] = path.split("/"), inPrefix = rest.join("/");
      if (kind !== "file" || !inPrefix || COLCON_OWN.some((own) => own.test(inPrefix))) continue;
      // Entries are sorted, so each package's list is read once.
      if (current?.name !== name) {
        current = { name, installed: lastInstalled(host, workspace, name) };
      }
      if (current.installed?.has(inPrefix) === false) orphans.push(path);
    }
  }
  return orphans;
}

/** Paths below `install/NAME`, or `undefined` if no whole list of them can be read. */
function lastInstalled(host: Host, workspace: string, name: string): Set<string> | undefined {
  const folder = join(workspace, `build/${name}`), prefix = `/install/${name}/`;
  const installed = new Set<string>();
  const failure = attempt(() => {
    if (host.stat(join(folder, LIST_OF_LINKS))) return;
    for (const list of INSTALL_LISTS.map((file) => join(folder, file))) {
      if (!host.stat(list)) continue;
      using reader = host.open(list);
      for (const { text } of lines(chunks(reader), list, MAX_LINE_LENGTH)) {
        const at = text.indexOf(prefix);
        if (at >= 0) installed.add(normalize(text.slice(at + prefix.length)));
      }
    }
  });
  return failure instanceof WaybillError || installed.size === 0 ? undefined : installed;
}
