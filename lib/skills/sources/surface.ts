// The deep surface: everything that a skill is granted, runs, bundles, shows or asks for.

import { quote } from "../../core/errors.ts";
import { omitUndefined } from "../../core/json.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, dirname, join } from "../../core/paths.ts";
import {
  byStrength,
  type Capability,
  DENIAL,
  isOnlyNamed,
  PERMISSION_MODE,
  PERMISSION_MODES,
  type Strength,
} from "../capability.ts";
import { declaredAccess } from "../evolveguard/basic.ts";
import { scanLaunches } from "../scan/manifests/launches.ts";
import { reportIfPlainlySecret } from "../scan/report.ts";
import { type BundledFile, isDocument } from "./bundle.ts";
import type { Role } from "./discover.ts";
import type { Document, Frontmatter } from "./frontmatter.ts";
import { EVERY_TOOL, formatRule } from "../grants.ts";
import { MAX_CAPABILITIES } from "../limits.ts";
import type { Needs } from "./needs.ts";
import { excerptOf, maskTokens } from "../scan/redact.ts";
import { shownSubcommands } from "../scan/shell/examples.ts";
import { startScan } from "../scan/languages.ts";
import { scanLoadCommands } from "../scan/prose/markdown.ts";
import { scanProgram } from "../scan/shell/program.ts";
import type { Scan } from "../scan/scan.ts";
import { declaredFunctions } from "../scan/shell/script.ts";
import type { DeepSurface } from "../types.ts";

/** The places kept for each entry: its first in each file, for this many files. */
const MAX_EVIDENCE = 20;

/** A script's tests. The files that they make in some scratch folder are not named one by one. */
const TEST_FILE = /(?:^|\/)(?:tests?\/|test[_-][^/]*$)|[._-]test\.\w+$/;
/** A list of past changes. Its "update `a.md`" and "remove `b`" are no instructions. */
const CHANGELOG = /(?:^|\/)(?:change-?log|changes|history|release[-_]notes)\.md$/i;

interface SkillSource {
  path: string;
  role: Role;
  text: string;
  document: Document;
  bundled: readonly BundledFile[];
}

interface Finding {
  tool: string;
  detail?: string;
  scope?: string;
  strength: Strength;
  file: string;
  line: number;
}

export function deepSurface({ path, role, text, document, bundled }: SkillSource): DeepSurface {
  const main = basename(path), { frontmatter, body, bodyLine } = document;
  const findings = new Findings(path), scripts = new Map<string, string>();
  const localNames = localNamesOf(body, bundled);
  const pages = bundled.filter(({ language }) => language === "markdown").map(({ text }) => text);
  const subcommands = new Set([body, ...pages].flatMap(shownSubcommands));
  const scanOf = (file: string, strength: Strength): Scan =>
    startScan({
      path: join(dirname(path), file),
      strength,
      localNames,
      subcommands,
      collect: (finding) => {
        const { tool, detail } = finding;
        if (isOnlyNamed(finding) && CHANGELOG.test(file)) return;
        const isScratch = tool === "fs.write" && detail?.startsWith("*/") && TEST_FILE.test(file);
        findings.add({ ...finding, detail: isScratch ? undefined : detail, file });
      },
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
  scanNeeds(frontmatter.needs, scanOf(main, "prose"));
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

/** Merges findings by tool and detail, keeping the strongest and first in each file. */
class Findings {
  private readonly entries = new Map<string, Map<string, Finding>>();

  constructor(private readonly path: string) {}

  add(found: Finding): void {
    const finding = { ...found, detail: found.detail && maskTokens(found.detail) };
    const key = `${finding.tool}\0${finding.detail ?? ""}`;
    const places = this.entries.get(key) ?? new Map<string, Finding>();
    const known = places.get(finding.file);
    const rank = known &&
      (byStrength(finding, known) || (known.scope ? 1 : finding.line - known.line));
    if (rank === undefined || rank < 0) places.set(finding.file, finding);
    if (this.entries.set(key, places).size <= MAX_CAPABILITIES) return;
    const subject = `The number of capabilities in ${quote(this.path)}`;
    throw pastLimit(subject, formatCount(MAX_CAPABILITIES), "Split the skill");
  }

  /** The entries in order of tool and detail. `texts` gives each its source line. */
  toCapabilities(texts: ReadonlyMap<string, string>): Capability[] {
    const lines = new Map<string, string[]>();
    const lineOf = ({ file, line }: Finding): string => {
      if (!lines.has(file)) lines.set(file, texts.get(file)?.split("\n") ?? []);
      return lines.get(file)?.[line - 1] ?? "";
    };
    return [...this.entries].sort(([a], [b]) => byCodePoint(a, b)).flatMap(([, found]) => {
      const places = [...found.values()].sort(byStrength), [first] = places;
      if (!first) return [];
      const { tool, detail, scope, strength } = first;
      return omitUndefined<Capability>({
        tool,
        detail,
        scope,
        source: strength === "grant" ? "declared" : "inferred",
        strength,
        evidence: places.slice(0, MAX_EVIDENCE).map(({ file, line }) => ({ file, line })),
        excerpt: tool === EVERY_TOOL ? undefined : excerptOf(lineOf(first), detail) || undefined,
      });
    });
  }
}
