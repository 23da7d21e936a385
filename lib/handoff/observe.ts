// `handoff observe`: imports what a host's transcripts show into the observed plane.
//
// A host's adapter, in `agents/`, turns records into calls. The folders of `observed/` do the rest:
//
//   import/  finds the transcripts, streams their calls, and logs each call once
//   credit/  decides which lines of which files a call earns, and which it leaves in doubt
//   shell/   tells `credit/` which files a command could print
//   match/   tells `credit/` where a file's lines stand in some output
//   log/     the stored events, which are all that an audit sees of this

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { resolve } from "../core/paths.ts";
import { writableFolder } from "./folder.ts";
import { Detector, type HostName } from "./observed/import/detect.ts";
import { Finder } from "./observed/import/find.ts";
import { type ImportedTranscript, Importer } from "./observed/import/importer.ts";

/** Which transcripts to import. */
export interface ObserveOptions {
  /** The delegation folder. */
  dir: string;
  /** Transcripts, folders of them, or strace logs. */
  files: readonly string[];
  /** Who wrote them. Detected for each file when not given. */
  host?: HostName;
  /** Names the worker: a subagent by its id, type or task, or a session's main agent by its id. */
  agent?: string;
  /** Where the agent ran, if a transcript names no folder, or one that this machine lacks. */
  cwd?: string;
}

/** What an import did. */
export interface ObserveReport {
  /** One entry for each transcript: those given, in order, and then those found. */
  transcripts: ImportedTranscript[];
}

/** Streams each file. Nothing is written unless all of them are transcripts. */
export async function observe(host: Host, options: ObserveOptions): Promise<ObserveReport> {
  const { agent, cwd } = options;
  if (cwd !== undefined && host.stat(resolve(host.cwd(), cwd))?.kind !== "directory") {
    throw new WaybillError("not-found", `--cwd ${quote(cwd)} is not a folder`, {
      remedy: "Give the folder of this machine that the agent worked in",
    });
  }
  const finder = new Finder(host, await Detector.load(host, options.host));
  const selected = finder.select(options.files, agent);
  const importer = new Importer(host, writableFolder(host, options.dir), { cwd });
  return { transcripts: selected.map((transcript) => importer.import(transcript)) };
}
