// The fields that all record versions store alike, and their checks.

import { quote } from "../../core/errors.ts";
import type { Field } from "../../core/json.ts";
import { isPlainRelative } from "../../core/paths.ts";
import { type Entry, type Environment, LINK_ENDS } from "../snapshot/model.ts";
import { STANDARD_VARIABLES } from "../snapshot/environment.ts";
import type { Scope } from "../snapshot/scope.ts";

export function isRelativePath(path: string): boolean {
  return path === "." || isPlainRelative(path);
}

export function refuseOtherKeys(field: Field, allowed: readonly string[]): void {
  for (const key in field.object()) {
    if (!allowed.includes(key)) throw field.invalid(`has the unknown key ${quote(key)}`);
  }
}

/** Decodes the entry at a path, which must be one that the scope can hold. */
type EntryDecoder = (path: string, field: Field, stamp: string | undefined) => Entry;

/** @param storageKeys Keys that the format keeps beside those of the entry. */
export function entryDecoder(scope: Scope, storageKeys: readonly string[]): EntryDecoder {
  const isWatched = watchedTest(scope);
  const keys = (...own: string[]): string[] => ["kind", ...own, ...storageKeys];
  const allowed = {
    directory: keys("mode"),
    file: keys("mode", "sha256"),
    fileLink: keys("mode", "sha256", "target"),
    directoryLink: keys("mode", "target", "leads_to"),
    bareLink: keys("target", "leads_to"),
  };
  return (path, field, stamp) => {
    const kind = field.get("kind").oneOf(KINDS);
    if (!isRelativePath(path)) throw field.invalid("has a path that is not plain and relative");
    if (!isWatched(path, kind)) throw field.invalid("lies outside the watched paths");
    const mode = (): number => field.get("mode").integer(0, 0o7777);
    if (kind === "directory") {
      refuseOtherKeys(field, allowed.directory);
      return { path, kind, mode: mode() };
    }
    const target = kind === "symlink" ? field.get("target").string() : undefined;
    const leadsTo = kind === "symlink" && scope.links === "record"
      ? field.get("leads_to").optional()?.oneOf(LINK_ENDS)
      : undefined;
    if (leadsTo) {
      const toDirectory = leadsTo === "directory";
      refuseOtherKeys(field, toDirectory ? allowed.directoryLink : allowed.bareLink);
      return { path, kind, mode: toDirectory ? mode() : undefined, target, leadsTo };
    }
    refuseOtherKeys(field, kind === "file" ? allowed.file : allowed.fileLink);
    return { path, kind, mode: mode(), sha256: field.get("sha256").sha256(), target, stamp };
  };
}

const KINDS = ["file", "directory", "symlink"] as const;

/** An entry lies under a watched path, or is a recorded link on the way to one. */
function watchedTest(scope: Scope): (path: string, kind: Entry["kind"]) => boolean {
  const roots = new Set([...scope.watch, ...scope.watchIfPresent]);
  return (path, kind) => {
    if (roots.has(".")) return true;
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
      if (roots.has(path.slice(0, end))) return true;
    }
    return roots.has(path) || (kind === "symlink" && scope.links === "record" &&
      scope.watch.some((root) => root.startsWith(`${path}/`)));
  };
}

export function decodeEnvironment(field: Field, scope: Scope): Environment {
  if (!scope.seesEnvironment) return new Map();
  if (scope.env.length + scope.envFiles.length === 0) refuseOtherKeys(field, STANDARD_VARIABLES);
  const missing = STANDARD_VARIABLES.find((name) => field.get(name).value === undefined);
  if (missing) throw field.get(missing).invalid("is missing");
  return new Map(
    field.members().map(([name, value]) => [name, value.optional()?.string() ?? null]),
  );
}

/** JSON text in ASCII alone, indented by two and set `depth` levels in. */
export function asciiJson(value: unknown, depth = 0): string {
  const text = JSON.stringify(value, null, 2).replace(
    /[\x7f-\uffff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return depth === 0 ? text : text.replaceAll("\n", `\n${"  ".repeat(depth)}`);
}
