// Adds to a bundle every script that a command runs, and every script that those run or import.

import { parseJsonc } from "../../../core/jsonc.ts";
import { basename, dirname } from "../../../core/paths.ts";
import type { Placed } from "../../../core/tree.ts";
import { TreeField } from "../../../core/tree_field.ts";
import type { Launch } from "../../launches.ts";
import { shellQuote } from "../../scan/shell/script.ts";
import type { Bundle, BundledFile } from "../bundle.ts";
import type { Declarations } from "../declarations.ts";
import type { Locator } from "./locator.ts";
import {
  callsIn,
  filesOfModule,
  isScriptName,
  modulesIn,
  pathsIn,
  withNodeEndings,
} from "./mentions.ts";

/** Files that a hook looks at, or hands to a tool, far more often than it runs them. */
const NOT_RUN = /(?:^|\/)(?:tests?\/|test_)|[._-](?:test|spec|config|d)\.\w+$/;

export class Follower {
  /** The scripts, or else the programs, that each launch calls. */
  readonly targets = new Map<Launch, string[]>();
  /** Each `package.json` that a launch uses, with the entries of its `scripts` that are run. */
  readonly packages = new Map<string, { text: string; scripts: Map<string, Placed> }>();
  private readonly pending: BundledFile[] = [];

  /** @param isAuto Whether what the launches run counts as starting unasked. */
  constructor(
    private readonly bundle: Bundle,
    readonly locator: Locator,
    private readonly isAuto: boolean,
  ) {}

  followLaunches(declared: Declarations): void {
    for (const launch of declared.launches.found) {
      const { command, args, otherCommands } = launch;
      const whole = command &&
        { ...command, value: [command.value, ...args.map(shellQuote)].join(" ") };
      const cwd = launch.rest.find(([name]) => name === "cwd")?.[1].value;
      const commands = [whole ?? [], otherCommands].flat();
      this.targets.set(launch, commands.flatMap((each) => this.followCommand(each, declared, cwd)));
    }
    this.drain();
  }

  /** Follows scripts that a host loads by their place, or that some text tells the agent to run. */
  followFiles(files: readonly string[], how: { isRun: boolean; isAuto: boolean }): void {
    for (const file of files) this.add(file, how.isRun, how.isAuto);
    this.drain();
  }

  /** Says that a file is not at hand. The first mention of one needs a reader. */
  reportMissing({ value, line }: Placed, from: string, declared: Declarations): void {
    const why = this.locator.isOutside(value, from) ? "outside the folder" : "missing";
    this.bundle.note(`${declared.file}, line ${line}: ${value} is ${why}, and was not read`);
    declared.unknown.push({ key: `${basename(value)} is ${why}`, value: "", line });
  }

  private followCommand({ value, line }: Placed, declared: Declarations, cwd: unknown): string[] {
    const { locator } = this, { home } = declared, calls = callsIn(value, declared.path);
    const scripts = new Set<string>();
    const take = (files: readonly string[], isRun: boolean): void => {
      for (const file of files) {
        this.add(file, isRun, this.isAuto);
        if (this.bundle.files.has(file)) scripts.add(basename(file));
      }
    };
    const find = (path: string): string[] => {
      const starts = typeof cwd === "string" ? [`${cwd}/${path}`, path] : [path];
      const tries = starts.flatMap((start) =>
        [home, dirname(declared.file)].map((from) => [start, from] as const)
      );
      return tries.map(([start, from]) => locator.findInstalled(start, from)).find(([file]) =>
        file
      ) ?? [];
    };
    for (const { script, module, packageScript, operands } of calls) {
      if (module) take(locator.find(filesOfModule(`${module}.__main__`), home), false);
      if (packageScript) this.followPackageScript(packageScript, operands, declared);
      if (!script) continue;
      const found = find(script), [wrapper] = found;
      scripts.add(basename(script.replaceAll("\\", "/")));
      take(found, true);
      if (!wrapper || locator.isOutside(script, home)) {
        this.reportMissing({ value: script, line }, home, declared);
      }
      // A wrapper is given the name of a script that lies beside it.
      const beside = operands.filter((operand) => /^\w[\w./-]*$/.test(operand))
        .flatMap((name) => [...withNodeEndings(name), `${name}.sh`, `${name}.py`]);
      if (wrapper) {
        take(beside.flatMap((name) => locator.find([`./${name}`], dirname(wrapper))), false);
      }
    }
    for (const path of pathsIn(value)) {
      if (!scripts.has(basename(path)) && !NOT_RUN.test(path)) take(find(path), false);
    }
    const programs = calls.flatMap(({ program }) => program ?? []);
    if (scripts.size > 0 || programs.length > 0) return scripts.size > 0 ? [...scripts] : programs;
    return [/[\w.-]+/.exec(value)?.[0] ?? ""];
  }

  private followPackageScript(name: string, operands: string[], declared: Declarations): void {
    const folders = [...operands.filter((operand) => operand.includes("/")), "."];
    const [file] = folders.flatMap((folder) =>
      this.locator.find([`${folder}/package.json`], declared.home)
    );
    if (!file) return;
    const { text, scripts } = this.packages.get(file) ??
      { text: this.bundle.readPage(file), scripts: new Map<string, Placed>() };
    const { root } = parseJsonc(text, this.bundle.pathOf(file));
    const script = new TreeField(root, this.bundle.pathOf(file)).get("scripts")?.members().find((
      [key],
    ) => key === name)?.[1].scalar();
    this.packages.set(file, { text, scripts });
    if (!script) return;
    scripts.set(name, script);
    for (const path of pathsIn(script.value)) {
      for (const found of this.locator.find([path], dirname(file))) {
        this.add(found, false, this.isAuto);
      }
    }
  }

  private add(file: string, isRun: boolean, isAuto: boolean): void {
    const script = this.bundle.addNamed(file, isRun, isAuto);
    if (script) this.pending.push(script);
  }

  private drain(): void {
    for (let script; (script = this.pending.pop());) {
      for (const file of this.namedBy(script)) this.add(file, false, script.isAuto ?? false);
    }
  }

  private *namedBy({ file, language, text }: BundledFile): Generator<string> {
    const { locator } = this, folder = dirname(file);
    for (const path of pathsIn(text)) {
      if (NOT_RUN.test(path)) continue;
      const found = locator.find(
        language === "javascript" ? withNodeEndings(path) : [path],
        folder,
      );
      yield* found.length === 0 && isScriptName(path) ? locator.findByName(path) : found;
    }
    const searchesElsewhere = text.includes("sys.path");
    for (const module of language === "python" ? modulesIn(text) : []) {
      const files = filesOfModule(module), found = locator.find(files, folder);
      const modules = files.filter((name) => !name.endsWith("__init__.py"));
      yield* found.length === 0 && searchesElsewhere
        ? modules.flatMap((name) => locator.findByName(name))
        : found;
    }
  }
}
