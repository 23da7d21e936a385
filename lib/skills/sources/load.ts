// Reads one skill, or a folder of them, into surfaces.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import { malformed } from "../../core/json.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import type { Capability } from "../capability.ts";
import { basicSurface } from "../evolveguard/basic.ts";
import { Bundle, type Source } from "./bundle.ts";
import { deepSurface } from "./surface.ts";
import { discover, type Role, roleOf } from "./discover.ts";
import { parseDocument } from "./frontmatter.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import { excerptOf } from "../scan/redact.ts";
import type { BasicEntry, DeepSurface, SkillFailure, SkillFinding } from "../types.ts";

export interface Skill {
  name: string;
  basic: BasicEntry[];
  /** The basic surface with true line numbers and source lines, as a report shows it. */
  locatedBasic: Capability[];
  deep: DeepSurface;
  findings: SkillFinding[];
}

export interface Folder {
  root: string;
  /** Each `path`, here and in `failures`, is relative to `root`. */
  skills: (Skill & { path: string })[];
  failures: SkillFailure[];
}

/** Whether a path that must exist is a folder. */
export function isFolder(source: Source, path: string): boolean {
  const info = source.stat(path);
  if (info) return info.kind === "directory";
  throw new WaybillError("not-found", `Cannot read ${quote(path)}: it does not exist`, {
    remedy: "Name a SKILL.md, a subagent, a command, a MEMORY.md or a folder of them",
  });
}

export function loadSkill(source: Source, path: string, role: Role = roleOf(source, path)): Skill {
  const text = readText(source, path, MAX_TEXT_SIZE), file = basename(path);
  if (!text.trim()) {
    throw malformed({ path, line: 1, remedy: "Restore its text, or remove it" }, "it is empty");
  }
  const document = parseDocument(text, path), bundle = new Bundle(source, dirname(path), file);
  const hooks = document.frontmatter.hookScripts.map((hook) => bundle.addHook(hook));
  if (role === "skill") bundle.addFolder();
  const basic = basicSurface(document, hooks);
  const deep = deepSurface({ path, role, text, document, bundled: [...bundle.files.values()] });

  const locate = (entry: BasicEntry): Capability => {
    const evidence = entry.evidence?.map((place) =>
      place.file === "(body)" ? { file, line: place.line + document.bodyLine - 1 } : place
    );
    if (!evidence?.[0]) {
      const twin = deep.capabilities.find(({ tool, detail }) => tool === entry.tool && !detail);
      return { strength: "grant", evidence: [], ...twin, ...entry };
    }
    const [first] = evidence, hook = hooks.find((hook) => hook.file === first.file);
    const excerpt = excerptOf((hook?.text ?? text).split("\n")[first.line - 1] ?? "");
    return { ...entry, strength: hook ? "script" : "prose", evidence, excerpt };
  };
  return {
    name: document.frontmatter.name || file.replace(/(?<=.)\.[^.]*$/, ""),
    basic,
    locatedBasic: basic.map(locate),
    deep,
    findings: [
      ...document.notes.map((note) => ({ code: "loose-yaml", message: `${file}, ${note}` })),
      ...bundle.findings,
    ],
  };
}

/** Reads all that is below a folder. A skill that cannot be read does not hide the others. */
export function loadFolder(source: Source, root: string): Folder {
  const folder: Folder = { root, skills: [], failures: [] }, found = discover(source, root);
  for (const [index, { path, role }] of found.entries()) {
    source.progress(() => `Scanning skill ${index + 1} of ${found.length}`);
    const skill = role instanceof WaybillError
      ? role
      : attempt(() => loadSkill(source, join(root, path), role));
    if (skill instanceof WaybillError) folder.failures.push({ path, error: skill.toJSON() });
    else folder.skills.push({ ...skill, path });
  }
  return folder;
}

/** What could not be read, under the paths that a user would type. */
export function failuresIn({ root, failures }: Folder): SkillFailure[] {
  return failures.map(({ path, error }) => ({ path: join(root, path), error }));
}

/** Finding nothing is never a pass. */
export function requireSome(folder: Folder): Folder {
  if (folder.skills.length + folder.failures.length > 0) return folder;
  throw new WaybillError("not-found", `Found no skill below ${quote(folder.root)}`, {
    remedy: "Name a folder that holds a SKILL.md, a MEMORY.md, or Markdown in agents/ or commands/",
  });
}
