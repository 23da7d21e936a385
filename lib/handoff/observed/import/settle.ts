// When an agent stops, its transcript replaces what the hook made of its calls. A hook runs before
// the host has cut or dropped a result, and sees no file that the host injects.

import { idOf, type Stop } from "../../../agents/calls.ts";
import type { AgentHost } from "../../../agents/registry.ts";
import type { Host } from "../../../core/host.ts";
import { readLog } from "../log/read.ts";
import { Detector } from "./detect.ts";
import { Finder } from "./find.ts";
import { Importer } from "./importer.ts";

/**
 * @param agent Keeps only the agent with this id, type or name.
 * @returns Whether there was a transcript: a host can be told to keep none.
 */
export async function settle(
  host: Host,
  directory: string,
  stop: Stop,
  { host: hostName, agent }: { host: AgentHost; agent?: string },
): Promise<boolean> {
  const detector = await Detector.load(host, hostName);
  const own = stop.transcript === undefined ? undefined : detector.probe(stop.transcript);
  if (!own) return false;
  // A subagent that runs out of turns, or is interrupted, has no stop of its own.
  const logged = stop.agent === undefined ? readLog(host, directory).agents : undefined;
  const subagents = logged
    ? new Finder(host, detector).subagentsOf(own)
      .filter(({ owner }) => stop.withSubagents || logged.has(owner?.agent ?? ""))
    : [];
  const wanted = [...subagents, own].filter(({ owner = {} }) =>
    agent === undefined || agent === idOf(owner) || owner.names?.().includes(agent)
  );
  if (wanted.length === 0) return true;
  const importer = new Importer(host, directory, { sinceDispatch: true });
  for (const transcript of wanted) importer.import({ ...transcript, role: "seen" });
  return true;
}
