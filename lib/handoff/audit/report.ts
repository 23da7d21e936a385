// What an audit returns. Claims and observations have separate places in it.

import { plural } from "../../core/limits.ts";
import { clampRanges, countLines, type LineRange, mergeRanges } from "../ranges.ts";
import { scopeRanges, THE_END } from "../reported/scope.ts";

const GAPS = [
  "unrecorded-handoff",
  "unattested-consumption",
  "undeclared-access",
  "unverified-reading-claim",
  "overstated-scope",
  "backfilled-handoff",
  "broken-lineage",
  "invalid-attestation",
  "required-unread",
] as const;

/** One way in which the three planes disagree, or fall short of agreeing. */
export interface HandoffFinding {
  /** Stable; the message is not. */
  code:
    | (typeof GAPS)[number]
    | "supplied-unreviewed"
    | "understated-scope"
    | "input-changed"
    | "unconfirmed-claim"
    | "unknown-worker";
  /** Under `strict`, every finding is a gap. */
  severity: "gap" | "notice";
  /** The input's ref, or the path of a file that was not supplied. */
  ref?: string;
  /** What was found. */
  message: string;
  /** The lines that were required or claimed, and not delivered. */
  missing?: LineRange[];
}

/** A finding, before it is given the input's ref. */
export type Verdict =
  | [code: HandoffFinding["code"], message: string, missing?: LineRange[]]
  | undefined;

/** The three planes of one supplied input. */
export interface AuditedInput {
  /** The name under which it was supplied. */
  ref: string;
  /** The version that was current when the claim was made, or else the newest. */
  supplied: {
    path: string;
    version: string | null;
    size: number | null;
    /** How many lines it has. */
    lines: number | null;
    /** The lines that the worker had to read, if any. */
    required?: LineRange[];
    handoff_id: string | null;
    sequence: number;
    dispatched_at: string | null;
  };
  /** What the host saw the worker do with that version. `null` where telemetry is unknown. */
  observed: {
    /** How many events name it, of any kind of access. */
    events: number;
    /** The lines that were delivered to the model. */
    lines: LineRange[];
    /** More may have been delivered: a read had no known extent, or a call was opaque. */
    uncertain?: true;
  } | null;
  /** The lines delivered to each agent that got any, the worker or not. Absent where none is named. */
  observed_by?: { agent: string; lines: LineRange[] }[];
  /** The worker's claim, as it was written and whether valid or not. */
  reported: Record<string, unknown> | null;
}

/** The verdict on a delegation folder. */
export interface HandoffReport {
  /** `incomplete` means that it could not be judged, and outranks `gaps`. */
  status: "clean" | "gaps" | "incomplete";
  /** `partial` where an event is opaque, and `unknown` where no host was watching. */
  telemetry_status: "available" | "partial" | "unknown";
  /** Supplied inputs only, in the order of their first handoff. */
  inputs: AuditedInput[];
  /** The agents that the log names, and whether their calls count as the worker's. Absent for none. */
  agents?: { id: string; host: string | null; subagent: boolean; counted: boolean }[];
  /** Gaps first. */
  findings: HandoffFinding[];
  /** What no audit can show. */
  limits: string[];
  /** Some lines were seen by a hook alone. No transcript shows yet that the model was sent them. */
  provisional?: true;
  /** The host hid a prompt, so the files that it named or required are not known. */
  prompt_hidden?: true;
  /** Why the status is `incomplete`. Absent otherwise. */
  reasons?: string[];
}

export function finding(
  code: HandoffFinding["code"],
  ref: string | undefined,
  message: string,
  missing: LineRange[] = [],
): HandoffFinding {
  const severity = GAPS.some((gap) => gap === code) ? "gap" : "notice";
  return {
    code,
    severity,
    ...ref !== undefined && { ref },
    message,
    ...missing.length > 0 && { missing },
  };
}

/** Why a report without a gap still does not show that all is well. Empty where it does. */
export function uncheckedIn(
  { telemetry_status, inputs, findings, provisional, prompt_hidden }: HandoffReport,
): string[] {
  const refsOf = (wanted: HandoffFinding["code"]): (string | undefined)[] =>
    findings.filter(({ code }) => code === wanted).map(({ ref }) => ref);
  const onTrust = inputs.filter(isTakenOnTrust).map(({ ref }) => ref);
  const unconfirmed = new Set([...refsOf("unconfirmed-claim"), ...onTrust]).size;
  return [
    telemetry_status === "unknown" && "claims were not checked, as telemetry is unknown",
    unconfirmed > 0 && `the reading of ${plural(unconfirmed, "input")} was not checked in full`,
    provisional === true && "some lines were seen by a hook alone, and may never have been sent",
    refsOf("unknown-worker").length > 0 && "it is not known which agent was the worker",
    prompt_hidden === true && "the host hid the prompt, so what it required is not known",
  ].filter((reason) => reason !== false);
}

/** Whether it is claimed as read earlier, or in words that name no lines, and was not all delivered. */
function isTakenOnTrust(input: AuditedInput): boolean {
  const { supplied, observed, reported } = input;
  const isVague = reported?.mode === "reused_prior" ||
    (reported?.mode === "partial" && !claimedLines(input));
  return isVague && observed !== null && countLines(observed.lines) !== supplied.lines;
}

/**
 * The lines that the worker claims to have read: a claim, never an observation.
 *
 * A range that runs past the end of the file is cut there. One that starts past it is kept, since
 * it claims lines that do not exist.
 *
 * @returns `undefined` where reading is claimed but the lines cannot be told.
 */
export function claimedLines(
  { supplied, reported }: Pick<AuditedInput, "supplied" | "reported">,
): LineRange[] | undefined {
  const count = supplied.lines ?? Infinity;
  if (reported?.mode === "full") return count === Infinity ? undefined : mergeRanges([[1, count]]);
  if (reported?.mode !== "partial") return [];
  const ranges = typeof reported.scope === "string" ? scopeRanges(reported.scope) : [];
  if (ranges.length === 0) return undefined;
  const beyond = ranges.filter(([first]) => first > count);
  // Where there is no end to run to, an open range is known to claim only its first line.
  return [...clampRanges(ranges, count), ...beyond]
    .map(([first, last]) => [first, last === THE_END ? first : last]);
}
