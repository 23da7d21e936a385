// The `skills` key of waybill.json: what a team has decided once, for every change.

import { quote } from "../../core/errors.ts";
import type { Field } from "../../core/json.ts";
import { names } from "../../core/names.ts";
import { type Capability, contains, describe, kindName, kindOf } from "../capability.ts";
import type { SkillFinding, Strictness } from "../types.ts";
import { differ, type Difference } from "./difference.ts";
import { compilePattern, type Pattern } from "./pattern.ts";

export interface Policy extends Pick<Strictness, "failOn" | "allowNarrowing"> {
  /** Relative to the folder of waybill.json. */
  exclude?: readonly string[];
  allow: readonly Pattern[];
  deny: readonly Pattern[];
}

export const POLICY_KEYS = ["exclude", "failOn", "allowNarrowing", "allow", "deny"] as const;
export const NO_POLICY: Policy = { allow: [], deny: [] };

export function decodePolicy(field: Field): Policy {
  field.onlyKeys(POLICY_KEYS);
  return {
    exclude: field.get("exclude").optional()?.strings(),
    failOn: field.get("failOn").optional()?.oneOf(["drift", "review"]),
    allowNarrowing: field.get("allowNarrowing").optional()?.boolean(),
    allow: field.get("allow").optional()?.items().map(decodePattern) ?? [],
    deny: field.get("deny").optional()?.items().map(decodePattern) ?? [],
  };
}

/** Programs that people deny, and that are easily taken for tools. */
const PROGRAMS = names("curl docker git kubectl npm pip rm ssh sudo wget");

/** A mistyped pattern would deny nothing, in silence. No host's tool has a dot or a space in it. */
function decodePattern(field: Field): Pattern {
  const pattern = compilePattern(field.string()), { tool, detail = "" } = pattern;
  const isUnknown = /^$|[ .]/.test(tool) && !tool.includes("*") && kindName({ tool }) !== tool;
  if (isUnknown || PROGRAMS.has(tool)) {
    const remedy =
      "Write TOOL or TOOL:DETAIL as `waybill skill scan` names them, as in exec.shell:sudo";
    throw field.invalid(`names no tool: ${quote(tool)}`, remedy);
  }
  if (/^network\.(?:fetch|send|\*)$/.test(tool) && /[A-Z]|:\/\//.test(detail)) {
    const remedy = "Write only the host, in lower case, as in network.fetch:example.com";
    throw field.invalid(`names no host: ${quote(detail)}`, remedy);
  }
  return pattern;
}

/** A grant is denied too if it is wide enough to contain what is denied. */
function denialOf(entry: Capability, { deny }: Policy): Pattern | undefined {
  if (kindOf(entry).restricts) return undefined;
  return deny.find((pattern) => pattern.matches(entry) || contains(entry, pattern));
}

/**
 * Makes a note of each allowed gain, and drift of each denied capability, new or not.
 *
 * @param capabilities All that the newer version has.
 */
export function applyPolicy(
  found: readonly Difference[],
  capabilities: readonly Capability[],
  policy: Policy,
): { differences: Difference[]; findings: SkillFinding[] } {
  const differences = capabilities.flatMap((after) => {
    const denial = denialOf(after, policy);
    if (!denial) return [];
    return differ("denied", { after }, `denied by the policy (${denial.text}): ${describe(after)}`);
  });
  const denied = new Set(differences.map(({ after }) => after)), findings: SkillFinding[] = [];
  for (const difference of found.filter(({ after }) => !denied.has(after))) {
    const { change, after } = difference;
    const allowance = change.direction === "widened" &&
      policy.allow.find((pattern) => pattern.matches(change));
    if (!allowance) differences.push(difference);
    else {
      const message = `allowed by the policy (${allowance.text}): ${change.message}`;
      findings.push({ code: "allowed", message, place: after?.evidence[0] });
    }
  }
  return { differences, findings };
}
