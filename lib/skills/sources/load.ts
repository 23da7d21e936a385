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
import type { BasicEntry, SkillFailure } from "../types.ts";
import type { Gathered, Skill } from "./gathered.ts";
import { byCodePoint } from "../../core/order.ts";

export type { Gathered, Skill };

/** A skill or a unit that was found, and not yet read. */
export interface Listed {
  kind: "skill" | "unit";
  /** A skill's own file, or a unit's folder. */
  path: string;
  /** The rules that first listed it. A lock that is older cannot hold it. */
  since: 1 | 2;
  gather(): Gathered;
}

/** Each `path`, here and in a {@linkcode Folder}, is relative to `root`. */
export interface Listing {
  root: string;
  subjects: Listed[];
  failures: SkillFailure[];
}

export interface Folder {
  root: string;
  skills: (Skill & Pick<Listed, "path" | "since">)[];
  /** One for each plugin, and for each project's own configuration. */
  config: Folder["skills"];
  failures: SkillFailure[];
}

export interface FolderOptions {
  /** Paths to leave out, as the lines of a `.gitignore` in the folder. */
  exclude?: readonly string[];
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
  return gatherSkill(source, path, role).scan();
}

function gatherSkill(source: Source, path: string, role: Role): Gathered {
  const text = readText(source, path, MAX_TEXT_SIZE), file = basename(path);
  if (!text.trim()) {
    throw malformed({ path, line: 1, remedy: "Restore its text, or remove it" }, "it is empty");
  }
  const document = parseDocument(text, path), bundle = new Bundle(source, dirname(path), file);
  const hooks = document.frontmatter.hookScripts.map((hook) => bundle.addHook(hook));
  if (role === "skill") bundle.addFolder();
  const bundled = [...bundle.files.values()];
  const contents = {
    name: document.frontmatter.name || file.replace(/(?<=.)\.[^.]*$/, ""),
    texts: new Map([[file, text], ...bundled.map(({ file, text }) => [file, text] as const)]),
    digests: new Map(
      bundled.flatMap(({ file, text, sha256 }) => !text && sha256 ? [[file, sha256]] : []),
    ),
    findings: [
      ...document.notes.map((note) => ({ code: "loose-yaml", message: `${file}, ${note}` })),
      ...bundle.findings,
    ],
    failures: [],
  };
  const scan = (): Skill => {
    const basic = basicSurface(document, hooks);
    const deep = deepSurface({ path, role, text, document, bundled });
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
    return { ...contents, basic, locatedBasic: basic.map(locate), deep };
  };
  return { ...contents, scan };
}

/** Finds all that is below a folder, in order of path, and scans nothing. */
export function listFolder(source: Source, root: string, _options: FolderOptions = {}): Listing {
  const listing: Listing = { root, subjects: [], failures: [] };
  for (const { path, role } of discover(source, root)) {
    if (role instanceof WaybillError) listing.failures.push({ path, error: role.toJSON() });
    else {
      const gather = (): Gathered => gatherSkill(source, join(root, path), role);
      listing.subjects.push({ kind: "skill", path, since: 1, gather });
    }
  }
  return listing;
}

/** Reads all that is below a folder. What cannot be read does not hide the rest. */
export function loadFolder(source: Source, root: string, options?: FolderOptions): Folder {
  const { subjects, failures } = listFolder(source, root, options);
  const folder: Folder = { root, skills: [], config: [], failures };
  for (const [index, { kind, path, since, gather }] of subjects.entries()) {
    source.progress(() => `Scanning ${index + 1} of ${subjects.length}`);
    const loaded = attempt(() => gather().scan());
    if (loaded instanceof WaybillError) failures.push({ path, error: loaded.toJSON() });
    else {
      folder[kind === "skill" ? "skills" : "config"].push({ ...loaded, path, since });
      failures.push(...loaded.failures);
    }
  }
  failures.sort((a, b) => byCodePoint(a.path, b.path));
  return folder;
}

/** What could not be read, under the paths that a user would type. */
export function failuresIn({ root, failures }: Folder): SkillFailure[] {
  return failures.map(({ path, error }) => ({ path: join(root, path), error }));
}

/** Finding nothing is never a pass. */
export function requireSome(folder: Folder): Folder {
  if (folder.skills.length + folder.config.length + folder.failures.length > 0) return folder;
  throw new WaybillError("not-found", `Found no skill below ${quote(folder.root)}`, {
    remedy: "Name a folder that holds a SKILL.md, a MEMORY.md, or Markdown in agents/ or commands/",
  });
}
