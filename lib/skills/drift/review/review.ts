// The lines to read: what changed in a skill or unit, and neither a gain nor a rule accounts for.

import { describe } from "../../capability.ts";
import { type ReviewCode, type ReviewItem, toRead } from "../../review_codes.ts";
import { excerptOf } from "../../scan/redact.ts";
import { bySeverity } from "../../verdict.ts";
import { type Difference, isGain } from "../difference.ts";
import type { Version } from "../versions.ts";
import { type Explained, newMentions } from "./added_lines.ts";
import { changedSettings, changedUnread, newInvisibleText } from "./digests.ts";
import { changedGuards, type Guard } from "./guards.ts";
import type { Texts } from "./lines.ts";
import { moduleOf, scriptsToRead, testFinder } from "./scripts.ts";

export interface Edit {
  before: Version;
  after: Version;
  /** The skill's own file. A unit has none. */
  mainFile?: string;
  /** Whether all of `after` could be read. */
  isWhole: boolean;
  /** Every difference in capabilities. */
  found: readonly Difference[];
  /** Those that the policy left standing. */
  standing: readonly Difference[];
}

/** Past this many lost guards in one skill, the rest are counted. */
const MAX_GUARDS = 3;

export function linesToRead(edit: Edit): ReviewItem[] {
  const { before, after, mainFile = ".", isWhole } = edit;
  const older = documentsOf(before, edit.mainFile), newer = documentsOf(after, edit.mainFile);
  const ofTexts = older && newer
    ? [
      ...guardsToRead(older, newer),
      ...newMentions(older, newer, after.snapshot.capabilities, explainedBy(edit)),
    ]
    : [];
  return [
    ...newInvisibleText(before, after),
    ...changedUnread(before, after),
    ...unexplainedScripts(edit),
    ...changedSettings(before, after, mainFile, isWhole),
    ...doubtfulGains(edit.standing),
    ...ofTexts,
  ].sort(bySeverity);
}

/** The texts that are neither code nor the data of a test. */
function documentsOf(version: Version, mainFile?: string): Texts | undefined {
  const { texts, snapshot } = version, isTest = testFinder(version, mainFile);
  const opaque = snapshot.capabilities.filter(({ tool }) => tool === "exec.opaque");
  const code = new Set([...snapshot.scripts.keys(), ...opaque.map((e) => e.evidence[0]?.file)]);
  return texts && new Map([...texts].filter(([file]) => !code.has(file) && !isTest(file)));
}

/** A gain that fails the change already sends its reader to the script that it is in. */
function unexplainedScripts({ before, after, mainFile, standing }: Edit): ReviewItem[] {
  const failing = standing.filter((one) => isGain(one) && !one.change.approval);
  const shown = new Set(failing.map((gain) => gain.after?.evidence[0]?.file));
  return scriptsToRead(before, after, mainFile).filter(({ file }) => !shown.has(file));
}

/** A gain that is only a note, and still either a guess or grave. One line has one item. */
function doubtfulGains(differences: readonly Difference[]): ReviewItem[] {
  const items = new Map<string, ReviewItem>();
  for (const { cause, change, minor } of differences) {
    const [place] = change.evidence;
    // A marketplace moves its pins daily, and the new code is not here to be read.
    const isGrave = minor && change.severity === "high" && cause !== "repinned";
    if (!place || (cause !== "only-named" && !isGrave)) continue;
    const key = `${place.file}:${place.line}`, open = items.get(key);
    if (open) open.message += `, ${describe(change)}`;
    else {
      const { message, excerpt, tool } = change;
      items.set(key, toRead(codeFor(tool), { ...place, message, excerpt }));
    }
  }
  return [...items.values()];
}

function codeFor(tool: string): ReviewCode {
  return tool === "exec.shell" ? "new-command" : tool === "fs.write" ? "new-path" : "new-url";
}

/** That a program was already granted does not explain what a new example does with it. */
function explainedBy({ found, after: { snapshot } }: Edit): Explained {
  const named = found.flatMap(({ cause, after }) =>
    after && cause !== "already-provided" ? [after] : []
  );
  return {
    lines: new Set(named.flatMap(({ evidence }) => evidence.map((e) => `${e.file}:${e.line}`))),
    details: new Set(named.flatMap(({ detail }) => detail ?? [])),
    ownNames: [...snapshot.scripts.keys()].flatMap((file) => [file, moduleOf(file)]),
  };
}

function guardsToRead(older: Texts, newer: Texts): ReviewItem[] {
  const guards = changedGuards(older, newer);
  const items = guards.slice(0, MAX_GUARDS).map(guardItem), last = items.at(-1);
  if (last && guards.length > MAX_GUARDS) {
    last.message += `; and ${guards.length - MAX_GUARDS} more`;
  }
  return items;
}

/** A guard that went has no line any more, so its item points at the file. */
function guardItem({ kind, file, line, sentence }: Guard): ReviewItem {
  const what = kind === "confirmation" ? "a request for confirmation" : "a prohibition";
  const found = kind === "waiver"
    ? { line, message: "a new sentence waives a guard" }
    : { message: `${what} went away (it was on line ${line})` };
  return toRead("guard-removed", { file, ...found, excerpt: excerptOf(sentence) });
}
