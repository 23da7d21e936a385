// What a record watches, and how it compares. A record stores its scope with the preset spelled
// out, so that a later change to the preset never alters an old record's meaning.

import { quote, WaybillError } from "../../core/errors.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";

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
  };
}

export function isPlain(scope: Scope): boolean {
  return scope.links === "refuse" && !scope.portable &&
    [scope.watchIfPresent, scope.exclude, scope.env, scope.envFiles].every((list) => !list.length);
}

const ROS_PRESET = {
  watchIfPresent: ["colcon.meta", "colcon_defaults.yaml"],
  exclude: [
    ...[".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".coverage"],
    ...[".cache", ".ccache", ".ccls-cache", ".ipynb_checkpoints", "*.egg-info", ".venv"],
    ...[".vscode", ".idea", ".DS_Store", ".*.sw[a-p]", "*~", ".#*", "\\#*#"],
  ],
  env: [
    ...["LD_LIBRARY_PATH", "ROS_DISCOVERY_SERVER", "ROS_SECURITY_*", "ZENOH_*", "RMW_ZENOH_*"],
    // Named too, because Deno 2 leaves a variable out of a listing if its value is not UTF-8.
    ...["ROS_SECURITY_ENABLE", "ROS_SECURITY_STRATEGY", "ROS_SECURITY_KEYSTORE"],
    ...["ROS_SECURITY_ENCLAVE_OVERRIDE", "ZENOH_CONFIG", "ZENOH_CONFIG_OVERRIDE"],
    ...["ZENOH_ROUTER_CONFIG_URI", "ZENOH_SESSION_CONFIG_URI", "ZENOH_ROUTER_CHECK_ATTEMPTS"],
    ...["PYTEST_ADDOPTS", "GTEST_FILTER"],
  ],
  envFiles: [
    ...["CYCLONEDDS_URI", "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"],
    ...["ZENOH_CONFIG", "ZENOH_ROUTER_CONFIG_URI", "ZENOH_SESSION_CONFIG_URI"],
  ],
};

export function buildScope(watch: string[], options: ScopeOptions, salt: string): Scope {
  const { exclude = [], env = [] } = options;
  if (Math.max(watch.length, exclude.length, env.length) > MAX_SCOPE_ITEMS) {
    const subject = "The number of watched paths, excludes or variables";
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
  return {
    watch,
    watchIfPresent: preset?.watchIfPresent ?? [],
    // The user's patterns come last, so that `!name` can take back one of the preset's.
    exclude: [...preset?.exclude ?? [], ...exclude],
    links: options.links ?? (preset ? "record" : "refuse"),
    portable: Boolean(options.portable || preset),
    env: sortedUnique([...preset?.env ?? [], ...env]),
    envFiles: preset?.envFiles ?? [],
    salt,
  };
}

export function isVariablePattern(name: string): boolean {
  return /^[^\s=*,:\0]+\*?$/.test(name);
}
