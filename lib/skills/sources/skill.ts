// Reads one skill, subagent, command or prompt.

import { attempt, WaybillError } from "../../core/errors.ts";
import { malformed } from "../../core/json.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import { readText } from "../../core/read.ts";
import type { Capability } from "../capability.ts";
import { basicSurface, declaredAccess } from "../evolveguard/basic.ts";
import { MAX_TEXT_SIZE } from "../limits.ts";
import { LOAD_COMMAND } from "../scan/prose/markdown.ts";
import { excerptOf } from "../scan/redact.ts";
import type { BasicEntry } from "../types.ts";
import { Bundle, type Source } from "./bundle.ts";
import { Declarations } from "./declarations.ts";
import { Follower, ON_REQUEST } from "./follow/follower.ts";
import { Locator, type Reach } from "./follow/locator.ts";
import { pathsIn } from "./follow/mentions.ts";
import { Targets } from "./follow/targets.ts";
import { parseDocument } from "./frontmatter.ts";
import type { Role } from "./frontmatter/host_keys.ts";
import type { Gathered, Skill } from "./gathered.ts";
import { codexSkillPolicy } from "./hosts/codex.ts";
import { contentsOf } from "./material.ts";
import { deepSurface } from "./surface.ts";

const CODEX_POLICY = "agents/openai.yaml";

/** @param reach Where the scripts of its hooks and servers may lie. */
export function gatherSkill(source: Source, path: string, role: Role, reach: Reach): Gathered {
  const text = readText(source, path, MAX_TEXT_SIZE), file = basename(path), folder = dirname(path);
  if (!text.trim()) {
    throw malformed({ path, line: 1, remedy: "Restore its text, or remove it" }, "it is empty");
  }
  const document = parseDocument(text, path, role), { frontmatter, declared, needs } = document;
  declared.grants.unshift(...declaredAccess(frontmatter));
  declared.bodies.push({ value: document.body, line: document.bodyLine });
  const bundle = new Bundle(source, folder, file);
  const hooks = frontmatter.hookScripts.map((hook) => bundle.addHook(hook));
  if (role === "skill") bundle.addFolder();
  const follower = new Follower(bundle, new Locator(source, folder, reach));
  const targets = new Targets(follower, false);
  targets.follow(declared);
  followLoadCommands(document.body, follower);

  const name = frontmatter.name || file.replace(/(?<=.)\.[^.]*$/, "");
  const texts = new Map([[file, text]]);
  const material = {
    name,
    path,
    declared: [declared, ...codexPolicyIn(bundle)],
    texts,
    bundle,
    targets,
    needs,
  };
  const contents = contentsOf(material);
  const scan = (): Skill => {
    const basic = basicSurface(document, hooks), deep = deepSurface(material);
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

/** The scripts that `` !`command` `` runs. Those of a plugin are scanned once, with its unit. */
function followLoadCommands(body: string, follower: Follower): void {
  for (const [, inline, fenced] of body.matchAll(LOAD_COMMAND)) {
    const paths = [...pathsIn(inline ?? fenced ?? "")].filter((path) =>
      !path.includes("PLUGIN_ROOT")
    );
    const files = paths.flatMap((path) => follower.locator.find([path], "."));
    follower.follow(files, ON_REQUEST);
  }
}

/** What a skill tells Codex. Like Codex, this goes on without a policy that is broken. */
function codexPolicyIn(bundle: Bundle): Declarations[] {
  const text = bundle.files.get(CODEX_POLICY)?.text;
  if (!text?.trim()) return [];
  const policy = new Declarations(CODEX_POLICY, join(bundle.folder, CODEX_POLICY));
  if (!(attempt(() => codexSkillPolicy(text, policy)) instanceof WaybillError)) return [policy];
  bundle.note(`${CODEX_POLICY} is not a valid policy, and was only scanned as text`);
  return [];
}
