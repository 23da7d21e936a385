// The tasks that a script may start, such as `npm test` and `make`. Its text cannot show whether it
// runs one or only speaks of it, so a task is watched and not scanned.

import { attempt, WaybillError } from "../../../core/errors.ts";
import { parseJsonc } from "../../../core/jsonc.ts";
import { dirname } from "../../../core/paths.ts";
import { TreeField } from "../../../core/tree_field.ts";
import type { Bundle, BundledFile } from "../bundle.ts";
import type { Locator } from "./locator.ts";
import { isScriptName, packageScriptsIn, pathsIn, taskFilesIn } from "./mentions.ts";

/** The entries of `scripts` in the text of a `package.json`. */
export function scriptsOfPackage(text: string, path: string): Map<string, TreeField> {
  return new Map(new TreeField(parseJsonc(text, path).root, path).get("scripts")?.members());
}

/** The entries that starting one runs: itself, and those before and after it. */
export function withPreAndPost(name: string): string[] {
  return [`pre${name}`, name, `post${name}`];
}

export class Tasks {
  private readonly packages = new Map<string, Map<string, TreeField> | WaybillError>();
  private readonly seen = new Set<string>();

  constructor(private readonly bundle: Bundle, private readonly locator: Locator) {}

  watchThoseOf({ file, text }: BundledFile): void {
    const { bundle, locator } = this, from = dirname(file);
    for (const each of locator.find(taskFilesIn(text), from)) bundle.watch(each);
    const names = packageScriptsIn(text);
    if (names.length === 0) return;
    for (const each of locator.find(["package.json"], from)) this.watchEntries(each, names);
  }

  /** Some entries of a `package.json`, those that they start, and the scripts that they name. */
  private watchEntries(file: string, names: readonly string[]): void {
    const { bundle, locator } = this, scripts = this.scriptsAt(file), pending = [...names];
    if (scripts instanceof WaybillError) return bundle.watch(file);
    // The list grows as it is read.
    for (const name of pending) {
      const key = `${file}: scripts.${name}`;
      if (this.seen.has(key)) continue;
      this.seen.add(key);
      const commands = withPreAndPost(name).map((each) => String(scripts.get(each)?.value ?? ""));
      const text = commands.join("\n");
      bundle.qualify(key, file, text);
      for (const next of packageScriptsIn(text)) pending.push(next);
      const named = [...[...pathsIn(text)].filter(isScriptName), ...taskFilesIn(text)];
      for (const each of locator.find(named, dirname(file))) bundle.watch(each);
    }
  }

  private scriptsAt(file: string): Map<string, TreeField> | WaybillError {
    const { bundle, packages } = this;
    const scripts = packages.get(file) ??
      attempt(() => scriptsOfPackage(bundle.readPage(file), bundle.pathOf(file)));
    packages.set(file, scripts);
    return scripts;
  }
}
