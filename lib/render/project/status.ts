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
  incomplete: ["is incomplete", "are incomplete"],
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
    tally: tallyOf(items, reasons),
    items,
    reasons,
    notes: [...report.notes, ...hooks.length > 0 ? [`Hooks: ${describeHooks(hooks, now)}.`] : []],
    judgedAt: now,
    packs: [],
    next,
    directory,
  };
}

/** As `run test`, then `runs build and lint hold`. The first needs no verb after the status itself. */
function tallyOf(items: readonly Item[], reasons: readonly string[]): string[] {
  if (items.length === 0) return ["nothing could be judged"];
  const clauses = reasons.length > 0 ? [`${plural(reasons.length, "problem")} to settle`] : [];
  for (const status of STATUSES.toReversed()) {
    const own = items.filter((item) => item.status === status);
    const verb = clauses.length > 0 ? ` ${VERBS[status][own.length > 1 ? 1 : 0]}` : "";
    if (own.length > 0) clauses.push(nameAll(own) + verb);
  }
  const partial = items.filter((item) => item.kind === "run" && item.run.partial);
  return partial.length > 0 ? [...clauses, `${nameAll(partial)} covered only a part`] : clauses;
}

function nameAll(items: readonly Item[]): string {
  const paths = (wanted: Item["kind"]): string[] =>
    items.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const runs = paths("run"), skills = paths("skill").length, delegations = paths("handoff").length;
  const names = runs.length === 2 ? runs.join(" and ") : inOneLine(runs, MAX_NAMES);
  return [
    runs.length > 0 && `${runs.length > 1 ? "runs" : "run"} ${names}`,
    skills > 0 && plural(skills, "set of skills", "sets of skills"),
    delegations > 0 && plural(delegations, "delegation"),
  ].filter(Boolean).join(", ");
}

/** The hosts that have no hooks, and never had, share a few words. */
function describeHooks(hooks: readonly HostHooks[], now: string): string {
  const absent = hooks.filter(({ installed, last_fired }) => !installed && last_fired === null);
  if (absent.length === hooks.length) return "none installed";
  const used = hooks.filter((one) => !absent.includes(one)).map(({ host, installed, last_fired }) =>
    `${host} ${installed ? "installed" : "no longer installed"}, ` +
    (last_fired === null ? "never fired" : `last fired ${describeAge(last_fired, now)}`)
  );
  const others = absent.map(({ host }) => host).join(" and ");
  return [...used, ...others ? [`${others} not installed`] : []].join("; ");
}
