// Reads one unit of configuration: its files, the files that they name, and their scripts.

import { attempt, WaybillError } from "../../core/errors.ts";
import { names } from "../../core/names.ts";
import { basename, dirname, join, normalize } from "../../core/paths.ts";
import { readBytes, readText } from "../../core/read.ts";
import { decodeAny } from "../../core/text.ts";
import { formatRule } from "../grants.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import type { SkillFailure } from "../types.ts";
import { Bundle, type Source } from "./bundle.ts";
import { Declarations, type Format, type Reference } from "./declarations.ts";
import { Follower, ON_REQUEST } from "./follow/follower.ts";
import { Locator, type Reach } from "./follow/locator.ts";
import { isScriptName, pathsIn } from "./follow/mentions.ts";
import { Targets } from "./follow/targets.ts";
import type { Gathered, Skill } from "./gathered.ts";
import { page } from "./hosts/pages.ts";
import { readDeclarations } from "./hosts/shared.ts";
import { contentsOf, type Material } from "./material.ts";
import type { Place } from "./places.ts";
import { deepSurface } from "./surface.ts";
import type { Unit } from "./units.ts";

/** A path that starts at a variable for the plugin's or the project's folder. */
const ROOTED_PATH = /\$\{?(?:\w*PLUGIN_ROOT|\w+_PROJECT_DIR|extensionPath)\}?"?\/[\w./-]*\w/g;
const PAGE = /\.(?:mdc?|markdown|txt)$/i;
const SETTINGS = /\.(?:jsonc?|toml)$/;
const MEDIA = /\.(?:png|jpe?g|gif|webp|pdf)$/i;
const SHELL_TOOLS = names("Bash PowerShell Shell run_shell_command prefix_rule");

/** Where a unit lies in the folder that is read. */
export interface Surroundings {
  root: string;
  reach: Reach;
  /** Where the unit's own paths start, if not at its folder. */
  home?: string;
  /** Whether a path, relative to `root`, is scanned with some skill. */
  isInSkill(path: string): boolean;
}

export function gatherUnit(source: Source, unit: Unit, surroundings: Surroundings): Gathered {
  const material = new UnitReader(source, unit, surroundings).read();
  const contents = contentsOf(material);
  const scan = (): Skill => ({
    ...contents,
    basic: [],
    locatedBasic: [],
    deep: deepSurface(material),
  });
  return { ...contents, scan };
}

/** Each `file` in it is relative to the unit's folder. */
class UnitReader {
  private readonly bundle: Bundle;
  private readonly follower: Follower;
  private readonly targets: Targets;
  private readonly files: ReadonlyMap<string, Place>;
  private readonly declared: Declarations[] = [];
  private readonly texts = new Map<string, string>();
  private readonly failures = new Map<string, SkillFailure>();

  constructor(
    private readonly source: Source,
    private readonly unit: Unit,
    private readonly around: Surroundings,
  ) {
    const folder = join(around.root, unit.folder);
    this.bundle = new Bundle(source, folder);
    this.follower = new Follower(this.bundle, new Locator(source, folder, around.reach));
    this.targets = new Targets(this.follower, true);
    this.files = new Map(unit.files.map(({ path, place }) => [this.inUnit(path), place]));
  }

  read(): Material {
    const { unit: { folder }, bundle, targets, declared, texts } = this;
    for (const [file, { as, lies }] of this.files) {
      if (typeof as !== "function") continue;
      const read = this.readFile(file, as, this.around.home);
      // Moving a file to where no host reads it takes its denials away.
      if (lies === "astray" && read?.grants[0]) {
        read.unknown.push({ key: "rules in a place that no host reads", value: "", line: 1 });
      }
    }
    // The list grows as files name others.
    for (const each of declared) this.guarded(each.file, () => this.readNamedFiles(each));
    // What runs unasked is followed first, so that it keeps that strength.
    for (const each of declared) this.guarded(each.file, () => targets.follow(each));
    this.followPlacedScripts("startup script");
    this.followPlacedScripts("script");
    for (const path of this.unit.skills) this.followPathsOfSkill(path);
    for (const each of declared) this.guarded(each.file, () => this.followNamedScripts(each));
    for (const each of declared) this.guarded(each.file, () => this.watchApprovedScripts(each));
    const name = declared.find(({ name }) => name)?.name ?? (folder === "." ? "project" : folder);
    this.watchTheRest();
    const failures = [...this.failures.values()];
    return { name, path: bundle.folder, declared, texts, bundle, targets, failures };
  }

  private inUnit(path: string): string {
    return this.unit.folder === "." ? path : path.slice(this.unit.folder.length + 1);
  }

  /** A file that cannot be read is reported, and the unit's other files still count. */
  private guarded(file: string, work: () => void): void {
    const error = attempt(work), path = normalize(join(this.unit.folder, file));
    if (error instanceof WaybillError) this.failures.set(path, { path, error: error.toJSON() });
  }

  /** @returns What the file says, unless it is broken or was read before. */
  private readFile(file: string, format: Format, home?: string): Declarations | undefined {
    if (this.texts.has(file)) return undefined;
    const count = this.declared.length;
    this.guarded(file, () => {
      const path = this.bundle.pathOf(file);
      const text = format === page
        ? this.bundle.readPage(file)
        : readText(this.source, path, MAX_TEXT_SIZE);
      this.texts.set(file, text);
      const { withParts } = readDeclarations(text, format, new Declarations(file, path, home));
      for (const part of withParts) this.declared.push(part);
    });
    return this.declared[count];
  }

  private filesAt({ value, isBeside }: Reference, { file, home }: Declarations): string[] {
    const [first, second] = isBeside ? [dirname(file), home] : [home, dirname(file)];
    const found = this.follower.locator.filesAt(value, first);
    return found.length > 0 ? found : this.follower.locator.filesAt(value, second);
  }

  private readNamedFiles(declared: Declarations): void {
    for (const reference of declared.references) {
      const { as, value, isBeside } = reference, files = this.filesAt(reference, declared);
      // In prose, `@example.com` looks like an import.
      const mayBeProse = as === page && !PAGE.test(value) && !/^[~./]/.test(value);
      const from = isBeside ? dirname(declared.file) : declared.home;
      if (files.length === 0 && !mayBeProse) this.targets.reportAbsent(reference, from, declared);
      if (typeof as !== "function") continue;
      for (const file of files) {
        const isNamedItself = basename(file) === basename(value) && !MEDIA.test(file);
        const isOfItsKind = as === page ? isNamedItself || PAGE.test(file) : SETTINGS.test(file);
        if (isOfItsKind) this.readFile(file, as, declared.home);
        // In place of a server's settings, a manifest may name the packed server.
        else if (isNamedItself) this.follower.follow([file], { isRun: true, isAuto: true });
      }
    }
  }

  /** The scripts that a host loads, or puts on the search path, because of where they lie. */
  private followPlacedScripts(kind: "script" | "startup script"): void {
    for (const [file, { as }] of this.files) {
      if (as !== kind) continue;
      const use = { isRun: false, isAuto: kind === "startup script" };
      this.guarded(file, () => this.follower.follow([file], use));
      if (!this.bundle.files.has(file)) continue;
      const declared = new Declarations(file, file);
      declared.grant({ tool: "host.command", detail: file, line: 1 });
      this.declared.push(declared);
    }
  }

  private followNamedScripts(declared: Declarations): void {
    const { references, instructions, file } = declared;
    const listed = references.flatMap((each) =>
      each.as === "script" ? this.filesAt(each, declared) : []
    );
    this.follower.follow(listed, ON_REQUEST);
    for (const { value } of instructions) this.followRootedPaths(value, file);
  }

  /** A rule that approves a script approves whatever the script comes to hold. */
  private watchApprovedScripts({ file, home, grants }: Declarations): void {
    for (const grant of grants) {
      if (!SHELL_TOOLS.has(grant.tool)) continue;
      const paths = [...pathsIn(grant.detail ?? "")].filter(isScriptName);
      if (paths.length === 0) continue;
      const files = paths.flatMap((path) => this.follower.locator.find([path], home));
      this.bundle.qualifyByFiles(formatRule(grant), files[0] ?? file, files);
    }
  }

  /** Many skills may share a plugin's script or page, so it is scanned once, with the unit. */
  private followPathsOfSkill(path: string): void {
    const bytes = attempt(() =>
      readBytes(this.source, join(this.around.root, path), MAX_TEXT_SIZE)
    );
    // A skill that cannot be opened says so itself.
    if (!(bytes instanceof WaybillError)) {
      this.followRootedPaths(decodeAny(bytes), this.inUnit(path));
    }
  }

  private followRootedPaths(text: string, file: string): void {
    for (const path of new Set(text.match(ROOTED_PATH))) {
      for (const found of this.follower.locator.find([path], dirname(file))) {
        if (this.around.isInSkill(join(this.unit.folder, found))) continue;
        if (PAGE.test(found)) this.readFile(found, page);
        else this.guarded(found, () => this.follower.follow([found], ON_REQUEST));
      }
    }
  }

  private watchTheRest(): void {
    for (const file of this.files.keys()) {
      if (!this.texts.has(file)) this.guarded(file, () => this.bundle.watch(file));
    }
    for (const file of this.unit.dangling.map((path) => this.inUnit(path))) {
      this.guarded(file, () => this.bundle.watchLink(file));
    }
  }
}
