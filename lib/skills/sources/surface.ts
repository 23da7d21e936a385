// The deep surface: everything that a skill or a unit is granted, runs, bundles, shows or asks for.

import { sha256Hex } from "../../core/digest.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, dirname, join, normalize } from "../../core/paths.ts";
import type { Strength } from "../capability.ts";
import { type Finding, Findings } from "../scan/findings.ts";
import { startScan } from "../scan/languages.ts";
import { scanLoadCommands } from "../scan/prose/markdown.ts";
import { type Needs, scanNeeds } from "../scan/needs.ts";
import type { Scan } from "../scan/scan.ts";
import { shownSubcommands } from "../scan/shell/examples.ts";
import { declaredFunctions } from "../scan/shell/script.ts";
import type { DeepSurface, Setting, SkillFailure } from "../types.ts";
import { type Bundle, type BundledFile, isDocument } from "./bundle.ts";
import type { Declarations } from "./declarations.ts";
import type { Follower } from "./follow/follower.ts";
import type { Contents } from "./gathered.ts";
import { launchDetails, scanStarted, spellingOfLaunch } from "./started.ts";

/** All that was read of one skill or unit. */
export interface Material {
  name: string;
  /** Names it in errors. */
  path: string;
  declared: readonly Declarations[];
  /** The texts that `declared` comes from, by file. */
  texts: ReadonlyMap<string, string>;
  bundle: Bundle;
  follower: Follower;
  /** What a skill's frontmatter, the first of `declared`, says that it needs. */
  needs?: Needs;
  /** The digest of each file of a host's that no reader knows. */
  unknown?: ReadonlyMap<string, string>;
  failures?: SkillFailure[];
}

export function contentsOf(material: Material): Contents {
  const { name, declared, bundle, unknown = [], failures = [] } = material;
  const binaries = [...bundle.files.values()].filter(({ text, sha256 }) => !text && sha256);
  const notes = declared.flatMap(({ file, notes }) =>
    notes.map(({ value, line }) => ({
      code: "loose-yaml",
      message: `${file}, line ${line}: ${value}`,
    }))
  );
  return {
    name,
    texts: textsOf(material),
    digests: new Map([
      ...binaries.map(({ file, sha256 = "" }) => [file, sha256] as const),
      ...bundle.unread,
      ...unknown,
    ]),
    findings: [...notes, ...bundle.findings],
    failures,
  };
}

function textsOf({ texts, bundle, follower }: Material): Map<string, string> {
  return new Map([
    ...Array.from(follower.packages, ([file, { text }]) => [file, text] as const),
    ...texts,
    ...Array.from(bundle.files.values(), ({ file, text }) => [file, text] as const),
  ]);
}

export function deepSurface(material: Material): DeepSurface {
  const { path, declared, bundle, follower, needs } = material;
  const bundled = [...bundle.files.values()].sort((a, b) => byCodePoint(a.file, b.file));
  const findings = new Findings(path), scripts = new Map<string, string>();
  const pages = [
    ...declared.flatMap(({ bodies, instructions }) => [...bodies, ...instructions]).map((
      { value },
    ) => value),
    ...bundled.filter(({ language }) => language === "markdown").map(({ text }) => text),
  ];
  const localNames = localNamesOf(pages, bundled),
    subcommands = new Set(pages.flatMap(shownSubcommands));
  const scanInto = (file: string, strength: Strength, collect: (found: Finding) => void): Scan =>
    startScan({
      path: bundle.pathOf(file),
      strength,
      localNames,
      subcommands,
      sibling: (name) => bundle.files.get(normalize(join(dirname(file), name))),
      collect: (finding) => collect({ ...finding, file }),
    });
  const add = (finding: Finding): void => findings.add(finding);
  const addAsAuto = (finding: Finding): void =>
    add(finding.strength === "script" ? { ...finding, strength: "auto" } : finding);

  for (const each of declared) {
    const { file, grants, bodies, instructions } = each;
    for (const grant of grants) add({ ...grant, strength: "grant", file });
    scanStarted(
      each,
      follower,
      (strength, isKept) => scanInto(file, strength, (found) => isKept(found) && add(found)),
    );
    for (const { value, line, since } of bodies) {
      scanLoadCommands(value, line, scanInto(file, "auto", add).since(since));
    }
    for (const { value, line, since } of [...bodies, ...instructions]) {
      scanInto(file, "example", add).since(since).read("markdown", value, line);
    }
  }
  if (needs && declared[0]) scanNeeds(needs, scanInto(declared[0].file, "example", add));
  for (const [file, { scripts }] of follower.packages) {
    for (const { value, line } of scripts.values()) {
      scanInto(file, "script", addAsAuto).since(2).read("shell", value, line);
    }
  }
  for (const { file, language, text, sha256, isAuto, since } of bundled) {
    const collect = isAuto ? addAsAuto : add;
    if (language === "opaque") {
      collect({
        tool: "exec.opaque",
        detail: `${file} sha256:${sha256}`,
        strength: "script",
        file,
        line: 1,
        since,
      });
      continue;
    }
    scanInto(file, isDocument(language) ? "example" : "script", collect).since(since).read(
      language,
      text,
      1,
    );
    if (sha256) scripts.set(file, sha256);
  }
  const capabilities = findings.toCapabilities(textsOf(material));
  return { capabilities, scripts, unread: bundle.unread, settings: settingsOf(material) };
}

/** A function that one file declares is no program in another, which may source the first. */
function localNamesOf(pages: readonly string[], bundled: readonly BundledFile[]): Set<string> {
  const found = bundled.flatMap(({ file, language, text }) => [
    ...language === "opaque" || isDocument(language) ? [] : [basename(file)],
    ...language === "shell" || language === "powershell" ? declaredFunctions(text) : [],
  ]);
  return new Set([...found, ...pages.flatMap(declaredFunctions)]);
}

/** What gives no capability and may still matter: unknown keys and files, and how launches are called. */
function settingsOf(
  { declared, bundle, follower, unknown = new Map() }: Material,
): Map<string, Setting> {
  const gathered = new Map<string, Omit<Setting, "digest"> & { values: Set<string> }>();
  const keep = (key: string, value: string, place: Omit<Setting, "digest">): void => {
    const setting = gathered.get(key) ?? { ...place, values: new Set() };
    gathered.set(key, setting);
    setting.values.add(value);
  };
  for (const { file, unknown, launches } of declared) {
    for (const { key, value, line } of unknown) keep(`${file}: ${key}`, value, { file, line });
    for (const launch of launches.found) {
      const spelling = spellingOfLaunch(launch);
      for (const detail of launchDetails(launch, follower)) {
        keep(`${launch.tool} ${detail}`, spelling, { file, line: launch.line, known: true });
      }
    }
  }
  const settings = Array.from(gathered, ([key, { values, ...place }]): [string, Setting] => [
    key,
    { ...place, digest: sha256Hex(bundle.source, JSON.stringify([...values].sort(byCodePoint))) },
  ]);
  for (const [file, digest] of unknown) settings.push([file, { file, digest }]);
  return new Map(settings.sort(([a], [b]) => byCodePoint(a, b)));
}
