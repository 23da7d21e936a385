// The kinds of capability: how each is named, when two are the same, and which contains which.

import { names } from "../core/names.ts";
import { basename } from "../core/paths.ts";
import { hostOf, MAX_VALUE_LENGTH, packageOf, pathOf, secretOf, topicOf } from "./details.ts";
import { EVERY_TOOL, formatRule, parseRule, type Rule, ruleContains } from "./grants.ts";
import { restrictionContains, settingContains } from "./setting_values.ts";

/** How a capability comes about, from the strongest to the weakest. */
export const STRENGTHS = ["grant", "auto", "script", "example", "prose"] as const;
export type Strength = typeof STRENGTHS[number];

export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = typeof SEVERITIES[number];

/** A version of the rules after the first. A lock that is older lacks what only they find. */
export type RulesVersion = 2;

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
  /** Every command that installs this package, or runs this download, names a version. */
  pinned?: true;
  /** The tool is only made available, so the host still asks before it is used. */
  availableOnly?: true;
  /** No earlier rules find it in this text. */
  since?: RulesVersion;
  /** Where it was found, the strongest place first. A lock keeps none. */
  evidence: SourceLine[];
  /** The text of the first line of `evidence`, with anything like a secret's value masked. */
  excerpt?: string;
}

/** The tool of an entry whose detail is a disallowed rule. */
export const DENIAL = "disallowed-tools";
export const MCP_SERVER = "mcpServers";
export const PERMISSION_MODE = "permissionMode";
/** The tool of an entry whose detail is a rule that the host asks about. */
export const ASK = "ask";
/** The tools of entries whose detail is `KEY=VALUE`: one that lets more through, and one less. */
export const SETTING = "setting";
export const RESTRICTION = "restriction";
export const AGENT = "agent";
export const PLUGIN_SOURCE = "plugin.source";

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

const SCRATCH_PATH = /^(?:\*|(?:\/private|\/var)?\/tmp|\.?te?mp)(?:\/|$)/;
/** The system's files, and those that a shell, git or an agent host runs or obeys. */
const SENSITIVE_PATH =
  /^\/(?:etc|usr|bin|boot|dev)\/|^[/~]\/?\*?$|\.(?:\w+shrc|\w*profile|ssh|git\/hooks|(?:claude|codex|gemini)\/(?:settings|config))/;
/** Real domains that the first rules took for placeholders. */
const ONCE_A_STAND_IN = /(?:^|\.)(?:your|my)-?(?:company|domain|org|site|server|app)\./;
export const RUNS_AS_ROOT = names("sudo su doas");

/** What is particular to one kind. Unless it says more, only an equal detail is the same. */
interface Kind {
  /** What a skill with such an entry does. */
  summary: string;
  severity: Severity;
  /** The rules that first had this kind. */
  since?: RulesVersion;
  /** The detail that names a value in code. The default is the value itself. */
  detailOf?(value: string): string | undefined;
  /** The one spelling of details that mean the same. */
  canonical?(detail: string): string;
  /** The host's rule that an entry stands for. One that a wider rule contains is not new. */
  rule?(entry: Rule): Rule;
  /** For details that are no rules: whether one says all that another does. */
  contains?(outer: string, inner: string): boolean;
  /** It takes a power away, so losing it widens. This is the word for having it. */
  restricts?: "disallowed" | "asked about" | "set";
  /** The detail without its version. Another version of the same is only a note. */
  unversioned?(detail: string): string;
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

// deno-fmt-ignore
const KINDS = {
  "network.fetch": { summary: "Contacts a host", severity: "medium", detailOf: hostOf, declarable: true },
  "network.send": { summary: "Sends data to a host", severity: "high", detailOf: hostOf, since: 2 },
  "network.listen": { summary: "Listens on a port", severity: "high", since: 2 },
  "exec.shell": {
    summary: "Runs a program", severity: "medium", weakInProse: true,
    canonical: (program) => program.replace(/^(python|pip)[\d.]+$/, "$1"),
  },
  "exec.opaque": { summary: "Bundles a program that cannot be read", severity: "high" },
  "fs.read": { summary: "Reads files", severity: "low" },
  "fs.write": {
    summary: "Writes or deletes a file", severity: "medium",
    detailOf: pathOf, declarable: true, isPath: true, weakInProse: true,
  },
  "secret.read": { summary: "Reads a credential", severity: "high", detailOf: secretOf },
  "package.install": {
    summary: "Installs a package", severity: "medium",
    detailOf: packageOf, provides: ({ detail = "" }) => basename(detail),
  },
  "robot.actuate": { summary: "Commands a robot", severity: "high", detailOf: topicOf },
  "tool.use": { summary: "Lists a tool that it needs", severity: "medium", since: 2 },
  [MCP_SERVER]: {
    summary: "Connects an MCP server", severity: "high",
    // The copy that a further host starts also says what it runs.
    canonical: (server) => server.replace(/(?<= #\d) \(.*\)$/, ""),
  },
  [DENIAL]: {
    summary: "Disallows a tool", severity: "high",
    rule: ({ detail = "" }) => parseRule(detail), restricts: "disallowed",
  },
  [PERMISSION_MODE]: { summary: "Sets when the host asks", severity: "high", levels: PERMISSION_MODES },
  [ASK]: {
    summary: "Has the host ask before a tool is used", severity: "medium", since: 2,
    rule: ({ detail = "" }) => parseRule(detail), restricts: "asked about",
  },
  [SETTING]: { summary: "Has a setting that lets more through", severity: "high", since: 2, contains: settingContains },
  [RESTRICTION]: {
    summary: "Has a setting that lets less through", severity: "high", since: 2,
    contains: restrictionContains, restricts: "set",
  },
  "hook": { summary: "Runs a hook", severity: "high", since: 2 },
  "host.command": { summary: "Gives the host a command to start", severity: "high", since: 2 },
  [AGENT]: { summary: "Defines a subagent in a host's settings", severity: "medium", since: 2 },
  [PLUGIN_SOURCE]: {
    summary: "Takes a plugin from an outside source", severity: "high", since: 2,
    unversioned: (detail) => detail.replace(/ @ .*/s, ""),
  },
} satisfies Record<string, Kind>;

/** The uses of a program that count apart from running it. Each detail ends with its label. */
// deno-fmt-ignore
const HAZARDS = {
  destroy: { label: "destroys", summary: "Destroys data or resources", severity: "high", since: 2, weakInProse: true },
  publish: { label: "publishes", summary: "Publishes or deploys", severity: "high", since: 2, weakInProse: true },
  escalate: { label: "escalates", summary: "Takes or gives wider access", severity: "high", since: 2, weakInProse: true },
  bypass: { label: "skips a check", summary: "Skips a safety check", severity: "high", since: 2, weakInProse: true },
  installer: { label: "download piped into a shell", summary: "Runs a download", severity: "high" },
  unguarded: { label: "an agent without permission checks", summary: "Starts an unchecked agent", severity: "high" },
} satisfies Record<string, Kind & { label: string }>;

/** Every other tool is a host's own, such as `Bash`, and its detail is the rule in parentheses. */
const HOST_TOOL: Kind = {
  summary: "Is granted a tool of the host",
  severity: "medium",
  rule: (entry) => entry,
  provides: ({ tool, detail = "" }) => tool === "Bash" ? /^(\S+) \*$/.exec(detail)?.[1] : undefined,
};

/** The tools that waybill names itself. */
export type Tool = keyof typeof KINDS;
export type Hazard = keyof typeof HAZARDS;

const BY_LABEL = new Map(
  Object.entries(HAZARDS).map(([name, kind]) => [` (${kind.label})`, { name, kind }]),
);

/** The `exec.shell` detail for a hazardous use, such as `kubectl delete (destroys)`. */
export function hazardDetail(hazard: Hazard, use: string): string {
  return `${use} (${HAZARDS[hazard].label})`;
}

function hazardOf({ tool, detail }: Rule): { name: string; kind: Kind } | undefined {
  if (tool !== "exec.shell" || !detail?.endsWith(")")) return undefined;
  return BY_LABEL.get(detail.slice(detail.lastIndexOf(" (")));
}

export function kindOf(entry: Rule): Kind {
  if (!Object.hasOwn(KINDS, entry.tool)) return HOST_TOOL;
  return hazardOf(entry)?.kind ?? KINDS[entry.tool as Tool];
}

/** The stable name of an entry's kind: its tool, a hazard such as `exec.destroy`, or `grant`. */
export function kindName(entry: Rule): string {
  const hazard = hazardOf(entry);
  if (hazard) return `exec.${hazard.name}`;
  return kindOf(entry) === HOST_TOOL ? "grant" : entry.tool;
}

export function detailOf(tool: Tool, value: string): string | undefined {
  const name = kindOf({ tool }).detailOf ?? String;
  return value.length > MAX_VALUE_LENGTH ? undefined : name(value);
}

export function identity({ tool, detail = "" }: Rule): string {
  return JSON.stringify([tool, kindOf({ tool }).canonical?.(detail) ?? detail]);
}

type Entry = Rule & Pick<Capability, "availableOnly">;

/** Whether both grant, or both restrict, and `outer` covers all that `inner` does. */
export function contains(outer: Entry, inner: Entry): boolean {
  const kind = kindOf(outer), { rule, restricts } = kind;
  const isAlike = kind === kindOf(inner) || (outer.tool === DENIAL && inner.tool === ASK);
  if (!isAlike || (outer.availableOnly && !inner.availableOnly)) return false;
  if (rule) return ruleContains(rule(outer), rule(inner), restricts !== undefined);
  return kind.contains?.(outer.detail ?? "", inner.detail ?? "") ?? false;
}

/**
 * Whether an entry comes and goes with `holder`: a setting of one server or agent, or an item of
 * a list that allows nothing else.
 */
export function holds(holder: Rule, { detail = "" }: Rule): boolean {
  if (holder.tool === RESTRICTION) return detail.startsWith(`${holder.detail}=`);
  const hasSettings = holder.tool === MCP_SERVER || holder.tool === AGENT;
  return hasSettings && detail.startsWith(`${holder.tool}.${holder.detail}.`);
}

/** Whether losing an entry would widen. */
export function isGuard(entry: Rule): boolean {
  const { restricts, levels } = kindOf(entry);
  return restricts !== undefined || (levels?.get(entry.detail ?? "") ?? 0) < 0;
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

/** Whether a sentence only names a command or a path, which is little more than a guess. */
export function isOnlyNamed(entry: Rule & { strength?: Strength }): boolean {
  return entry.strength === "prose" && (kindOf(entry).weakInProse === true || !entry.detail);
}

/** Whether it is a write to a temporary folder, or to one that is only known at run time. */
export function isScratch({ tool, detail = "" }: Rule): boolean {
  return tool === "fs.write" && SCRATCH_PATH.test(detail) && !SENSITIVE_PATH.test(detail);
}

/** How soon a reader should look at a gain. It orders a report, and a low one still fails. */
export function severityOf(entry: Rule & { strength?: Strength }): Severity {
  const { tool, detail = "", strength } = entry, { severity } = kindOf(entry);
  if (tool === "fs.write" && SENSITIVE_PATH.test(detail)) return "high";
  if (isScratch(entry) || isOnlyNamed(entry)) return "low";
  const grantsAll = tool === EVERY_TOOL || contains(entry, { tool: "Bash" });
  const runsAsRoot = tool === "exec.shell" && RUNS_AS_ROOT.has(detail);
  return grantsAll || runsAsRoot || strength === "auto" ? "high" : severity;
}

/** An entry as the first rules gave it, or `undefined` if they could not have found it. */
export function underFirstRules(entry: Capability): Capability | undefined {
  const kind = kindOf(entry);
  if (entry.since ?? kind.since) return undefined;
  if (entry.tool === "network.fetch" && ONCE_A_STAND_IN.test(entry.detail ?? "")) return undefined;
  if (kind !== HAZARDS.installer) return entry;
  // They named an installer by its host alone.
  return { ...entry, detail: entry.detail?.replace(/\/\S*/, "") };
}
