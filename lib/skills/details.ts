// From a value in code to the detail that names it. Values are strings in which each part that
// is only known at run time is a HOLE, so that renaming a variable changes no detail.

import { normalize } from "../core/paths.ts";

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
/** What a reader is meant to replace. A name with a dot can be registered, so it is never one. */
const STAND_IN_HOST = /^your[-_][\w-]*$/;
/** Hosts on which anyone may publish, with how many parts of a path say who did. */
const SHARED_HOSTS: ReadonlyMap<string, number> = new Map(Object.entries({
  "github.com": 2,
  "raw.githubusercontent.com": 2,
  "gist.github.com": 1,
  "gist.githubusercontent.com": 1,
  "gitlab.com": 2,
  "bitbucket.org": 2,
  "codeberg.org": 2,
  "storage.googleapis.com": 1,
  "s3.amazonaws.com": 1,
}));
const STAND_IN_OWNER =
  /^(?:\*|\.+|owner|org|user(?:name)?|you|example|acme|(?:your|my)[-_]?(?:org|user|name|company)\w*)$/;
/** A release or a commit, as one part of a path. */
const REVISION = /(?<![a-z\d])(?:v?\d+(?:\.\d+)+|v\d+|[\da-f]{40})(?![a-z\d])/g;
const DEFAULT_BRANCH = /(?<=\/)(?:refs\/heads\/)?(?:main|master|head|latest)(?=\/)/g;
/** What follows a package's name where it allows one version or tag only. */
const EXACT_VERSION =
  /[\w\]](?:\s*={1,3}\s*|[@#]|\s+)(?:v?\d[\w.+-]*(?<!\.x)|[\da-f]{7,}|\ue000)(?:$|[\s;#])|\w:(?!latest$)[\w.\ue000-]+$/;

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

/** A URL's path, in lower case, without its query. */
function pathInUrl(value: string): string {
  const path = /^(?:[a-z+]+:\/\/[^/]*\/|[^/:]*[/:](?!\/))([^?#\s]*)/i.exec(value.trim())?.[1] ?? "";
  return starred(withHoles(path)).toLowerCase();
}

/** On a shared host, whose files a URL leads to: `github.com/owner/repository`. */
export function repositoryOf(value: string): string | undefined {
  const host = hostOf(value) ?? "", count = SHARED_HOSTS.get(host);
  const parts = count ? pathInUrl(value).split("/", count).filter(Boolean) : [];
  if (parts.length !== count || STAND_IN_OWNER.test(parts[0] ?? "")) return undefined;
  const name = [host, ...parts].join("/").replace(/(?:\.git)?(?:@.*)?$/, "");
  return /^[\w./*-]{1,300}$/.test(name) ? name : undefined;
}

/** A download that is run: its host and path, in which any release or default branch is a `*`. */
export function downloadOf(url: string): { name: string; isPinned: boolean } {
  const path = `/${pathInUrl(url).slice(0, 300)}`, unpinned = path.replace(REVISION, "*");
  const name = (hostOf(url) ?? "*") + unpinned.replace(DEFAULT_BRANCH, "*").replace(/\/$/, "");
  return { name, isPinned: unpinned !== path };
}

/** Whether a requirement, an image or an action names one version: `a@1.2`, `a==1.2`, `a:jazzy`. */
export function isPinned(requirement: string): boolean {
  return EXACT_VERSION.test(requirement.slice(0, MAX_PART_LENGTH));
}

/** A path with at least one literal name in it. */
export function pathOf(value: string): string | undefined {
  const path = starred(
    normalize(withHoles(value).replace(/^(?:\/?path\/to|\.\.\.)\//, `${HOLE}/`)),
  );
  const isNamed = /[\p{L}\d]/u.test(path) || path === "/" || path === "~" || path === "/*";
  return isNamed && path.length <= 300 && !/[\n<>|]/.test(path)
    ? path.replace(/^(?:\*\/)+/, "*/").replace(/(?:\/\*)+$/, "/*")
    : undefined;
}

/** A package without its version or extras. A URL stands for itself. */
export function packageOf(value: string): string | undefined {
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
export function topicOf(value: string): string | undefined {
  const name = starred(withHoles(value));
  if (!/^[\w/~*.-]{1,300}$/.test(name) || !/[A-Za-z]/.test(name)) return undefined;
  return /^[/~*]/.test(name) ? name : `/${name}`;
}

export function secretOf(value: string): string | undefined {
  return /[A-Za-z]/.test(value) && value.length <= 200 ? starred(value) : undefined;
}
