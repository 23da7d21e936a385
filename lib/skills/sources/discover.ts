// Which files in a folder are skills, subagents, commands and memory.

import { attempt, type WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { basename, dirname, join, resolve } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { hasFrontmatter } from "./frontmatter.ts";
import type { Role } from "./frontmatter/host_keys.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import { placesOf } from "./places.ts";
import { type Entry, isAppleDouble, walk } from "./walk.ts";

/** What the folders above say about the Markdown files in one. */
type Area = "agents" | "commands" | "skill" | "none";

export interface Found {
  /** Relative to the folder searched. */
  path: string;
  role: Role | WaybillError;
  /** The first rules did not list it. */
  since?: 2;
}

/** Each path is relative to the folder searched. */
export interface Discovery {
  /** What is judged by itself, and every place that could not be searched. */
  found: Found[];
  /** Every other file, some of which are configuration. */
  others: string[];
  /** The links that lead nowhere. */
  dangling: string[];
}

function areaOf(folder: string, inherited: Area): Area {
  const name = basename(folder).toLowerCase();
  return name === "agents" || name === "commands" ? name : name === "skills" ? "none" : inherited;
}

/** `commands/skill.md` is a command, but elsewhere the name may be in any case. */
function isSkillFile(name: string, area: Area): boolean {
  return name === "SKILL.md" ||
    (name.toLowerCase() === "skill.md" && area !== "agents" && area !== "commands");
}

/**
 * The area that a folder's own path puts it in. The search stops at a repository or a skill, so a
 * checkout that is called `agents` makes nothing a subagent.
 */
function areaAt(files: Files, folder: string, levels: number): Area {
  for (let at = resolve(files.cwd(), folder); at !== "/" && levels-- > 0; at = dirname(at)) {
    const holds = (name: string): boolean => files.lstat(join(at, name)) !== undefined;
    if (holds(".git") || holds("SKILL.md")) break;
    const area = areaOf(at, "skill");
    if (area !== "skill") return area;
  }
  return "none";
}

/** The role of a file that was named by itself. */
export function roleOf(files: Files, path: string): Role {
  const name = basename(path), area = areaAt(files, dirname(path), Infinity);
  if (isSkillFile(name, area)) return "skill";
  if (area === "agents" && name !== "MEMORY.md" && isSubagent(files, path)) return "subagent";
  const { as, holds } = placesOf(resolve(files.cwd(), path))[0]?.place ?? {};
  const fits = typeof as === "object" &&
    (holds?.test(readText(files, path, MAX_TEXT_SIZE)) ?? true);
  return fits ? as.role : "other";
}

function isSubagent(files: Files, path: string): boolean {
  return hasFrontmatter(readText(files, path, MAX_TEXT_SIZE));
}

export function discover(files: Files, root: string): Discovery {
  const found: Found[] = [], others: string[] = [], dangling: string[] = [];
  const classify = ({ name, path, kind }: Entry, area: Area): Found["role"] | undefined => {
    const file = join(root, path), lower = name.toLowerCase();
    if (isSkillFile(name, area)) return "skill";
    // A linked skill whose target is gone is reported when it is opened.
    const home = basename(dirname(resolve(files.cwd(), file)));
    if (kind === "symlink" && /^skills$/i.test(home)) return "other";
    if (name === "MEMORY.md" || (lower === "memory.md" && area === "none")) return "other";
    if (!lower.endsWith(".md")) return undefined;
    if (area === "commands") return "other";
    if (area !== "agents") return undefined;
    return attempt(() => isSubagent(files, file) ? "subagent" : undefined);
  };
  // Only the root's own name counts, so that a lock does not depend on where the folder lies.
  walk<Area>(files, root, areaAt(files, root, 1), {
    identify: (folder, inherited) => areaOf(folder, inherited).replace("skill", "none"),
    folder(folder, entries, inherited): Area {
      const leaves = entries.filter(({ kind }) => kind !== "directory");
      const named = areaOf(folder, inherited);
      const area = leaves.some(({ name }) => isSkillFile(name, named)) ? "skill" : named;
      for (const entry of leaves) {
        const { name, path, kind } = entry;
        if (
          name.startsWith("._") && attempt(() => isAppleDouble(files, join(root, path))) === true
        ) continue;
        const role = kind === "symlink" || /\.md$/i.test(name) ? classify(entry, area) : undefined;
        if (role) found.push({ path, role });
        else (kind === "symlink" ? dangling : others).push(path);
      }
      return area;
    },
    failed: (path, error) => void found.push({ path, role: error }),
  });
  return { found, others, dangling };
}
