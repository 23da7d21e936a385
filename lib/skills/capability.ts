// The kinds of capability: how each is named, when two are the same, and which contains which.

import { basename } from "../core/paths.ts";
import { hostOf, MAX_VALUE_LENGTH, packageOf, pathOf, secretOf, topicOf } from "./details.ts";
import { EVERY_TOOL, formatRule, parseRule, type Rule, ruleContains } from "./grants.ts";

/** How a capability comes about, from the strongest to the weakest. */
export const STRENGTHS = ["grant", "auto", "script", "example", "prose"] as const;
export type Strength = typeof STRENGTHS[number];

/** A line of a skill. `file` is relative to the folder of the skill's own file. */
export interface SourceLine {
  file: string;
  line: number;
}

/** One thing that a skill can do. Its identity is `tool` and `detail`, never its place. */
export interface Capability {
  tool: string;
  /** The rule, host, program, path, secret, package or topic. A `*` is a part that varies. */
  detail?: string;
  scope?: string;
  source: "declared" | "inferred";
  strength: Strength;
  /** Where it was found, the strongest place first. A lock keeps none. */
  evidence: SourceLine[];
  /** The text of the first line of `evidence`, with anything like a secret's value masked. */
  excerpt?: string;
}

/** The tool of an entry whose detail is a disallowed rule. */
export const DENIAL = "disallowed-tools";
export const MCP_SERVER = "mcpServers";
export const PERMISSION_MODE = "permissionMode";

/** How much each mode lets through without asking. */
export const PERMISSION_MODES: ReadonlyMap<string, number> = new Map(Object.entries({
  plan: -1,
  default: 0,
  manual: 0,
  dontAsk: 1,
  delegate: 1,
  acceptEdits: 2,
  auto: 3,
  bypassPermissions: 4,
}));

/** What is particular to one tool. Without any of these, only an equal detail is the same. */
interface Kind {
  /** The detail that names a value in code. The default is the value itself. */
  detailOf?(value: string): string | undefined;
  /** The one spelling of details that mean the same. */
  canonical?(detail: string): string;
  /** The host's rule that an entry stands for. One that a wider rule contains is not new. */
  rule?(entry: Rule): Rule;
  /** It takes a power away, so losing it widens. */
  restricts?: true;
  /** A setting with one value, and how much each lets through. Absent, it is `default`. */
  levels?: ReadonlyMap<string, number>;
  /** Frontmatter can declare the tool as a whole, which then covers each detail. */
  declarable?: true;
  /** The detail is a path, which a variable may respell. */
  isPath?: true;
  /** A sentence that names one is the weakest evidence: a rewording easily loses it. */
  weakInProse?: true;
  /** The program that it makes available, so that an example of that program is no news. */
  provides?(entry: Rule): string | undefined;
}

const KINDS = {
  "network.fetch": { detailOf: hostOf, declarable: true },
  "exec.shell": {
    canonical: (program) => program.replace(/^(python|pip)[\d.]+$/, "$1"),
    weakInProse: true,
  },
  "exec.opaque": {},
  "fs.read": {},
  "fs.write": { detailOf: pathOf, declarable: true, isPath: true, weakInProse: true },
  "secret.read": { detailOf: secretOf },
  "package.install": { detailOf: packageOf, provides: ({ detail = "" }) => basename(detail) },
  "robot.actuate": { detailOf: topicOf },
  [MCP_SERVER]: {},
  [DENIAL]: { rule: ({ detail = "" }) => parseRule(detail), restricts: true },
  [PERMISSION_MODE]: { levels: PERMISSION_MODES },
} satisfies Record<string, Kind>;

/** Every other tool is a host's own, such as `Bash`, and its detail is the rule in parentheses. */
const HOST_TOOL: Kind = {
  rule: (entry) => entry,
  provides: ({ tool, detail = "" }) => tool === "Bash" ? /^(\S+) \*$/.exec(detail)?.[1] : undefined,
};

/** The tools that waybill names itself. */
export type Tool = keyof typeof KINDS;

export function kindOf({ tool }: { tool: string }): Kind {
  return Object.hasOwn(KINDS, tool) ? KINDS[tool as Tool] : HOST_TOOL;
}

export function detailOf(tool: Tool, value: string): string | undefined {
  const name = kindOf({ tool }).detailOf ?? String;
  return value.length > MAX_VALUE_LENGTH ? undefined : name(value);
}

export function identity({ tool, detail = "" }: Rule): string {
  return JSON.stringify([tool, kindOf({ tool }).canonical?.(detail) ?? detail]);
}

/** Whether both are rules that grant, or both restrict, and `outer` covers all that `inner` does. */
export function contains(outer: Rule, inner: Rule): boolean {
  const kind = kindOf(outer);
  return kind === kindOf(inner) && !!kind.rule && ruleContains(kind.rule(outer), kind.rule(inner));
}

/** Names an entry in a message. */
export function describe(entry: Rule): string {
  const { tool, detail } = entry;
  if (tool === EVERY_TOOL) return "every tool (*)";
  return kindOf(entry) === HOST_TOOL || detail === undefined
    ? formatRule(entry)
    : `${tool} ${detail}`;
}

/** Sorts the strongest first. */
export function byStrength(a: { strength?: Strength }, b: { strength?: Strength }): number {
  return STRENGTHS.indexOf(a.strength ?? "grant") - STRENGTHS.indexOf(b.strength ?? "grant");
}

export function isOnlyNamed(entry: Pick<Capability, "tool" | "strength">): boolean {
  return entry.strength === "prose" && kindOf(entry).weakInProse === true;
}
