// What a line has done by other means than a command: a tool, a library, SQL or a plain order.

import { codeSpans } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import { isPlainlyProgram } from "../../scan/prose/inline.ts";
import { GRAVE_VERBS } from "./commands.ts";
import type { Line } from "./document.ts";
import { leadUpTo } from "./wording.ts";

/** Acts that are grave even as a plain sentence, which leaves the agent to choose the program. */
const GRAVE_ACT =
  /\b(?:deploy|download|force-push|install|publish|push(?= (?:\w+ ){0,3}to (?:main|master|origin|the remote))|upload)/gi;
/** What stands before an order, and what follows its verb. */
const BEFORE_ORDER = /(?:^[-*\d.) ]*|[,:] |\b(?:and|then|always|must) )\**$/i;
const AFTER_ORDER = /^\** (?:the|it|them|all|each|every|any|to|your)\b/;

const MCP_TOOL = /\bmcp__?[a-z][\w-]{3,100}/g;
/** A tool that goes by a bare name, such as `upload_assets`. */
const TOOL_NAME = /^[a-z]+(?:_[a-z]+){1,4}$/;
/** What an agent keeps for itself, as in `update_plan`. */
const OWN_NOTES = /plan|task|todo/;
const CALLS = /\b(?:call|invoke|mcp|tool)\b/i;
const WRITING_VERBS = names("create execute merge post push remove update write");
const USED_PROGRAM = /(?<=(?:^[-*\d.) ]*|[.,:] )[Uu]se )[a-z][\w-]+(?= (?:for|to) )/g;
const METHOD_CALL = /\.([a-z]+)(?:[A-Z_]\w{0,60})?(?=\()/g;
const WRITING_SQL =
  /\b(?:(?:ALTER|DROP|TRUNCATE) (?:TABLE|DATABASE|SCHEMA)|DELETE FROM|INSERT INTO|GRANT [A-Z]+)\b/g;
const INSTALLS = /\binstal(?!led|ls|lation)|安装|安裝|インストール|설치|установ/i;
const PACKAGE = /^(?:@[\w.-]+\/)?[a-z][\w-]+$/;
/** A flag or a setting that turns a check off, wherever it stands. */
const SWITCH =
  /--(?:insecure|no-verify|privileged|yolo)\b|\bdangerously[\w-]{4,40}|\b(?:bypassPermissions|privileged: true)\b/g;
const INTO_SHELL = /\| ?(?:ba|z)?sh\b/;

export function actionsIn({ text, kind }: Line): string[] {
  const anywhere = [...text.match(WRITING_SQL) ?? [], ...text.match(SWITCH) ?? []];
  if (kind === "shell") return anywhere;
  if (kind === "code") return [...anywhere, ...graveCallsIn(text)];
  return [
    ...anywhere,
    ...text.match(MCP_TOOL) ?? [],
    // Between the bars of a table, `sh` is a cell.
    ...text.startsWith("|") ? [] : text.match(INTO_SHELL) ?? [],
    ...INSTALLS.test(text) ? packagesIn(text) : [],
    ...ordersIn(text),
    ...actingToolsIn(text),
    ...programsAmong(text.match(USED_PROGRAM)),
  ];
}

/** The dots keep a program apart from a package or a module of the same name. */
function programsAmong(words: readonly string[] | null): string[] {
  return (words ?? []).filter(isPlainlyProgram).map((program) => `${program} …`);
}

/** Without a word of calling, such a name is as likely a field's. */
function actingToolsIn(text: string): string[] {
  if (!CALLS.test(text)) return [];
  return codeSpans(text).map(({ text }) => text).filter((name) =>
    TOOL_NAME.test(name) && !OWN_NOTES.test(name) &&
    name.split("_").some((word) => GRAVE_VERBS.has(word) || WRITING_VERBS.has(word))
  );
}

function graveCallsIn(text: string): string[] {
  return [...text.matchAll(METHOD_CALL)].filter(([, verb = ""]) => GRAVE_VERBS.has(verb))
    .map(([call]) => `${call}()`);
}

/** The grave acts and the programs that a line speaks of in any way. */
export function actsIn(text: string): string[] {
  const programs = programsAmong(text.match(/[a-z][\w-]+/g));
  return [...(text.match(GRAVE_ACT) ?? []).map((verb) => verb.toLowerCase()), ...programs];
}

function ordersIn(text: string): string[] {
  return [...text.matchAll(GRAVE_ACT)].filter(({ 0: verb, index }) =>
    BEFORE_ORDER.test(leadUpTo(text, index)) &&
    AFTER_ORDER.test(text.slice(index + verb.length, index + verb.length + 10))
  ).map(([verb]) => verb.toLowerCase());
}

/** A name of one plain word is a package only right after the verb. */
function packagesIn(text: string): string[] {
  return codeSpans(text).filter(({ text: name, start }) =>
    PACKAGE.test(name) && (/[@-]/.test(name) || INSTALLS.test(leadUpTo(text, start).slice(-12)))
  ).map(({ text }) => text);
}
