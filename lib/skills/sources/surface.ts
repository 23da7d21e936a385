// The deep surface: everything that a skill is granted, runs, bundles, shows or asks for.

import { byCodePoint } from "../../core/order.ts";
import { basename, dirname, join, normalize } from "../../core/paths.ts";
import { DENIAL, PERMISSION_MODE, PERMISSION_MODES, type Strength } from "../capability.ts";
import { declaredAccess } from "../evolveguard/basic.ts";
import { scanLaunches } from "../scan/manifests/launches.ts";
import { reportIfPlainlySecret } from "../scan/report.ts";
import { type BundledFile, isDocument } from "./bundle.ts";
import type { Role } from "./discover.ts";
import type { Document, Frontmatter } from "./frontmatter.ts";
import { EVERY_TOOL, formatRule } from "../grants.ts";
import type { Needs } from "./needs.ts";
import { type Finding, Findings } from "../scan/findings.ts";
import { shownSubcommands } from "../scan/shell/examples.ts";
import { startScan } from "../scan/languages.ts";
import { scanLoadCommands } from "../scan/prose/markdown.ts";
import { scanProgram } from "../scan/shell/program.ts";
import type { Scan } from "../scan/scan.ts";
import { declaredFunctions } from "../scan/shell/script.ts";
import type { DeepSurface } from "../types.ts";

interface SkillSource {
  path: string;
  role: Role;
  text: string;
  document: Document;
  bundled: readonly BundledFile[];
}

export function deepSurface({ path, role, text, document, bundled }: SkillSource): DeepSurface {
  const main = basename(path), { frontmatter, body, bodyLine } = document;
  const findings = new Findings(path), scripts = new Map<string, string>();
  const localNames = localNamesOf(body, bundled);
  const pages = bundled.filter(({ language }) => language === "markdown").map(({ text }) => text);
  const subcommands = new Set([body, ...pages].flatMap(shownSubcommands));
  const byName = new Map(bundled.map((found) => [found.file, found]));
  const scanOf = (file: string, strength: Strength): Scan =>
    startScan({
      path: join(dirname(path), file),
      strength,
      localNames,
      subcommands,
      sibling: (name) => byName.get(normalize(join(dirname(file), name))),
      collect: (finding) => findings.add({ ...finding, file }),
    });

  for (const grant of grantsOf(frontmatter, role)) {
    findings.add({ ...grant, strength: "grant", file: main });
  }
  scanLaunches(frontmatter.launches, scanOf(main, "auto"), scanOf(main, "grant"));
  scanLoadCommands(body, bodyLine, scanOf(main, "auto"));
  scanOf(main, "example").read("markdown", body, bodyLine);
  for (const { value, line } of frontmatter.sentences) {
    scanOf(main, "example").read("markdown", value.replaceAll("\n", " "), line);
  }
  scanNeeds(frontmatter.needs, scanOf(main, "example"));
  const inOrder = bundled.toSorted((a, b) => byCodePoint(a.file, b.file));
  for (const { file, language, text, sha256 } of inOrder) {
    if (language === "opaque") {
      const detail = `${file} sha256:${sha256}`;
      findings.add({ tool: "exec.opaque", detail, strength: "script", file, line: 1 });
      continue;
    }
    scanOf(file, isDocument(language) ? "example" : "script").read(language, text, 1);
    if (sha256) scripts.set(file, sha256);
  }
  const texts = new Map([[main, text], ...bundled.map(({ file, text }) => [file, text] as const)]);
  return { capabilities: findings.toCapabilities(texts), scripts };
}

/** A function that one file declares is no program in another, which may source the first. */
function localNamesOf(body: string, bundled: readonly BundledFile[]): Set<string> {
  const found = bundled.flatMap(({ file, language, text }) => [
    ...language === "opaque" || isDocument(language) ? [] : [basename(file)],
    ...language === "shell" || language === "markdown" ? declaredFunctions(text) : [],
  ]);
  return new Set([...found, ...declaredFunctions(body)]);
}

function grantsOf(frontmatter: Frontmatter, role: Role): Omit<Finding, "strength" | "file">[] {
  const { tools, allowed, disallowed, permissionMode: mode } = frontmatter;
  const everyTool = role === "subagent" ? [{ value: { tool: EVERY_TOOL }, line: 1 }] : [];
  return [
    ...declaredAccess(frontmatter),
    ...[...tools ?? everyTool, ...allowed].map(({ value, line }) => ({ ...value, line })),
    ...disallowed.map(({ value, line }) => ({ tool: DENIAL, detail: formatRule(value), line })),
    ...mode && PERMISSION_MODES.get(mode.value) !== 0
      ? [{ tool: PERMISSION_MODE, detail: mode.value, line: mode.line }]
      : [],
  ];
}

function scanNeeds({ programs, words }: Needs, scan: Scan): void {
  for (const { value, line } of programs) scanProgram({ argv: [value], line }, scan);
  for (const { value, line } of words) reportIfPlainlySecret(scan, value, line);
}
