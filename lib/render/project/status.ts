// A project's status as a verdict, which every format can show.

import { plural } from "../../core/limits.ts";
import type { HostHooks, StatusReport } from "../../project/status.ts";
import { STATUSES } from "../../verify/report.ts";
import { inOneLine } from "../evidence/words.ts";
import { describeAge } from "../time.ts";
import type { Item, RunItem, Verdict } from "../verdict.ts";

const MAX_NAMES = 5;
const VERBS = {
  holds: ["holds", "hold"],
  differs: ["differs", "differ"],
  incomplete: ["cannot be judged", "cannot be judged"],
} as const;

function runItems({ runs, judged_at: now, project }: StatusReport): RunItem[] {
  return Object.entries(runs)
    .map(([path, run]) => ({
      kind: "run",
      path,
      status: run.status,
      run,
      now,
      file: project ?? ".",
    }));
}

export function asVerdict(report: StatusReport): Verdict {
  const { status, directory, next, hooks, judged_at: now } = report;
  const failures = hooks.flatMap(({ host, failures }) =>
    failures.map((failure) => `A hook of ${host} failed: ${failure}`)
  );
  const items = [...runItems(report), ...report.skills, ...report.delegations];
  const reasons = [...report.reasons, ...failures];
  return {
    status,
    overview: overviewOf(items, reasons),
    items,
    reasons,
    notes: [...report.notes, ...hooks.length > 0 ? [`Hooks: ${describeHooks(hooks, now)}.`] : []],
    judgedAt: now,
    packs: [],
    next,
    directory,
  };
}

/** As `run test differs; runs build and lint hold`, the worst first. */
function overviewOf(items: readonly Item[], reasons: readonly string[]): string {
  if (items.length === 0) return "nothing could be judged";
  const clauses = STATUSES.toReversed().flatMap((status) => {
    const own = items.filter((item) => item.status === status);
    const count = (kind: Item["kind"]): number => own.filter((item) => item.kind === kind).length;
    const runs = own.filter(({ kind }) => kind === "run").map(({ path }) => path);
    const subjects = [
      runs.length > 0 &&
      `${runs.length > 1 ? "runs" : "run"} ${
        runs.length === 2 ? runs.join(" and ") : inOneLine(runs, MAX_NAMES)
      }`,
      count("skill") > 0 && plural(count("skill"), "set of skills", "sets of skills"),
      count("handoff") > 0 && plural(count("handoff"), "delegation"),
    ].filter(Boolean);
    return own.length === 0
      ? []
      : `${subjects.join(", ")} ${VERBS[status][own.length > 1 ? 1 : 0]}`;
  });
  return [
    ...reasons.length > 0 ? [`${plural(reasons.length, "problem")} to settle`] : [],
    ...clauses,
  ].join("; ");
}

/** The hosts that have no hooks, and never had, share a few words. */
function describeHooks(hooks: readonly HostHooks[], now: string): string {
  const absent = hooks.filter(({ installed, last_fired }) => !installed && last_fired === null);
  if (absent.length === hooks.length) return "none installed; `waybill init --host HOST` adds them";
  const used = hooks.filter((one) => !absent.includes(one)).map(({ host, installed, last_fired }) =>
    `${host} ${installed ? "installed" : "no longer installed"}, ` +
    (last_fired === null ? "never fired" : `last fired ${describeAge(last_fired, now)}`)
  );
  const others = absent.map(({ host }) => host).join(" and ");
  return [...used, ...others ? [`${others} not installed`] : []].join("; ");
}
