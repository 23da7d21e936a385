// A worker's claim about one input, and what each mode needs.

import { quote } from "../../core/errors.ts";
import { isObject } from "../../core/json.ts";
import { isBefore, type Moment } from "../../core/moment.ts";

const MODES = ["full", "partial", "integrity_check_only", "reused_prior", "not_read"] as const;

/** How far a worker says that it reviewed an input. */
export type ReviewMode = (typeof MODES)[number];

export interface Claim {
  /** A ref or a path, as the worker wrote it. */
  key: string;
  /** The entry, as the worker wrote it. Any of it may be missing or wrong. */
  fields: Record<string, unknown>;
  moment?: Moment;
  /** The name of its response. */
  response: string;
  responseDigest: string;
}

/** An entry that is not an object becomes one that has no mode, and so is invalid. */
export function fieldsOf(entry: unknown): Record<string, unknown> {
  return isObject(entry) ? entry : { value: entry };
}

export function modeOf(fields: Record<string, unknown>): ReviewMode | undefined {
  return MODES.find((mode) => mode === fields.mode);
}

export function claimsUse({ fields }: Claim): boolean {
  return fields.mode !== "not_read";
}

export function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

/** Why an entry lacks what its mode needs, or `undefined` if it is whole. */
export function flawOf(fields: Record<string, unknown>): string | undefined {
  const needs = (present: boolean, what: string): string | undefined =>
    present ? undefined : `the mode ${fields.mode} needs ${what}`;
  switch (modeOf(fields)) {
    case "full":
      return undefined;
    case "partial":
      return needs(isText(fields.scope), "a scope");
    case "integrity_check_only":
      return needs(typeof fields.hash_verified === "boolean", "hash_verified, true or false");
    case "reused_prior":
      return needs(
        isText(fields.prior_handoff_id) || isText(fields.prior_receipt) ||
          isObject(fields.prior_receipt),
        "prior_handoff_id or prior_receipt",
      );
    case "not_read":
      return needs(isText(fields.reason), "a reason");
    case undefined:
      return typeof fields.mode === "string"
        ? `the mode ${quote(fields.mode)} is none of ${MODES.join(", ")}`
        : "it has no mode";
  }
}

/** The claim that counts: by `attested_at` where two have it, else the one that stands later. */
export function latestClaim(claims: readonly Claim[]): Claim | undefined {
  let newest: Moment | undefined;
  for (const { moment } of claims) {
    if (moment && moment.earliest > (newest?.earliest ?? -1)) newest = moment;
  }
  return claims.findLast(({ moment }) => !isBefore(moment, newest));
}
