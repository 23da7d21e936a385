// A run's keys as the options of the evidence commands. A flag overrides its key.

import { resolve } from "../core/paths.ts";
import type { FinishOptions } from "../evidence/finish.ts";
import type { TestsOptions } from "../evidence/tests.ts";
import type { Run } from "./run_settings.ts";
import type { Project } from "./settings.ts";

/** What a record is judged by. */
export type Terms = Omit<TestsOptions, "record">;

/** A flag that is `undefined` was not given, and leaves its key standing. */
export function override<Keys extends object>(keys: Keys, flags: Partial<Keys>): Keys {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return { ...keys, ...Object.fromEntries(given) };
}

/** Never the recorded one, so a copy of a project is judged by its own files. */
export function workspaceOf(project: Project, run: Pick<Run, "workspace">): string {
  return resolve(project.folder, run.workspace ?? ".");
}

export function termsOf(project: Project, run: Partial<Run>, flags: Terms = {}): Terms {
  const { only, packages, allPackages } = run;
  const map = run.map?.map((pair) =>
    pair.replace(/(?<==).+/s, (to) => resolve(project.folder, to))
  );
  const workspace = workspaceOf(project, run);
  return override<Terms>({ workspace, only, map, packages, allPackages }, flags);
}

/** The result folders are not among them, as `begin` stored those. */
export function finishOptionsOf(project: Project, run: Run): Omit<FinishOptions, "record"> {
  return { log: run.log && resolve(project.folder, run.log), logTail: run.logTail };
}
