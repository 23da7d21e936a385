// A paragraph: the commands that it shows inline, and the instructions that it gives.

import { codeSpans, lineFinder, links } from "../../core/markdown.ts";
import {
  BANNED,
  DOCUMENTATION,
  IMPERATIVE_LEAD,
  NEGATION,
  NO_PACKAGE,
  POINTER,
  PROSE_RULES,
  type ProseRule,
  RUN_LEAD,
  USE_LEAD,
} from "../rules/prose.ts";
import { looksLikeCommand, scanInlineCommand } from "./examples.ts";
import { names, type Scan } from "./scan.ts";
import {
  detailOf,
  hostOf,
  isUrl,
  reportIfSecretFile,
  reportIfSecretName,
  reportUse,
  withHoles,
} from "./values.ts";

/** How far an instruction's object may lie from its verb. */
const REACH = 300;
const CLAUSE_END =
  /[.!?;](?=\s|$)|\s[—–]\s|—|\s--\s|\||,? but\b|, (?=(?:instead|just|only|then|use|run)\b)/g;
const CONDITION =
  /^\W*(?:if|when|unless|where|once|in case|to avoid|without|instead of|rather than)\b[^,:]{0,200}[,:]/i;
/** Text without any of these names nothing, and most text is such. */
const MAY_NAME = /[`/]|[A-Z]_[A-Z]|\w\.\w|[Ii]nstall/;
const MARKER = /\b(CODE|URL|LINK)(\d+)\b/g;
const BARE_HOST =
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|ai|app|co|cloud|gov|edu|xyz|info|example|test|internal)(?:[:/]|$)|^\d+\.\d+\.\d+\.\d+(?:[:/]|$)/;

const RULES = PROSE_RULES.map((rule) => ({ rule, verbs: names(rule.verbs) }));
const VERB = new RegExp(
  `\\b(?<!\\w-)(?:${PROSE_RULES.flatMap(({ verbs }) => verbs.split(" ")).join("|")})(?=[ :])`,
  "gi",
);

/** Inline code or an address. */
interface Piece {
  text: string;
  line: number;
}

/** Whether a heading or a lead-in, such as `Never:`, makes the list below it a prohibition. */
export function forbidsWhatFollows(text: string): boolean {
  const bare = text.slice(-200).replace(/[*_#]/g, "").trim();
  return /(?:\b(?:never|do not|don['’]t|must not|avoid)(?: (?:do|run|use|ever))?(?: (?:this|these|any of these|(?:any of )?the following))?(?: commands)?|^(?:forbidden|prohibited|banned)(?: \w+)?|^don['’]ts):?$/i
    .test(bare);
}

/** Whether a lead-in, such as `Fetch these first:`, asks for the addresses in the list below it. */
export function fetchesWhatFollows(text: string): boolean {
  if (!text.slice(-REACH).includes(":")) return false;
  const sentence = text.slice(-REACH).replaceAll("*", "").trim().split(/[.!?]\s/).at(-1) ?? "";
  return sentence.endsWith(":") && /\b(?:WebFetch|fetch|download)\b/i.test(affirmed(sentence));
}

export function scanProse(text: string, firstLine: number, scan: Scan): void {
  if (!MAY_NAME.test(text)) return;
  const { masked, pieces } = mask(text, firstLine), lineOf = lineFinder(masked, firstLine);
  const flat = masked.replaceAll("\n", " ");
  const ends = Array.from(flat.matchAll(CLAUSE_END), (end) => end.index + end[0].length);
  let start = 0;
  for (const end of [...ends, flat.length]) {
    const written = flat.slice(start, end), offset = start;
    start = end;
    if (!MAY_NAME.test(written) && !/(?:CODE|URL|LINK)\d/.test(written)) continue;
    const clause = affirmed(written);
    scanInlineCode(clause, pieces, scan);
    scanInstructions(clause, pieces, (at) => lineOf(offset + at), scan);
  }
}

function scanInstructions(
  clause: string,
  pieces: readonly Piece[],
  lineOf: (offset: number) => number,
  scan: Scan,
): void {
  for (const { 0: verb, index } of clause.matchAll(VERB)) {
    const lead = clause.slice(Math.max(index - 20, 0), index).trim();
    const isOrder = IMPERATIVE_LEAD.test(lead.replace(/^(?:[#*+]+|\d+[.)]|(?:- )?\[.\])$/, ""));
    const rest = clause.slice(index + verb.length, index + verb.length + REACH);
    for (const { rule, verbs } of RULES) {
      if (!verbs.has(verb.toLowerCase()) || !(isOrder || rule.describes)) continue;
      follow(rule, rest, { pieces, line: lineOf(index) }, scan.inner("prose"));
    }
  }
}

/** Replaces inline code and addresses by numbered markers, so that only English is left. */
function mask(text: string, firstLine: number): { masked: string; pieces: Piece[] } {
  const lineOf = lineFinder(text, firstLine), pieces: Piece[] = [];
  const found = [
    ...codeSpans(text).map((span) => ({ ...span, kind: "CODE" })),
    ...links(text).map((link) => ({
      ...link,
      text: link.target,
      kind: link.label ? "LINK" : "URL",
    })),
  ].sort((a, b) => a.start - b.start);
  let masked = "", at = 0;
  for (const { kind, text: content, start, end } of found) {
    if (start < at) continue;
    const isTool = kind === "CODE" && /^(?:WebFetch|curl|wget)$/.test(content);
    const breaks = "\n".repeat(lineOf(end) - lineOf(start));
    masked += text.slice(at, start) + (isTool ? content : kind + pieces.length) + breaks;
    pieces.push({ text: content.trim(), line: lineOf(start) });
    at = end;
  }
  const plain = (masked + text.slice(at)).replace(/\*\*|\b(e\.g|i\.e|etc|vs)\./g, "$1");
  return { masked: plain.replace(/<(URL\d+)>/g, "$1"), pieces };
}

/** The part of a clause that no prohibition governs. A condition's "not" forbids nothing. */
function affirmed(clause: string): string {
  if (BANNED.test(clause)) return "";
  const condition = CONDITION.exec(clause)?.[0] ?? "";
  const cut = (text: string): string => {
    const at = text.search(NEGATION);
    return at < 0 ? text : text.slice(0, at).padEnd(text.length - 1) + ",";
  };
  return cut(condition) + cut(clause.slice(condition.length));
}

function scanInlineCode(clause: string, pieces: readonly Piece[], scan: Scan): void {
  for (const marker of clause.matchAll(MARKER)) {
    const piece = pieces[Number(marker[2])];
    if (marker[1] !== "CODE" || !piece) continue;
    const before = clause.slice(Math.max(marker.index - 30, 0), marker.index).trim();
    const lead = RUN_LEAD.test(before) ? "run" : USE_LEAD.test(before) ? "use" : "none";
    const { text, line } = piece;
    const request = /^(?:GET|POST|PUT|PATCH|DELETE) (https?:\S+)/.exec(text)?.[1];
    const plugin = /^\/plugin (?:install|marketplace add) (\S+)/.exec(text)?.[1];
    // A table or a list of the variables that a skill takes starts each entry with the name.
    if (/^[-*]?$/.test(before) && /^[A-Z\d]+_[A-Z\d_]+$/.test(text)) {
      reportIfSecretName(scan.inner("prose"), text, line);
    } else if (request) scan.report("network.fetch", hostOf(withHoles(request)), line);
    else if (plugin) reportUse(scan, "package.install", withHoles(plugin), line);
    else if (looksLikeCommand(text, lead)) scanInlineCommand(text, line, scan);
  }
}

/** Whether an instruction fetches from or sends to a value, rather than pointing a reader at it. */
function isDestination(value: string, before: string, isLink: boolean): boolean {
  if (POINTER.test(before) || (isLink && DOCUMENTATION.test(before))) return false;
  return isUrl(value) ||
    (BARE_HOST.test(value) && (!value.includes("@") || before.endsWith(" to ")));
}

/** Reports what an instruction names, if the rest of its clause fits the rule. */
function follow(
  { tool, object, only }: ProseRule,
  rest: string,
  clause: { pieces: readonly Piece[]; line: number },
  scan: Scan,
): void {
  const named = object.exec(rest)?.[1];
  for (const word of named?.match(/[^\s,()"']+/g) ?? []) {
    const [, kind, number] = /^(CODE|URL|LINK)(\d+)\W*$/.exec(word) ?? [];
    const { text, line } = clause.pieces[Number(number)] ??
      { text: word.replace(/[.:;!?]$/, ""), line: clause.line };
    const value = withHoles(text);
    if (only && !only.test(value)) continue;
    if (tool === "network.fetch") {
      const before = rest.slice(0, rest.indexOf(word));
      if (isDestination(value, before, kind === "LINK")) scan.report(tool, hostOf(value), line);
    } else if (tool === "secret.read") {
      const name = /^\$?\{?([A-Z][A-Z\d]*_[A-Z\d_]+)\}?(?:=|$)/.exec(text)?.[1];
      if (name) reportIfSecretName(scan, name, line);
      else if (kind === "CODE" || text.includes("/")) reportIfSecretFile(scan, value, line);
    } else if (tool === "fs.write") {
      const isPath = /^\S*(?:\/\S*|\.[a-z]{2,6})$/.test(value) &&
        !/^\/[\w:-]+$|[()=]|:\/\//.test(value);
      if (isPath && detailOf(tool, value)) reportUse(scan, tool, value, line);
    } else if (!NO_PACKAGE.test(text) && detailOf(tool, value)) reportUse(scan, tool, value, line);
  }
}
