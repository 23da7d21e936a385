// Finds the transcripts that `observe` is asked for: from files, from folders, and from a parent's.

import { type Call, idOf } from "../../../agents/calls.ts";
import { recordsOf } from "../../../agents/transcript.ts";
import { type ErrorCode, quote, WaybillError } from "../../../core/errors.ts";
import type { Host } from "../../../core/host.ts";
import { formatCount, pastLimit } from "../../../core/limits.ts";
import { sortedUnique } from "../../../core/order.ts";
import { join, normalize, resolve } from "../../../core/paths.ts";
import type { Role } from "../log/events.ts";
import type { Detector, Transcript } from "./detect.ts";

const MAX_ENTRIES = 100_000, MAX_AGENTS_LISTED = 20;

/** A transcript to import. */
export interface Selected extends Transcript {
  /** What its agents are to the delegation. */
  role: Role;
  /** The id of the one agent whose calls are kept. */
  only?: string;
}

export class Finder {
  constructor(private readonly host: Host, private readonly detector: Detector) {}

  /** @param agent The worker's id or, if only one agent has it, its type or name. */
  select(paths: readonly string[], agent: string | undefined): Selected[] {
    const isFolder = (path: string): boolean => this.host.stat(path)?.kind === "directory";
    const files = paths.filter((path) => !isFolder(path)).map((path) =>
      this.detector.require(path)
    );
    const folders = paths.filter(isFolder).map((path) => this.inFolder(path, agent));
    const given = [...files, ...folders.flat()];
    const all = distinct(this.host, [...given, ...files.flatMap((file) => this.subagentsOf(file))]);
    if (agent !== undefined) return this.selectAgent(agent, files, all);
    const [sole] = given;
    if (sole?.owner?.agent && given.length === 1) return [{ ...sole, role: "named" }];
    // The worker may be a subagent whose file was not given, so the audit has to know of those too.
    const asked = new Set(given);
    return [
      ...given.map((one): Selected => ({ ...one, role: "given" })),
      ...all.filter((one) => !asked.has(one)).map((one): Selected => ({ ...one, role: "seen" })),
    ];
  }

  /** The transcripts of the agents that it started, and of those that they started. */
  subagentsOf({ file, adapter, owner }: Transcript): Transcript[] {
    const paths = owner && adapter.relatives?.(this.host, resolve(this.host.cwd(), file), owner);
    const relatives = (paths ?? []).flatMap((path) => this.detector.probe(path) ?? []);
    const byParent = Map.groupBy(relatives, (relative) => relative.owner?.parent ?? "");
    // A set's loop also visits what is added during it.
    const family = new Set(byParent.get(idOf(owner ?? {}) ?? "none"));
    for (const member of family) {
      for (const child of byParent.get(member.owner?.agent ?? "none") ?? []) family.add(child);
    }
    return [...family];
  }

  private selectAgent(agent: string, files: Transcript[], all: Transcript[]): Selected[] {
    if (files.some(({ name }) => name === "strace")) {
      throw new WaybillError("usage", "An strace log names no agents for --agent to keep", {
        remedy: "Trace the worker alone, and leave --agent out",
      });
    }
    // Some formats hold the calls of several agents in one file.
    const inside = new Map(
      files.filter((file) => ownerId(file) !== agent).map((file) => [file, this.agentsIn(file)]),
    );
    const byId = all.filter((one) => ownerId(one) === agent || inside.get(one)?.has(agent));
    if (byId.length > 0) return byId.map((one) => ({ ...one, role: "named", only: agent }));

    const byName = all.filter(({ owner }) => owner?.names?.().includes(agent));
    const [match] = byName;
    if (match && byName.length === 1) return [{ ...match, role: "named", only: ownerId(match) }];
    if (match) {
      throw whichAgent("usage", `${byName.length} agents go by ${quote(agent)}`, byName);
    }
    const ids = new Set(all.map(ownerId));
    const inline = [...inside.values()].flatMap((found) => [...found]).filter((id) => !ids.has(id));
    const known = [...all.filter(({ owner }) => owner), ...inline];
    throw whichAgent("not-found", `No transcript of the agent ${quote(agent)} was found`, known);
  }

  private agentsIn({ file, adapter }: Transcript): Set<string> {
    const reader = adapter.open(this.host, file);
    const ids = new Set<string>();
    const note = (calls: Call[]): void =>
      calls.flatMap((call) => idOf(call) ?? []).forEach((id) => ids.add(id));
    for (const record of recordsOf(this.host, file)) note(reader.read(record));
    note(reader.end());
    return ids;
  }

  /** Without `agent`, a folder must hold one conversation, or other work would count as the worker's. */
  private inFolder(top: string, agent: string | undefined): Transcript[] {
    const found = this.jsonFilesIn(top).flatMap((file) => this.detector.probe(file) ?? []);
    if (found.length === 0) {
      throw new WaybillError("not-found", `The folder ${quote(top)} holds no agent's transcript`, {
        remedy: "Name the folder in which the host keeps its sessions, or one transcript",
      });
    }
    const subagents = new Set(found.map(({ owner }) => owner?.agent));
    const heads = new Set(
      found.map((one) => one.owner?.parent ?? ownerId(one)).filter((id) => !subagents.has(id)),
    );
    if (agent !== undefined || heads.size === 1) return found;
    throw whichAgent("usage", `The folder ${quote(top)} holds several conversations`, found);
  }

  private jsonFilesIn(top: string): string[] {
    const folders = [normalize(top)];
    const files: string[] = [];
    let count = 0;
    for (const folder of folders) {
      for (const { name, kind } of this.host.list(folder)) {
        if (kind === "directory") folders.push(join(folder, name));
        else if (/\.jsonl?$/.test(name)) files.push(join(folder, name));
        if (++count <= MAX_ENTRIES) continue;
        const limit = `${formatCount(MAX_ENTRIES)} files and folders`;
        throw pastLimit(
          `The folder ${quote(top)}`,
          limit,
          "Name a folder further down, or the transcript",
        );
      }
    }
    return sortedUnique(files);
  }
}

function ownerId({ owner }: Transcript): string | undefined {
  return owner && idOf(owner);
}

/** Keeps the first of those that are one file. */
function distinct(host: Host, transcripts: readonly Transcript[]): Transcript[] {
  const byFile = Map.groupBy(transcripts, ({ file }) => resolve(host.cwd(), file));
  return [...byFile.values()].flatMap((same) => same.slice(0, 1));
}

function describe(transcript: Transcript): string {
  const { agent, names } = transcript.owner ?? {};
  return `${ownerId(transcript)} (${agent ? names?.()[0] ?? "subagent" : "main agent"})`;
}

function whichAgent(
  code: ErrorCode,
  problem: string,
  known: readonly (Transcript | string)[],
): WaybillError {
  const listed = known.slice(0, MAX_AGENTS_LISTED).map((one) =>
    typeof one === "string" ? one : describe(one)
  );
  const more = known.length > MAX_AGENTS_LISTED ? ", …" : "";
  return new WaybillError(code, problem, {
    remedy: known.length > 0
      ? `Give --agent one of these ids: ${listed.join(", ")}${more}`
      : "Give the worker's own transcript, and leave --agent out",
  });
}
