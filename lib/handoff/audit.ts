// `handoff audit`: compares what was supplied, what was observed and what is claimed.

import { attempt, explain, quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { Activity, judgeUnsupplied } from "./audit/access.ts";
import { type Facts, gatherFacts } from "./audit/gather.ts";
import { judgeInput } from "./audit/input.ts";
import { judgeLineage } from "./audit/lineage.ts";
import { finding, type HandoffFinding, type HandoffReport } from "./audit/report.ts";
import { addTo } from "./multimap.ts";
import { isDoubtful } from "./observed/log/events.ts";
import type { Claim } from "./reported/claims.ts";
import { isAutomatic } from "./supplied/records.ts";

/** Which delegation to judge, and how. */
export interface AuditOptions {
  /** The delegation folder. */
  dir: string;
  /** The folder that paths are relative to. Defaults to the recorded one. */
  root?: string;
  /** Makes every notice a gap, and anything short of whole telemetry `incomplete`. */
  strict?: boolean;
}

const LIMITS = [
  "A read or a hash is not understanding.",
  "A worker's report is a claim, not host authentication.",
  "Whoever can write the delegation folder can forge any plane.",
];

const UNKNOWN_WORKER = "The log holds several agents, and nothing says which is the worker. " +
  "Name it with `waybill handoff observe --agent ID`";

/** Writes nothing. What cannot be read makes the report `incomplete`, and is named in it. */
export function audit(host: Host, options: AuditOptions): HandoffReport {
  const { dir, root, strict = false } = options;
  const report = attempt(() => judge(gatherFacts(host, dir, root), strict));
  if (!(report instanceof WaybillError)) return report;
  return {
    status: "incomplete",
    telemetry_status: "unknown",
    inputs: [],
    findings: [],
    limits: [...LIMITS],
    reasons: [explain(report)],
  };
}

function judge(facts: Facts, strict: boolean): HandoffReport {
  const { log } = facts;
  const activity = new Activity(facts);
  const { byRef, strays } = sortClaims(facts);
  const judged = Array.from(
    facts.supplies.byRef,
    ([ref, versions]) => judgeInput(versions, byRef.get(ref) ?? [], facts, activity),
  );
  const found = [
    ...judgeLineage(facts.handoffs),
    ...isAutomatic(facts.handoffs) ? [] : strays,
    ...judgeUnsupplied(facts, activity),
    ...judged.flatMap(({ findings }) => findings),
    ...log?.isGuess ? [finding("unknown-worker", undefined, UNKNOWN_WORKER)] : [],
  ];
  const gaps = found.filter(({ severity }) => severity === "gap");
  const notices = found.filter(({ severity }) => severity === "notice")
    .map((notice): HandoffFinding => strict ? { ...notice, severity: "gap" } : notice);
  const findings = [...gaps, ...notices];

  const telemetry = !log ? "unknown" : log.own.some(isDoubtful) ? "partial" : "available";
  const reasons = [...facts.reasons];
  if (strict && telemetry !== "available") {
    reasons.push(`Telemetry is ${telemetry}, and a strict audit needs all of it.`);
  }
  if (!log && facts.handoffs.some(({ inputs }) => inputs.some((i) => i.required))) {
    reasons.push("Required reading cannot be checked: no transcript of the worker was imported.");
  }
  const isPromptHidden = facts.handoffs.some(({ notes }) => notes?.prompt_hidden);
  const agents = Array.from(log?.agents ?? [], ([id, { host, isSubagent }]) => {
    return { id, host: host ?? null, subagent: isSubagent, counted: log?.counted.has(id) === true };
  });
  const hasGap = findings.some(({ severity }) => severity === "gap");
  const globs = activity.globs.map(quote).join(", ");
  return {
    status: reasons.length > 0 ? "incomplete" : hasGap ? "gaps" : "clean",
    telemetry_status: telemetry,
    inputs: judged.map(({ input }) => input),
    ...agents.length > 0 && { agents },
    findings,
    limits: [...LIMITS, ...globs ? [`Reads and citations were not checked under ${globs}.`] : []],
    ...judged.some(({ isProvisional }) => isProvisional) && { provisional: true },
    ...isPromptHidden && { prompt_hidden: true },
    ...reasons.length > 0 && { reasons },
  };
}

/** A key is a ref or, failing that, a path, which stands for every ref of that file. */
function sortClaims(facts: Facts): { byRef: Map<string, Claim[]>; strays: HandoffFinding[] } {
  const { supplies } = facts;
  const byRef = new Map<string, Claim[]>();
  const strays = new Map<string, HandoffFinding>();
  for (const claim of facts.claims ?? []) {
    const { key, file, response } = claim;
    const refs = new Set(
      supplies.byRef.has(key) ? [key] : supplies.byFile.get(file)?.map((s) => s.ref),
    );
    for (const ref of refs) addTo(byRef, ref, claim);
    if (refs.size > 0) continue;
    const message = `${quote(response)} attests it, but no handoff supplied it`;
    strays.set(key, finding("unrecorded-handoff", key, message));
  }
  return { byRef, strays: [...strays.values()] };
}
