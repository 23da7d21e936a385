// `handoff observe`: imports what a host's transcripts show into the observed plane.

import type { Call } from "../agents/calls.ts";
import { recordsOf } from "../agents/transcript.ts";
import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatCount } from "../core/limits.ts";
import { basename, resolve } from "../core/paths.ts";
import { writableFolder } from "./folder.ts";
import { TextCredit } from "./observed/credit_text.ts";
import { type Detected, detectHost, type HostName } from "./observed/detect.ts";
import { Ledger } from "./observed/ledger.ts";
import { Resolver } from "./observed/resolver.ts";
import { readHandoffs } from "./supplied/records.ts";

const MAX_AGENTS_LISTED = 20;
/** What any host's record of a call holds. */
const CALL_MARK = /tool_use|_call"|command_execution|CommandExecution/;

/** Which transcripts to import. */
export interface ObserveOptions {
  /** The delegation folder. */
  dir: string;
  /** Transcripts or strace logs. */
  files: readonly string[];
  /** Who wrote them. Detected for each file when not given. */
  host?: HostName;
  /** Keeps only the calls of this subagent, or of the main agent of this session. */
  agent?: string;
  /** Where the agent ran, if a transcript names no folder, or one that this machine lacks. */
  cwd?: string;
}

/** What an import did. */
export interface ObserveReport {
  /** One entry for each file, in the order given. */
  transcripts: {
    file: string;
    host: HostName;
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
  }[];
}

/** Streams each file. Nothing is written unless all of them are transcripts. */
export async function observe(host: Host, options: ObserveOptions): Promise<ObserveReport> {
  const { agent, cwd } = options;
  if (cwd !== undefined && host.stat(resolve(host.cwd(), cwd))?.kind !== "directory") {
    throw new WaybillError("not-found", `--cwd ${quote(cwd)} is not a folder`, {
      remedy: "Give the folder of this machine that the agent worked in",
    });
  }
  const sources = [];
  for (const file of options.files) {
    sources.push({ file, ...await detectHost(host, file, options.host) });
  }
  if (agent !== undefined && sources.some(({ name }) => name === "strace")) {
    throw new WaybillError("usage", "An strace log names no agents for --agent to keep", {
      remedy: "Trace the worker alone, and leave --agent out",
    });
  }
  const directory = writableFolder(host, options.dir);
  const resolver = new Resolver(host, directory, readHandoffs(host, directory), {
    cwd,
    texts: new TextCredit(),
  });
  const ledger = new Ledger(host, directory);
  return {
    transcripts: sources.map((source) => importFile(host, source, resolver, ledger, agent)),
  };
}

function importFile(
  host: Host,
  { file, name, adapter, opening }: Detected & { file: string },
  resolver: Resolver,
  ledger: Ledger,
  agent: string | undefined,
): ObserveReport["transcripts"][number] {
  const source = { host: name, agent, id: `import:${resolver.digest(opening)}` };
  const others = new Set<string>(), reader = adapter.open();
  let calls = 0, outside = 0, damaged = 0;
  const keep = (call: Call): void => {
    const owner = call.agent ?? call.session;
    if (agent !== undefined && owner !== agent) {
      if (owner !== undefined && others.size < MAX_AGENTS_LISTED) others.add(owner);
      return;
    }
    const { stamp, effects, readOutside } = resolver.resolve(call, name);
    ledger.add(source, stamp, effects);
    if (call.actions.length > 0) calls++;
    if (readOutside) outside++;
  };

  resolver.startTranscript();
  let lost: string | undefined;
  for (const record of recordsOf(host, file)) {
    // A damaged last line is a write in progress, but one that others follow is lost for good.
    if (lost) keep(lostCall(lost, agent));
    const isDamaged = !record.json && name !== "strace";
    lost = isDamaged && CALL_MARK.test(record.text) ? record.text : undefined;
    if (isDamaged) damaged++;
    reader.read(record).forEach(keep);
    host.progress(() => `${basename(file)}: ${formatCount(calls)} calls`);
  }
  reader.end().forEach(keep);
  return {
    file,
    host: name,
    calls,
    ...ledger.finish(source, basename(file)),
    outside_root: outside,
    damaged_lines: damaged,
    other_agents: [...others],
  };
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
