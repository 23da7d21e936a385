// What differs between two surfaces, and whether each difference is drift or only a note.

import {
  type Capability,
  contains,
  describe,
  holds,
  identity,
  isOnlyNamed,
  kindOf,
  severityOf,
} from "../capability.ts";
import { EVERY_TOOL } from "../grants.ts";
import { scopeContains } from "../scope.ts";
import { differ, type Difference } from "./difference.ts";
import { isStronger, pathOf, Side } from "./side.ts";

/** Ways of using the network. Losing the last of one is no loss of the network. */
const FINER_TOOLS = new Set(["network.send", "network.listen"]);

export function compareDeep(
  older: readonly Capability[],
  newer: readonly Capability[],
): Difference[] {
  const old = new Side(older), now = new Side(newer);
  return [
    ...[...now.entries].flatMap(([key, after]) => {
      const before = old.entries.get(key);
      return before ? compareEntry(before, after) : gained(after, old, now);
    }),
    ...[...old.entries].flatMap(([key, before]) =>
      now.entries.has(key) ? [] : lost(before, old, now)
    ),
    ...compareRestrictions(old, now),
    ...compareSettings(old, now),
  ];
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
  // A new list that allows nothing else only narrows, whatever is on it.
  if (now.restrictions.some((list) => holds(list, after) && !old.covers(list))) return [];
  const name = describe(after), before = old.versionOf(after);
  if (before) {
    return before.pinned && !after.pinned
      ? [differ("unpinned", { before, after }, `no longer pinned to a version: ${name}`)]
      : [differ("repinned", { before, after }, `new pin of a known source: ${name}`)];
  }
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
  if (isOnlyNamed(after) && severityOf(after) === "low") {
    return [differ("only-named", { after }, `named in a sentence: ${name}`)];
  }
  const noun = after.strength === "grant" ? "grant" : "capability";
  return [differ("gained", { after }, `new ${noun}: ${name}`)];
}

function lost(before: Capability, old: Side, now: Side): Difference[] {
  if (now.covers(before)) return [];
  const successor = now.versionOf(before);
  if (successor && !old.entries.has(identity(successor))) return [];
  const { tool } = before;
  const partlyKept = tool !== EVERY_TOOL &&
    now.rules.some((rule) => contains({ tool }, rule) || contains({ tool: rule.tool }, before));
  const isSlight = partlyKept || isOnlyNamed(before) || FINER_TOOLS.has(tool);
  if (!now.tools.has(tool) && !isSlight) return [vanished(before)];
  const what = kindOf(before).rule ? "rule narrowed or dropped" : "no longer found";
  return [differ("no-longer-found", { before }, `${what}: ${describe(before)}`)];
}

function compareEntry(before: Capability, after: Capability): Difference[] {
  const sides = { before, after }, name = describe(after);
  if (isStronger(after, before) && after.strength !== "example") {
    const message = `stepped up from ${before.strength} to ${after.strength}: ${name}`;
    return [differ("stepped-up", sides, message)];
  }
  if (isOnlyNamed(before) && after.strength === "example" && severityOf(after) === "high") {
    return [differ("now-shown", sides, `was only told of, and is now an example: ${name}`)];
  }
  if (before.availableOnly && !after.availableOnly) {
    return [differ("stepped-up", sides, `${name} was only available, and is now pre-approved`)];
  }
  if (before.pinned && !after.pinned && after.strength !== "prose") {
    return [differ("unpinned", sides, `no longer pinned to a version: ${name}`)];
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
  // A server or an agent that is gone takes its restrictions along.
  const gone = [...old.entries].flatMap(([key, entry]) => now.entries.has(key) ? [] : entry);
  const isLost = (entry: Capability): boolean =>
    !now.covers(entry) && !gone.some((holder) => holds(holder, entry));
  const worded = (entry: Capability): string => `${kindOf(entry).restricts}: ${entry.detail}`;
  return [
    ...old.restrictions.filter(isLost).map((before) =>
      differ("restriction-lost", { before }, `no longer ${worded(before)}`)
    ),
    ...now.restrictions.filter((after) => !old.covers(after)).map((after) =>
      differ("restriction-added", { after }, `now ${worded(after)}`)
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
