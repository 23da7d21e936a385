// Why a run does not vouch for a turn's changes, in the few lines that an agent needs to act on it.

import { isWithin } from "../../core/paths.ts";
import type { FileChange } from "../../evidence/judge/compare.ts";
import type { RunStatus } from "../../project/judge_run.ts";
import { chosenPackages } from "../runs/extra_arguments.ts";
import { clipped, someOf } from "./wording.ts";

export interface Shortfall {
  /** Follows the run's name in a sentence. */
  summary: string;
  details: string[];
  /** The run to repeat first, if that is one which it follows. */
  next?: string | null;
  /** It failed on the files as they are, so to repeat it is not enough. */
  hasFailed?: boolean;
}

const MAX_REASONS = 2;

export function shortfallOf(
  { status, summary, reasons, report, next }: RunStatus,
  ofTurn: readonly FileChange[],
  isRunning: boolean,
): Shortfall {
  const changes = report?.observed.details ?? [];
  const list = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${label}: ${someOf(names)}`] : [];
  const inPhase = (wanted: FileChange["phase"]): string[] =>
    changes.filter(({ phase }) => phase === wanted).map(({ name }) => name);
  const isOutdated = changes.length > 0;
  const details = [
    ...list("Changed since it ran", inPhase("since-finish")),
    ...list("Changed while it ran", inPhase("between-snapshots")),
    ...list("Changed", isOutdated ? [] : ofTurn.map(({ name }) => name)),
    ...list("Failed", isOutdated ? [] : report?.observed.tests?.failures ?? []),
    ...reasons.slice(0, MAX_REASONS).map(clipped),
    ...isRunning ? ["One of your calls is still running. Waiting for its end may be enough."] : [],
  ];
  const hasFailed = status === "differs" && report?.record_status === "consistent";
  return { summary: `does not hold: ${clipped(summary)}`, details, next, hasFailed };
}

/**
 * The changed packages that colcon was neither told to take, nor ran a test of.
 *
 * @param extra The arguments that the record's command adds to the run's.
 */
export function packagesLeftOut(
  { report }: RunStatus,
  extra: readonly string[],
  changes: readonly FileChange[],
): Shortfall | undefined {
  const chosen = chosenPackages(extra), packages = report?.observed.packages ?? [];
  const missed = packages.filter(({ name, path, tests }) =>
    chosen && !chosen.includes(name) && !tests?.total &&
    changes.some((change) => isWithin(path, change.name))
  );
  if (missed.length === 0) return undefined;
  const details = [`Changed, and not tested: ${someOf(missed.map(({ name }) => name))}`];
  return { summary: "left out packages that changed", details };
}
