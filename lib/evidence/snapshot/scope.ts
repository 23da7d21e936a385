// What a record watches, and how it compares. A record stores its scope with the preset spelled
// out, so that a later change to the preset never alters an old record's meaning.

import { quote, WaybillError } from "../../core/errors.ts";
import { literalExclude, trimExcludes } from "../../core/excludes.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";
import { isWithin } from "../../core/paths.ts";
import type { StoredIgnores } from "../git/model.ts";
import { ROS_PRESET } from "./preset.ts";

export const MAX_SCOPE_ITEMS = 10_000;

export interface Scope {
  /** Workspace-relative, normalised, unique and sorted. */
  watch: string[];
  /** Watched like `watch`, but need not exist. */
  watchIfPresent: string[];
  /** gitignore-style patterns, in order. */
  exclude: string[];
  links: "refuse" | "record";
  portable: boolean;
  /** Variables besides the standard ones. A final `*` stands for any ending. */
  env: string[];
  /** Variables that name files, whose content is compared too. */
  envFiles: string[];
  /** Mixed into the hashes of secrets, so that equal ones differ between records. */
  salt: string;
  /** False where waybill's own settings say nothing of the command's, so that none is stored. */
  seesEnvironment: boolean;
  /** Whether colcon's defaults in its home folder are compared. */
  colconHome: boolean;
  produced?: Produced;
  gitignore?: StoredIgnores;
}

/** The outputs that a record answers for. Paths are as in `watch`. */
export interface Produced {
  /** Made by this run, so hashed at `finish` only. */
  own: string[];
  /** Made by the build that this run follows, so they must not change while it runs. */
  inherited: string[];
  exclude: string[];
}

export interface ScopeOptions {
  /** gitignore-style patterns to leave out, relative to the workspace. */
  exclude?: string[];
  /** Records every link by its text and hashes what it leads to, even outside the workspace. */
  links?: "record";
  /** Lets a clone under another path or umask match. */
  portable?: boolean;
  /** More variables to compare. One that looks secret is stored as a hash. */
  env?: string[];
  /** `links` and `portable`, with the excludes, variables and files that a ROS workspace needs. */
  preset?: "ros";
}

/** The only scope that a version 1 record can have. */
export function plainScope(watch: string[]): Scope {
  return {
    watch,
    watchIfPresent: [],
    exclude: [],
    links: "refuse",
    portable: false,
    env: [],
    envFiles: [],
    salt: "",
    seesEnvironment: true,
    colconHome: false,
  };
}

export function isPlain(scope: Scope): boolean {
  return scope.links === "refuse" && !scope.portable &&
    [scope.watchIfPresent, scope.exclude, scope.env, scope.envFiles].every((list) => !list.length);
}

export function producedPaths({ produced }: Scope): string[] {
  return produced ? sortedUnique([...produced.own, ...produced.inherited]) : [];
}

/** How the produced paths are scanned. Links are always recorded, as builds install many. */
export function producedScope(scope: Scope): Scope {
  return {
    ...plainScope(producedPaths(scope)),
    exclude: scope.produced?.exclude ?? [],
    links: "record",
    portable: scope.portable,
  };
}

/** The paths of a new record, each as in `Scope.watch`. */
interface Paths {
  watch: string[];
  produced: string[];
}

/** @param build The scope of the build that the new record follows. */
export function buildScope(paths: Paths, options: ScopeOptions, build?: Scope): Scope {
  const { watch } = paths, { env = [] } = options, exclude = trimExcludes(options.exclude ?? []);
  if ([watch, paths.produced, exclude, env].some((list) => list.length > MAX_SCOPE_ITEMS)) {
    const subject = "The number of watched or produced paths, excludes or variables";
    throw pastLimit(subject, formatCount(MAX_SCOPE_ITEMS), "Name folders, or use wildcards");
  }
  const badName = env.find((name) => !isVariablePattern(name));
  if (badName !== undefined) {
    // What follows an equals sign may be the secret that the user meant to keep out.
    const shown = quote(badName.replace(/=.*/s, "=…"));
    throw new WaybillError("usage", `--env ${shown} is not the name of a variable`, {
      remedy: "Give the name alone, as in --env ROS_NAMESPACE",
    });
  }
  const preset = options.preset && ROS_PRESET;
  // The user's patterns come after the preset's, so that `!name` can take one of those back.
  const shared = [...preset?.litter ?? [], ...exclude];
  const inherited = build ? producedPaths(build) : [];
  const produced = paths.produced.length + inherited.length === 0 ? undefined : {
    own: paths.produced,
    inherited,
    // The build's come last, so that nothing that it left out shows up as added.
    exclude: keepLastOfEach([...shared, ...build?.produced?.exclude ?? []]),
  };
  return {
    watch,
    watchIfPresent: preset?.watchIfPresent ?? [],
    exclude: [...preset?.byProducts ?? [], ...shared, ...outputsAmongSources(paths)],
    links: options.links ?? (preset ? "record" : "refuse"),
    portable: Boolean(options.portable || preset),
    env: sortedUnique([...preset?.env ?? [], ...env]),
    envFiles: preset?.envFiles ?? [],
    salt: crypto.randomUUID(),
    seesEnvironment: true,
    colconHome: preset !== undefined,
    produced,
  };
}

/** The scope of a run during which its build ran too, so that the outputs count as its own. */
export function withOutputsOf(build: Scope, run: Scope): Scope {
  if (!build.produced) return run;
  const own = sortedUnique([...run.produced?.own ?? [], ...producedPaths(build)]);
  const exclude = keepLastOfEach([...run.produced?.exclude ?? [], ...build.produced.exclude]);
  return { ...run, produced: { own, inherited: run.produced?.inherited ?? [], exclude } };
}

/** The last pattern that matches decides, so an earlier copy of one has no effect. */
function keepLastOfEach(patterns: readonly string[]): string[] {
  return [...new Set(patterns.toReversed())].reverse();
}

/** Excludes for the outputs below a watched path, which would else change in every run. */
function outputsAmongSources({ watch, produced }: Paths): string[] {
  return produced.flatMap((output) => {
    const covered = watch.find((root) => isWithin(output, root));
    if (covered !== undefined) {
      const message = `--produced ${quote(output)} holds the watched path ${quote(covered)}`;
      throw new WaybillError("usage", message, {
        remedy: "Watch what the command reads, and name only what it writes with --produced",
      });
    }
    return watch.some((root) => isWithin(root, output)) ? [literalExclude(output)] : [];
  });
}

export function isVariablePattern(name: string): boolean {
  return /^[^\s=*,:\0]+\*?$/.test(name);
}
