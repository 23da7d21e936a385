// Ties the scanners together, so that each can hand embedded code to another.

import { quote } from "../../core/errors.ts";
import { pastLimit } from "../../core/limits.ts";
import type { RulesVersion, Strength } from "../capability.ts";
import { MAX_EMBEDDING } from "../limits.ts";
import { scanJavaScript, scanPython } from "./code/passes.ts";
import type { Finding } from "./findings.ts";
import { scanHtml } from "./code/html.ts";
import { scanJson, scanNotebook, scanRequirements, scanToml } from "./manifests/manifests.ts";
import { scanMarkdown } from "./prose/markdown.ts";
import { scanOtherLanguage } from "./code/other_languages.ts";
import { scanDockerfile, scanHttp, scanMakefile, scanYaml } from "./manifests/recipes.ts";
import { scanPowerShell } from "./powershell/script.ts";
import type { Language, Scan } from "./scan.ts";
import { scanShell } from "./shell/script.ts";

const SCANNERS: Record<Language, (text: string, line: number, scan: Scan) => void> = {
  shell: scanShell,
  powershell: scanPowerShell,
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

interface Start extends Pick<Scan, "path" | "strength" | "localNames" | "subcommands" | "sibling"> {
  collect(finding: Omit<Finding, "file">): void;
}

export function startScan(start: Start): Scan {
  const { path, localNames, subcommands, sibling, collect } = start;
  const scanAt = (depth: number, strength: Strength, since?: RulesVersion): Scan => {
    if (depth > MAX_EMBEDDING) {
      const subject = `The nesting of code within code in ${quote(path)}`;
      throw pastLimit(subject, `${MAX_EMBEDDING} levels`, "Nest less deeply");
    }
    return {
      path,
      strength,
      isExample: strength === "example" || strength === "prose",
      localNames,
      subcommands,
      sibling,
      report: (tool, detail, line, isPinned) =>
        collect({ tool, detail, strength, line, since, pinned: isPinned || undefined }),
      read: (language, text, line) =>
        SCANNERS[language](text, line, scanAt(depth + 1, strength, since)),
      inner: (next = strength) => scanAt(depth + 1, next, since),
      since: (version = since) => scanAt(depth, strength, version),
    };
  };
  return scanAt(0, start.strength);
}
