// Opens the next record of a named run.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, isWithin, join, normalize, resolve } from "../core/paths.ts";
import { prepareStateFolder, RUNS_FOLDER } from "../core/state_folder.ts";
import { type BeginOptions, openRecord } from "../evidence/begin.ts";
import { buildInPlace } from "./choose.ts";
import { override, workspaceOf } from "./flags.ts";
import { noteEnding, writeOrigin } from "./origin.ts";
import { nextFolder, type RunReport, shownPath } from "./records.ts";
import { cycleOf, type Run } from "./run_settings.ts";
import { type Project, requireRun } from "./settings.ts";

/** Two that begin at once get different records. An older open one is thereby set aside. */
export async function beginRun(
  host: Host,
  project: Project,
  name: string,
  flags: Partial<BeginOptions> = {},
): Promise<RunReport> {
  const options = await beginOptionsOf(host, project, name, flags);
  if (flags.output === undefined) prepareStateFolder(host, project.folder);
  for (let taken: string | undefined;;) {
    const output = resolve(host.cwd(), flags.output ?? nextFolder(host, project.folder, name));
    let report;
    try {
      report = await openRecord(host, { ...options, output }, "run");
    } catch (error) {
      const isTaken = error instanceof WaybillError && error.code === "conflict";
      if (!isTaken || flags.output !== undefined || output === taken) throw error;
      taken = output;
      continue;
    }
    const run = requireRun(project, name);
    writeOrigin(host, output, run, narrows(run, flags, report.observed.watch));
    return { run: name, record: shownPath(host, output), ...report };
  }
}

/** @param watched What the record watches, relative to the workspace. */
function narrows(run: Run, flags: Partial<BeginOptions>, watched: readonly string[]): boolean {
  const isWatched = (path: string): boolean =>
    watched.some((root) => isWithin(root, normalize(path)));
  const wanted = run.watch?.length ? run.watch : ["src"];
  return (flags.watch !== undefined && !wanted.every(isWatched)) ||
    (flags.exclude ?? []).some((pattern) => !run.exclude?.includes(pattern));
}

/** The flag `follows` may name a run, as the key does, or a record. */
export async function beginOptionsOf(
  host: Host,
  project: Project,
  name: string,
  flags: Partial<BeginOptions> = {},
): Promise<Omit<BeginOptions, "output">> {
  const run = requireRun(project, name);
  const options = override<Omit<BeginOptions, "output">>({
    ...run,
    scope: run.scope ?? name,
    workspace: workspaceOf(project, run),
    testResults: run.testResults?.map((path) => resolve(project.folder, path)),
  }, flags);
  const build = options.follows === undefined ? undefined : project.runs.get(options.follows);
  if (!build) return options;
  const followed = await buildInPlace(host, project, build);
  if (followed) return { ...options, follows: followed.folder };
  const message = `The run ${quote(name)} follows ${quote(build.name)}, ` +
    "which has no finished record";
  throw new WaybillError("not-found", message, { remedy: `First run \`${cycleOf(build)}\`` });
}

/**
 * Makes a finished record from elsewhere in the state folder the run's newest.
 *
 * @returns Its new folder.
 */
export function adoptRecord(host: Host, project: Project, name: string, folder: string): string {
  const parent = join(project.folder, RUNS_FOLDER);
  writeOrigin(host, folder, requireRun(project, name));
  noteEnding(host, folder);
  host.makeDirectory(parent);
  return host.withLock(parent, () => {
    const adopted = nextFolder(host, project.folder, name);
    host.rename(folder, adopted);
    for (const changed of [parent, dirname(folder)]) host.syncDirectory(changed);
    return adopted;
  });
}
