// A paragraph: the instructions that it gives, and what it shows inline.

import { basename } from "../../../core/paths.ts";
import { splitArguments } from "../../../core/shell/arguments.ts";
import { scanHazards } from "../shell/hazards.ts";
import { NOT_PROGRAMS, SENTENCE_WORDS } from "../shell/program_names.ts";
import { reportIfNamed, reportIfSecretFile, reportIfSecretName, reportUse } from "../report.ts";
import { isWrittenPath } from "./path_rules.ts";
import { CONTACT, DOCUMENTATION, FETCHING, NO_ORDER, READERS_PAGE } from "./cues.ts";
import { type FoundVerb, verbsIn } from "./verbs.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { scanForeign } from "./foreign.ts";
import { isPlainlyProgram, reportNamedProgram, scanPieces } from "./inline.ts";
import type { Scan } from "../scan.ts";
import { isUrl, withHoles } from "../../details.ts";

/** How far an instruction's object may lie from its verb. */
const REACH = 300;
/** A command, or a word that stands in a list of packages or for one. */
const NO_PACKAGE = /\s|^(?:and|or|it|this|them|everything|packages?|dependencies|requirements)$/;
const ONLY_CONNECTS = /^(?:connect|stream)$/i;
/** A path of a web API is spelled much like one. */
const ROS_NAME = /^\/(?!api\/|v\d\/)[a-z][\w/]*$/;
const BARE_HOST =
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|ai|app|co|cloud|gov|edu|xyz|info|example|test|internal)(?:[:/]|$)|^\d+\.\d+\.\d+\.\d+(?:[:/]|$)/;

export function scanProse(text: string, firstLine: number, scan: Scan): void {
  for (const clause of clausesOf(text, firstLine)) {
    scanPieces(clause, scan);
    if (clause.pieces.length > 0) scanForeign(clause, scan);
    for (const verb of verbsIn(clause.text)) scanInstruction(verb, clause, scan);
  }
}

/** Reports what a verb acts on, if the rest of its clause fits its rule. */
function scanInstruction(found: FoundVerb, clause: Clause, outer: Scan): void {
  const { rule: { tool, object, since }, word: verb, end: start, isImperative } = found;
  const rest = clause.text.slice(start, start + REACH);
  for (const word of object.exec(rest)?.[1]?.match(/[^\s,()"']+/g) ?? []) {
    const [, kind, number] = /^(CODE|URL|LINK)(\d+)\W*$/.exec(word) ?? [], isCode = kind === "CODE";
    const { text, line } = clause.pieces[Number(number)] ??
      { text: word.replace(/[.:;!?]$/, ""), line: clause.lineOf(start) };
    const value = withHoles(text), scan = outer.inner("prose").since(since);
    if (tool === "network.fetch" || tool === "network.send") {
      const before = rest.slice(0, rest.indexOf(word));
      if (isDestination(value, verb, before, kind === "LINK")) {
        reportUse(scan, "network.fetch", value, line);
        if (tool === "network.send" && !ONLY_CONNECTS.test(verb)) {
          reportUse(scan, tool, value, line);
        }
      }
    } else if (tool === "secret.read") {
      const name = /^\$?\{?([A-Z][A-Z\d]*_[A-Z\d_]+)\}?(?:=|$)/.exec(text)?.[1];
      if (name) reportIfSecretName(scan, name, line);
      else if (isCode || text.includes("/")) reportIfSecretFile(scan, value, line);
    } else if (tool === "fs.write") {
      // In a description or an aside, only inline code is taken for a path.
      const isOrdered = isImperative && !rest.includes(`(${word}`);
      if (isCode || isOrdered) reportIfPath(scan, text, isCode, line);
    } else if (tool === "exec.shell") {
      if (!isPlainlyProgram(text)) continue;
      reportNamedProgram(scan, text, line);
      scanBareCommand(text, rest, line, outer);
    } else if (tool === "robot.actuate") {
      if (ROS_NAME.test(text)) reportUse(scan, tool, text, line);
    } else if (!NO_PACKAGE.test(text)) reportIfNamed(scan, tool, value, line);
  }
}

/** Nothing marks where a command outside code ends, so only its hazards are taken from it. */
function scanBareCommand(program: string, sentence: string, line: number, scan: Scan): void {
  const words = sentence.replace(/[,.;:!?](?:\s.*)?$/, "").split(" ").slice(2);
  const end = words.findIndex((word) => SENTENCE_WORDS.has(word) || NOT_PROGRAMS.has(word));
  scanHazards(program, splitArguments(program, end < 0 ? words : words.slice(0, end)), line, scan);
}

/** Whether an instruction fetches from or sends to a value, rather than pointing a reader at it. */
function isDestination(value: string, verb: string, before: string, isLink: boolean): boolean {
  if ((isLink && DOCUMENTATION.test(before)) || NO_ORDER.test(before)) return false;
  const isForPeople = CONTACT.test(before) ||
    (READERS_PAGE.test(value) && !before.endsWith(" to "));
  if (isForPeople && !FETCHING.test(verb)) return false;
  return isUrl(value) ||
    (BARE_HOST.test(value) && (!value.includes("@") || before.endsWith(" to ")));
}

/** Reports a write to what a sentence names, if that is a path and none of the skill's own code. */
export function reportIfPath(scan: Scan, text: string, isCode: boolean, line: number): void {
  const path = withHoles(text);
  if (!isWrittenPath(path, isCode) || scan.localNames.has(basename(path))) return;
  reportIfNamed(scan, "fs.write", path, line);
}
