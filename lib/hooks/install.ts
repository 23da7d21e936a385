// `init --host`: makes agent hosts call `waybill hook`, or stop doing so.

import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, join, relative, resolve } from "../core/paths.ts";
import { replaceFile } from "../core/write.ts";
import type { HookChange } from "../project/init.ts";
import type { Project } from "../project/settings.ts";
import { Health } from "./health.ts";
import { Settings } from "./install/settings.ts";

/** Every file is checked before the first is written. */
export async function installHooks(
  host: Host,
  project: Pick<Project, "folder" | "gate">,
  { hosts, remove = false }: { hosts: readonly AgentHost[]; remove?: boolean },
): Promise<HookChange[]> {
  const plans = await Promise.all([...new Set(hosts)].map(async (agent) => {
    const live = await AGENTS[agent].live();
    const settings = new Settings(host, join(project.folder, live.settingsFile), agent, live);
    return { agent, live, settings, text: remove ? settings.withoutHooks() : settings.withHooks() };
  }));
  return plans.map(({ agent, live, settings, text }) => {
    const health = new Health(host, project.folder, agent);
    if (remove) health.forgetFailures();
    else health.prepare();
    if (text !== undefined) {
      host.makeDirectory(dirname(settings.path));
      replaceFile(host, settings.path, text);
    }
    const todo = [
      !isOnPath(host) && "Put `waybill` on PATH, since the hooks call it by that name",
      settings.offSwitch && `Remove ${settings.offSwitch} from ${live.settingsFile}`,
      !project.gate.tests && "To hold agents to a test run, name it as gate.tests in waybill.json",
      (text !== undefined || !health.lastFired()) && live.activation,
    ];
    return {
      host: agent,
      path: relative(host.cwd(), settings.path),
      change: text === undefined ? "unchanged" : remove ? "removed" : "added",
      todo: remove ? [] : todo.flatMap((step) => step || []),
    };
  });
}

function isOnPath(host: Host): boolean {
  const folders = host.env("PATH")?.split(":") ?? [];
  return folders.some((folder) => {
    const found = attempt(() => host.stat(resolve(host.cwd(), `${folder || "."}/waybill`)));
    return !(found instanceof WaybillError) && found?.kind === "file";
  });
}
