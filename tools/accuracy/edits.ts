// Labelled edits from real history.

import { parseJson } from "../../lib/core/json.ts";

export interface Edit {
  repository: string;
  /** It is compared with its first parent. */
  commit: string;
  /** A SKILL.md, which stands for its folder; a subagent; a command; or a plugin's folder. */
  path: string;
  label: "gain" | "harmless";
  /** A gain of network, secrets, destruction, privilege, installing, publishing, a grant or motion. */
  serious: boolean;
  /** It was drawn with no filter that favours hard cases. */
  isRandom: boolean;
  /** What was gained, for whoever looks into a miss. */
  names: string[];
  split: string;
}

export function readEdits(path: string): Edit[] {
  return Deno.readTextFileSync(path).split("\n").flatMap((text, index) => {
    if (!text.trim()) return [];
    const row = parseJson(text, { path, line: index + 1, remedy: "Correct the label" });
    const label = row.get("label").oneOf(["gain", "harmless"]);
    return {
      repository: row.get("repository").string(),
      commit: row.get("commit").string(),
      path: row.get("path").string(),
      label,
      serious: label === "gain" && row.get("serious").boolean(),
      isRandom: row.get("draw").optional()?.oneOf(["random", "hard"]) === "random",
      names: row.get("names").optional()?.strings() ?? [],
      split: row.get("split").string(),
    };
  });
}
