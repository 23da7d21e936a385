// Which files in a folder are skills, subagents, commands and memory.

import { attempt, type WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, dirname, join, resolve } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import { hasFrontmatter } from "./frontmatter.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import { type Entry, walk } from "./walk.ts";

/** A `skill` stands for its whole folder. A `subagent` has every tool unless it lists some. */
export type Role = "skill" | "subagent" | "other";

/** What the folders above say about the Markdown files in one. */
type Area = "agents" | "commands" | "skill" | "none";

export interface Found {
  /** Relative to the folder searched. */
  path: string;
  role: Role | WaybillError;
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
  return area === "agents" && name !== "MEMORY.md" && isSubagent(files, path)
    ? "subagent"
    : "other";
}

function isSubagent(files: Files, path: string): boolean {
  return hasFrontmatter(readText(files, path, MAX_TEXT_SIZE));
}

/** Everything to be judged below a folder, and every place that could not be searched, in order. */
export function discover(files: Files, root: string): Found[] {
  const found: Found[] = [];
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
        if (entry.kind !== "symlink" && !/\.md$/i.test(entry.name)) continue;
        const role = classify(entry, area);
        if (role) found.push({ path: entry.path, role });
      }
      return area;
    },
    failed: (path, error) => void found.push({ path, role: error }),
  });
  return found.sort((a, b) => byCodePoint(a.path, b.path));
}
