// What gives no capability and may still matter: unknown keys and files, and a launch's arguments.

import { sha256Hex } from "../../core/digest.ts";
import { byCodePoint } from "../../core/order.ts";
import type { Launch } from "../launches.ts";
import type { Setting } from "../types.ts";
import { spellingOf } from "./declarations.ts";
import { CONDITIONS } from "./hosts/shared.ts";
import type { Material } from "./material.ts";
import { launchDetails } from "./started.ts";

/** What changes how a command is spelt, and not what it does. */
const IDLE_SPELLINGS = [
  /["'{}]/g,
  /^(?:ba)?sh (?!-)/,
  /(?<=\b(?:npx|bunx|pnpx)) (?:-y|--yes)(?= )/g,
  /(?<=^|\s)(?:\$\w+_(?:ROOT|DIR)|\.)\//g,
];
/** The two endpoints at which one MCP server may answer. */
const TRANSPORT_PATH = /(?:\/(?:mcp|sse))?\/?$/;

export function settingsOf({ declared, bundle, targets, texts }: Material): Map<string, Setting> {
  // Several hooks may share one name. Equal ones all count, so that a copy for another host shows.
  const gathered = new Map<string, { place: Omit<Setting, "digest">; values: string[] }>();
  const keep = (key: string, value: string, place: Omit<Setting, "digest">): void => {
    const setting = gathered.get(key) ?? { place, values: [] };
    gathered.set(key, setting);
    setting.values.push(value);
  };
  for (const [file, digest] of bundle.onlyWatched(texts)) {
    keep(`${file}: the whole file`, digest, { file });
  }
  for (const { file, unknown, launches } of declared) {
    for (const { key, value, line } of unknown) keep(`${file}: ${key}`, value, { file, line });
    for (const launch of launches.found) {
      const place = { file, line: launch.line, known: true } as const;
      for (const detail of new Set(launchDetails(launch, targets))) {
        keep(`${launch.tool} ${detail}`, spellingOfLaunch(launch), place);
      }
    }
  }
  for (const [file, { run }] of targets.packages) {
    for (const [name, { value, line }] of run) {
      keep(`${file}: scripts.${name}`, plainly(value), { file, line, known: true });
    }
  }
  const settings = new Map<string, Setting>();
  for (const [key, { place, values }] of [...gathered].sort(([a], [b]) => byCodePoint(a, b))) {
    const digest = sha256Hex(bundle.source, JSON.stringify(values.sort(byCodePoint)));
    settings.set(key, { ...place, digest });
  }
  return settings;
}

function plainly(text: string): string {
  return IDLE_SPELLINGS.reduce(
    (left, idle) => left.replace(idle, ""),
    text.replace(/\s+/g, " ").trim(),
  );
}

/** One text for all that a launch is given, so that a change which gains nothing is still seen. */
function spellingOfLaunch(launch: Launch): string {
  const { command, args, otherCommands, urls, settings, variables, prompt, rest } = launch;
  const conditions = rest.filter(([name, { value }]) =>
    CONDITIONS.has(name) && value !== "" && value !== "*"
  );
  const given = [
    ...settings.map(({ name, value }) => `${name}=${plainly(value)}`),
    ...variables.map(({ value }) => value),
    ...conditions.map(([name, { node }]) => `${name}=${spellingOf(node)}`),
  ];
  return JSON.stringify([
    plainly([command?.value ?? "", ...args].join(" ")),
    otherCommands.map(({ value }) => plainly(value)),
    urls.map(({ value }) => value.replace(TRANSPORT_PATH, "")),
    given.sort(byCodePoint),
    prompt?.value,
  ]);
}
