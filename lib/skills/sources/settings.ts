// What gives no capability and may still matter: unknown keys and files, and a launch's arguments.

import { sha256Hex } from "../../core/digest.ts";
import { byCodePoint } from "../../core/order.ts";
import { PLUGIN_SOURCE, RESTRICTION } from "../capability.ts";
import { formatRule } from "../grants.ts";
import type { Setting } from "../types.ts";
import type { Declarations } from "./declarations.ts";
import { plainly, spellingOfLaunch } from "./launch_spelling.ts";
import type { Material } from "./material.ts";
import { hostReading, launchDetails } from "./started.ts";

type Place = Omit<Setting, "digest">;
type Remark = [key: string, place: Place];

/** How the keys of a layer start, where it lies in the same file or unit as what it overrides. */
const LAYER = /^(?:profiles|agent)\.[^.]+\./;

export function settingsOf({ declared, bundle, targets, texts }: Material): Map<string, Setting> {
  // Several hooks may share one name.
  const gathered = new Map<string, { place: Place; values: Set<string> }>();
  const keep = (key: string, value: string, place: Place): void => {
    const setting = gathered.get(key) ?? { place, values: new Set() };
    gathered.set(key, setting);
    setting.values.add(value);
  };
  for (const [key, { file, digest }] of bundle.qualifiers) keep(key, digest, { file, known: true });
  for (const [key, place] of [...liftedByDefaults(declared), ...sharedByHosts(declared)]) {
    keep(key, "", place);
  }
  for (const [file, digest] of bundle.onlyWatched(texts)) {
    keep(`${file}: the whole file`, digest, { file });
  }
  for (const { file, unknown, qualifiers, launches } of declared) {
    for (const { key, value, line } of unknown) keep(`${file}: ${key}`, value, { file, line });
    for (const { key, value, line } of qualifiers) keep(key, value, { file, line, known: true });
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
    const digest = sha256Hex(bundle.source, JSON.stringify([...values].sort(byCodePoint)));
    settings.set(key, { ...place, digest });
  }
  return settings;
}

/** A host's default gives nothing, unless it overrides a restriction in another layer. */
function liftedByDefaults(declared: readonly Declarations[]): Remark[] {
  const restricted = new Set(
    declared.flatMap(({ grants }) =>
      grants.flatMap(({ tool, detail = "" }) => tool === RESTRICTION ? detail.split("=", 1) : [])
    ),
  );
  return declared.flatMap(({ file, defaults }) =>
    defaults.filter(({ value }) => restricted.has(value.replace(LAYER, "")))
      .map(({ value, line }): Remark => [`${file}: ${value} lifts a restriction`, { file, line }])
  );
}

/** A rule binds one host alone, so a unit's other hosts must not hide that it came or went. */
function sharedByHosts(declared: readonly Declarations[]): Remark[] {
  const stated = declared.flatMap(({ file, grants }) =>
    // Manifests repeat each other for each host that a plugin is offered to.
    /(?:plugin|marketplace)\.json$/.test(file)
      ? []
      : grants.flatMap((grant) => grant.tool === PLUGIN_SOURCE ? [] : { ...grant, file })
  );
  return [...Map.groupBy(stated, formatRule)].flatMap(([rule, grants]): Remark[] => {
    const hosts = [...new Set(grants.map(({ file }) => hostReading(file)))].sort(byCodePoint);
    const [first] = grants;
    if (!first || hosts.length < 2) return [];
    return [[`${rule} holds for ${hosts.join(" and ")}`, { file: first.file, line: first.line }]];
  });
}
