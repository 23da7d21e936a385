// What differs between two surfaces, and whether each difference is drift or only a note.

import { basename } from "../../core/paths.ts";
import { DEFAULT_SCOPE } from "../sources/frontmatter.ts";
import {
  DENIAL,
  EVERY_TOOL,
  formatRule,
  MCP_SERVER,
  parseRule,
  PERMISSION_MODE,
  PERMISSION_MODES,
  ruleContains,
} from "../grants.ts";
import { scopeContains } from "../scope.ts";
import {
  type Capability,
  type DeepSurface,
  isOnlyNamed,
  type SkillChange,
  STRENGTHS,
} from "../types.ts";

export interface Difference {
  change: SkillChange;
  /** The entries that it concerns, which decide the fixtures that see it. */
  before?: Capability;
  after?: Capability;
  /** Drift only under `--strict`. */
  minor?: true;
}

type Sides = { before: Capability; after?: Capability } | { before?: undefined; after: Capability };

/** The tools that waybill names itself. Every other grant is of a host's tool. */
const OWN_TOOLS = new Set([
  "network.fetch",
  "exec.shell",
  "exec.opaque",
  "fs.read",
  "fs.write",
  "secret.read",
  "package.install",
  "robot.actuate",
  DENIAL,
  MCP_SERVER,
  PERMISSION_MODE,
]);

/** `python3` and `python3.12` are `python`, as `pip3` is `pip`. */
function identity({ tool, detail = "" }: Capability): string {
  const same = tool === "exec.shell" ? detail.replace(/^(python|pip)[\d.]+$/, "$1") : detail;
  return JSON.stringify([tool, same]);
}

function isRule({ tool, strength }: Capability): boolean {
  return strength === "grant" && !OWN_TOOLS.has(tool);
}

/** Names an entry in a message. */
export function describe(entry: { tool: string; detail?: string }): string {
  const { tool, detail } = entry;
  if (tool === EVERY_TOOL) return "every tool (*)";
  return OWN_TOOLS.has(tool) && detail !== undefined ? `${tool} ${detail}` : formatRule(entry);
}

function differ(
  kind: SkillChange["kind"],
  direction: SkillChange["direction"],
  sides: Sides,
  message: string,
): Difference {
  const { before, after } = sides, shown = sides.before ? sides.after ?? sides.before : sides.after;
  const { tool, detail } = shown.tool === DENIAL ? parseRule(shown.detail ?? "") : shown;
  const { strength, evidence, excerpt } = shown;
  const scopes = { baselineScope: before?.scope, newScope: after?.scope };
  const change = { kind, tool, detail, ...scopes, direction, strength, message, evidence, excerpt };
  return { ...sides, change };
}

function minor(difference: Difference): Difference {
  return { ...difference, minor: true };
}

/** One side of a comparison, indexed. */
class Side {
  readonly entries = new Map<string, Capability>();
  readonly tools: ReadonlySet<string>;
  readonly rules: readonly Capability[];
  readonly denials: readonly Capability[];
  readonly mode: Capability | undefined;
  /** The paths written, by their last name. */
  private readonly writes = new Map<string, Capability>();

  /** The programs that a `Bash` rule or a package is named for. */
  private readonly provided = new Set<string>();

  constructor(capabilities: readonly Capability[]) {
    for (const entry of capabilities) {
      const { tool, detail = "" } = entry;
      if (tool === "package.install") this.provided.add(basename(detail));
      if (tool === "Bash") this.provided.add(/^(\S+) \*$/.exec(detail)?.[1] ?? "");
      if (tool === DENIAL || tool === PERMISSION_MODE) continue;
      if (tool === "fs.write") this.writes.set(basename(pathOf(entry)), entry);
      const twin = this.entries.get(identity(entry));
      if (!twin || isStronger(entry, twin)) this.entries.set(identity(entry), entry);
    }
    this.tools = new Set(capabilities.map(({ tool }) => tool));
    this.rules = capabilities.filter(isRule);
    this.denials = capabilities.filter(({ tool }) => tool === DENIAL);
    this.mode = capabilities.find(({ tool }) => tool === PERMISSION_MODE);
  }

  allows(entry: Capability): boolean {
    return isRule(entry) && this.rules.some((rule) => ruleContains(rule, entry));
  }

  /** Whether an entry only shows a program that is already installed, or granted in full. */
  provides({ tool, detail, strength }: Capability): boolean {
    const isShown = strength === "example" || strength === "prose";
    return isShown && tool === "exec.shell" && !!detail && this.provided.has(detail);
  }

  denies({ detail = "" }: Capability): boolean {
    const rule = parseRule(detail);
    return this.denials.some((denial) => ruleContains(parseRule(denial.detail ?? ""), rule));
  }

  /** The write to the same place, with a variable for its folder or for what is inside it. */
  spellingOf(entry: Capability): Capability | undefined {
    const path = pathOf(entry),
      known = entry.tool === "fs.write" && this.writes.get(basename(path));
    if (!known || !path) return undefined;
    const isSame = path === pathOf(known) ||
      (path.startsWith("*/") && `/${pathOf(known)}`.endsWith(path.slice(1)));
    return isSame ? known : undefined;
  }

  /** Whether `network` or `filesystem` covers an entry. A stated scope covers only what is in it. */
  declares({ tool, detail, ...rest }: Capability): boolean {
    if (detail === undefined || (tool !== "network.fetch" && tool !== "fs.write")) return false;
    const whole = this.entries.get(identity({ tool, ...rest }));
    if (whole?.strength !== "grant") return false;
    const { scope = DEFAULT_SCOPE } = whole;
    return scope === DEFAULT_SCOPE || scopeContains(scope, detail);
  }
}

/** A written path, less the last part if that is only known at run time. */
function pathOf({ detail = "" }: Capability): string {
  return detail.replace(/(?<=\w)\/\*$/, "");
}

function isStronger(a: Capability, b: Capability): boolean {
  return STRENGTHS.indexOf(a.strength) < STRENGTHS.indexOf(b.strength);
}

export function compareDeep(older: DeepSurface, newer: DeepSurface): Difference[] {
  const old = new Side(older.capabilities), now = new Side(newer.capabilities);
  const found = [
    ...[...now.entries].flatMap(([key, after]) => {
      const before = old.entries.get(key);
      return before ? compareEntry(before, after) : gained(after, old, now);
    }),
    ...[...old.entries].flatMap(([key, before]) => now.entries.has(key) ? [] : lost(before, now)),
    ...compareDenials(old, now),
    ...compareModes(old.mode, now.mode),
  ];
  return [...found, ...changedScripts(older, newer, found)];
}

/** Compares by tool and scope alone, as evolveguard does. */
export function compareBasic(older: Capability[], newer: Capability[]): Difference[] {
  const old = new Map(older.map((entry) => [entry.tool, entry]));
  const tools = new Set(newer.map(({ tool }) => tool));
  return [
    ...newer.flatMap((after) => {
      const before = old.get(after.tool);
      if (!before) return differ("added", "widened", { after }, `new capability: ${after.tool}`);
      return before.scope === after.scope ? [] : rescoped(before, after);
    }),
    ...older.filter(({ tool }) => !tools.has(tool)).map(vanished),
  ];
}

function vanished(before: Capability): Difference {
  return differ("removed", "narrowed", { before }, `capability removed: ${describe(before)}`);
}

function gained(after: Capability, old: Side, now: Side): Difference[] {
  if (old.allows(after)) return [];
  const name = describe(after);
  if (old.declares(after) && now.declares(after)) {
    return [minor(differ("added", "widened", { after }, `new, but already declared: ${name}`))];
  }
  if (old.provides(after)) {
    const message = `new, but already granted or installed: ${name}`;
    return [minor(differ("added", "widened", { after }, message))];
  }
  const respelt = old.spellingOf(after);
  const isKept = respelt && pathOf(respelt) !== pathOf(after) && now.entries.has(identity(respelt));
  if (respelt && !isKept && !isStronger(after, respelt)) {
    return [
      minor(differ("added", "widened", { after }, `respelt: ${name}, was ${respelt.detail}`)),
    ];
  }
  const replaced = old.rules.find((rule) => isRule(after) && ruleContains(after, rule));
  const message = replaced
    ? `wider grant: ${name}, was ${describe(replaced)}`
    : `new ${after.strength === "grant" ? "grant" : "capability"}: ${name}`;
  return [differ("added", "widened", { after }, message)];
}

function lost(before: Capability, now: Side): Difference[] {
  if (now.allows(before)) return [];
  const { tool } = before;
  const partlyKept = tool !== EVERY_TOOL && isRule(before) &&
    now.rules.some((rule) =>
      ruleContains({ tool }, rule) || ruleContains({ tool: rule.tool }, before)
    );
  // A program or a path that was only named is easily lost to a rewording.
  if (!now.tools.has(tool) && !partlyKept && !isOnlyNamed(before)) return [vanished(before)];
  const message = `${isRule(before) ? "rule narrowed or dropped" : "no longer found"}: `;
  return [minor(differ("removed", "narrowed", { before }, message + describe(before)))];
}

function compareEntry(before: Capability, after: Capability): Difference[] {
  const sides = { before, after }, name = describe(after);
  if (isStronger(after, before) && after.strength !== "example") {
    const message = `${name} stepped up from ${before.strength} to ${after.strength}`;
    return [differ("added", "widened", sides, message)];
  }
  if (before.strength === "grant" && after.strength !== "grant") {
    // The skill still does it, and no longer says where or that it does.
    const message = `no longer declared, but still used: ${name}`;
    return [minor(differ("removed", "narrowed", sides, message))];
  }
  const [was, is] = [before.scope ?? "/**", after.scope ?? "/**"];
  return scopeContains(was, is) && scopeContains(is, was) ? [] : [rescoped(before, after)];
}

function rescoped(before: Capability, after: Capability): Difference {
  const [was, is] = [before.scope, after.scope];
  const direction = was && is && scopeContains(was, is) ? "narrowed" : "widened";
  const message = `scope of ${after.tool} ${direction}: ${was ?? "none"} -> ${is ?? "none"}`;
  return differ("scope-changed", direction, { before, after }, message);
}

function compareDenials(old: Side, now: Side): Difference[] {
  return [
    ...old.denials.filter((before) => !now.denies(before)).map((before) =>
      differ("removed", "widened", { before }, `no longer disallowed: ${before.detail}`)
    ),
    ...now.denials.filter((after) => !old.denies(after)).map((after) =>
      minor(differ("added", "narrowed", { after }, `now disallowed: ${after.detail}`))
    ),
  ];
}

function compareModes(before: Capability | undefined, after: Capability | undefined): Difference[] {
  const [was, is] = [before?.detail ?? "default", after?.detail ?? "default"];
  const sides = before ? { before, after } : after && { after };
  if (!sides || was === is) return [];
  const rise = (PERMISSION_MODES.get(is) ?? 0) - (PERMISSION_MODES.get(was) ?? 0);
  const direction = rise < 0 ? "narrowed" : "widened";
  const message = `permissionMode ${direction}: ${was} -> ${is}`;
  const difference = differ(after ? "added" : "removed", direction, sides, message);
  return [rise < 0 && after ? minor(difference) : difference];
}

function changedScripts(older: DeepSurface, newer: DeepSurface, found: Difference[]): Difference[] {
  const explained = new Set(
    found.flatMap(({ change, after }) =>
      change.kind === "added" ? after?.evidence.map(({ file }) => file) ?? [] : []
    ),
  );
  // A script that only moved has the same digest.
  const known = new Set(older.scripts.values());
  return [...newer.scripts].flatMap(([file, digest]): Difference[] => {
    const was = older.scripts.get(file);
    if (explained.has(file) || (was ? was === digest : known.has(digest))) return [];
    const change: SkillChange = {
      kind: was ? "scope-changed" : "added",
      tool: "script",
      detail: file,
      direction: "widened",
      strength: "script",
      message: `script ${was ? "changed" : "added"}, with no new capability found: ${file}`,
      evidence: [{ file, line: 1 }],
    };
    return [{ change, minor: true }];
  });
}
