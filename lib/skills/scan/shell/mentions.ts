// What the arguments of any program give away, whether or not a rule knows the program.

import { names } from "../../../core/names.ts";
import { type Arguments, valuesOf } from "../../../core/shell/arguments.ts";
import { reportIfNamed, reportIfSecretFile, reportIfSecretName, reportUse } from "../report.ts";
import { INERT } from "./program_names.ts";
import { PROGRAM_RULES, WRAPPED_ACTUATION } from "./program_rules.ts";
import type { Scan } from "../scan.ts";
import { hostOf, isUrl } from "../../details.ts";

/** The table says what these install. To any other program, `install` is followed by a package. */
const INSTALLERS = new Set(
  PROGRAM_RULES.flatMap(({ tool, programs }) =>
    tool === "package.install" ? [...names(programs)] : []
  ),
);
/** These name a file without reading it. */
const NEVER_READ = names(
  "echo printf ls test [ cd touch chmod chown mkdir rm stat git tee dirname basename",
);

/** URLs, credentials, packages and output files among the arguments of any program. */
export function scanMentions(family: string, parsed: Arguments, line: number, scan: Scan): void {
  const isInert = INERT.has(family);
  const values = parsed.values.filter(({ option }) =>
    family !== "curl" || !/^-[de]$|^--(?:data|referer)/.test(option)
  );
  for (const value of [...parsed.operands, ...values.map(({ value }) => value)]) {
    if (!isInert && isUrl(value) && !/\s/.test(value)) {
      scan.report("network.fetch", hostOf(value), line);
    }
  }
  const variables = /^(?:docker|podman)$/.test(family)
    ? valuesOf(parsed, "-e --env")
    : /^(?:print)?env$/.test(family)
    ? parsed.operands
    : [];
  for (const variable of variables) reportIfSecretName(scan, variable.replace(/=.*/s, ""), line);
  if (NEVER_READ.has(family)) return;
  // The last operand of a copy is written, and the first of a search is its pattern.
  const operands = /^(?:cp|mv|ln)$/.test(family)
    ? parsed.operands.slice(0, -1)
    : parsed.operands.slice(/grep$|^rg$/.test(family) ? 1 : 0, family === "find" ? 1 : undefined);
  for (const value of [...operands, ...parsed.values.map(({ value }) => value)]) {
    reportIfSecretFile(scan, value.replace(/^(?:[\w-]+:?=)?@?/, ""), line);
  }
  if (isInert) return;
  const verb = parsed.operands.slice(0, 2).indexOf("install"),
    installed = parsed.operands[verb + 1];
  if (verb >= 0 && installed && !INSTALLERS.has(family) && family !== "make") {
    reportIfNamed(scan, "package.install", installed, line);
  }
  const rosName = WRAPPED_ACTUATION.exec(parsed.operands.slice(0, 5).join(" "))?.[1];
  if (rosName) reportUse(scan, "robot.actuate", rosName, line);
  for (const output of outputsOf(parsed)) {
    if (/[./]/.test(output) && !/[={]/.test(output)) reportIfNamed(scan, "fs.write", output, line);
  }
}

function outputsOf({ values, following }: Arguments): string[] {
  return [...values, ...following]
    .filter(({ option }) =>
      /^(?:-o|--(?:out(?:put)?|save|dest|download|export|log|report)(?:-?(?:dir|file|path|to))?)$/
        .test(option)
    )
    .map(({ value }) => value);
}
