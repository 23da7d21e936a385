// The settings of waybill's own process, as a snapshot holds them.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { sortedUnique } from "../../core/order.ts";
import { join, resolve } from "../../core/paths.ts";
import { chunks } from "../../core/read.ts";
import type { Scope } from "./scope.ts";
import type { Environment } from "./model.ts";
import { markWorkspace, type Roots } from "./workspace.ts";

/** In every snapshot; a version 1 snapshot holds exactly these. */
export const STANDARD_VARIABLES: readonly string[] = [
  "AMENT_PREFIX_PATH",
  "CMAKE_PREFIX_PATH",
  "COLCON_PREFIX_PATH",
  "CYCLONEDDS_URI",
  "FASTDDS_DEFAULT_PROFILES_FILE",
  "FASTRTPS_DEFAULT_PROFILES_FILE",
  "PYTHONPATH",
  "RMW_IMPLEMENTATION",
  "ROS_AUTOMATIC_DISCOVERY_RANGE",
  "ROS_DISTRO",
  "ROS_DOMAIN_ID",
  "ROS_LOCALHOST_ONLY",
  "ROS_STATIC_PEERS",
  "ROS_VERSION",
];

export const ENVIRONMENT_SEMANTICS: string =
  "null means unset in the shell that ran waybill. It says nothing about the command's own " +
  "environment, which may have sourced other setup files.";

/** Ends the name under which the content of a variable's files is kept. */
const CONTENT_SUFFIX = ":content";

/** The name under which the content of colcon's defaults is kept, if there are any. */
export const COLCON_DEFAULTS = `COLCON_HOME${CONTENT_SUFFIX}`;

// Stored records depend on these two rules: a value that they hid must be hidden again to match.
const SECRET_NAME =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|PRIVATE|COOKIE|KEYS?(_|$)|(^|_)(AUTH(ORIZATION)?|BEARER|JWT|PASS|PWD|PAT|PSK|PIN|DSN)(_|$)/i;
const SECRET_VALUE = /:\/\/[^\s/@:]{0,256}:[^\s/@]{1,256}@|password["']?\s?[=:]/i;

export function captureEnvironment(host: Host, scope: Scope, roots: Roots): Environment {
  if (!scope.seesEnvironment) return new Map();
  const names = scope.env.flatMap((pattern) =>
    pattern.endsWith("*")
      ? host.envNames().filter((name) => name.startsWith(pattern.slice(0, -1)))
      : [pattern]
  );
  const environment = new Map<string, string | null>();
  for (const name of sortedUnique([...STANDARD_VARIABLES, ...names])) {
    const value = host.env(name) ?? null;
    const isSecret = value !== null && !STANDARD_VARIABLES.includes(name) &&
      (SECRET_NAME.test(name) || SECRET_VALUE.test(value));
    if (isSecret) {
      const comparable = scope.portable ? markWorkspace(value, roots) : value;
      environment.set(name, `sha256:${sha256Hex(host, scope.salt + comparable)}`);
    } else environment.set(name, value);

    const files = value && scope.envFiles.includes(name) ? namedFiles(name, value) : [];
    if (files.length === 0) continue;
    const states = files.map((file) => contentState(host, resolve(roots[0], file)));
    environment.set(name + CONTENT_SUFFIX, states.join(","));
  }
  const defaults = scope.colconHome ? colconDefaults(host, roots) : [];
  if (defaults.length > 0) environment.set(COLCON_DEFAULTS, defaults.join(","));
  return environment;
}

/**
 * The files in colcon's home that change what it builds and tests, each with its digest.
 *
 * The folder's own path is left out, as it differs from user to user.
 */
function colconDefaults(host: Host, [workspace]: Roots): string[] {
  const home = resolve(workspace, host.env("COLCON_HOME") || `${host.env("HOME") ?? ""}/.colcon`);
  const metadataIn = (folder: string): string[] =>
    host.list(join(home, folder)).flatMap(({ name, kind }) => {
      if (kind === "directory") return name.startsWith(".") ? [] : metadataIn(join(folder, name));
      return name.endsWith(".meta") ? [join(folder, name)] : [];
    });
  // A container's user often has a HOME that it may not enter, and then neither may colcon.
  if (attempt(() => host.stat(home)) instanceof WaybillError) return [];
  const hasMetadata = host.stat(join(home, "metadata"))?.kind === "directory";
  return sortedUnique(["defaults.yaml", ...hasMetadata ? metadataIn("metadata") : []])
    .filter((name) => host.stat(join(home, name)))
    .map((name) => `${name}=${contentState(host, join(home, name))}`);
}

/** Cyclone DDS takes a list, in which XML may stand for a file. The others take one path. */
function namedFiles(name: string, value: string): string[] {
  const items = name === "CYCLONEDDS_URI" ? value.split(",") : [value];
  return items.map((item) => item.trim().replace(/^file:\/\//, ""))
    .filter((item) => item !== "" && item.length < 1024 && !/[<>\n]/.test(item));
}

function contentState(host: Host, path: string): string {
  const kind = host.stat(path)?.kind;
  if (kind !== "file") return kind === undefined ? "absent" : "not a file";
  using reader = host.open(path);
  return `sha256:${sha256Hex(host, chunks(reader))}`;
}
