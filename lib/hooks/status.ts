// What `status` shows of agents: their recent delegations, and the state of each host's hooks.

import { AGENT_HOSTS, AGENTS } from "../agents/registry.ts";
import { attempt, explain, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { join, relative } from "../core/paths.ts";
import type { Live } from "../project/status.ts";
import { type HandoffItem, handoffItem } from "../verify/report.ts";
import { delegationFolder, delegationNames } from "./delegations/folders.ts";
import { Health } from "./health.ts";
import { Settings } from "./install/settings.ts";

/** A subagent that has ended can close no gap, so one must not colour `status` for ever. */
const RECENT_MS = 24 * 60 * 60 * 1000;
export const MAX_RECENT_DELEGATIONS = 200;

export async function gatherLive(host: Host, root: string): Promise<Live> {
  const hooks: Live["hooks"] = [], reasons: string[] = [];
  for (const agent of AGENT_HOSTS) {
    const live = await AGENTS[agent].live(), health = new Health(host, root, agent);
    const installed = attempt(() => {
      const settings = new Settings(host, join(root, live.settingsFile), agent, live);
      return settings.isInstalled && !settings.offSwitch;
    });
    const lastFired = health.lastFired();
    // The settings of a host that has never called waybill are none of its business.
    if (installed instanceof WaybillError && lastFired) reasons.push(explain(installed));
    hooks.push({
      host: agent,
      installed: installed === true,
      last_fired: lastFired?.toISOString() ?? null,
      failures: health.failures(),
    });
  }
  return { delegations: await recentDelegations(host, root), hooks, reasons };
}

async function recentDelegations(host: Host, root: string): Promise<HandoffItem[]> {
  const since = host.now().getTime() - RECENT_MS;
  const dirs = delegationNames(host, root).slice(0, MAX_RECENT_DELEGATIONS)
    .map((name) => delegationFolder(root, name))
    .filter((folder) => (host.lstat(folder)?.mtime ?? 0) >= since)
    .map((folder) => relative(host.cwd(), folder));
  if (dirs.length === 0) return [];
  const { audit } = await import("../handoff/audit.ts");
  return dirs.map((dir) => handoffItem(dir, audit(host, { dir })));
}
