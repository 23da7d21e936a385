// `status`: where a whole project stands, and what to type next.

import { attempt, explain, shellWord, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname } from "../core/paths.ts";
import { findProjectFile, MAX_PROJECT_FILE_SIZE, PROJECT_FILE } from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import {
  type HandoffItem,
  needsReader,
  type SkillItem,
  type VerifyStatus,
  worst,
} from "../verify/report.ts";
import { workspaceOf } from "./flags.ts";
import { createJudge, type RunStatus } from "./judge_run.ts";
import { shownPath } from "./records.ts";
import { cycleOf } from "./run_settings.ts";
import { noProject, type Project, requireRun, salvageProject } from "./settings.ts";
import { judgeSkills } from "./skills.ts";

/** Whether one agent host calls waybill. */
export interface HostHooks {
  host: string;
  installed: boolean;
  last_fired: string | null;
  /** What a hook could not do. Any makes the project `incomplete`. */
  failures: string[];
}

/** What the hooks have gathered. They lie above this layer, so the caller supplies it. */
export interface Live {
  /** The recent ones, newest first. */
  delegations: HandoffItem[];
  hooks: HostHooks[];
  /** What could not be read. */
  reasons: string[];
}

export type GatherLive = (host: Host, projectFolder: string) => Promise<Live>;

/** Where a project stands. Paths are relative to `directory`. */
export interface StatusReport {
  /** The worst of its parts, or `incomplete` if there are `reasons`. */
  status: VerifyStatus;
  /** The project file. Null if there is none. */
  project: string | null;
  runs: Record<string, RunStatus>;
  skills: SkillItem[];
  delegations: HandoffItem[];
  hooks: HostHooks[];
  /** What could not be read or searched, each with its remedy. */
  reasons: string[];
  /** They alter no status. */
  notes: string[];
  /** The command line to type next. Null if none is due, or none would help. */
  next: string | null;
  /** The current folder. */
  directory: string;
  judged_at: string;
}

/** Writes nothing. What cannot be read is a reason, and hides no other result. */
export async function status(host: Host, gatherLive: GatherLive): Promise<StatusReport> {
  const report: StatusReport = {
    status: "incomplete",
    project: null,
    runs: {},
    skills: [],
    delegations: [],
    hooks: [],
    reasons: [],
    notes: [],
    next: null,
    directory: host.cwd(),
    judged_at: host.now().toISOString(),
  };
  const path = findProjectFile(host, host.cwd());
  if (path === undefined) {
    return { ...report, reasons: [`${noProject(host).message}.`], next: "waybill init" };
  }
  const failures = new Set<string>();
  const guard = async <T>(work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof WaybillError)) throw error;
      failures.add(explain(error));
      return undefined;
    }
  };

  const { project, problems } = readLeniently(host, path);
  const judge = createJudge(host, project), runs = new Map<string, RunStatus>();
  for (const name of project.runs.keys()) {
    await guard(async () => runs.set(name, await judge(name)));
  }
  const skills = await guard(() => judgeSkills(host, project));
  const live = await guard(() => gatherLive(host, project.folder));

  report.project = shownPath(host, path);
  report.runs = Object.fromEntries(runs);
  report.skills = skills?.items ?? [];
  report.delegations = live?.delegations ?? [];
  report.hooks = live?.hooks ?? [];
  report.reasons = [...problems.map(explain), ...failures, ...live?.reasons ?? []];
  (project.skills ? report.reasons : report.notes).push(...skills?.doubts ?? []);
  const parts = [...runs.values(), ...report.skills, ...report.delegations];
  if (parts.length + report.reasons.length === 0) {
    report.reasons.push(`There is nothing to judge yet. Describe a run in ${PROJECT_FILE}.`);
  }
  const isBlind = report.reasons.length > 0 || report.hooks.some((one) => one.failures.length > 0);
  report.status = isBlind ? "incomplete" : worst(parts.map((part) => part.status));
  if (problems.length === 0) {
    report.next = nextCommand(
      host,
      project,
      report,
      project.skills ? skills?.unrecorded ?? [] : [],
    );
  }
  return report;
}

function readLeniently(host: Host, path: string): ReturnType<typeof salvageProject> {
  const text = attempt(() => readText(host, path, MAX_PROJECT_FILE_SIZE));
  if (typeof text === "string") return salvageProject(text, path);
  return { ...salvageProject("", path), problems: [text] };
}

/** A review comes before a run, as that executes what was to be reviewed. */
function nextCommand(
  host: Host,
  project: Project,
  { runs, skills, delegations }: StatusReport,
  unrecorded: readonly string[],
): string | null {
  const check = ({ report, path }: SkillItem): string => {
    const subject = "skillPath" in report ? report.skillPath : dirname(path);
    return `waybill skill check ${shellWord(shownPath(host, subject))}`;
  };
  const drifted = skills.find((item) => item.status !== "holds");
  if (drifted) return check(drifted);
  const name = Object.values(runs).find(({ next }) => next !== null)?.next;
  if (name) {
    const run = requireRun(project, name), place = shownPath(host, workspaceOf(project, run));
    const isAnotherOpen = Object.entries(runs).some(([other, { open }]) => open && other !== name);
    return (place === "." ? "" : `cd ${shellWord(place)} && `) + cycleOf(run, isAnotherOpen);
  }
  const gapped = delegations.find((item) => item.status !== "holds");
  if (gapped) return `waybill handoff audit ${shellWord(gapped.path)}`;
  if (unrecorded[0] !== undefined) return `waybill skill scan ${shellWord(unrecorded[0])}`;
  return skills.filter(needsReader).map(check)[0] ?? null;
}
