// `init`: the project file, and then the hooks of the agent hosts that are named.

import type { AgentHost } from "../agents/registry.ts";
import { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { describeProject, initProject, type InitReport } from "../project/init.ts";
import { findProject, requireProject } from "../project/settings.ts";
import { installHooks } from "./install.ts";

/** The options of `init`. */
export interface InitOptions {
  /** The agent hosts whose project settings get waybill's hooks. */
  host?: AgentHost[];
  /** Takes those hosts' hooks out again. */
  remove?: boolean;
}

/** Hooks belong to the project that holds the current folder. Without hosts, a project starts here. */
export async function init(
  host: Host,
  { host: hosts = [], remove }: InitOptions,
): Promise<InitReport> {
  if (hosts.length === 0 && remove) {
    throw new WaybillError("usage", "--remove needs --host", {
      remedy: "Say whose hooks to take out, as in --host claude-code",
    });
  }
  if (hosts.length === 0) return initProject(host);
  const existing = findProject(host);
  if (!existing && remove) {
    const place = { folder: host.cwd(), gate: { sendBack: 0, mustRead: [] } };
    const hooks = await installHooks(host, place, { hosts, remove });
    return { path: null, created: false, found: null, runs: [], hooks, next: [] };
  }
  const report = existing ? describeProject(host, existing) : initProject(host);
  const hooks = await installHooks(host, existing ?? requireProject(host), { hosts, remove });
  // With hooks, nobody needs to type `begin` and `finish` around a run.
  const next = report.next.filter((line) => remove || !line.startsWith("waybill evidence"));
  return { ...report, hooks, next };
}
