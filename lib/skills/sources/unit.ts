// Reads one unit of configuration: its files, the files that they name, and their scripts.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import { parseJsonc } from "../../core/jsonc.ts";
import { basename, dirname, join, normalize } from "../../core/paths.ts";
import { readBytes, readText } from "../../core/read.ts";
import { decodeAny } from "../../core/text.ts";
import { TreeField } from "../../core/tree_field.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import type { SkillFailure } from "../types.ts";
import { Bundle, type Source } from "./bundle.ts";
import { Declarations, type Format, type Reference } from "./declarations.ts";
import { Follower } from "./follow/follower.ts";
import { Locator, type Reach } from "./follow/locator.ts";
import type { Gathered } from "./gathered.ts";
import { page } from "./hosts/pages.ts";
import { settleLaunches } from "./hosts/shared.ts";
import { contentsOf, deepSurface, type Material } from "./surface.ts";
import type { Unit } from "./units.ts";

/** A path that starts at a variable for the plugin's or the project's folder. */
const ROOTED_PATH = /\$\{?(?:\w*PLUGIN_ROOT|\w+_PROJECT_DIR|extensionPath)\}?"?\/[\w./-]*\w/g;
const PAGE = /\.(?:mdc?|markdown|txt)$/i;
const MEDIA = /\.(?:png|jpe?g|gif|webp|pdf)$/i;

/** Reads one file of configuration. It throws if that is broken. */
export function readDeclarations(text: string, format: Format, into: Declarations): Declarations {
  format(text, into);
  into.withParts.forEach(settleLaunches);
  return into;
}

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
  const scan = () => ({ ...contents, basic: [], locatedBasic: [], deep: deepSurface(material) });
  return { ...contents, scan };
}

class UnitReader {
  private readonly bundle: Bundle;
  private readonly follower: Follower;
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
    this.follower = new Follower(this.bundle, new Locator(source, folder, around.reach), true);
  }

  read(): Material {
    const { bundle, follower, declared, texts } = this;
    for (const [file, as] of this.files()) {
      if (typeof as === "function") this.readFile(file, as, this.around.home);
    }
    // The list grows as files name others. What runs unasked is followed first, and so stays `auto`.
    for (const each of declared) this.guarded(each.file, () => this.followFiles(each));
    for (const each of declared) this.guarded(each.file, () => follower.followLaunches(each));
    this.followScripts("startup script");
    this.followScripts("script");
    for (const each of declared) this.guarded(each.file, () => this.followListedScripts(each));
    this.followMentions();
    const failures = [...this.failures.values()];
    return {
      name: this.name(),
      path: bundle.folder,
      declared,
      texts,
      bundle,
      follower,
      unknown: this.hashTheRest(),
      failures,
    };
  }

  private files() {
    return this.unit.files.map(({ path, place }) => [this.inUnit(path), place.as] as const);
  }

  private inUnit(path: string): string {
    return this.unit.folder === "." ? path : path.slice(this.unit.folder.length + 1);
  }

  /** A file that cannot be read is reported, and the unit's other files still count. */
  private guarded(file: string, work: () => void): void {
    const error = attempt(work), path = normalize(join(this.unit.folder, file));
    if (error instanceof WaybillError) this.failures.set(path, { path, error: error.toJSON() });
  }

  private readFile(file: string, format: Format, home?: string): void {
    if (this.texts.has(file)) return;
    this.guarded(file, () => {
      const path = this.bundle.pathOf(file);
      const text = format === page
        ? this.bundle.readPage(file)
        : readText(this.source, path, MAX_TEXT_SIZE);
      this.texts.set(file, text);
      this.declared.push(
        ...readDeclarations(text, format, new Declarations(file, path, home)).withParts,
      );
    });
  }

  private filesNamed({ value, isBeside }: Reference, { file, home }: Declarations): string[] {
    const bases = isBeside ? [dirname(file), home] : [home, dirname(file)];
    return bases.map((base) => this.follower.locator.filesAt(value, base)).find(([found]) =>
      found
    ) ?? [];
  }

  private followFiles(declared: Declarations): void {
    for (const reference of declared.references) {
      const { as, value, isBeside } = reference, files = this.filesNamed(reference, declared);
      // In prose, `@example.com` looks like an import.
      const mayBeProse = as === page && !PAGE.test(value) && !/^[~./]/.test(value);
      if (files.length === 0 && !mayBeProse) {
        this.follower.reportMissing(
          reference,
          isBeside ? dirname(declared.file) : declared.home,
          declared,
        );
      }
      if (typeof as !== "function") continue;
      for (const file of files) {
        const isNamedItself = basename(file) === basename(value) && !MEDIA.test(file);
        if (as === page ? isNamedItself || PAGE.test(file) : /\.(?:jsonc?|toml)$/.test(file)) {
          this.readFile(file, as, declared.home);
        } else if (isNamedItself) this.follower.followFiles([file], { isRun: true, isAuto: true });
      }
    }
  }

  /** The scripts that a host loads because of where they lie. */
  private followScripts(kind: "script" | "startup script"): void {
    for (const [file, as] of this.files()) {
      if (as !== kind) continue;
      this.guarded(file, () => {
        this.follower.followFiles([file], { isRun: false, isAuto: kind === "startup script" });
        if (!this.bundle.files.has(file)) return;
        const declared = new Declarations(file, file);
        declared.grant({ tool: "host.command", detail: file.replace(/\.\w+$/, ""), line: 1 });
        this.declared.push(declared);
      });
    }
  }

  private followListedScripts(declared: Declarations): void {
    const scripts = declared.references.filter(({ as }) => as === "script");
    const files = scripts.flatMap((reference) => this.filesNamed(reference, declared));
    this.follower.followFiles(files, { isRun: false, isAuto: false });
  }

  /** The scripts that skills and instructions tell the agent to run. Many skills may share one. */
  private followMentions(): void {
    const { source, unit, around, follower } = this;
    const follow = (file: string, text: string): void => {
      const paths = [...new Set(text.match(ROOTED_PATH))];
      const files = paths.flatMap((path) => follower.locator.find([path], dirname(file)))
        .filter((found) => !around.isInSkill(join(unit.folder, found)));
      this.guarded(file, () => follower.followFiles(files, { isRun: false, isAuto: false }));
    };
    for (const { file, instructions } of this.declared) {
      for (const { value } of instructions) follow(file, value);
    }
    for (const path of unit.skills) {
      // A skill that cannot be opened says so itself.
      const bytes = attempt(() => readBytes(source, join(around.root, path), MAX_TEXT_SIZE));
      if (!(bytes instanceof WaybillError)) follow(this.inUnit(path), decodeAny(bytes));
    }
  }

  /** The digest of each file that nothing has read, and of where each dangling link points. */
  private hashTheRest(): Map<string, string> {
    const { source, bundle } = this, digests = new Map<string, string>();
    for (const [file] of this.files()) {
      if (this.texts.has(file) || bundle.files.has(file)) continue;
      this.guarded(file, () => digests.set(file, bundle.digestOfText(file)));
    }
    for (const file of this.unit.dangling.map((path) => this.inUnit(path))) {
      bundle.note(`${file} is a link that leads nowhere, and was not read`);
      this.guarded(
        file,
        () => digests.set(file, sha256Hex(source, source.readLink(bundle.pathOf(file)))),
      );
    }
    return digests;
  }

  private name(): string {
    for (const { path, place } of this.unit.files) {
      const text = place.lies === "manifest" && this.texts.get(this.inUnit(path));
      const name = text &&
        attempt(() => new TreeField(parseJsonc(text, path).root, path).get("name")?.value);
      if (name && typeof name === "string") return name;
    }
    return this.unit.folder === "." ? "project" : this.unit.folder;
  }
}
