// What each hook, server and command calls: the scripts, which are followed, or else the programs.

import { quote } from "../../../core/errors.ts";
import { formatCount, pastLimit } from "../../../core/limits.ts";
import { basename, dirname, join, normalize } from "../../../core/paths.ts";
import { parseToml } from "../../../core/toml/parse.ts";
import type { Placed } from "../../../core/tree.ts";
import { TreeField } from "../../../core/tree_field.ts";
import type { Launch } from "../../launches.ts";
import { MAX_PACKAGE_SCRIPTS } from "../../limits.ts";
import { shellQuote } from "../../scan/shell/script.ts";
import type { Declarations } from "../declarations.ts";
import { type Call, callsIn, foldersIn } from "./calls.ts";
import type { Follower } from "./follower.ts";
import { filesOfModule, isScriptName, pathsIn, withNodeEndings } from "./mentions.ts";
import { scriptsOfPackage, withPreAndPost } from "./tasks.ts";

/** A word that may be the name of a script, as a wrapper is given it. */
const SCRIPT_ARGUMENT = /^\w[\w./-]*$/;
/** The end of a path that a build writes, usually from the `src` beside it. */
const BUILT = /(?<=^|\/)(?:dist|build|out)\/.*/;

/** Each is a last name, so that moving a script or respelling its path changes nothing. */
export interface Called {
  scripts: string[];
  programs: string[];
}

/** A `package.json` that a launch uses. */
interface Package {
  text: string;
  scripts: ReadonlyMap<string, TreeField>;
  /** The entries of `scripts` that are run. */
  run: Map<string, Placed>;
}

/** Where a command stands, and so where its paths start. */
interface Origin {
  declared: Declarations;
  line: number;
  /** The folders that it may run in, as they are written. The last is its plugin's own. */
  folders: string[];
}

export class Targets {
  private readonly called = new Map<Launch, Called>();
  /** The commands that each `pyproject.toml` defines. */
  private readonly entryPoints = new Map<string, ReadonlyMap<string, TreeField>>();
  readonly packages = new Map<string, Package>();

  /** @param isAuto Whether the scripts count as starting unasked. */
  constructor(private readonly follower: Follower, readonly isAuto: boolean) {}

  of(launch: Launch): Called {
    return this.called.get(launch) ?? { scripts: [], programs: [] };
  }

  follow(declared: Declarations): void {
    for (const launch of declared.launches.found) {
      const { command, args, otherCommands, settings, rest } = launch;
      const cwd = new Map(rest).get("cwd")?.leaves().map(({ value }) => value) ?? [];
      const folders = [...cwd, "."];
      const whole = command &&
        { ...command, value: [command.value, ...args.map(shellQuote)].join(" ") };
      const all = [whole ?? [], otherCommands].flat().map(({ value, line }) =>
        this.followCommand(value, { declared, line, folders })
      );
      // A variable may name a script too, as `NODE_OPTIONS` does.
      const inVariables = settings.flatMap(({ value }) => [...pathsIn(value)].filter(isScriptName));
      const origin = { declared, line: launch.line, folders };
      this.take(inVariables.flatMap((path) => this.findScript(path, origin)), false);
      this.called.set(launch, {
        scripts: all.flatMap(({ scripts }) => scripts),
        programs: all.flatMap(({ programs }) => programs),
      });
    }
  }

  /** Says that a file which `declared` names is not at hand. Its first mention needs a reader. */
  reportAbsent({ value, line }: Placed, from: string, declared: Declarations): void {
    const why = this.follower.noteAbsent(value, from, `${declared.file}, line ${line}`);
    declared.unknown.push({ key: `${basename(normalize(value))} is ${why}`, value: "", line });
  }

  private followCommand(command: string, outer: Origin): Called {
    const origin = { ...outer, folders: [...foldersIn(command), ...outer.folders] };
    const calls = callsIn(command, origin.declared.path);
    const scripts = calls.flatMap((call) => this.followCall(call, origin));
    const named = [...pathsIn(command.replaceAll("\\", "/"))].flatMap((path) =>
      this.findScript(path, origin)
    );
    scripts.push(...this.take(this.follower.watchSeldomRun(named), false));
    for (const file of this.find(calls.flatMap(({ inputs }) => inputs), origin)) {
      this.follower.bundle.watch(file);
    }
    const programs = calls.flatMap(({ program }) => program ?? []);
    return {
      scripts: [...new Set(scripts)],
      // A command that only prints is named by its first word.
      programs: programs.length > 0 ? programs : [/[\w.-]+/.exec(command)?.[0] ?? "*"],
    };
  }

  /** @returns The last names of the scripts that it runs. */
  private followCall(
    { script, module, packageScript, entryPoint, sources, operands }: Call,
    origin: Origin,
  ): string[] {
    if (module) return this.followModule(`${module}.__main__`, origin);
    if (sources) this.watchSources(sources, sources, origin);
    if (packageScript) this.followPackageScript(packageScript, origin);
    if (entryPoint) this.followEntryPoint(entryPoint, origin);
    return script ? this.followScript(script, operands, origin) : [];
  }

  private followScript(script: string, operands: readonly string[], origin: Origin): string[] {
    const { locator } = this.follower, { declared, line } = origin;
    const exact = this.findScript(script, origin);
    const found = exact.length > 0 ? exact : this.find(withNodeEndings(script), origin);
    this.take(found, true);
    const [wrapper] = found;
    if (!wrapper || locator.isOutside(script, declared.home)) {
      this.reportAbsent({ value: script, line }, declared.home, declared);
    }
    if (!wrapper && BUILT.test(script)) {
      this.watchSources(basename(script), script.replace(BUILT, "src"), origin);
    }
    const beside = operands.filter((operand) => SCRIPT_ARGUMENT.test(operand))
      .flatMap((name) => [...withNodeEndings(name), `${name}.sh`, `${name}.py`]);
    const wrapped = wrapper
      ? beside.flatMap((name) => locator.find([`./${name}`], dirname(wrapper)))
      : [];
    return [basename(script.replaceAll("\\", "/")), ...this.take(wrapped, false)];
  }

  /** The code in a folder from which a program is built. */
  private watchSources(program: string, folder: string, { declared, folders }: Origin): void {
    const { bundle, locator } = this.follower;
    const files = folders.map((each) => locator.filesAt(join(each, folder), declared.home))
      .find((found) => found.length > 0) ?? [];
    const code = files.filter((file) => isScriptName(file) || file.endsWith(".go"));
    bundle.qualifyByFiles(`the sources of ${program}`, declared.file, code);
  }

  private followModule(module: string, origin: Origin): string[] {
    const files = filesOfModule(module).flatMap((file) => [file, `src/${file}`]);
    return this.take(this.find(files, origin), false);
  }

  /** A command that `pyproject.toml` defines as `NAME = "MODULE:FUNCTION"`. */
  private followEntryPoint(name: string, origin: Origin): void {
    const { bundle } = this.follower, [file] = this.find(["pyproject.toml"], origin);
    if (!file) return;
    if (!this.entryPoints.has(file)) {
      const path = bundle.pathOf(file);
      const project = new TreeField(parseToml(bundle.readPage(file), path), path).get("project");
      this.entryPoints.set(file, new Map(project?.get("scripts")?.members()));
    }
    const entry = this.entryPoints.get(file)?.get(name)?.scalar().value;
    if (!entry) return;
    bundle.watch(file);
    this.followModule(entry.replace(/:.*/s, ""), origin);
  }

  /** An entry of `scripts` in `package.json`, with those that run before and after it. */
  private followPackageScript(name: string, origin: Origin): void {
    const [file] = this.find(["package.json"], origin);
    if (!file) return;
    const { scripts, run } = this.packageAt(file);
    for (const each of withPreAndPost(name)) {
      const script = scripts.get(each)?.scalar();
      if (!script || run.has(each)) continue;
      if (run.size >= MAX_PACKAGE_SCRIPTS) {
        const subject = `The number of scripts that are run from ${quote(file)}`;
        throw pastLimit(subject, formatCount(MAX_PACKAGE_SCRIPTS), "Have the hook run fewer");
      }
      run.set(each, script);
      this.followCommand(script.value, origin);
    }
  }

  private packageAt(file: string): Package {
    const known = this.packages.get(file), { bundle } = this.follower;
    if (known) return known;
    const text = bundle.readPage(file), scripts = scriptsOfPackage(text, bundle.pathOf(file));
    const found: Package = { text, scripts, run: new Map() };
    this.packages.set(file, found);
    return found;
  }

  /** The files at some paths, in the first of a command's folders that has any. */
  private find(paths: readonly string[], { declared, folders }: Origin): string[] {
    for (const folder of folders) {
      const found = this.follower.locator.find(
        paths.map((path) => join(folder, path)),
        declared.home,
      );
      if (found.length > 0) return found;
    }
    return [];
  }

  /** A script may also lie beside the file that names it, or be named by where it is installed. */
  private findScript(path: string, { declared: { home, file }, folders }: Origin): string[] {
    for (const folder of folders) {
      for (const from of [home, dirname(file)]) {
        const found = this.follower.locator.findInstalled(join(folder, path), from);
        if (found.length > 0) return found;
      }
    }
    return [];
  }

  /** Follows some files, and returns the last names of those that are scripts. */
  private take(files: readonly string[], isRun: boolean): string[] {
    this.follower.follow(files, { isRun, isAuto: this.isAuto });
    return files.filter((file) => this.follower.bundle.files.has(file)).map(basename);
  }
}
