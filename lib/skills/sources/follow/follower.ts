// Adds scripts to a bundle, each with every script that it runs or imports.

import { dirname } from "../../../core/paths.ts";
import type { Bundle, BundledFile } from "../bundle.ts";
import type { Locator } from "./locator.ts";
import {
  dataIn,
  filesOfModule,
  isScriptName,
  loadedIn,
  modulesIn,
  pathsIn,
  withNodeEndings,
} from "./mentions.ts";
import { Tasks } from "./tasks.ts";

/** Files that a script looks at, or hands to a tool, far more often than it runs them. */
const SELDOM_RUN = /(?:^|\/)(?:tests?\/|test_)|[._-](?:test|spec|config|d)\.\w+$/;

export interface Use {
  /** It is run whatever its name says. Otherwise a page or data is passed over. */
  isRun: boolean;
  /** The host starts it unasked. */
  isAuto: boolean;
}

/** A script that is only named, and runs when someone asks for it. */
export const ON_REQUEST: Use = { isRun: false, isAuto: false };

export class Follower {
  private readonly tasks: Tasks;

  constructor(readonly bundle: Bundle, readonly locator: Locator) {
    this.tasks = new Tasks(bundle, locator);
  }

  /** A script that is in the bundle already stays as it was first added. */
  follow(files: readonly string[], { isRun, isAuto }: Use): void {
    const pending = files.map((file) => ({ file, isRun }));
    // The list grows as it is read.
    for (const { file, isRun } of pending) {
      const script = this.bundle.addNamed(file, isRun, isAuto);
      if (!script) continue;
      for (const file of this.loadedBy(script)) {
        if (file.endsWith(".json")) this.bundle.watch(file);
        else pending.push({ file, isRun: script.language === "shell" });
      }
      const named = this.watchSeldomRun([...this.namedBy(script)]);
      for (const file of named) pending.push({ file, isRun: false });
      if (isAuto) this.watchWhatItUses(script);
    }
  }

  /** The tasks and the data of a script that starts unasked may decide what it does. */
  private watchWhatItUses(script: BundledFile): void {
    this.tasks.watchThoseOf(script);
    for (const path of dataIn(script.text)) {
      for (const file of this.locator.find([path], dirname(script.file))) this.bundle.watch(file);
    }
  }

  /** Of some files that are only named, watches those that are seldom run, and returns the rest. */
  watchSeldomRun(files: readonly string[]): string[] {
    for (const file of files) if (SELDOM_RUN.test(file)) this.bundle.watch(file);
    return files.filter((file) => !SELDOM_RUN.test(file));
  }

  /** Says that a file is not at hand, and returns why. */
  noteAbsent(written: string, from: string, place: string): string {
    const why = this.locator.isOutside(written, from) ? "outside the folder" : "missing";
    this.bundle.note(`${place}: ${written} is ${why}, and was not read`);
    return why;
  }

  /** The files that a script takes in as its own code. */
  private *loadedBy({ file, language, text }: BundledFile): Generator<string> {
    const folder = dirname(file);
    for (const path of loadedIn(text, language)) {
      const found = this.find(path, folder, language);
      if (found.length === 0) this.noteAbsent(path, folder, file);
      yield* found;
    }
    const searchesElsewhere = text.includes("sys.path");
    for (const module of modulesIn(text, language)) {
      const files = filesOfModule(module), found = this.locator.find(files, folder);
      yield* found;
      if (found.length > 0 || !searchesElsewhere) continue;
      for (const name of files) {
        if (!name.endsWith("__init__.py")) yield* this.locator.findByName(name);
      }
    }
  }

  /** The other scripts whose path it holds, which it may well run. */
  private *namedBy({ file, language, text }: BundledFile): Generator<string> {
    for (const path of pathsIn(text)) yield* this.find(path, dirname(file), language);
  }

  private find(path: string, from: string, language: BundledFile["language"]): string[] {
    const found = this.locator.find(
      language === "javascript" ? withNodeEndings(path) : [path],
      from,
    );
    return found.length === 0 && isScriptName(path) ? this.locator.findByName(path) : found;
  }
}
