// Fenced examples in a language that is not tokenised, such as Go or C++.

import { reportIfSecretName, reportUse } from "../report.ts";
import { OTHER_LANGUAGE_RULES } from "./other_rules.ts";
import type { Scan } from "../scan.ts";

const COMMENT = /(?:^|\s)(?:\/\/|\/\*|# ).*|^\s*\* .*/;

export function scanOtherLanguage(text: string, firstLine: number, scan: Scan): void {
  text.split("\n").forEach((source, index) => {
    if (!/["']/.test(source)) return;
    const code = source.replace(COMMENT, ""), line = firstLine + index;
    for (const { pattern, tool } of OTHER_LANGUAGE_RULES) {
      for (const [, target = ""] of code.matchAll(pattern)) {
        if (tool === "exec.shell") scan.read("shell", target, line);
        else if (tool === "secret.read") reportIfSecretName(scan, target, line);
        else reportUse(scan, tool, target, line);
      }
    }
  });
}
