// One text for all that a launch is given, so that a change which gains nothing is still seen.
// Two launches that are known to do the same have the same text.

import { byCodePoint } from "../../core/order.ts";
import type { TreeField } from "../../core/tree_field.ts";
import type { Launch } from "../launches.ts";
import { spellingOf } from "./declarations.ts";
import { CONDITIONS } from "./hosts/shared.ts";
import { isInertVariable } from "./readers.ts";

/** What changes how a command is spelt, and not what it does. */
const IDLE_SPELLINGS: readonly [pattern: RegExp, replacement: string][] = [
  [/["'{}]/g, ""],
  [/^(?:ba)?sh (?!-)/, ""],
  [/\b(?:npx|bunx|pnpx)(?: -y| --yes)?(?= )/g, "npx"],
  // The version of the package that is run. Losing a pin is drift by itself.
  [/\b((?:npx|uvx) @?[\w./-]+)(?:@|==)(?:latest|\d[\d.]*)(?= |$)/g, "$1"],
  [/(?<=^|\s)(?:\$\w*(?:PLUGIN_ROOT|PROJECT_DIR)|\$\(git rev-parse --show-toplevel\)|\.)\//g, ""],
];
/** An ending that hides a failure, which matters only where a failure blocks something. */
const SILENCING = /(?: 2> ?\/dev\/null)?(?: \|\| (?:true|exit 0))?$/;
/** The two endpoints at which one MCP server may answer. */
const TRANSPORT_PATH = /(?:\/(?:mcp|sse))?\/?$/;
/** The events whose hooks are only told. On any other, a hook may be a guard. */
const ONLY_TOLD = /^(?:session(?:start|end)|setup|notification|subagentstart|postcompact)$/i;
/** The conditions that hold where none is written. */
const DEFAULTS = new Set([
  "matcher=*",
  "matcher=.*",
  "cwd=.",
  "when=always",
  "enabled=true",
  "disabled=false",
  "async=false",
  "asyncRewake=false",
]);

export function plainly(text: string): string {
  return IDLE_SPELLINGS.reduce(
    (left, [idle, replacement]) => left.replace(idle, replacement),
    text.replace(/\s+/g, " ").trim(),
  );
}

export function spellingOfLaunch(launch: Launch): string {
  const { tool, label, command, args, otherCommands, urls, settings, variables, rest } = launch;
  const mayGuard = tool === "hook" && !ONLY_TOLD.test(label);
  const spell = (text: string): string =>
    mayGuard ? plainly(text) : plainly(text).replace(SILENCING, "");
  const given = [
    ...settings.filter(({ name, value }) => !isInertVariable(name, value))
      .map(({ name, value }) => `${name}=${plainly(value)}`),
    ...variables.map(({ value }) => value),
    // A hook that the host does not wait for can stop nothing.
    ...rest.filter(([name]) => CONDITIONS.has(name) && (mayGuard || !name.startsWith("async")))
      .flatMap(([name, field]) => spellingOfCondition(name, field) ?? []),
  ];
  return JSON.stringify([
    spell([command?.value ?? "", ...args].join(" ")),
    otherCommands.map(({ value }) => spell(value)),
    urls.map(({ value }) => value.replace(TRANSPORT_PATH, "")),
    given.sort(byCodePoint),
    launch.prompt?.value,
  ]);
}

function spellingOfCondition(name: string, { node }: TreeField): string | undefined {
  if (node.kind !== "scalar") return `${name}=${spellingOf(node)}`;
  if (node.text === "" || DEFAULTS.has(`${name}=${node.text}`)) return undefined;
  const isListOfNames = name === "matcher" && /^[\w|]+$/.test(node.text);
  const text = isListOfNames ? node.text.split("|").sort(byCodePoint).join("|") : node.text;
  return `${name}=${JSON.stringify(text)}`;
}
