// The ways in which two versions of a skill can differ.

import { type Capability, kindName, kindOf, severityOf } from "../capability.ts";
import type { SkillChange } from "../types.ts";

interface Cause {
  kind: SkillChange["kind"];
  direction: SkillChange["direction"];
  /** It is a note, and drift only under `--strict`. */
  minor?: true;
  about: string;
}

const WIDER = { kind: "added", direction: "widened" } as const;
const NARROWER = { kind: "removed", direction: "narrowed" } as const;

/** Each is a stable code, except that a `gained` change has the name of its kind for one. */
// deno-fmt-ignore
export const CAUSES = {
  "gained": { ...WIDER, about: "A capability is new." },
  "wider-grant": { ...WIDER, about: "A granted rule was replaced by one that allows more." },
  "stepped-up": { ...WIDER, about: "What was only shown or named is now run or granted, or what was available is now pre-approved." },
  "unpinned": { ...WIDER, about: "A package or a download no longer names its version." },
  "level-raised": { ...WIDER, about: "A setting lets more through without asking." },
  "denied": { ...WIDER, about: "The policy in waybill.json denies this capability." },
  "approval-expired": { ...WIDER, about: "The last day of a gain's approval has passed." },
  "scope-widened": { ...WIDER, kind: "scope-changed", about: "A declared scope covers more paths." },
  "restriction-lost": { ...WIDER, kind: "removed", about: "A denial or another restriction went away." },
  "scope-narrowed": { ...NARROWER, kind: "scope-changed", about: "A declared scope covers fewer paths." },
  "vanished": { ...NARROWER, about: "A tool is no longer used or granted at all." },

  "only-named": { ...WIDER, minor: true, about: "A sentence names a new program or path." },
  "now-shown": { ...WIDER, minor: true, about: "An example now shows a grave use that a sentence only told of." },
  "already-declared": { ...WIDER, minor: true, about: "A new host or path lies within what the frontmatter declares." },
  "already-provided": { ...WIDER, minor: true, about: "An example shows a program that was already granted or installed." },
  "respelt": { ...WIDER, minor: true, about: "A written path is spelt in another way." },
  "repinned": { ...WIDER, kind: "scope-changed", minor: true, about: "A known source of a plugin has another version." },
  "script-added": { ...WIDER, minor: true, about: "A script was added, with no new capability found." },
  "script-changed": { ...WIDER, kind: "scope-changed", minor: true, about: "A script changed, with no new capability found." },
  "no-longer-found": { ...NARROWER, minor: true, about: "One use of a tool went away." },
  "no-longer-declared": { ...NARROWER, minor: true, about: "A tool is still used, but no longer declared." },
  "restriction-added": { ...NARROWER, kind: "added", minor: true, about: "A denial or another restriction is new." },
  "level-lowered": { ...NARROWER, kind: "added", minor: true, about: "A setting lets less through without asking." },
} as const satisfies Record<string, Cause>;

export type CauseName = keyof typeof CAUSES;

export interface Difference {
  cause: CauseName;
  change: SkillChange & { code: string };
  /** The entries that it concerns, which decide the fixtures that see it. */
  before?: Capability;
  after?: Capability;
  minor: boolean;
}

export type Sides =
  | { before: Capability; after?: Capability }
  | { before?: undefined; after: Capability };

export function differ(cause: CauseName, sides: Sides, message: string): Difference {
  const { before, after } = sides, shown = sides.before ? sides.after ?? sides.before : sides.after;
  const { kind, direction, minor }: Cause = CAUSES[cause];
  const { tool, detail } = kindOf(shown).rule?.(shown) ?? shown;
  const { strength, evidence, excerpt } = shown;
  const change: Difference["change"] = {
    code: cause === "gained" ? kindName(shown) : cause,
    severity: cause === "denied" ? "high" : direction === "widened" ? severityOf(shown) : "low",
    kind,
    tool,
    detail,
    baselineScope: before?.scope,
    newScope: after?.scope,
    direction,
    strength,
    message,
    evidence,
    excerpt,
  };
  return { cause, change, before, after, minor: minor === true };
}

/** Whether it is a widening that counts as drift. */
export function isGain({ change, minor }: Difference): boolean {
  return change.direction === "widened" && !minor;
}
