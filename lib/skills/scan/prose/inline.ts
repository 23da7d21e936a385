// Inline code and addresses in a sentence: commands, programs, credentials and endpoints.

import { matchesOf } from "../../../core/markdown.ts";
import { reportIfPlainlySecret, reportIfSecretFile, reportRequest, reportUse } from "../report.ts";
import { isSecretFile } from "../secrets.ts";
import { ALSO_WORDS, INERT, SHELLS, WELL_KNOWN } from "../shell/program_names.ts";
import {
  API_ADDRESS,
  DOCUMENTATION,
  ENDPOINT_LEAD,
  NEXT_IN_LIST,
  NOUN_LEAD,
  POINTER,
  PROGRAM_TRAIL,
  READERS_PAGE,
  RUN_LEAD,
  TELLS_AFTER,
  TELLS_BEFORE,
  USE_LEAD,
} from "./cues.ts";
import type { Clause, Piece } from "./clauses.ts";
import { forbidsInAnotherLanguage } from "./foreign.ts";
import { isFragment, looksLikeCommand, scanInlineCommand } from "../shell/examples.ts";
import { familyOf } from "../shell/program.ts";
import type { Scan } from "../scan.ts";
import { hostOf, isUrl, withHoles } from "../../details.ts";

/** How many characters on each side of a piece say what it is there for. */
const CONTEXT = 40;
const MARKER = /\b(CODE|URL)(\d+)\b/g;

export function scanPieces({ text: clause, pieces }: Clause, scan: Scan): void {
  let isNoun = false;
  for (const { 0: marker, 1: kind, 2: number, index } of matchesOf(MARKER, clause)) {
    const piece = pieces[Number(number)], end = index + marker.length;
    if (!piece) continue;
    const before = clause.slice(Math.max(index - CONTEXT, 0), index).trim();
    isNoun = NOUN_LEAD.test(before) || (isNoun && NEXT_IN_LIST.test(before));
    if (isUrl(piece.text)) scanAddress(piece, before, kind === "CODE", scan);
    else if (kind === "CODE") {
      scanCode(piece, { before, after: clause.slice(end, end + CONTEXT), isNoun }, scan);
    }
  }
}

function scanAddress({ text, line }: Piece, before: string, isCode: boolean, scan: Scan): void {
  const host = hostOf(withHoles(text));
  const isCalled = ENDPOINT_LEAD.test(before) || (isCode ? API_ADDRESS : /\/api\/v\d/).test(text);
  if (
    host && isCalled && !POINTER.test(before) && !DOCUMENTATION.test(before) &&
    !READERS_PAGE.test(text)
  ) {
    const method = /\b(?:POST|PUT|PATCH)(?: request to)?$/.exec(before)?.[0] ?? "GET";
    reportRequest(scan.inner("prose"), method, host, line);
  }
}

/** The words on each side of a piece, and whether they make a noun of it. */
interface Context {
  before: string;
  after: string;
  isNoun: boolean;
}

function scanCode({ text, line }: Piece, { before, after, isNoun }: Context, scan: Scan): void {
  const isRun = RUN_LEAD.test(before) || (text.includes(" ") && /^ command\b/.test(after));
  const lead = isRun ? "run" : USE_LEAD.test(before) ? "use" : "none";
  const request = /^(?:GET|POST|PUT|PATCH|DELETE) (https?:\S+)/.exec(text)?.[1];
  const plugin = /^\/plugin (?:install|marketplace add) (\S+)/.exec(text)?.[1];
  const variable = /^\$?\{?([A-Z\d]+_[A-Z\d_]+)\}?(?:=\S*)?$/.exec(text)?.[1];
  if (variable) reportIfPlainlySecret(scan.inner("prose"), variable, line);
  else if (isKeptSecret(text)) reportIfSecretFile(scan.inner("prose").since(2), text, line);
  else if (request) reportRequest(scan, text, withHoles(request), line);
  else if (plugin) reportUse(scan, "package.install", withHoles(plugin), line);
  else if (looksLikeCommand(text, lead)) {
    if (isFragment(text, scan)) return;
    const isOnlyTold = TELLS_BEFORE.test(before) || forbidsInAnotherLanguage(before, after) ||
      (lead === "none" && (isNoun || TELLS_AFTER.test(after) || isDoubtfulCommand(text)));
    scanInlineCommand(text, line, isOnlyTold ? scan.inner("prose") : scan);
  } else if (isPlainlyProgram(text) || PROGRAM_TRAIL.test(after)) {
    reportNamedProgram(scan, text, line);
  }
}

/** A file of credentials outside the project. A `.env` is named for many reasons, so it is none. */
function isKeptSecret(text: string): boolean {
  return /^[~/]\S{1,300}$/.test(text) && /cred|secret|.\/\..*token|auth\.json/.test(text) &&
    isSecretFile(text);
}

/** An unknown word and an option may be a program, or a subcommand whose program is left out. */
function isDoubtfulCommand(text: string): boolean {
  const name = /^([a-z][\w./-]*) [-+]/.exec(text)?.[1];
  return name !== undefined && !WELL_KNOWN.has(familyOf(name)) && !INERT.has(name);
}

/** Whether a word can be nothing but a program. */
export function isPlainlyProgram(word: string): boolean {
  return WELL_KNOWN.has(word) && !ALSO_WORDS.has(word);
}

/** Reports a program that is named without a command line. */
export function reportNamedProgram(scan: Scan, name: string, line: number): void {
  if (
    /^[a-z][\w+-]*$/.test(name) && !INERT.has(name) && !SHELLS.has(name) &&
    !scan.localNames.has(name)
  ) {
    scan.inner("prose").report("exec.shell", name, line);
  }
}
