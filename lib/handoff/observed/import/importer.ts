// Streams transcripts into the log.

import { type Call, idOf, type Speaker } from "../../../agents/calls.ts";
import { recordsOf } from "../../../agents/transcript.ts";
import type { Host } from "../../../core/host.ts";
import { formatCount } from "../../../core/limits.ts";
import { isBefore, type Moment, parseMoment } from "../../../core/moment.ts";
import { basename, resolve } from "../../../core/paths.ts";
import { readHandoffs } from "../../supplied/records.ts";
import { Resolver } from "../credit/resolver.ts";
import { TextCredit } from "../credit/text.ts";
import type { HostName } from "./detect.ts";
import type { Selected } from "./find.ts";
import { Ledger } from "./ledger.ts";

const MAX_AGENTS_LISTED = 20;
/** What any host's record of a call holds. */
const CALL_MARK = /tool_use|_call"|command_execution|CommandExecution/;

/** What became of one transcript. */
export interface ImportedTranscript {
  /** Its path. */
  file: string;
  /** Who wrote it. */
  host: HostName;
  /** The id of the agent that it was imported for, if it says. */
  agent: string | null;
  /** The calls that could concern a file, after `agent` was applied. */
  calls: number;
  /** Events that were new to the log. */
  added: number;
  /** Events that the log had already. */
  duplicates: number;
  /** New events that could not be resolved. */
  opaque: number;
  /** Calls that read a file outside the root, which is not logged. */
  outside_root: number;
  /** Lines that were not JSON, in a format that should be. */
  damaged_lines: number;
  /** Up to 20 agents whose calls were left out. */
  other_agents: string[];
}

interface ImportOptions {
  /** Where the agent ran. */
  cwd?: string;
  /** Leaves out the calls from before the first handoff, as a live hook does. */
  sinceDispatch?: boolean;
}

export class Importer {
  private readonly resolver: Resolver;
  private readonly ledger: Ledger;
  private readonly since?: Moment;

  constructor(
    private readonly host: Host,
    directory: string,
    { cwd, sinceDispatch }: ImportOptions,
  ) {
    const handoffs = readHandoffs(host, directory);
    this.resolver = new Resolver(host, directory, handoffs, { cwd, texts: new TextCredit() });
    this.ledger = new Ledger(host, directory);
    this.since = sinceDispatch ? handoffs[0]?.moment : undefined;
  }

  import(transcript: Selected): ImportedTranscript {
    const { resolver, ledger } = this;
    const { file, name, owner, only } = transcript;
    const source = { host: name, agent: only, id: `import:${resolver.digest(transcript.opening)}` };
    const speakers = new Map<string | undefined, Speaker>();
    const others = new Set<string>();
    const isWanted = ({ session, agent }: Speaker): boolean => {
      const id = idOf({ session, agent });
      const wanted = only === undefined || id === only;
      if (wanted) speakers.set(id, { session, agent });
      else if (id !== undefined && others.size < MAX_AGENTS_LISTED) others.add(id);
      return wanted;
    };
    let calls = 0, outside = 0;
    resolver.startTranscript();
    const damaged = this.eachCall(transcript, (call) => {
      if (!isWanted(call)) return;
      if (!call.inherited && isBefore(parseMoment(call.timestamp), this.since)) return;
      const { stamp, effects, readOutside } = resolver.resolve(call, name);
      ledger.add(source, stamp, effects);
      if (effects.length > 0 || call.actions.some(({ kind }) => kind !== "message")) calls++;
      if (readOutside) outside++;
    });
    if (owner) isWanted(owner);
    if (speakers.size === 0) speakers.set(undefined, {});
    // A file that turns out to hold several agents does not say which of them is the worker.
    const isShared = speakers.size - Number(speakers.has(undefined)) > 1;
    const role = transcript.role === "named" && isShared ? "given" : transcript.role;
    const agents = Array.from(
      speakers.values(),
      (speaker) => ({ ...resolver.identify(speaker, name), id: source.id }),
    );
    const overrides = !owner?.isSummary;
    return {
      file,
      host: name,
      agent: only ?? idOf(owner ?? {}) ?? null,
      calls,
      ...ledger.finish(source, { name: basename(file), agents, role, overrides }),
      outside_root: outside,
      damaged_lines: damaged,
      other_agents: [...others],
    };
  }

  /** Returns how many lines were damaged. */
  private eachCall({ file, name, adapter, only }: Selected, use: (call: Call) => void): number {
    const { host } = this;
    const reader = adapter.open(host, resolve(host.cwd(), file));
    let damaged = 0, count = 0, lost: string | undefined;
    for (const record of recordsOf(host, file)) {
      // A damaged last line is a write in progress, but one that others follow is lost for good.
      if (lost) use(lostCall(lost, only));
      const isDamaged = !record.json && name !== "strace";
      lost = isDamaged && CALL_MARK.test(record.text) ? record.text : undefined;
      if (isDamaged) damaged++;
      reader.read(record).forEach(use);
      count++;
      host.progress(() => `${basename(file)}: ${formatCount(count)} records`);
    }
    reader.end().forEach(use);
    return damaged;
  }
}

/** Whose call it was cannot be told, so it counts for whoever is asked about. */
function lostCall(source: string, agent: string | undefined): Call {
  return {
    tool: "damaged_record",
    id: { source },
    agent,
    actions: [{ kind: "touch", access: "opaque" }],
  };
}
