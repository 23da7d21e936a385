// What differs between two surfaces, and whether each difference is drift or only a note.

import { basename } from "../../core/paths.ts";
import {
  byStrength,
  type Capability,
  contains,
  describe,
  identity,
  isOnlyNamed,
  kindOf,
} from "../capability.ts";
import { EVERY_TOOL } from "../grants.ts";
import { scopeContains } from "../scope.ts";
import { DEFAULT_SCOPE } from "../sources/frontmatter.ts";
import type { DeepSurface, SkillChange } from "../types.ts";

/** Each kind of difference: how it shows in a report, and whether it is only a note. */
const CODES = {
  "gained": ["added", "widened"],
  "wider-grant": ["added", "widened"],
  "stepped-up": ["added", "widened"],
  "already-declared": ["added", "widened", "minor"],
  "already-provided": ["added", "widened", "minor"],
  "respelt": ["added", "widened", "minor"],
  "script-added": ["added", "widened", "minor"],
  "script-changed": ["scope-changed", "widened", "minor"],
  "scope-widened": ["scope-changed", "widened"],
  "scope-narrowed": ["scope-changed", "narrowed"],
  "vanished": ["removed", "narrowed"],
  "no-longer-found": ["removed", "narrowed", "minor"],
  "no-longer-declared": ["removed", "narrowed", "minor"],
  "restriction-lost": ["removed", "widened"],
  "restriction-added": ["added", "narrowed", "minor"],
  "level-raised": ["added", "widened"],
  "level-lowered": ["added", "narrowed", "minor"],
} as const;

export interface Difference {
  change: SkillChange & { code: keyof typeof CODES };
  /** The entries that it concerns, which decide the fixtures that see it. */
  before?: Capability;
  after?: Capability;
  /** Drift only under `--strict`. */
  minor: boolean;
}

type Sides = { before: Capability; after?: Capability } | { before?: undefined; after: Capability };

function differ(code: keyof typeof CODES, sides: Sides, message: string): Difference {
  const { before, after } = sides, shown = sides.before ? sides.after ?? sides.before : sides.after;
  const { tool, detail } = kindOf(shown).rule?.(shown) ?? shown;
  const { strength, evidence, excerpt } = shown, [kind, direction, minor] = CODES[code];
  const scopes = { baselineScope: before?.scope, newScope: after?.scope };
  const what = { code, kind, tool, detail, ...scopes, direction, strength };
  return { ...sides, change: { ...what, message, evidence, excerpt }, minor: minor !== undefined };
}

/** One side of a comparison, indexed. */
class Side {
  /** What gives a power, by identity. */
  readonly entries = new Map<string, Capability>();
  readonly tools = new Set<string>();
  readonly rules: Capability[] = [];
  readonly restrictions: Capability[] = [];
  /** The settings that have levels, by tool. */
  readonly settings = new Map<string, Capability>();
  /** The paths, by their last name. */
  private readonly paths = new Map<string, Capability>();
  private readonly programs = new Set<string | undefined>();

  constructor(capabilities: readonly Capability[]) {
    for (const entry of capabilities) {
      const kind = kindOf(entry), twin = this.entries.get(identity(entry));
      this.tools.add(entry.tool);
      if (kind.restricts) this.restrictions.push(entry);
      else if (kind.levels) this.settings.set(entry.tool, entry);
      else if (!twin || isStronger(entry, twin)) this.entries.set(identity(entry), entry);
      if (kind.rule) this.rules.push(entry);
      if (kind.isPath) this.paths.set(basename(pathOf(entry)), entry);
      this.programs.add(kind.provides?.(entry));
    }
  }

  /** Whether one of its rules contains the entry. */
  covers(entry: Capability): boolean {
    return this.rules.some((rule) => contains(rule, entry));
  }

  /** Whether an entry only shows a program that is already installed, or granted in full. */
  provides({ tool, detail, strength }: Capability): boolean {
    const isShown = strength === "example" || strength === "prose";
    return isShown && tool === "exec.shell" && !!detail && this.programs.has(detail);
  }

  /** The write to the same place, with a variable for its folder or for what is inside it. */
  spellingOf(entry: Capability): Capability | undefined {
    const path = pathOf(entry);
    const known = kindOf(entry).isPath && this.paths.get(basename(path));
    if (!known || !path) return undefined;
    const isSame = path === pathOf(known) ||
      (path.startsWith("*/") && `/${pathOf(known)}`.endsWith(path.slice(1)));
    return isSame ? known : undefined;
  }

  /** Whether `network` or `filesystem` covers an entry. A stated scope covers only what is in it. */
  declares({ tool, detail }: Capability): boolean {
    if (detail === undefined || !kindOf({ tool }).declarable) return false;
    const whole = this.entries.get(identity({ tool }));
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
  return byStrength(a, b) < 0;
}

export function compareDeep(older: DeepSurface, newer: DeepSurface): Difference[] {
  const old = new Side(older.capabilities), now = new Side(newer.capabilities);
  const found = [
    ...[...now.entries].flatMap(([key, after]) => {
      const before = old.entries.get(key);
      return before ? compareEntry(before, after) : gained(after, old, now);
    }),
    ...[...old.entries].flatMap(([key, before]) => now.entries.has(key) ? [] : lost(before, now)),
    ...compareRestrictions(old, now),
    ...compareSettings(old, now),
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
      if (!before) return differ("gained", { after }, `new capability: ${after.tool}`);
      return before.scope === after.scope ? [] : rescoped(before, after);
    }),
    ...older.filter(({ tool }) => !tools.has(tool)).map(vanished),
  ];
}

function vanished(before: Capability): Difference {
  return differ("vanished", { before }, `capability removed: ${describe(before)}`);
}

function gained(after: Capability, old: Side, now: Side): Difference[] {
  if (old.covers(after)) return [];
  const name = describe(after);
  if (old.declares(after) && now.declares(after)) {
    return [differ("already-declared", { after }, `new, but already declared: ${name}`)];
  }
  if (old.provides(after)) {
    return [
      differ("already-provided", { after }, `new, but already granted or installed: ${name}`),
    ];
  }
  const respelt = old.spellingOf(after);
  const isKept = respelt && pathOf(respelt) !== pathOf(after) && now.entries.has(identity(respelt));
  if (respelt && !isKept && !isStronger(after, respelt)) {
    return [differ("respelt", { after }, `respelt: ${name}, was ${respelt.detail}`)];
  }
  const replaced = old.rules.find((rule) => contains(after, rule));
  if (replaced) {
    return [differ("wider-grant", { after }, `wider grant: ${name}, was ${describe(replaced)}`)];
  }
  return [
    differ(
      "gained",
      { after },
      `new ${after.strength === "grant" ? "grant" : "capability"}: ${name}`,
    ),
  ];
}

function lost(before: Capability, now: Side): Difference[] {
  if (now.covers(before)) return [];
  const { tool } = before;
  const partlyKept = tool !== EVERY_TOOL &&
    now.rules.some((rule) => contains({ tool }, rule) || contains({ tool: rule.tool }, before));
  if (!now.tools.has(tool) && !partlyKept && !isOnlyNamed(before)) return [vanished(before)];
  const what = kindOf(before).rule ? "rule narrowed or dropped" : "no longer found";
  return [differ("no-longer-found", { before }, `${what}: ${describe(before)}`)];
}

function compareEntry(before: Capability, after: Capability): Difference[] {
  const sides = { before, after }, name = describe(after);
  if (isStronger(after, before) && after.strength !== "example") {
    const message = `${name} stepped up from ${before.strength} to ${after.strength}`;
    return [differ("stepped-up", sides, message)];
  }
  if (before.strength === "grant" && after.strength !== "grant") {
    // The skill still does it, and no longer says where or that it does.
    return [differ("no-longer-declared", sides, `no longer declared, but still used: ${name}`)];
  }
  const [was, is] = [before.scope ?? "/**", after.scope ?? "/**"];
  return scopeContains(was, is) && scopeContains(is, was) ? [] : [rescoped(before, after)];
}

function rescoped(before: Capability, after: Capability): Difference {
  const [was, is] = [before.scope, after.scope];
  const direction = was && is && scopeContains(was, is) ? "narrowed" : "widened";
  const message = `scope of ${after.tool} ${direction}: ${was ?? "none"} -> ${is ?? "none"}`;
  return differ(`scope-${direction}`, { before, after }, message);
}

function compareRestrictions(old: Side, now: Side): Difference[] {
  return [
    ...old.restrictions.filter((before) => !now.covers(before)).map((before) =>
      differ("restriction-lost", { before }, `no longer disallowed: ${before.detail}`)
    ),
    ...now.restrictions.filter((after) => !old.covers(after)).map((after) =>
      differ("restriction-added", { after }, `now disallowed: ${after.detail}`)
    ),
  ];
}

function compareSettings(old: Side, now: Side): Difference[] {
  return [...new Set([...old.settings.keys(), ...now.settings.keys()])].flatMap((tool) => {
    const before = old.settings.get(tool), after = now.settings.get(tool);
    const [was, is] = [before?.detail ?? "default", after?.detail ?? "default"];
    const sides = before ? { before, after } : after && { after }, { levels } = kindOf({ tool });
    if (!sides || was === is) return [];
    const falls = (levels?.get(is) ?? 0) < (levels?.get(was) ?? 0);
    const message = `${tool} ${falls ? "narrowed" : "widened"}: ${was} -> ${is}`;
    if (after) return differ(falls ? "level-lowered" : "level-raised", sides, message);
    return differ(falls ? "vanished" : "restriction-lost", sides, message);
  });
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
    const evidence = [{ file, line: 1 }], verb = was ? "changed" : "added";
    const after: Capability = {
      tool: "script",
      detail: file,
      source: "inferred",
      strength: "script",
      evidence,
    };
    const message = `script ${verb}, with no new capability found: ${file}`;
    return [differ(`script-${verb}`, { after }, message)];
  });
}
