// Tells which host wrote a transcript, and for which agent.

import type { Adapter, Owner } from "../../../agents/calls.ts";
import { AGENT_HOSTS, type AgentHost, AGENTS } from "../../../agents/registry.ts";
import { STRACE } from "../../../agents/strace.ts";
import { recordsOf } from "../../../agents/transcript.ts";
import { attempt, quote, WaybillError } from "../../../core/errors.ts";
import type { Host } from "../../../core/host.ts";
import { resolve } from "../../../core/paths.ts";

/** The hosts whose transcripts can be imported. */
export type HostName = AgentHost | "strace";

const COMPRESSIONS = [
  { magic: [0x28, 0xb5, 0x2f, 0xfd], command: "zstd -d" },
  { magic: [0x1f, 0x8b], command: "gunzip -k" },
];

/** A transcript says whose it is within this many records, and one in a folder what it is. */
const OPENING_RECORDS = 100;

export interface Transcript {
  file: string;
  name: HostName;
  adapter: Adapter;
  /** The first record that showed the host, which stays the same as the transcript grows. */
  opening: string;
  owner?: Owner;
}

/** Knows the formats of all hosts, and what each wrote. */
export class Detector {
  private readonly probed = new Map<string, Transcript | undefined>();

  private constructor(
    private readonly host: Host,
    private readonly adapters: ReadonlyMap<HostName, Adapter>,
    private readonly expected?: HostName,
  ) {}

  static async load(host: Host, expected?: HostName): Promise<Detector> {
    const adapters = new Map<HostName, Adapter>();
    for (const name of AGENT_HOSTS) adapters.set(name, await AGENTS[name].adapter());
    return new Detector(host, adapters.set("strace", STRACE), expected);
  }

  /** @throws Unless a record is that of a known host, and of the one expected if there is one. */
  require(file: string): Transcript {
    refuseCompressed(this.host, file);
    const found = this.detect(file, this.expected, Infinity);
    if (found) return found;
    const other = this.expected && this.detect(file, undefined, Infinity);
    const hosts = this.expected ?? `${AGENT_HOSTS.join(", ")} or strace`;
    throw new WaybillError("unsupported", `${quote(file)} is no transcript of ${hosts}`, {
      remedy: other
        ? `It looks like ${other.name}: leave --host out`
        : "Name the host's own session file as it was written: one JSON object on each line, ended by LF or CRLF",
    });
  }

  /** For a file that was only come across: `undefined` unless it opens as some agent's transcript. */
  probe(file: string): Transcript | undefined {
    if (!this.probed.has(file)) {
      const found = attempt(() => this.detect(file, this.expected, OPENING_RECORDS));
      this.probed.set(file, found instanceof WaybillError || !found?.owner ? undefined : found);
    }
    return this.probed.get(file);
  }

  private detect(
    file: string,
    expected: HostName | undefined,
    patience: number,
  ): Transcript | undefined {
    const { host } = this;
    const tried = [...this.adapters].filter(([name]) =>
      expected === undefined || name === expected
    );
    let count = 0;
    for (const record of recordsOf(host, file)) {
      const [name, adapter] = tried.find(([, adapter]) => adapter.recognises(record)) ?? [];
      if (name && adapter) {
        return { file, name, adapter, opening: record.text, owner: this.ownerOf(file, adapter) };
      }
      if (++count >= patience) break;
    }
    return undefined;
  }

  private ownerOf(file: string, adapter: Adapter): Owner | undefined {
    const path = resolve(this.host.cwd(), file);
    for (const { json } of recordsOf(this.host, file).take(OPENING_RECORDS)) {
      const owner = json && adapter.ownerOf?.(this.host, path, json);
      if (owner) return owner;
    }
    return undefined;
  }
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
