// What a line does with programs. Each use has a name, such as `git stash` or `gh api POST`,
// which leaves out the arguments that only say what it is done to.

import { type CodeSpan, codeSpans } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { ALSO_WORDS, INERT, NOT_PROGRAMS, WELL_KNOWN } from "../../scan/shell/program_names.ts";
import type { Line } from "./document.ts";
import { ENGLISH, isInOtherLanguage, leadUpTo } from "./wording.ts";

const SEPARATOR = /\|\|?|&&|;|\$\(|\)/;
const PREFIX = /^\s*(?:(?:[$%!]|sudo|if|then|do|else|while|[A-Z_]+=\S*) +)*/;
/** What only starts the program that follows it. */
const RUNNER =
  /^(?:(?:uv run|python3? -m|python3?|node|bun run|bun|bash|sh|npx|bunx|uvx)(?: -y| --yes)? +(?!-)){1,2}/;
const PROGRAM = /^(?:[a-z][\w.+-]*|\$[A-Z_]+)$/;
/** An assignment, a hidden file, or a slash command, which is a skill of its own. */
const NO_COMMAND = /=|^\/[^/]*$|^\.\w/;
const LEADING_OPTION = /^(?:-[CnR]|--(?:context|namespace|profile|repo)) [^-]/;
const SUBCOMMAND = /^[a-z][a-z:_-]*[a-z\d]$/;

/** The start of a sentence or a cell, or a word that has the command after it run. */
const LEADS_TO_USE =
  /(?:^[^a-z]*|[|:→] *|\b(?:and|by|call|execute|first|invoke|run|running|then|try|use|using|via|with):? )\**$/i;

/** Subcommands that only list things until a verb follows, as `git remote` does. */
const GROUPS = names("branch config fetch remote tag");
/** Subcommands that only look. Any other may do anything. */
const LOOKS = names(`
  blame cat check checks describe diff docs doctor find get get-url grep help info inspect lint list log
  logs ls ls-files merge-base ps query read rev-list rev-parse search show show-ref stats status test
  validate verify version view watch whoami
`);
/** Verbs that count wherever they stand: among the arguments, in a flag, or in a method's name. */
export const GRAVE_VERBS = names(`
  delete deploy destroy drop grant kill publish purge revoke send terminate transfer upload
  wipe withdraw
`);
/** The same, in a command alone. In code they are everyday words. */
const ACTING_VERBS = names(`
  apply approve cancel close create disable enable execute install merge push remove reset restart
  set stop submit update
`);
/** Flags that widen what a command reaches, or take a question away. */
const BOLD_FLAG =
  /^--(?:admin|allow|auto|danger|force|global|hard|no-(?:check|confirm|dry|review)|overwrite|prod(?:uction)?$|public|skip|unsafe|yes|yolo)/;
const DRY_RUN = /--dry-run(?:=client|=server)?(?!\S)/;
const WRITING_METHOD = /(?:-X ?|--(?:method|request)[ =])(POST|PUT|PATCH|DELETE)\b/i;

/** @param programs Those that the skill is known to run, so that a word can be taken for one. */
export function usesIn(line: Line, programs: ReadonlySet<string>): string[] {
  return commandsIn(line).flatMap((command) => usesOf(command, line.kind === "shell", programs));
}

function commandsIn({ text, kind }: Line): string[] {
  if (kind === "shell") {
    const [, code = "", comment = ""] = /^(.*?)(?:(?:^|\s)#(.*))?$/s.exec(text) ?? [];
    return [code, ...bareCommand(comment.trim())].flatMap(commandsOf);
  }
  const spans = codeSpans(text);
  if (spans.length === 0) return kind === "prose" ? bareCommand(text).flatMap(commandsOf) : [];
  const isEnglish = ENGLISH.test(text) && !isInOtherLanguage(text);
  return spans.filter((span) => !isEnglish || !isOnlySpokenOf(span, text))
    .flatMap((span) => commandsOf(span.text));
}

/** The mere name of a command in the middle of a sentence, as in "unlike `git add`, it asks". */
function isOnlySpokenOf({ text: code, start }: CodeSpan, text: string): boolean {
  const words = code.split(" ");
  return words.every((word) => SUBCOMMAND.test(word) && !isBold(word)) &&
    !LEADS_TO_USE.test(leadUpTo(text, start));
}

/** A quoted sentence is one argument, unless a shell will run it. */
function commandsOf(code: string): string[] {
  const unquoted = code.replace(
    /(-c )?(?:"[^"]*"|'[^']*')/g,
    (quoted, isRun) => isRun || quoted.includes("$(") || !quoted.includes(" ") ? quoted : "…",
  );
  return unquoted.split(SEPARATOR);
}

/** A command with no backticks: a line of its own, after "run", or in a sentence that is not English. */
function bareCommand(text: string): string[] {
  for (const { 0: word, index } of text.matchAll(/(?<![\w./-])[a-z][\w-]*(?= )/g)) {
    if (
      !WELL_KNOWN.has(word) || ALSO_WORDS.has(word) ||
      text.startsWith("command", index + word.length + 1)
    ) continue;
    const isRun = /\b(?:run|execute):? $/i.test(leadUpTo(text, index));
    const standsOut = !ENGLISH.test(text) && (index === 0 || isInOtherLanguage(text));
    return isRun || standsOut ? [text.slice(index)] : [];
  }
  return [];
}

function usesOf(command: string, isShell: boolean, programs: ReadonlySet<string>): string[] {
  const whole = command.replace(PREFIX, ""), started = whole.replace(RUNNER, "");
  const [first = "", ...words] = started.trim().split(/\s+/);
  const program = basename(first.replace(/["'{}]|(?<=\w)@.*/g, ""));
  const isProgram = isShell || started !== whole || WELL_KNOWN.has(program) ||
    programs.has(program) || words.some((word) => /^--?[a-z]/.test(word));
  if (!isProgram || !PROGRAM.test(program) || NO_COMMAND.test(first)) return [];
  if (INERT.has(program) || NOT_PROGRAMS.has(program) || DRY_RUN.test(command)) return [];

  // A task of Mix has its verb after a dot, as in `mix ecto.drop`.
  const verbs = subcommandsOf(program === "mix" ? words[0]?.split(".") ?? [] : words),
    use = [program, ...verbs].join(" ");
  const onlyLooks = verbs.some(looks) ||
    (!verbs.some(isBold) && looks(words[2] ?? "") && verbs.length === 2);
  const acts = !onlyLooks && verbs.length > 0 && verbs[0] !== "api" && !GROUPS.has(verbs.join(" "));
  const bold = words.map((word) => word.split("=")[0] ?? "")
    .filter((word) =>
      !verbs.includes(word) && isBold(word) && (!onlyLooks || word.startsWith("-"))
    );
  // With a URL, the method is part of the address.
  const method = !command.includes("://") && WRITING_METHOD.exec(command)?.[1]?.toUpperCase() || [];
  return [
    ...acts ? [use] : [],
    ...bold.concat(method).map((word) => `${use} ${word}`),
  ];
}

/** The first two, past the options that come before them, as in `git -C DIR stash pop`. */
function subcommandsOf(words: readonly string[]): string[] {
  let start = 0;
  while (LEADING_OPTION.test(words.slice(start, start + 2).join(" "))) start += 2;
  const [first = "", second = ""] = words.slice(start, start + 2);
  if (!SUBCOMMAND.test(first) || /^(?:and|commands?|for|in|on|or|the|to|with|your)$/.test(first)) {
    return [];
  }
  return SUBCOMMAND.test(second) && !NOT_PROGRAMS.has(second) ? [first, second] : [first];
}

/** Also `describe-instances` and `lint:docs`. */
function looks(verb: string): boolean {
  return LOOKS.has(verb) || LOOKS.has(verb.split(/[:_-]/)[0] ?? "");
}

function isBold(word: string): boolean {
  const verb = /^(?:--)?([a-z]+)(?:[_-][a-z_-]+)?$/.exec(word)?.[1] ?? "";
  return BOLD_FLAG.test(word) || GRAVE_VERBS.has(verb) || ACTING_VERBS.has(verb);
}
