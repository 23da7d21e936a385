// Which of the hosts' places each file of a folder lies in, given the plugins and skills around it.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { basename, dirname, join, resolve } from "../../core/paths.ts";
import { readBytes, readText } from "../../core/read.ts";
import { decodeAny } from "../../core/text.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import { Declarations } from "./declarations.ts";
import { marketplace } from "./hosts/plugins.ts";
import { readDeclarations } from "./hosts/shared.ts";
import { type Place, placesOf } from "./places.ts";

/** What lies in a host's folder and gives an agent nothing: notes, pictures, tests, logs. */
const INERT_FILES = [
  /(?:^|\/)(?:readme|licen[cs]e|notice|changelog|install|contributing)(?:(?:[._-][\w-]+)?\.(?:md|txt))?$/i,
  /(?:^|\/)(?:\.git(?:ignore|keep|attributes)|\.DS_Store|package-lock\.json|tsconfig\.json)$/,
  /\.(?:png|jpe?g|gif|svg|webp|ico|log|lockb?)$/i,
  /(?:^|\/)\.?(?:waybill\.(?:json|lock)|evolveguard-\w+\.json)(?:\.waybill-tmp)?$/,
  /(?:^|\/)(?:tests?\/|test[_-][^/]*$)|[._-](?:test|spec)\.\w+$/,
  /(?:^|\/)\.claude\/worktrees\//,
];

interface Located {
  path: string;
  place: Place;
  /** The folder that the place's glob starts in. */
  folder: string;
}

/** The nearest of some folders that holds a path. */
export function enclosing(
  path: string,
  folders: { has(folder: string): boolean },
): string | undefined {
  for (let folder = dirname(path);; folder = dirname(folder)) {
    if (folders.has(folder)) return folder;
    if (folder === ".") return undefined;
  }
}

/** What a manifest says, and then what it says for each plugin. Its unit reports it if broken. */
export function readManifest(
  files: Files,
  root: string,
  { path, place, folder }: Located,
): Declarations[] {
  const { as } = place;
  if (!place.namesSkills || typeof as !== "function") return [];
  const declared = attempt(() => {
    const text = readText(files, join(root, path), MAX_TEXT_SIZE);
    return readDeclarations(text, as, new Declarations(path, path, folder));
  });
  return declared instanceof WaybillError ? [] : declared.withParts;
}

/** Whether a file lies where it shows no folder to be a plugin or a project. */
export function isStray({ lies }: Place): boolean {
  return lies === "anywhere" || lies === "astray";
}

/** The place that each file lies in, for those that lie in one. */
export function locate(
  files: Files,
  root: string,
  paths: readonly string[],
  skillFolders: Set<string>,
): Located[] {
  // A host's own folder, such as `.claude`, may be the one that is searched.
  const rootName = basename(resolve(files.cwd(), root));
  const above = rootName.startsWith(".") ? rootName : ".";
  const candidates = paths.map((path) => {
    const skill = enclosing(path, skillFolders);
    return placesOf(join(above, path))
      .map(({ place, folder }) => ({
        path,
        place,
        folder: above === "." ? folder : folder.slice(above.length + 1) || ".",
      }))
      .filter((each) => skill === undefined || countsInSkill(each, skill));
  });
  const holds = ({ path, place }: Located): boolean => {
    if (place.as === "unknown") return !INERT_FILES.some((inert) => inert.test(join(above, path)));
    if (typeof place.as === "object" && basename(path) === "README.md") return false;
    if (!place.holds) return true;
    // One that cannot be opened counts, so that the failure is reported. A huge stray file is data.
    const bytes = attempt(() => readBytes(files, join(root, path), MAX_TEXT_SIZE));
    return bytes instanceof WaybillError
      ? bytes.code !== "limit-exceeded" || !isStray(place)
      : place.holds.test(decodeAny(bytes));
  };
  const manifests = candidates.flatMap(([first]) =>
    first?.place.lies === "manifest" && holds(first) ? first : []
  );
  const plugins = new Set(manifests.map(({ folder }) => folder));
  // A plugin that a marketplace offers needs no manifest.
  const offered = new Set(
    candidates.flatMap(([first]) =>
      first?.place.as === marketplace ? readManifest(files, root, first).slice(1) : []
    ).map(({ home }) => home),
  );
  const counts = (each: Located): boolean => {
    const { lies } = each.place, plugin = enclosing(each.path, plugins);
    if (lies === "in a plugin" && !plugins.has(each.folder) && !offered.has(each.folder)) {
      return false;
    }
    return (lies !== "astray" || plugin === undefined || plugin === each.folder) && holds(each);
  };
  return candidates.flatMap((places) => places.find(counts) ?? []);
}

/** What lies below a skill is its example or template, and is scanned with it. */
function countsInSkill({ place, folder }: Located, skill: string): boolean {
  if (isStray(place)) return false;
  return skill === "." || (folder === skill && place.as !== "unknown");
}
