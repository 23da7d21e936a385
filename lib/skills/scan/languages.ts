// Ties the scanners together, so that each can hand embedded code to another.

import { quote } from "../../core/errors.ts";
import { pastLimit } from "../../core/limits.ts";
import type { Strength, Tool } from "../capability.ts";
import { MAX_EMBEDDING } from "../limits.ts";
import { scanJavaScript, scanPython } from "./code/passes.ts";
import { scanHtml } from "./code/html.ts";
import { scanJson, scanNotebook, scanRequirements, scanToml } from "./manifests/manifests.ts";
import { scanMarkdown } from "./prose/markdown.ts";
import { scanOtherLanguage } from "./code/other_languages.ts";
import { scanDockerfile, scanHttp, scanMakefile, scanYaml } from "./manifests/recipes.ts";
import type { Language, Scan } from "./scan.ts";
import { scanShell } from "./shell/script.ts";

const SCANNERS: Record<Language, (text: string, line: number, scan: Scan) => void> = {
  shell: scanShell,
  python: scanPython,
  javascript: scanJavaScript,
  html: scanHtml,
  markdown: scanMarkdown,
  dockerfile: scanDockerfile,
  makefile: scanMakefile,
  yaml: scanYaml,
  json: scanJson,
  notebook: scanNotebook,
  toml: scanToml,
  requirements: scanRequirements,
  http: scanHttp,
  other: scanOtherLanguage,
};

interface Start extends Pick<Scan, "path" | "strength" | "localNames" | "subcommands"> {
  collect(finding: { tool: Tool; detail?: string; strength: Strength; line: number }): void;
}

export function startScan(start: Start, depth = 0): Scan {
  const { path, strength, localNames, subcommands } = start;
  if (depth > MAX_EMBEDDING) {
    const subject = `The nesting of code within code in ${quote(path)}`;
    throw pastLimit(subject, `${MAX_EMBEDDING} levels`, "Nest less deeply");
  }
  const inner = (next = strength): Scan => startScan({ ...start, strength: next }, depth + 1);
  return {
    path,
    strength,
    localNames,
    subcommands,
    inner,
    report: (tool, detail, line) => start.collect({ tool, detail, strength, line }),
    read: (language, text, line) => SCANNERS[language](text, line, inner()),
  };
}
