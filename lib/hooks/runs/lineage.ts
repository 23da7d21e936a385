import type { Run } from "../../project/run_settings.ts";
import { type Project, requireRun } from "../../project/settings.ts";

/** The runs that `run` follows, the first of them first, and then `run` itself. */
export function lineageOf(project: Project, run: Run): Run[] {
  const earlier = run.follows === undefined
    ? []
    : lineageOf(project, requireRun(project, run.follows));
  return [...earlier, run];
}
