// A project, as its `waybill.json` describes it.

import { attempt, quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Field } from "../core/json.ts";
import { formatCount, pastLimit } from "../core/limits.ts";
import { dirname } from "../core/paths.ts";
import {
  findProjectFile,
  MAX_PROJECT_FILE_SIZE,
  parseProjectFile,
  PROJECT_FILE,
} from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import { didYouMean } from "../core/suggest.ts";
import { decodePolicy, type Policy } from "../skills/drift/policy.ts";
import { decodeRun, type Run } from "./run_settings.ts";

export const MAX_RUNS = 1000;
export const MAX_SEND_BACK = 20;
export const DEFAULT_SEND_BACK = 2;

/** When an agent is sent back to its work. */
export interface Gate {
  /** The run that must hold when an agent that changed files stops. */
  tests?: string;
  /** How often in one turn. */
  sendBack: number;
  /** Globs for the files that a subagent must read if its prompt names them. */
  mustRead: string[];
}

export interface Project {
  /** Absolute. Paths in the file start here. */
  folder: string;
  /** Of the file itself. */
  path: string;
  /** In the file's order, except that a run comes after the one that it follows. */
  runs: ReadonlyMap<string, Run>;
  gate: Gate;
  /** A project with a policy for skills expects them to be recorded. */
  skills?: Policy;
}

/** The project that holds the absolute folder `from`, if any does. */
export function findProject(host: Host, from: string = host.cwd()): Project | undefined {
  const path = findProjectFile(host, from);
  return path === undefined
    ? undefined
    : parseProject(readText(host, path, MAX_PROJECT_FILE_SIZE), path);
}

export function requireProject(host: Host): Project {
  const project = findProject(host);
  if (project) return project;
  throw noProject(host);
}

export function noProject(host: Host): WaybillError {
  const message = `There is no ${PROJECT_FILE} in ${quote(host.cwd())} or above it`;
  return new WaybillError("not-found", message, {
    remedy: "Run `waybill init` at the top of the workspace",
  });
}

/** @param path Where the file lies, or lay when `text` was copied from it. Absolute. */
export function parseProject(text: string, path: string): Project {
  const { project, problems: [problem] } = salvageProject(text, path);
  if (problem) throw problem;
  return project;
}

/**
 * Decodes each run and section on its own, so that a mistake in one hides no other.
 *
 * @returns The project without its faulty parts, and what is wrong with each of those.
 */
export function salvageProject(
  text: string,
  path: string,
): { project: Project; problems: WaybillError[] } {
  const problems: WaybillError[] = [];
  const salvage = <T>(decode: () => T): T | undefined => {
    const result = attempt(decode);
    if (!(result instanceof WaybillError)) return result;
    problems.push(result);
    return undefined;
  };
  const root = salvage(() => parseProjectFile(text, path));
  const fields = salvage(() => runFields(root?.get("runs").optional())) ?? new Map<string, Field>();
  const names = [...fields.keys()];
  const sound = new Map<string, Run>();
  for (const [name, field] of fields) {
    salvage(() => {
      const run = decodeRun(name, field);
      if (run.follows !== undefined) requireRunName(field.get("follows"), names);
      sound.set(name, run);
    });
  }
  const runs = new Map<string, Run>();
  for (const [name, field] of fields) {
    for (const run of salvage(() => lineage(sound, name, field)) ?? []) runs.set(run.name, run);
  }
  const gate = salvage(() => decodeGate(root?.get("gate").optional(), names)) ??
    decodeGate(undefined, names);
  const policy = root?.get("skills").optional(),
    skills = policy && salvage(() => decodePolicy(policy));
  return { project: { folder: dirname(path), path, runs, gate, skills }, problems };
}

export function requireRun({ runs, path }: Project, name: string): Run {
  const run = runs.get(name);
  if (run) return run;
  throw new WaybillError("usage", `${quote(path)} has no run ${quote(name)}`, {
    remedy: offerRuns(name, [...runs.keys()]),
  });
}

function offerRuns(typed: string, names: readonly string[]): string {
  return names.length === 0
    ? `Describe it under "runs" in ${PROJECT_FILE}`
    : `${didYouMean(typed, names)}The runs are ${names.join(", ")}`;
}

function runFields(runs: Field | undefined): Map<string, Field> {
  const members = runs?.members() ?? [];
  if (members.length <= MAX_RUNS) return new Map(members);
  throw pastLimit("The number of runs", formatCount(MAX_RUNS), "Split the project");
}

function requireRunName(field: Field, names: readonly string[]): string {
  const name = field.string();
  if (names.includes(name)) return name;
  throw field.invalid(`is ${quote(name)}, which is no run`, offerRuns(name, names));
}

/** A run after all those that it follows. Empty if one of them is faulty. */
function lineage(runs: ReadonlyMap<string, Run>, name: string, field: Field): Run[] {
  const chain = new Set<Run>();
  for (let next: string | undefined = name; next !== undefined;) {
    const run = runs.get(next);
    if (!run) return [];
    if (chain.has(run)) throw field.get("follows").invalid("leads in a circle");
    chain.add(run);
    next = run.follows;
  }
  return [...chain].reverse();
}

function decodeGate(gate: Field | undefined, runNames: readonly string[]): Gate {
  gate?.onlyKeys(["tests", "sendBack", "mustRead"]);
  const tests = gate?.get("tests").optional();
  return {
    tests: tests && requireRunName(tests, runNames),
    sendBack: gate?.get("sendBack").optional()?.integer(0, MAX_SEND_BACK) ?? DEFAULT_SEND_BACK,
    mustRead: gate?.get("mustRead").optional()?.strings() ?? [],
  };
}
