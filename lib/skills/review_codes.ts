// Why a change needs a reader. A code never changes its meaning, since SARIF rules are named by it.

import { omitUndefined } from "../core/json.ts";
import type { Severity } from "./capability.ts";

interface Reason {
  severity: Severity;
  /** What the code stands for, in one sentence. */
  about: string;
}

// deno-fmt-ignore
export const REVIEW_REASONS = {
  "invisible-text": { severity: "high", about: "A file gained characters that a model reads and a person does not see." },
  "policy-changed": { severity: "high", about: "The change edits the policy or the exclusions that later changes are judged by." },
  "unread-code": { severity: "high", about: "Bytecode, an archive or other code that waybill does not read appeared or changed." },
  "guard-removed": { severity: "medium", about: "A prohibition, or a sentence that asks for confirmation, went away." },
  "script-changed": { severity: "medium", about: "A script that is not a test was added or changed." },
  "setting-changed": { severity: "medium", about: "A setting changed, and no reader knows what the change allows." },
  "new-credential": { severity: "medium", about: "An added line names a credential that is new to the skill." },
  "new-command": { severity: "low", about: "An added line holds a command that is new to the skill." },
  "new-url": { severity: "low", about: "An added line holds an address that is new to the skill." },
  "new-path": { severity: "low", about: "An added line names a system path, or a file to write, that is new to the skill." },
  "new-import": { severity: "low", about: "An added line imports a module that is new to the skill." },
  "not-covered": { severity: "low", about: "The lock or baseline was written by older rules, which could not see this." },
} as const satisfies Record<string, Reason>;

export type ReviewCode = keyof typeof REVIEW_REASONS;

export const REVIEW_CODES = Object.keys(REVIEW_REASONS) as ReviewCode[];

/** A line to read: something changed there that the rules cannot vouch for. */
export interface ReviewItem {
  code: ReviewCode;
  severity: Severity;
  /** Relative to the folder of the skill or unit. */
  file: string;
  line?: number;
  message: string;
  /** The text of the line, with anything like a secret's value masked. */
  excerpt?: string;
}

export function toRead(code: ReviewCode, found: Omit<ReviewItem, "code" | "severity">): ReviewItem {
  return omitUndefined({ code, severity: REVIEW_REASONS[code].severity, ...found });
}
