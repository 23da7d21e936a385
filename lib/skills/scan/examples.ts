// Shell as documentation writes it: with prompts, output and placeholders.

import { ALSO_WORDS, INERT, NOT_PROGRAMS, SUBCOMMANDS, WELL_KNOWN } from "../rules/programs.ts";
import { familyOf } from "./program.ts";
import type { Scan } from "./scan.ts";
import { HOLE } from "./values.ts";

const PROMPT = /^[ \t]*(?:(?:\([\w-]+\) )?[\w.-]+@[\w.-]+:[^\s$#]*[$#]|[$%❯]) +(?=\S)/;
/** `<name>`, `{{name}}`, `{name}` and `[optional]`, none of which the shell would read as meant. */
const PLACEHOLDER =
  /(?<!<)<[A-Za-z.](?:[^<>\n]{0,80}[^<>\s\d]|[^<>\s]{0,80})>|\$?\{\{[^{}\n]{0,100}\}\}|(?<!\$)\{[A-Za-z][\w .|/-]{0,60}\}|(?<=[\s/=])\[[A-Za-z<-][^[\]\n"'$]{0,60}\]|(?<=\s)(?:\.\.\.|…)(?=\s|$)/g;
const SCRIPT = /^(?:[.~\ue000]*\/)[^\s]*\.(?:sh|bash|py)$|^\.\/[\w-]+$/;

function withPlaceholders(text: string): string {
  return text.replace(PLACEHOLDER, HOLE).replace(/(?<=\s)(?:→|->|=>|←|—)\s.*/g, "");
}

/** Scans a block that says it is shell. Where some lines have a prompt, the rest are output. */
export function scanShellExample(text: string, line: number, scan: Scan): void {
  const lines = text.split("\n");
  const code = lines.some((source) => PROMPT.test(source))
    ? keep(lines, (source) => PROMPT.test(source) ? source.replace(PROMPT, "") : undefined)
    : lines.map((source) =>
      /^\s*(?:\/\/|[>*•│├└✓✗✅❌]|- |\d+\. )/u.test(source) &&
        !/^\s*>+ ?["$~/]|^\s*\*\)/.test(source)
        ? ""
        : source
    );
  scan.read("shell", withPlaceholders(code.join("\n")), line);
}

/** Scans the lines that look like commands, in a block that may hold anything. */
export function scanUnsureBlock(text: string, line: number, scan: Scan): void {
  const code = keep(text.split("\n"), (source) => {
    if (PROMPT.test(source)) return source.replace(PROMPT, "");
    const command = source.replace(
      /^\s*(?:(?:[-*]|\d+\.) +)?(?:(?:Run|Bash|Command|Execute): +)?/,
      "",
    );
    return looksLikeCommand(command) ? command : undefined;
  });
  scan.read("shell", withPlaceholders(code.join("\n")), line);
}

export function scanInlineCommand(text: string, line: number, scan: Scan): void {
  scan.read("shell", withPlaceholders(text.replace(PROMPT, "").replaceAll("\\|", "|")), line);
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

/**
 * Whether text of unknown kind is a command line.
 *
 * @param ordered The sentence says to run it, so less is asked of it.
 */
export function looksLikeCommand(text: string, ordered = false): boolean {
  const words = withPlaceholders(text.slice(0, 500).replace(PROMPT, "")).trim().split(/\s+/);
  const start = words.findIndex((word) => !/^[A-Z_][A-Z\d_]*=(?!\$\()/.test(word));
  const [first = "", ...args] = words.slice(Math.max(start, 0)).map((word, at) =>
    at === 0 ? word.replace(/^(?:\w+="?)?\$\(|^"|"$/g, "") : word
  );
  const name = familyOf(first), [second = ""] = args;
  const hasOption = args.some((word) => /^--?[A-Za-z]/.test(word));
  const hasSyntax = hasOption ||
    args.some((word) => /^["'$|>~\ue000]|\w[/.=:]\S|^\.{0,2}\/|^\.$|^&&$/.test(word));
  if (/^(?:[=:(+→—–│]|-$|\|$)/.test(second) && !(second === "|" && WELL_KNOWN.has(name))) {
    return false;
  }
  if (SCRIPT.test(first)) {
    return ordered || args.length > 0 && hasSyntax ||
      first.startsWith("./") && first.endsWith(".sh");
  }
  if (first.includes("/") && !/(?:^|\/)bin\/|\.(?:sh|py)$/.test(first)) return false;
  if (INERT.has(name)) {
    return hasSyntax &&
      (hasOption || /^(?:echo|cat|export|cd|source|printf|printenv|env|timeout)$/.test(name));
  }
  if (WELL_KNOWN.has(name)) {
    if (ordered || args.length === 0) return ordered;
    if (
      args.slice(0, 2).some((word) =>
        /^(?:is|are|the|a|an|and|or|for|to|with|not|in|of|was|has)$/.test(word)
      )
    ) return false;
    return hasSyntax || SUBCOMMANDS.has(second) || (!ALSO_WORDS.has(name) && args.length <= 4);
  }
  const isName = /^[a-z][\w-]+$|\.(?:sh|py)$/.test(first) && !NOT_PROGRAMS.has(first);
  const optionAt = args.findIndex((word) => /^--[a-z]|^-[a-zA-Z]$/.test(word));
  return isName && (ordered ? args.length > 0 : optionAt >= 0 && optionAt <= 3);
}
