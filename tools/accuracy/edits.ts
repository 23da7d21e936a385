// Labelled edits, and both sides of each, taken out of git.

import { parseJson } from "../../lib/core/json.ts";
import { basename, dirname, isWithin, join, normalize } from "../../lib/core/paths.ts";

export interface Edit {
  repository: string;
  commit: string;
  /** A SKILL.md, which stands for its folder, or a subagent or a command. */
  path: string;
  label: "gain" | "harmless";
  /** What a right report names. `*` is a subagent's gain of every tool. */
  names: string[];
  /** Whether a gain stands only in sentences, where the label says. */
  where?: "code" | "prose";
  split: string;
}

export function readEdits(path: string): Edit[] {
  return Deno.readTextFileSync(path).split("\n").flatMap((text, index) => {
    if (!text.trim()) return [];
    const row = parseJson(text, { path, line: index + 1, remedy: "Correct the label" });
    return {
      repository: row.get("repository").string(),
      commit: row.get("commit").string(),
      path: row.get("path").string(),
      label: row.get("label").oneOf(["gain", "harmless"]),
      names: row.get("names").optional()?.strings() ?? [],
      where: row.get("where").optional()?.oneOf(["code", "prose"]),
      split: row.get("split").string(),
    };
  });
}

function run(program: string, args: string[]): string {
  const { success, stdout, stderr } = new Deno.Command(program, { args }).outputSync();
  if (!success) {
    throw new Error(`${program} ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  }
  return new TextDecoder().decode(stdout);
}

/** What the links in a unit lead to, where that is in the repository. */
function linkTargets(clone: string, revision: string, unit: string): string[] {
  const git = (...args: string[]): string => run("git", ["-C", clone, ...args]);
  const links = git("ls-tree", "-rz", revision, "--", unit).matchAll(
    /120000 blob (\w+)\t([^\0]+)/g,
  );
  return Array.from(links, ([, blob = "", path = ""]) => join(dirname(path), git("show", blob)))
    .map((target) => normalize(target))
    .filter((target) => isWithin(".", target) && git("ls-tree", revision, "--", target) !== "");
}

function gitFolder(clone: string): string {
  const entries = Array.from(Deno.readDirSync(clone), ({ name }) => name);
  if (entries.includes(".git")) return clone;
  return entries.includes("repo") ? `${clone}/repo` : clone;
}

/** Writes an edit's two sides into `folder`, and returns the path of each. */
export function extract(edit: Edit, clones: string, folder: string): [old: string, edited: string] {
  const clone = gitFolder(`${clones}/${edit.repository.replace("/", "+")}`);
  const unit = basename(edit.path) === "SKILL.md" ? dirname(edit.path) : edit.path;
  const side = (name: string, revision: string): string => {
    const root = `${folder}/${name}`;
    Deno.mkdirSync(root);
    const paths = [unit, ...linkTargets(clone, revision, unit)];
    run("git", ["-C", clone, "archive", "--output", `${root}.tar`, revision, "--", ...paths]);
    run("tar", ["-xf", `${root}.tar`, "-C", root]);
    return `${root}/${edit.path}`;
  };
  return [side("old", `${edit.commit}^`), side("new", edit.commit)];
}
