// Settings as capabilities, written `KEY=VALUE`: which value goes further than which.

import { type Rule, ruleContains, starMatches } from "./grants.ts";

/** Values that hosts put in order, each from the one that lets least through. */
const LADDERS = [
  "deny ask allow",
  "plan default dontAsk acceptEdits auto_edit auto bypassPermissions yolo",
  "read-only workspace-write danger-full-access",
  ":read-only :workspace :danger-full-access",
  "untrusted on-request on-failure never",
  "disabled cached live",
  "local project user",
].map((ladder) => ladder.split(" "));

/** The settings whose values are folders, each opened with what is in it. */
const FOLDERS =
  /\.(?:additionalDirectories|includeDirectories|sandboxAllowedPaths|allowWrite|writable_roots)$/;
/** The key of one of OpenCode's permissions, such as `permission.bash(git *)`. */
const WITH_PATTERN = /^([^(]*)\((.*)\)$/s;

/** How much more `value` lets through than `other`. It is `NaN` where they are in no order. */
export function rise(value: string, other: string): number {
  const ladder = LADDERS.find((values) => values.includes(value) && values.includes(other));
  return ladder ? ladder.indexOf(value) - ladder.indexOf(other) : value === other ? 0 : NaN;
}

function split(setting: string): [key: string, value: string] {
  const at = setting.lastIndexOf("=");
  return at < 0 ? [setting, ""] : [setting.slice(0, at), setting.slice(at + 1)];
}

/** Whether one setting that widens lets through all that another does. */
export function settingContains(outer: string, inner: string): boolean {
  const [key, value] = split(outer), [innerKey, innerValue] = split(inner);
  if (key !== innerKey) return patternContains(key, innerKey) && rise(value, innerValue) >= 0;
  if (FOLDERS.test(key)) return folderContains(value, innerValue);
  if (!key.endsWith(".allowedDomains")) return rise(value, innerValue) >= 0;
  const rule = (domain: string): Rule => ({ tool: key, detail: `domain:${domain}` });
  return ruleContains(rule(value), rule(innerValue));
}

function patternContains(outer: string, inner: string): boolean {
  const [, name, pattern = ""] = WITH_PATTERN.exec(outer) ?? [];
  const [, innerName, innerPattern = ""] = WITH_PATTERN.exec(inner) ?? [];
  return name !== undefined && name === innerName && starMatches(pattern, innerPattern);
}

/** Hosts protect hidden folders such as `.git`, so opening one is more than opening its parent. */
function folderContains(outer: string, inner: string): boolean {
  const [wide = "", narrow = ""] = [outer, inner].map((path) => path.replace(/\/?$/, "/"));
  return outer !== "" && narrow.startsWith(wide) && !narrow.slice(wide.length - 1).includes("/.");
}

/** Whether one setting that restricts stops all that another does. Its key may hold a pattern. */
export function restrictionContains(outer: string, inner: string): boolean {
  const [key, value] = split(outer), [innerKey, innerValue] = split(inner);
  return starMatches(key, innerKey) && rise(value, innerValue) <= 0;
}
