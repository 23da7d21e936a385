// One side of a comparison, indexed by what a comparison asks of it.

import { basename } from "../../core/paths.ts";
import { byStrength, type Capability, contains, identity, kindOf } from "../capability.ts";
import { scopeContains } from "../scope.ts";
import { DEFAULT_SCOPE } from "../sources/frontmatter.ts";

export class Side {
  /** What gives a power, by identity. */
  readonly entries = new Map<string, Capability>();
  readonly tools = new Set<string>();
  readonly rules: Capability[] = [];
  readonly restrictions: Capability[] = [];
  /** The settings that have levels, by tool. */
  readonly settings = new Map<string, Capability>();
  /** The paths, by their last name. */
  private readonly paths = new Map<string, Capability>();
  /** The entries that have a version, by their detail without it. */
  private readonly versioned = new Map<string, Capability>();
  private readonly programs = new Set<string | undefined>();

  constructor(capabilities: readonly Capability[]) {
    for (const entry of capabilities) {
      const kind = kindOf(entry), twin = this.entries.get(identity(entry));
      this.tools.add(entry.tool);
      if (kind.restricts) this.restrictions.push(entry);
      else if (kind.levels) this.settings.set(entry.tool, entry);
      else if (!twin || isStronger(entry, twin)) this.entries.set(identity(entry), entry);
      if (kind.rule || kind.contains) this.rules.push(entry);
      if (kind.unversioned) this.versioned.set(kind.unversioned(entry.detail ?? ""), entry);
      if (kind.isPath) this.paths.set(basename(pathOf(entry)), entry);
      this.programs.add(kind.provides?.(entry));
    }
  }

  /** Whether one of its rules contains the entry. */
  covers(entry: Capability): boolean {
    return this.rules.some((rule) => contains(rule, entry));
  }

  /** Its entry for the same source, in whatever version. */
  versionOf(entry: Capability): Capability | undefined {
    const source = kindOf(entry).unversioned?.(entry.detail ?? "");
    return source === undefined ? undefined : this.versioned.get(source);
  }

  /** Whether an entry only shows a program that is already installed, or granted in full. */
  provides({ tool, detail, strength }: Capability): boolean {
    const isShown = strength === "example" || strength === "prose";
    return isShown && tool === "exec.shell" && !!detail && this.programs.has(detail);
  }

  /** The write to the same place, with a variable for its folder or for what is inside it. */
  spellingOf(entry: Capability): Capability | undefined {
    const path = pathOf(entry);
    const known = kindOf(entry).isPath && this.paths.get(basename(path));
    if (!known || !path) return undefined;
    const isSame = path === pathOf(known) ||
      (path.startsWith("*/") && `/${pathOf(known)}`.endsWith(path.slice(1)));
    return isSame ? known : undefined;
  }

  /** Whether `network` or `filesystem` covers an entry. A stated scope covers only what is in it. */
  declares({ tool, detail }: Capability): boolean {
    const declared = { tool: tool === "network.send" ? "network.fetch" : tool };
    if (detail === undefined || !kindOf(declared).declarable) return false;
    const whole = this.entries.get(identity(declared));
    if (whole?.strength !== "grant") return false;
    const { scope = DEFAULT_SCOPE } = whole;
    return scope === DEFAULT_SCOPE || scopeContains(scope, detail);
  }
}

/** A written path, less the last part if that is only known at run time. */
export function pathOf({ detail = "" }: Capability): string {
  return detail.replace(/(?<=\w)\/\*$/, "");
}

export function isStronger(a: Capability, b: Capability): boolean {
  return byStrength(a, b) < 0;
}
