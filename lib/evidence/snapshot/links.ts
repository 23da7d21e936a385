// What a link in a watched tree leads to, and whether a record may hold it.

import { attempt, HostError, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isWithin } from "../../core/paths.ts";
import type { LinkEnd } from "./model.ts";

export interface Link {
  /** The link's text. */
  target: string;
  leadsTo: LinkEnd | "file";
  /** Where it leads, resolved; only for a file or a directory. */
  real?: string;
  /** A directory's mode. */
  mode?: number;
}

/**
 * Follows a link.
 *
 * @param entered The resolved folders that the walk is inside, the workspace first. A link to one
 * of them, or above one, is a loop. The exception is a link from the workspace to a repository that
 * holds it, as in `repo/ws/src/repo`: that is followed, and the walk stops at the workspace.
 */
export function followLink(host: Host, path: string, entered: readonly string[]): Link {
  const target = host.readLink(path);
  const info = attempt(() => host.stat(path));
  if (info instanceof HostError && info.errno === "ELOOP") return { target, leadsTo: "loop" };
  if (info instanceof WaybillError) throw info;
  if (info === undefined) return { target, leadsTo: "nothing" };
  if (info.kind === "other") return { target, leadsTo: "special" };
  const real = host.realPath(path);
  if (info.kind === "file") return { target, leadsTo: "file", real };
  const [workspace = ""] = entered;
  const holdsWorkspace = real !== workspace && isWithin(real, workspace) &&
    entered.every((folder) => isWithin(workspace, folder));
  if (!holdsWorkspace && entered.some((folder) => isWithin(real, folder))) {
    return { target, leadsTo: "loop" };
  }
  return { target, leadsTo: "directory", real, mode: info.mode };
}

/** Why a record without `--links record` cannot hold a link, if it cannot. */
export function linkObjection(link: Link, workspace: string): string | undefined {
  switch (link.leadsTo) {
    case "nothing":
      return "a link that leads to nothing";
    case "loop":
      return "a link that loops";
    case "special":
      return "a link to a FIFO, socket or device";
    case "directory":
      return "a link to a directory";
    case "file":
      return isWithin(workspace, link.real ?? "") ? undefined : "a link that leaves the workspace";
  }
}
