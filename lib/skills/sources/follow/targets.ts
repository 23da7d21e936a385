// What each hook, server and command calls: the scripts, which are followed, or else the programs.

import { parseJsonc } from "../../../core/jsonc.ts";
import { basename, dirname, normalize } from "../../../core/paths.ts";
import type { Placed } from "../../../core/tree.ts";
import { TreeField } from "../../../core/tree_field.ts";
import type { Launch } from "../../launches.ts";
import { shellQuote } from "../../scan/shell/script.ts";
import type { Declarations } from "../declarations.ts";
import type { Follower } from "./follower.ts";
import { type Call, callsIn, filesOfModule, pathsIn, withNodeEndings } from "./mentions.ts";

/** A word that may be the name of a script, as a wrapper is given it. */
const SCRIPT_ARGUMENT = /^\w[\w./-]*$/;

/** Each is a last name, so that moving a script or respelling its path changes nothing. */
export interface Called {
  scripts: string[];
  programs: string[];
}

export class Targets {
  private readonly called = new Map<Launch, Called>();
  /** Each `package.json` that a launch uses, with the entries of its `scripts` that are run. */
  readonly packages = new Map<
    string,
    { text: string; all?: TreeField; run: Map<string, Placed> }
  >();

  /** @param isAuto Whether the scripts count as starting unasked. */
  constructor(private readonly follower: Follower, readonly isAuto: boolean) {}

  of(launch: Launch): Called {
    return this.called.get(launch) ?? { scripts: [], programs: [] };
  }

  follow(declared: Declarations): void {
    for (const launch of declared.launches.found) {
      const { command, args, otherCommands } = launch,
        called: Called = { scripts: [], programs: [] };
      const whole = command &&
        { ...command, value: [command.value, ...args.map(shellQuote)].join(" ") };
      for (const { value, line } of [whole ?? [], otherCommands].flat()) {
        const calls = callsIn(value, declared.path), find = this.finderFor(launch, declared);
        const scripts = calls.flatMap((call) => this.followCall(call, find, line, declared));
        const named = this.take([...pathsIn(value.replaceAll("\\", "/"))].flatMap(find), false);
        const programs = calls.flatMap(({ program }) => program ?? []);
        called.scripts.push(...new Set([...scripts, ...named]));
        // A command that only prints is named by its first word.
        called.programs.push(...programs.length > 0 ? programs : /[\w.-]+/.exec(value) ?? ["*"]);
      }
      this.called.set(launch, called);
    }
  }

  /** Says that a file which `declared` names is not at hand. Its first mention needs a reader. */
  reportAbsent({ value, line }: Placed, from: string, declared: Declarations): void {
    const why = this.follower.noteAbsent(value, from, `${declared.file}, line ${line}`);
    declared.unknown.push({ key: `${basename(normalize(value))} is ${why}`, value: "", line });
  }

  /** Paths start at the launch's own folder, at its plugin's, or beside the file that holds it. */
  private finderFor({ rest }: Launch, { home, file }: Declarations): (path: string) => string[] {
    const cwd = rest.find(([name]) => name === "cwd")?.[1].value, { locator } = this.follower;
    return (path) => {
      for (const written of typeof cwd === "string" ? [`${cwd}/${path}`, path] : [path]) {
        for (const from of [home, dirname(file)]) {
          const found = locator.findInstalled(written, from);
          if (found.length > 0) return found;
        }
      }
      return [];
    };
  }

  private followCall(
    call: Call,
    find: (path: string) => string[],
    line: number,
    declared: Declarations,
  ): string[] {
    const { script, module, packageScript, operands } = call;
    const { locator } = this.follower, { home } = declared;
    if (module) return this.take(locator.find(filesOfModule(`${module}.__main__`), home), false);
    if (packageScript) this.followPackageScript(packageScript, operands, home);
    if (!script) return [];
    const found = find(script), [wrapper] = found;
    this.take(found, true);
    if (!wrapper || locator.isOutside(script, home)) {
      this.reportAbsent({ value: script, line }, home, declared);
    }
    const beside = operands.filter((operand) => SCRIPT_ARGUMENT.test(operand))
      .flatMap((name) => [...withNodeEndings(name), `${name}.sh`, `${name}.py`]);
    const wrapped = wrapper
      ? beside.flatMap((name) => locator.find([`./${name}`], dirname(wrapper)))
      : [];
    return [basename(script.replaceAll("\\", "/")), ...this.take(wrapped, false)];
  }

  private followPackageScript(name: string, operands: readonly string[], home: string): void {
    const { locator, bundle } = this.follower;
    const folders = [...operands.filter((operand) => operand.includes("/")), "."];
    const [file] = folders.flatMap((folder) => locator.find([`${folder}/package.json`], home));
    if (!file) return;
    if (!this.packages.has(file)) {
      const text = bundle.readPage(file), path = bundle.pathOf(file);
      const all = new TreeField(parseJsonc(text, path).root, path).get("scripts");
      this.packages.set(file, { text, all, run: new Map() });
    }
    const { all, run } = this.packages.get(file) ?? {};
    const script = new Map(all?.members()).get(name)?.scalar();
    if (!script) return;
    run?.set(name, script);
    this.take(
      [...pathsIn(script.value)].flatMap((path) => locator.find([path], dirname(file))),
      false,
    );
  }

  /** Follows some files, and returns the last names of those that are scripts. */
  private take(files: readonly string[], isRun: boolean): string[] {
    this.follower.follow(files, { isRun, isAuto: this.isAuto });
    return files.filter((file) => this.follower.bundle.files.has(file)).map(basename);
  }
}
