// Tells which host wrote a transcript.

import type { Adapter } from "../../agents/calls.ts";
import { AGENT_HOSTS, type AgentHost, AGENTS } from "../../agents/registry.ts";
import { recordsOf } from "../../agents/transcript.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { STRACE } from "./strace.ts";

/** The hosts whose transcripts can be imported. */
export type HostName = AgentHost | "strace";

const COMPRESSIONS = [
  { magic: [0x28, 0xb5, 0x2f, 0xfd], command: "zstd -d" },
  { magic: [0x1f, 0x8b], command: "gunzip -k" },
];

export interface Detected {
  name: HostName;
  adapter: Adapter;
  /** The first record that showed the host, which stays the same as the transcript grows. */
  opening: string;
}

/** @throws Unless a record is that of a known host, and of the one `expected` if that is given. */
export async function detectHost(host: Host, path: string, expected?: HostName): Promise<Detected> {
  refuseCompressed(host, path);
  const adapters = new Map<HostName, Adapter>();
  for (const name of AGENT_HOSTS) adapters.set(name, await AGENTS[name].adapter());
  adapters.set("strace", STRACE);
  let other: HostName | undefined;
  for (const record of recordsOf(host, path)) {
    for (const [name, adapter] of adapters) {
      if (!adapter.recognises(record)) continue;
      if (name === (expected ?? name)) return { name, adapter, opening: record.text };
      other ??= name;
    }
  }
  const hosts = expected ?? `${AGENT_HOSTS.join(", ")} or strace`;
  throw new WaybillError("unsupported", `${quote(path)} is no transcript of ${hosts}`, {
    remedy: other
      ? `It looks like ${other}: leave --host out`
      : "Name the host's own session file as it was written: one JSON object on each line, ended by LF or CRLF",
  });
}

function refuseCompressed(host: Host, path: string): void {
  using reader = host.open(path);
  const start = new Uint8Array(4);
  reader.read(start);
  const found = COMPRESSIONS.find(({ magic }) => magic.every((byte, at) => byte === start[at]));
  if (!found) return;
  throw new WaybillError("unsupported", `Cannot read ${quote(path)}: it is compressed`, {
    remedy: `Unpack it with \`${found.command}\` first`,
  });
}
