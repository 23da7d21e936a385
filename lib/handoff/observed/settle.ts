// When an agent stops, its transcript replaces what the hook made of its calls. A hook runs before
// the host has cut or dropped a result, and sees no file that the host injects.

import type { Stop } from "../../agents/calls.ts";
import type { AgentHost } from "../../agents/registry.ts";
import type { Host } from "../../core/host.ts";
import { Detector } from "./detect.ts";
import { Finder } from "./find.ts";
import { Importer } from "./importer.ts";

/** Says whether there was a transcript: a host can be told to keep none. */
export async function settle(
  host: Host,
  directory: string,
  hostName: AgentHost,
  stop: Stop,
): Promise<boolean> {
  const detector = await Detector.load(host, hostName);
  const own = stop.transcript === undefined ? undefined : detector.probe(stop.transcript);
  if (!own) return false;
  const importer = new Importer(host, directory, { sinceDispatch: true });
  const subagents = stop.withSubagents ? new Finder(host, detector).subagentsOf(own) : [];
  for (const transcript of [...subagents, own]) importer.import({ ...transcript, role: "seen" });
  return true;
}
