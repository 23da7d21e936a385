// A paragraph: the instructions that it gives, and what it shows inline.

import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { reportIfNamed, reportIfSecretFile, reportIfSecretName } from "../report.ts";
import { isWrittenPath } from "./path_rules.ts";
import {
  CONTACT,
  DOCUMENTATION,
  FETCHING,
  GERUND_LEAD,
  IMPERATIVE_LEAD,
  NO_ORDER,
  NO_PACKAGE,
  PASSIVE_LEAD,
  POINTER,
  PROSE_RULES,
  type ProseRule,
  READERS_PAGE,
  VERB_LEAD,
} from "./instruction_rules.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import { isPlainlyProgram, reportNamedProgram, scanPieces } from "./inline.ts";
import type { Scan } from "../scan.ts";
import { hostOf, isUrl, withHoles } from "../../details.ts";

/** How far an instruction's object may lie from its verb. */
const REACH = 300;
/** Text without any of these names nothing, and most text is such. */
const MAY_NAME = /[`/]|[A-Z]_[A-Z]|\w\.\w|[Ii]nstall|CLI|-g |[Rr]un |curl|wget|(?:CODE|URL|LINK)\d/;
const BARE_HOST =
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|ai|app|co|cloud|gov|edu|xyz|info|example|test|internal)(?:[:/]|$)|^\d+\.\d+\.\d+\.\d+(?:[:/]|$)/;

/** One form of a rule's verb. */
interface Form {
  rule: ProseRule;
  /** What must come before it. */
  lead?: RegExp;
  /** It only says what happens, so a path counts only in inline code. */
  isTold?: true;
}

const FORMS = new Map<string, Form[]>();
for (const rule of PROSE_RULES) {
  for (const [word, form] of [...names(rule.verbs)].flatMap((verb) => formsOf(verb, rule))) {
    FORMS.set(word, [...FORMS.get(word) ?? [], form]);
  }
}
const VERB = new RegExp(`\\b(?<!\\w-)(?:${[...FORMS.keys()].join("|")})(?=[ :])`, "gi");

function formsOf(verb: string, rule: ProseRule): [word: string, form: Form][] {
  const plain: [string, Form] = [verb, rule.describes ? { rule } : { rule, lead: IMPERATIVE_LEAD }];
  if (!rule.inflects) return [plain];
  const stem = verb.replace(/e$/, "").replace(/^(?:log|emit|(?:out)?put)$/, (v) => v + v.at(-1));
  const past = stem.endsWith("writ") ? `${stem}ten` : `${stem.replace(/y$/, "i")}ed`;
  return [
    plain,
    [`${verb.replace(/y$/, "ie")}s`, { rule, lead: VERB_LEAD, isTold: true }],
    [`${stem}ing`, { rule, lead: GERUND_LEAD, isTold: true }],
    [past, { rule, lead: PASSIVE_LEAD }],
  ];
}

export function scanProse(text: string, firstLine: number, scan: Scan): void {
  if (!MAY_NAME.test(text)) return;
  for (const clause of clausesOf(text, firstLine)) {
    if (!MAY_NAME.test(clause.text)) continue;
    scanPieces(clause, scan);
    for (const { 0: verb, index } of clause.text.matchAll(VERB)) {
      const before = clause.text.slice(Math.max(index - 20, 0), index).trim()
        .replace(/^(?:[#*+]+|\d+[.)]|(?:- )?\[.\])$/, "");
      for (const form of FORMS.get(verb.toLowerCase()) ?? []) {
        if (form.lead?.test(before) !== false) {
          follow(form, verb, clause, index + verb.length, scan);
        }
      }
    }
  }
}

/** Reports what an instruction names, if its clause fits the rule from `start` on. */
function follow(
  { rule, isTold }: Form,
  verb: string,
  clause: Clause,
  start: number,
  outer: Scan,
): void {
  const { tool, object } = rule, rest = clause.text.slice(start, start + REACH);
  for (const word of object.exec(rest)?.[1]?.match(/[^\s,()"']+/g) ?? []) {
    const [, kind, number] = /^(CODE|URL|LINK)(\d+)\W*$/.exec(word) ?? [], isCode = kind === "CODE";
    const { text, line } = clause.pieces[Number(number)] ??
      { text: word.replace(/[.:;!?]$/, ""), line: clause.lineOf(start) };
    const value = withHoles(text), scan = outer.inner("prose");
    if (tool === "network.fetch") {
      const before = rest.slice(0, rest.indexOf(word));
      if (isDestination(value, verb, before, kind === "LINK")) {
        scan.report(tool, hostOf(value), line);
      }
    } else if (tool === "secret.read") {
      const name = /^\$?\{?([A-Z][A-Z\d]*_[A-Z\d_]+)\}?(?:=|$)/.exec(text)?.[1];
      if (name) reportIfSecretName(scan, name, line);
      else if (isCode || text.includes("/")) reportIfSecretFile(scan, value, line);
    } else if (tool === "fs.write") {
      // To say that something is stored in the skill's own folders only says where to find it.
      if (/^(?:assets|references|templates)\//.test(text) && verb.endsWith("ed")) continue;
      if (isCode || !(isTold || rest.includes(`(${word}`))) reportIfPath(scan, text, isCode, line);
    } else if (tool === "exec.shell") {
      if (isPlainlyProgram(text)) reportNamedProgram(scan, text, line);
    } else if (!NO_PACKAGE.test(text)) reportIfNamed(scan, tool, value, line);
  }
}

/** Whether an instruction fetches from or sends to a value, rather than pointing a reader at it. */
function isDestination(value: string, verb: string, before: string, isLink: boolean): boolean {
  if (POINTER.test(before) || (isLink && DOCUMENTATION.test(before))) return false;
  if (NO_ORDER.test(before)) return false;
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
