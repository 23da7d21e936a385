// `pack`, given paths, a named run, or both.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { basename, dirname, join } from "../core/paths.ts";
import { peekRecord } from "../evidence/applies.ts";
import { createScanner } from "../evidence/snapshot/scan.ts";
import { pack as packPaths, type PackOptions, type PackReport } from "../verify/pack/pack.ts";
import { requireRecord } from "./choose.ts";
import { termsOf } from "./flags.ts";
import { createJudge, type RunStatus } from "./judge_run.ts";
import { shownPath } from "./records.ts";
import { requireProject, requireRun } from "./settings.ts";

/** The options of `pack`. It needs `paths` or `run`. */
export interface PackRunOptions extends Partial<PackOptions> {
  output: string;
  /** A run of `waybill.json`. Its record is packed with the builds that it follows. */
  run?: string;
}

/** What `pack` wrote. */
export interface PackRunReport extends PackReport {
  /** Present for a named run, as `status` judges it. One that does not hold is packed all the same. */
  run?: { name: string; record: string; applies: boolean } & Pick<RunStatus, "status" | "summary">;
}

export async function pack(
  host: Host,
  { run: name, paths = [], output }: PackRunOptions,
): Promise<PackRunReport> {
  if (name === undefined && paths.length > 0) return await packPaths(host, { paths, output });
  if (name === undefined) {
    throw new WaybillError("usage", "Missing PATH", {
      remedy: "Name what to pack, or a run of waybill.json with --run",
    });
  }
  const project = requireProject(host), run = requireRun(project, name);
  const scanner = createScanner(host);
  const chosen = await requireRecord(host, project, run, termsOf(project, run), scanner);
  const { status, summary } = await createJudge(host, project, { scanner })(name);
  const record = shownPath(host, chosen.folder), applies = chosen.standing === "applies";
  const folders = withBuilds(host, chosen.folder).map((folder) => shownPath(host, folder));
  return {
    ...await packPaths(host, { paths: [...folders, ...paths], output }),
    run: { name, record, applies, status, summary },
  };
}

/** A build is looked for beside its follower first, as the project may have moved. */
function withBuilds(host: Host, folder: string): string[] {
  const { follows } = peekRecord(host, folder).findings;
  if (!follows) return [folder];
  const build = [join(dirname(folder), basename(follows.record)), follows.record].find((place) =>
    host.lstat(place) && peekRecord(host, place).digest === follows.record_digest
  );
  if (build !== undefined) return [folder, ...withBuilds(host, build)];
  const message = `The build ${quote(follows.record)}, which ${quote(basename(folder))} follows, ` +
    "is gone or was altered";
  throw new WaybillError("not-found", message, {
    remedy: "Restore it, or repeat the build and the run. Nothing was packed",
  });
}
