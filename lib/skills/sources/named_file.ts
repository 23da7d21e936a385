// A file that is named by itself is read as what it is, or refused.

import { quote, WaybillError } from "../../core/errors.ts";
import { basename, dirname, join, relative, resolve } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import type { Source } from "./bundle.ts";
import { roleOf } from "./discover.ts";
import type { Role } from "./frontmatter/host_keys.ts";
import type { Gathered } from "./gathered.ts";
import { page } from "./hosts/pages.ts";
import { BY_CONTENT, type Place, placesOf } from "./places.ts";
import { gatherSkill } from "./skill.ts";
import { gatherUnit } from "./unit.ts";
import { classifyFile } from "../scan/file_classes.ts";

/** The kinds of file that hold settings. Reading one as Markdown would find nothing. */
const STRUCTURED = /\.(?:jsonc?|json5|toml|rules|ya?ml)$/i;
/** What marks the top of a plugin or of a project. */
const TOP_MARKS = [
  ".claude-plugin",
  ".codex-plugin",
  ".cursor-plugin",
  "gemini-extension.json",
  ".git",
];

export function gatherNamedFile(source: Source, path: string, role?: Role): Gathered {
  const absolute = resolve(source.cwd(), path), folder = dirname(absolute);
  const placed = role ? undefined : placeOf(source, path, absolute);
  const top = placed?.folder ?? topAbove(source, folder), reach = { boundary: top, top };
  if (!placed) return gatherSkill(source, path, role ?? roleOf(source, path), reach);
  const file = basename(path);
  const unit = {
    folder: ".",
    files: [{ path: file, place: placed.place }],
    dangling: [],
    skills: [],
  };
  const around = {
    root: dirname(path),
    reach,
    home: relative(folder, top),
    isInSkill: () => false,
  };
  const gathered = gatherUnit(source, unit, around), [failure] = gathered.failures;
  if (failure) throw new WaybillError(failure.error.code, failure.error.message, failure.error);
  return { ...gathered, name: file, scan: () => ({ ...gathered.scan(), name: file }) };
}

/** How to read a file of configuration, and the folder of its unit. Markdown has none. */
function placeOf(
  source: Source,
  path: string,
  absolute: string,
): { place: Place; folder?: string } | undefined {
  const isStructured = STRUCTURED.test(path);
  const language = classifyFile(basename(path), new Uint8Array(), false);
  if (!isStructured && (language === undefined || language === "markdown")) return undefined;
  const text = readText(source, path, MAX_TEXT_SIZE);
  const fitting = placesOf(absolute).filter(({ place }) =>
    typeof place.as === "function" && place.as !== page
  );
  const known = fitting.find(({ place }) => place.holds?.test(text) ?? true);
  if (known) {
    return { place: known.place, folder: known.place.lies === "astray" ? undefined : known.folder };
  }
  const as = isStructured &&
    (BY_CONTENT.find(([holds]) => holds.test(text))?.[1] ?? fitting[0]?.place.as);
  if (as) return { place: { at: path, as } };
  throw new WaybillError(
    "unsupported",
    `Cannot read ${quote(path)}: it is neither Markdown nor a known host's configuration`,
    {
      remedy: "Name the skill, the plugin or the project that it belongs to",
    },
  );
}

/** The plugin or project that holds a folder. Without one, the folder stands alone. */
function topAbove(source: Source, folder: string): string {
  for (let at = folder; at !== "/"; at = dirname(at)) {
    if (basename(at) === ".claude") return dirname(at);
    if (TOP_MARKS.some((mark) => source.lstat(join(at, mark)))) return at;
  }
  return folder;
}
