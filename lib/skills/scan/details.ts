// From a value in code to the detail that names it. Values are strings in which each part that
// is only known at run time is a HOLE, so that renaming a variable changes no detail.

import { normalize } from "../../core/paths.ts";
import { isPlainlySecret, isSecretFile, isSecretName } from "./secrets.ts";
import type { Scan, Tool } from "./scan.ts";

export const HOLE = "\ue000";
/** A longer value is no name. The bound also stops constants that double each other. */
export const MAX_VALUE_LENGTH = 4096;
/** A longer value is not put into other text. */
export const MAX_PART_LENGTH = 512;

const PLACEHOLDER =
  /\$?\{\{[^{}\n]{0,100}\}\}|\$\{[^{}\n]{0,100}\}|\$\w+|\{[\w .|+-]{0,60}\}|<[\w][^<>\n]{0,60}>|\[[A-Za-z][\w .|-]{0,60}\]|…/g;
const URL_START =
  /^(?:[a-z]+\+)?(?:https?|wss?|s?ftps?|ssh|git|rsync|s3|gs|grpcs?|mqtts?|tcp):\/\//i;
const HOST_NAME = /^(?:[a-z\d_*-]+(?:\.[a-z\d_*-]+)*|\[[\da-f:]+\])$/;
/** What a reader is meant to replace. */
const STAND_IN_HOST =
  /^your[-_][\w-]*$|(?:^|\.)(?:your|my)-?(?:company|domain|org|site|server|app)\./;
/** A setting that points some client at a server. */
const ENDPOINT =
  /(?:(?:base|api|server|service|webhook|index)_?ur[li]|api_?base|endpoint(?:_url)?)$|^[A-Z\d_]+_(?:HOST|PROXY|REGISTRY)$/i;
const EXTRAS = /^(\w[\w.-]{0,100})\[([\w, -]{1,100})\]/;
const STAND_IN_PATH = /^(?:file|filename|path|dir|directory|dest)$/;
const SILENT_DEVICE = /^\/dev\/(?:null|zero|stdout|stderr|tty|fd\/.*)$|^(?:-|nul)$/i;

/** Turns the placeholders of documentation, such as `<name>` and `{id}`, into holes. */
export function withHoles(text: string): string {
  return text.replace(/^\$(?:HOME\b|\{HOME\})/, "~").replace(PLACEHOLDER, HOLE);
}

function starred(value: string): string {
  return value.replace(/[\ue000*]+/g, "*");
}

export function isUrl(value: string): boolean {
  return URL_START.test(value);
}

/** The host of a URL, of `user@host:path`, or of a bare `host:port/path`. */
export function hostOf(value: string): string | undefined {
  const authority = /^[^/?#\s]*/.exec(value.trim().replace(/^[a-z+\d]{1,20}:\/\//i, ""))?.[0] ?? "";
  const name = /^\[[^\]]*\]|^[^:]*/.exec(authority.slice(authority.lastIndexOf("@") + 1))?.[0] ??
    "";
  // In `https://x.com${path}` the hole is the path.
  const host = starred(name.toLowerCase()).replace(/(?<=[a-z\d])[*.]$/, "");
  if (STAND_IN_HOST.test(host)) return undefined;
  return host.length < 256 && /[a-z\d]/.test(host) && HOST_NAME.test(host) ? host : undefined;
}

/** A path with at least one literal name in it. */
function pathOf(value: string): string | undefined {
  const path = starred(
    normalize(withHoles(value).replace(/^(?:\/?path\/to|\.\.\.)\//, `${HOLE}/`)),
  );
  const isNamed = /[\p{L}\d]/u.test(path) || path === "/" || path === "~" || path === "/*";
  return isNamed && path.length <= 300 && !/[\n<>|]/.test(path)
    ? path.replace(/^(?:\*\/)+/, "*/").replace(/(?:\/\*)+$/, "/*")
    : undefined;
}

/** A package without its version or extras. A URL stands for itself. */
function packageOf(value: string): string | undefined {
  if (isUrl(value)) {
    const path = value.replace(URL_START, "").replace(/^[^/]*/, "").replace(/[@#?].*/s, "");
    return `${hostOf(value) ?? "*"}${starred(path)}`;
  }
  const name = /^(?:(?:npm|jsr|github):|[\w-]+::)?(@?\w[\w.+/\ue000-]*)(?:$|[\s@=<>~![;:,^#])/.exec(
    value,
  )?.[1];
  if (!name || name.length > 200 || /^\d[\d.]*$|\.(?:txt|ya?ml|toml)$/.test(name)) return undefined;
  return starred(name.toLowerCase());
}

/** A ROS name. `cmd_vel` and `/cmd_vel` are the same in the root namespace. */
function topicOf(value: string): string | undefined {
  const name = starred(withHoles(value));
  if (!/^[\w/~*.-]{1,300}$/.test(name) || !/[A-Za-z]/.test(name)) return undefined;
  return /^[/~*]/.test(name) ? name : `/${name}`;
}

const DETAILS: Record<Tool, (value: string) => string | undefined> = {
  "network.fetch": hostOf,
  "fs.write": pathOf,
  "package.install": packageOf,
  "robot.actuate": topicOf,
  "secret.read": (value) =>
    /[A-Za-z]/.test(value) && value.length <= 200 ? starred(value) : undefined,
  "exec.shell": (value) => value,
};

export function detailOf(tool: Tool, value: string): string | undefined {
  return value.length > MAX_VALUE_LENGTH ? undefined : DETAILS[tool](value);
}

/** Reports that a tool is used on a value. Writing to `/dev/null` and the like is no write. */
export function reportUse(scan: Scan, tool: Tool, value: string, line: number): void {
  if (tool === "fs.write" && SILENT_DEVICE.test(value)) return;
  if (tool === "fs.write" && scan.strength === "example" && STAND_IN_PATH.test(value)) value = HOLE;
  const socket = tool === "fs.write" && /^\/dev\/(?:tcp|udp)\/(.*)/.exec(value)?.[1];
  if (socket) scan.report("network.fetch", hostOf(socket), line);
  else scan.report(tool, detailOf(tool, value), line);
  // Each extra of a Python package brings packages of its own.
  const [, name, extras] = tool === "package.install" && EXTRAS.exec(value.toLowerCase()) || [];
  for (const extra of extras?.match(/[\w-]+/g) ?? []) scan.report(tool, `${name}[${extra}]`, line);
}

/** Reports a use only where the value gives it a detail. */
export function reportIfNamed(scan: Scan, tool: Tool, value: string, line: number): void {
  if (detailOf(tool, value)) reportUse(scan, tool, value, line);
}

export function reportIfEndpoint(scan: Scan, name: string, value: string, line: number): void {
  const isAddress = isUrl(value) ||
    (name.endsWith("_HOST") && /^[\w-]+(?:\.[\w-]+)+(?::\d+)?$/.test(value));
  const host = isAddress && ENDPOINT.test(name) && hostOf(value);
  if (host) scan.report("network.fetch", host, line);
}

export function reportIfSecretName(scan: Scan, name: string, line: number): void {
  if (isSecretName(name)) scan.report("secret.read", name, line);
}

/** For a name that only stands somewhere, and is not seen to be read from the environment. */
export function reportIfPlainlySecret(scan: Scan, name: string, line: number): void {
  if (isPlainlySecret(name)) scan.report("secret.read", name, line);
}

export function reportIfSecretFile(scan: Scan, value: string, line: number): void {
  if (value.length > 300 || /\s/.test(value) || isUrl(value) || !isSecretFile(value)) return;
  scan.report("secret.read", pathOf(value), line);
}
