// Merges what the scanners find in a skill's files into its capabilities.

import { quote } from "../../core/errors.ts";
import { omitUndefined } from "../../core/json.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { byStrength, type Capability, isOnlyNamed, type SourceLine } from "../capability.ts";
import { EVERY_TOOL } from "../grants.ts";
import { MAX_CAPABILITIES } from "../limits.ts";
import { excerptOf, maskTokens } from "./redact.ts";

/** The places kept for each entry: its first in each file, for this many files. */
const MAX_EVIDENCE = 20;

/** A script's tests. The files that they make in some scratch folder are not named one by one. */
const TEST_FILE = /(?:^|\/)(?:tests?\/|test[_-][^/]*$)|[._-]test\.\w+$/;
/** A list of past changes. Its "update `a.md`" and "remove `b`" are no instructions. */
const CHANGELOG = /(?:^|\/)(?:change-?log|changes|history|release[-_]notes)\.md$/i;
/** Legal terms, whose sentences speak to people. Any command in them still counts. */
const LICENCE = /(?:^|\/)(?:(?:un)?licen[cs]es?|copying|notices?)(?:[-_.][\w.-]*)?\.md$/i;

/** One use of a capability, at one place. */
export type Finding =
  & Pick<
    Capability,
    "tool" | "detail" | "scope" | "strength" | "pinned" | "availableOnly" | "since"
  >
  & SourceLine;

/** All the findings with one tool and detail. */
interface Entry {
  /** The strongest and first in each file. */
  places: Map<string, Finding>;
  /** Whether each names a version. A sentence that only names the package has no say. */
  isPinned?: boolean;
  /** Whether any grants it without asking. */
  isApproved?: boolean;
  /** The strongest that the first rules make too. */
  earliest?: Finding;
}

export class Findings {
  private readonly entries = new Map<string, Entry>();

  /** @param path Names the skill in errors. */
  constructor(private readonly path: string) {}

  add(found: Finding): void {
    if (isNoInstruction(found)) return;
    const detail = shownDetail(found);
    const finding = detail === found.detail ? found : { ...found, detail },
      entry = this.entryFor(finding);
    const known = entry.places.get(finding.file);
    if (!known || outranks(finding, known)) entry.places.set(finding.file, finding);
    if (finding.strength !== "prose") entry.isPinned = entry.isPinned !== false && !!finding.pinned;
    entry.isApproved ||= finding.strength === "grant" && !finding.availableOnly;
    if (!finding.since && (!entry.earliest || byStrength(finding, entry.earliest) < 0)) {
      entry.earliest = finding;
    }
  }

  private entryFor({ tool, detail = "" }: Finding): Entry {
    const key = `${tool}\0${detail}`, known = this.entries.get(key);
    if (known) return known;
    const entry = { places: new Map() };
    if (this.entries.set(key, entry).size <= MAX_CAPABILITIES) return entry;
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
    return [...this.entries].sort(([a], [b]) => byCodePoint(a, b)).flatMap(([, entry]) => {
      const places = [...entry.places.values()].sort(strongestFirst), [first] = places;
      if (!first) return [];
      const { tool, detail, scope, strength } = first;
      return omitUndefined<Capability>({
        tool,
        detail,
        scope,
        source: strength === "grant" ? "declared" : "inferred",
        strength,
        pinned: entry.isPinned || undefined,
        availableOnly: entry.isApproved ? undefined : first.availableOnly,
        since: entry.earliest?.strength === strength ? undefined : first.since,
        evidence: places.slice(0, MAX_EVIDENCE).map(({ file, line }) => ({ file, line })),
        excerpt: tool === EVERY_TOOL ? undefined : excerptOf(lineOf(first), detail) || undefined,
      });
    });
  }
}

/** Of two places with one strength, a reader is shown the one that is no test. */
function strongestFirst(a: Finding, b: Finding): number {
  return byStrength(a, b) || Number(TEST_FILE.test(a.file)) - Number(TEST_FILE.test(b.file));
}

function isNoInstruction(finding: Finding): boolean {
  const { strength, file } = finding;
  return strength === "prose" &&
    (LICENCE.test(file) || (isOnlyNamed(finding) && CHANGELOG.test(file)));
}

function shownDetail({ tool, detail, file }: Finding): string | undefined {
  const isTestOutput = tool === "fs.write" && detail?.startsWith("*/") && TEST_FILE.test(file);
  return isTestOutput ? undefined : detail && maskTokens(detail);
}

/** Within one file and strength, a declaration with its scope comes first, then the earliest line. */
function outranks(finding: Finding, known: Finding): boolean {
  return (byStrength(finding, known) || (known.scope ? 1 : finding.line - known.line)) < 0;
}
