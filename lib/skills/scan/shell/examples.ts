// Shell as documentation writes it: with prompts, output and placeholders.

import { matchesOf } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import {
  ALSO_WORDS,
  CMDLETS,
  COMMON_WORDS,
  INERT,
  NOT_PROGRAMS,
  SENTENCE_WORDS,
  SUBCOMMANDS,
  WELL_KNOWN,
} from "./program_names.ts";
import { familyOf } from "./program.ts";
import type { Scan } from "../scan.ts";
import { reportExpandedSecrets } from "./script.ts";
import { HOLE } from "../../details.ts";

const PROMPT = /^[ \t]*(?:(?:\([\w-]+\) )?[\w.-]+@[\w.-]+:[^\s$#]*[$#]|[$%❯]) +(?=\S)/;
/** `<name>`, `{{name}}`, `{name}` and `[optional]`, none of which the shell would read as meant. */
const PLACEHOLDER =
  /(?<!<)<[A-Za-z.\u00c0-\ud7af](?:[^<>\n]{0,80}[^<>\s\d]|[^<>\s]{0,80})>|\$?\{\{[^{}\n]{0,100}\}\}|(?<!\$)\{[A-Za-z][\w .|/-]{0,60}\}|(?<=[\s/=])\[[A-Za-z<-][^[\]\n"'$]{0,60}\]|(?<=\s)(?:\.\.\.|…)(?=\s|$)/g;
const FOREIGN_PLACEHOLDER = /<[\u00c0-\ud7af]/;
/** A line of a list, a tree or a comment in another language. `> file` and `*)` are shell. */
const DECORATION = /^(?!\s*(?:>+ ?["$~/]|\*\)))\s*(?:\/\/|[>*•│├└✓✗✅❌]|- |\d+\. )/u;
const REMARK = /(?<=\s)(?:→|->|=>|←|—)\s.*/g;
const SHELL_SYNTAX = /^["'$|>~\ue000]|\w[/.=:]\S|^\.{0,2}\/|^\.$|^&&$/;
/** The inert programs that start no sentence. */
const SHELL_ONLY = names(
  "echo cat export cd source printf printenv env timeout grep sed awk nohup xargs",
);
const SCRIPT = /^(?:[.~\ue000]*\/)[^\s]*\.(?:sh|bash|py)$|^\.\/[\w-]+$/;
const COMMAND_WORDS =
  /(?:\n[ \t]{0,20}(?:\$ )?|`)([a-z][\w-]{0,40})((?: [a-z][\w-]{0,40}){1,4})(?= [-"<\\]|`|$)|(?:\/(?<![^\s`]\/)(?:[\w-]{1,40}:)?|\.(?:py|sh|m?js|ts)"? )([a-z][\w-]{0,40})(?![\w/.-])/gm;
/** The word after one of these is a program or a package. */
const NAMES_A_PROGRAM = names("sudo npx bunx uvx install add run exec dlx x");

/** Turns what a reader is to fill in into holes, and drops remarks after an arrow. */
export function withPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, HOLE).replace(REMARK, withoutRemark)
    // `npm test / cargo test` offers alternatives.
    .replace(
      / \/ (?=([a-z][\w-]{0,30})\b)/g,
      (slash, next: string) => WELL_KNOWN.has(next) ? " ; " : slash,
    );
}

/** An arrow that is inside quotes is part of a message, and the quotes must still be closed. */
function withoutRemark(remark: string): string {
  return closesQuote(remark) ? remark : "";
}

function closesQuote(remark: string): boolean {
  return remark.split('"').length % 2 === 0;
}

/** Scans a block that says it is shell. Where some lines have a prompt, the rest are output. */
export function scanShellExample(text: string, line: number, scan: Scan): void {
  const lines = text.split("\n");
  const code = lines.some((source) => PROMPT.test(source))
    ? keep(lines, (source) => PROMPT.test(source) ? source.replace(PROMPT, "") : undefined)
    : lines.map((source, index) =>
      DECORATION.test(source) && !lines[index - 1]?.endsWith("\\") ? "" : source
    );
  readExample(code.join("\n"), line, scan);
}

/** Scans the lines that look like commands, in a block that may hold anything. */
export function scanUnsureBlock(text: string, line: number, scan: Scan): void {
  const lines = text.split("\n");
  const code = keep(lines, (source) => {
    if (PROMPT.test(source)) return source.replace(PROMPT, "");
    const command = source.replace(
      /^\s*(?:(?:[-*]|\d+\.) +|\+ *)?(?:(?:Run|Bash|Command|Execute): +)?/,
      "",
    );
    return looksLikeCommand(command) && !isFragment(command, scan) ? command : undefined;
  });
  readExample(code.join("\n"), line, scan);
  lines.forEach((source, index) => {
    if (source.includes("$env:")) reportExpandedSecrets(source, line + index, scan);
  });
}

export function scanInlineCommand(text: string, line: number, scan: Scan): void {
  readExample(text.replace(PROMPT, "").replaceAll("\\|", "|"), line, scan);
}

function readExample(code: string, line: number, scan: Scan): void {
  // The first rules took the rest of such a block for quoted text, and `<名前>` for redirections.
  const wasMisread = code.match(REMARK)?.some(closesQuote) || FOREIGN_PLACEHOLDER.test(code);
  (wasMisread ? scan.since(2) : scan).read("shell", withPlaceholders(code), line);
}

/** Keeps the lines that `pick` takes, with those that continue them, and blanks the rest. */
function keep(lines: readonly string[], pick: (line: string) => string | undefined): string[] {
  let continues = false, delimiter: string | undefined;
  return lines.map((line) => {
    if (delimiter !== undefined) {
      if (line.trim() === delimiter) delimiter = undefined;
      return line;
    }
    const code = continues ? line.replace(/^> /, "") : pick(line);
    continues = code !== undefined && /(?:\\|&&|\|)$/.test(code.trimEnd());
    delimiter = /(?<!<)<<-? ?['"]?([A-Z]+)\b/.exec(code ?? "")?.[1];
    return code ?? "";
  });
}

/** The words after a program or a script in what looks like a command line, and the names of slash commands. */
export function shownSubcommands(text: string): string[] {
  return matchesOf(COMMAND_WORDS, `\n${text}`).flatMap(([, program = "", words, alone]) => {
    if (alone) return alone;
    const all = [program, ...words?.trim().split(" ") ?? []];
    const last = all.findIndex((word) => INERT.has(word) || NAMES_A_PROGRAM.has(word));
    return all.slice(1, last < 0 ? undefined : last + 1);
  });
}

/** Whether text leaves out its program, as `jobs list --all` does beside `fleet jobs list`. */
export function isFragment(text: string, { subcommands }: Scan): boolean {
  const first = /\S*/.exec(text.trimStart())?.[0] ?? "";
  return subcommands.has(first) && !WELL_KNOWN.has(first) && !INERT.has(first);
}

/** How a sentence brings in a piece of code: "run `x`", "use `x`", or some other way. */
type Lead = "run" | "use" | "none";

/** Whether text of unknown kind is a command line. The plainer its lead, the less is asked of it. */
export function looksLikeCommand(text: string, lead: Lead = "none"): boolean {
  if (lead === "none" && !/\s|^\.\//.test(text)) return false;
  const words = withPlaceholders(text.slice(0, 500).replace(PROMPT, "")).trim().split(/\s+/);
  const start = words.findIndex((word) => !/^[A-Z_][A-Z\d_]*=(?!\$\()/.test(word));
  const [written = "", ...args] = words.slice(Math.max(start, 0)), [second = ""] = args;
  const first = written.replace(/^(?:\w+="?)?\$\(|^"|["); ]+$/g, ""), name = familyOf(first);
  const hasOption = args.some((word) => /^--?[A-Za-z]|^[ugoa]?\+[rwx]+$/.test(word));
  const hasSyntax = hasOption || args.some((word) => SHELL_SYNTAX.test(word));
  if (
    /^(?:[=:(→—–│]|[-+]$)/.test(second) ||
    (second === "|" && !WELL_KNOWN.has(name) && !INERT.has(name))
  ) {
    return false;
  }
  if (SCRIPT.test(first)) return lead !== "none" || hasSyntax || /^[.~]\/.*\.sh$/.test(first);
  if (/^[\w./-]+\.(?:sh|py)$/.test(first) && args.length <= 1 && !hasOption) {
    return lead === "run" || /^(?:[a-z][a-z-]*|\ue000)$/.test(second) ||
      (lead === "use" && first.endsWith(".sh"));
  }
  if (/(?:^|\/)scripts\/[\w-]+$/.test(first)) return hasOption || /^[a-z][a-z-]*$/.test(second);
  if (CMDLETS.has(first)) return args.length > 0;
  if (first.includes("/") && !/(?:^|\/)bin\/|\.(?:sh|py)$/.test(first)) return false;
  if (INERT.has(name)) return hasOption || (hasSyntax && (lead === "run" || SHELL_ONLY.has(name)));
  const isSentence = args.slice(0, 2).some((word) => SENTENCE_WORDS.has(word));
  if (WELL_KNOWN.has(name)) {
    if (lead === "run") return true;
    if (args.length === 0) return lead === "use" && !ALSO_WORDS.has(name);
    return !isSentence &&
      (hasSyntax || SUBCOMMANDS.has(second) || (!ALSO_WORDS.has(name) && args.length <= 4));
  }
  const isName = /^[a-z][\w-]+$|\.(?:sh|py|ps1|cmd|exe)$/.test(first) && !NOT_PROGRAMS.has(first);
  // Three words joined by hyphens are no English, and what is run is a program.
  if (isName && args.length === 0) return lead === "run" && /^[a-z]+(?:-[a-z]+){2,}$/.test(first);
  if (!isName || COMMON_WORDS.has(first) || SUBCOMMANDS.has(first)) {
    return false;
  }
  const startsWithOption = /^-[a-zA-Z][a-zA-Z-]*$/.test(second) ||
    args.slice(0, 4).some((word) => /^--[a-z]|^-[a-zA-Z]$/.test(word));
  if (lead === "run" || startsWithOption) return true;
  if (/^[a-z\d]+-[a-z]/.test(first) && /^[\w.~\ue000-]*\/[\w\ue000]/.test(second)) return true;
  // Two of these together make a command, as in "use `fleet deploy`" and "`ctx7 docs <id>`".
  const signs = [
    /^[a-z\d]+-[a-z]|\d$/.test(first),
    SUBCOMMANDS.has(second),
    lead === "use",
    args[1] === HOLE,
  ];
  return !isSentence && /^[a-z][a-z-]*$/.test(second) && signs.filter(Boolean).length >= 2;
}
