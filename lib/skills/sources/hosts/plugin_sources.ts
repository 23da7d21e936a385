// Where a plugin comes from: a repository, a package, an archive or a command.

import { isWithin, join, normalize } from "../../../core/paths.ts";
import type { TreeField } from "../../../core/tree_field.ts";
import { PLUGIN_SOURCE } from "../../capability.ts";
import { hostOf, isUrl } from "../../details.ts";
import { type Declarations, spellingOf } from "../declarations.ts";
import { inert, keys, type Reader } from "../readers.ts";

const otherKeys = keys({
  "source repo url package registry path sha sha256 commit ref version command": inert,
});
const PLACE_KEYS = ["repo", "url", "package", "command"];

/** One spelling for a repository, however it is reached: `github.com/owner/name`. */
function addressOf(url: string): string {
  const path = url.replace(/^[a-z+]+:\/\/[^/]*|^[^/:]+:/, "").replace(/[?#].*/s, "");
  const address = `${hostOf(url) ?? "*"}/${path.replace(/^\/|(?:\.git)?\/?$/g, "")}`;
  return address.startsWith("github.com/") ? address.toLowerCase() : address;
}

function isRemote(place: string): boolean {
  return isUrl(place) || /^[\w.-]+@[\w.-]+:/.test(place);
}

function textUnder(field: TreeField, ...keys: string[]): string | undefined {
  return keys.map((key) => field.get(key)?.scalar().value).find(Boolean);
}

/** The folder that a source names, where that lies inside the marketplace. */
export function localFolderOf(source: TreeField): string | undefined {
  if (source.get("repo") || source.get("package")) return undefined;
  const url = textUnder(source, "url");
  const place = source.node.kind === "scalar" ? source.node.text : url ?? textUnder(source, "path");
  const isLocal = place !== undefined && !isRemote(place) && (!url || url.startsWith("."));
  return isLocal && isWithin(".", normalize(place)) ? normalize(place) : undefined;
}

/**
 * States an outside source. What follows `@` may change without making it another source.
 *
 * @param version What picks one state of it. Only `isFixed` keeps that state from moving.
 */
function stateSource(
  source: { name: string; version?: string; isFixed?: boolean; line: number },
  into: Declarations,
): void {
  const { name, version, isFixed, line } = source;
  const detail = version ? `${name} @ ${version}` : name;
  into.grant({ tool: PLUGIN_SOURCE, detail, line, pinned: isFixed || undefined });
}

/** A package of npm's, as `name` or `name@version`. */
export function statePackage(
  spec: string,
  line: number,
  into: Declarations,
  registry?: string,
): void {
  // An address or an alias in place of the version is another source.
  const [, name = spec, version] = /^(@?[^@]+)@([^:/]+)$/.exec(spec) ?? [];
  const isFixed = /^\d+\.\d+\.\d+/.test(version ?? "");
  stateSource(
    { name: `${registry ? hostOf(registry) : "npm"}:${name}`, version, isFixed, line },
    into,
  );
}

/** The `source` of a marketplace's entry, or of a marketplace. */
export const pluginSource: Reader = (field, into, key) => {
  const { node } = field, { line } = node, text = (...keys: string[]) => textUnder(field, ...keys);
  if (node.kind === "map") otherKeys(field.renamed(key), into, key);
  // Where several keys name a place, which one a host takes depends on the host.
  if (PLACE_KEYS.filter((key) => field.get(key)).length > 1) into.leaveUnread(field);
  // People install by name, so a name that moves to another known source gives them other code.
  const standsFor = (value: string): void =>
    void into.qualifiers.push({ key: field.key, value, line });
  const command = field.get("command"), npmPackage = text("package");
  if (command) {
    standsFor(spellingOf(command.node));
    return into.launches.addCommand("source", command);
  }
  if (npmPackage) {
    standsFor(`${text("registry") ?? "npm"}:${npmPackage}`);
    const spec = [npmPackage, text("version") ?? []].flat().join("@");
    return statePackage(spec, line, into, text("registry"));
  }
  const folder = localFolderOf(field);
  if (folder !== undefined) return standsFor(folder);
  const remote = text("repo", "url"), place = remote ?? text("path") ?? field.scalar().value;
  const url = remote && !isRemote(remote) ? `https://github.com/${remote}` : place;
  // Another folder of a known repository is another plugin.
  const name = isRemote(url)
    ? join(addressOf(url), normalize(remote && text("path") || "."))
    : place;
  standsFor(name);
  const digest = text("sha", "sha256");
  stateSource({ name, version: digest ?? text("ref"), isFixed: digest !== undefined, line }, into);
};
