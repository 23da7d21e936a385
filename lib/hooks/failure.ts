// What a hook does when it cannot do its work: it notes that for `status`, and tells the user.

import type { Happening } from "../agents/live.ts";
import type { AgentHost } from "../agents/registry.ts";
import { attempt, explain, type WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, join } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import type { Reply } from "./event.ts";
import { Health } from "./health.ts";

/**
 * The user hears of a failure once, and again whenever an agent stops unchecked because of it.
 *
 * @param starts Folders from which to look for the project.
 * @param kind Absent where the event could not be read.
 */
export function reportFailure(
  host: Host,
  agent: AgentHost,
  starts: readonly string[],
  error: WaybillError,
  kind?: Happening["kind"],
): Reply {
  const root = attempt(() => nearestRoot(host, starts));
  const isNew = typeof root === "string" &&
    new Health(host, root, agent).noteFailure(kind ?? "unknown-event", error);
  const isWorthTelling = isNew || kind === undefined || kind.endsWith("stop");
  return isWorthTelling ? { tell: [`waybill could not check this step. ${explain(error)}`] } : {};
}

/** A project, or the state folder of one whose file has gone. */
function nearestRoot(host: Host, starts: readonly string[]): string | undefined {
  for (const start of starts) {
    for (let at = start; at !== "/"; at = dirname(at)) {
      if ([PROJECT_FILE, STATE_FOLDER].some((name) => host.lstat(join(at, name)))) return at;
    }
  }
  return undefined;
}
