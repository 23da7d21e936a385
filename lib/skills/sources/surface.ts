// The deep surface: everything that a skill or a unit is granted, runs, bundles, shows or asks for.

import { byCodePoint } from "../../core/order.ts";
import { basename, dirname, join, normalize } from "../../core/paths.ts";
import type { Strength } from "../capability.ts";
import { type Finding, Findings } from "../scan/findings.ts";
import { startScan } from "../scan/languages.ts";
import { scanLoadCommands } from "../scan/prose/markdown.ts";
import { scanNeeds } from "../scan/needs.ts";
import type { Scan } from "../scan/scan.ts";
import { shownSubcommands } from "../scan/shell/examples.ts";
import { declaredFunctions } from "../scan/shell/script.ts";
import type { DeepSurface } from "../types.ts";
import { type BundledFile, isDocument } from "./bundle.ts";
import type { Declarations } from "./declarations.ts";
import { type Material, textsOf } from "./material.ts";
import { settingsOf } from "./settings.ts";
import { numberedLaunches, scanStarted } from "./started.ts";

export function deepSurface(material: Material): DeepSurface {
  const { declared, bundle, targets, needs } = material, scanner = new Scanner(material);
  const bundled = [...bundle.files.values()].sort((a, b) => byCodePoint(a.file, b.file));
  for (const each of declared) scanner.scanDeclared(each);
  for (const each of numberedLaunches(declared, targets)) scanner.findings.add(each);
  if (needs && declared[0]) scanNeeds(needs, scanner.start(declared[0].file, "example"));
  for (const [file, { run }] of targets.packages) {
    for (const { value, line } of run.values()) {
      scanner.start(file, "auto").since(2).read("shell", value, line);
    }
  }
  for (const file of bundled) scanner.scanBundled(file);
  const scripts = bundled.flatMap(({ file, language, sha256 }) =>
    sha256 && language !== "opaque" ? [[file, sha256] as const] : []
  );
  return {
    capabilities: scanner.findings.toCapabilities(textsOf(material)),
    scripts: new Map(scripts),
    unread: bundle.unread,
    settings: settingsOf(material),
  };
}

class Scanner {
  readonly findings: Findings;
  private readonly localNames: ReadonlySet<string>;
  private readonly subcommands: ReadonlySet<string>;

  constructor(private readonly material: Material) {
    const { path, declared, bundle } = material, bundled = [...bundle.files.values()];
    const pages = [
      ...declared.flatMap(({ bodies, instructions }) => [...bodies, ...instructions]).map((each) =>
        each.value
      ),
      ...bundled.filter(({ language }) => language === "markdown").map(({ text }) => text),
    ];
    this.findings = new Findings(path);
    this.localNames = localNamesOf(pages, bundled);
    this.subcommands = new Set(pages.flatMap(shownSubcommands));
  }

  /** @param adjust Changes a finding, or drops it. */
  start(
    file: string,
    strength: Strength,
    adjust = (found: Finding): Finding | undefined => found,
  ): Scan {
    const { localNames, subcommands, material: { bundle } } = this;
    return startScan({
      path: bundle.pathOf(file),
      strength,
      localNames,
      subcommands,
      sibling: (name) => bundle.files.get(normalize(join(dirname(file), name))),
      collect: (found) => {
        const finding = adjust({ ...found, file });
        if (finding) this.findings.add(finding);
      },
    });
  }

  scanDeclared(declared: Declarations): void {
    const { file, grants, bodies, instructions } = declared;
    for (const grant of grants) this.findings.add({ ...grant, strength: "grant", file });
    scanStarted(
      declared,
      this.material.targets,
      (strength, isImplied) =>
        this.start(file, strength, (found) => isImplied?.(found) ? undefined : found),
    );
    for (const { value, line, since } of bodies) {
      scanLoadCommands(value, line, this.start(file, "auto").since(since));
    }
    for (const { value, line, since } of [...bodies, ...instructions]) {
      this.start(file, "example").since(since).read("markdown", value, line);
    }
  }

  /** A script that starts unasked is read like any other, and what it does counts as `auto`. */
  scanBundled({ file, language, text, sha256, isAuto, since }: BundledFile): void {
    const scan = this.start(
      file,
      isDocument(language) ? "example" : "script",
      (found) => isAuto && found.strength === "script" ? { ...found, strength: "auto" } : found,
    ).since(since);
    if (language === "opaque") scan.report("exec.opaque", `${file} sha256:${sha256}`, 1);
    else scan.read(language, text, 1);
  }
}

/** A function that one file declares is no program in another, which may source the first. */
function localNamesOf(pages: readonly string[], bundled: readonly BundledFile[]): Set<string> {
  const found = bundled.flatMap(({ file, language, text }) => [
    ...language === "opaque" || isDocument(language) ? [] : [basename(file)],
    ...language === "shell" || language === "powershell" ? declaredFunctions(text) : [],
  ]);
  return new Set([...found, ...pages.flatMap(declaredFunctions)]);
}
