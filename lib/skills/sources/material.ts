// All that was read of one skill or unit, before any of it is scanned.

import { sha256Hex } from "../../core/digest.ts";
import type { Needs } from "../scan/needs.ts";
import type { SkillFailure, SkillFinding } from "../types.ts";
import type { Bundle } from "./bundle.ts";
import type { Declarations } from "./declarations.ts";
import type { Targets } from "./follow/targets.ts";
import type { Contents } from "./gathered.ts";

export interface Material {
  name: string;
  /** Names it in errors. */
  path: string;
  declared: readonly Declarations[];
  /** The texts that `declared` comes from, by file. */
  texts: ReadonlyMap<string, string>;
  bundle: Bundle;
  targets: Targets;
  /** What a skill's frontmatter, the first of `declared`, says that it needs. */
  needs?: Needs;
  failures?: SkillFailure[];
}

/** Every text that was read, by file. */
export function textsOf({ texts, bundle, targets }: Material): Map<string, string> {
  const all = new Map([...bundle.data, ...texts]);
  for (const [file, { text }] of [...targets.packages, ...bundle.files]) all.set(file, text);
  return all;
}

export function contentsOf(material: Material): Contents {
  const { name, declared, bundle, failures = [] } = material;
  const texts = textsOf(material);
  const digests = new Map([...bundle.unread, ...bundle.onlyWatched(material.texts)]);
  for (const [name, { digest }] of bundle.qualifiers) digests.set(name, digest);
  for (const { file, text, sha256 } of bundle.files.values()) {
    if (!text && sha256) digests.set(file, sha256);
  }
  // Each value of a file of settings is accounted for, so its lines need no second look.
  const withProse = new Set(declared.flatMap((each) => each.hasProse ? each.file : []));
  for (const [file, text] of texts) {
    if (bundle.files.has(file) || bundle.data.has(file) || withProse.has(file)) continue;
    digests.set(file, sha256Hex(bundle.source, text));
    texts.delete(file);
  }
  return {
    name,
    texts,
    digests,
    findings: [...declared.flatMap(findingsOf), ...bundle.findings],
    failures,
  };
}

function findingsOf({ file, notes }: Declarations): SkillFinding[] {
  return notes.map(({ value, line }) => ({
    code: "loose-yaml",
    message: `${file}, line ${line}: ${value}`,
  }));
}
