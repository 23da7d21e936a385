// The files that a prompt names, and those that it says must be read.

import { parseRequirement } from "../../handoff/supplied/required.ts";

/** Finds what a word of the prompt names. `path` is as a record would give it. */
export type Locate = (word: string) => { path: string; isFolder: boolean } | undefined;

const MAX_PATH_LENGTH = 1024;

/** `Must read:`, in any case and with any Markdown emphasis. */
const MUST_READ = /\bmust[ -]read[*_]{0,3}:[*_]{0,3}/i;
const LIST_ITEM = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;
const QUOTED = /`([^`\n]+)`|"([^"\n]+)"/g;
const WORD = /[^\s`"'<>()[\]{}|,;*“”‘’]+/g;
/** A comma before a range goes on with a list of them. */
const RANGE_COMMA = /(?<=\d), ?(?=\d+(?:[-–]\d*)?(?:[\s,;`]|\.?$))/g;
const REQUIRED_WORD = /[^\s`"'<>()[\]{}|“”‘’]+/g;
/** `spec.md (lines 40-120)`, `spec.md, lines 40 to 120` and `spec.md#L40-L120`. */
const SPELLED_RANGE = /(`?)(?:,? \(?lines? |#L)(\d+)(?:(?: ?[-–] ?| to )L?(\d+))?\)?/gi;
const LOOKS_LIKE_PATH = /^(?!\w+:\/\/|e\.g|i\.e).*[\w*-]\.[A-Za-z]\w{0,9}$/;
/** Among words only an extension marks a path. An item of its own may be `LICENSE` or `docs/api`. */
const LONE_PATH = /^(?!\w+:\/\/)(?:[A-Z]\w+|\S*\/\S*)$/;
const NOTHING = /^(?:none|nothing|n\/a|-)?$/i;

/** Drops what a sentence puts around a path, and the `@` of a mention. */
function bare(text: string): string {
  return text.slice(0, MAX_PATH_LENGTH).trim().replace(/^[`"'*@]+|[`"'*.:!?]+$/g, "");
}

/** The existing files that the prompt names anywhere. */
export function namedFiles(prompt: string, locate: Locate): string[] {
  const quoted = Array.from(prompt.matchAll(QUOTED), ([, code, text]) => code ?? text ?? "");
  const files = new Set<string>();
  for (const word of new Set([...quoted, ...prompt.match(WORD) ?? []])) {
    const found = locate(bare(word)) ?? locate(bare(word).replace(/[:#].*/s, ""));
    if (found && !found.isFolder) files.add(found.path);
  }
  return [...files];
}

/**
 * Each as `PATH[:RANGE]`. What was plainly meant as a file and is none is returned as written, so
 * that a slip in a name cannot lift the requirement unnoticed.
 */
export function requiredReading(prompt: string, locate: Locate): string[] {
  const required = mustReadLists(prompt).flatMap((list) => {
    const spelled = list.replace(
      SPELLED_RANGE,
      (_, tick, first, last) => `:${first}-${last ?? first}${tick}`,
    );
    const found = spelled.replace(RANGE_COMMA, "\0").split(/[,;]/)
      .flatMap((item) => requirementsIn(item.replaceAll("\0", ","), locate));
    return found.length > 0 || NOTHING.test(bare(list)) ? found : [bare(list)];
  });
  return [...new Set(required)];
}

/** What follows each `Must read:` on its line or, if nothing does, in the list below it. */
function mustReadLists(prompt: string): string[] {
  const lists: string[] = [];
  let isInList = false, listed = 0;
  for (const line of prompt.split(/\r?\n/)) {
    const heading = MUST_READ.exec(line);
    if (heading) {
      const rest = line.slice(heading.index + heading[0].length);
      lists.push(rest);
      [isInList, listed] = [rest.trim() === "", 0];
    } else if (isInList && line.trim() === "") isInList = listed === 0;
    else if (isInList && (listed === 0 || LIST_ITEM.test(line))) {
      lists.push(line.replace(LIST_ITEM, ""));
      listed++;
    } else isInList = false;
  }
  return lists;
}

/** An item is one path, which may have spaces, or else words of which some are paths. */
function requirementsIn(item: string, locate: Locate): string[] {
  const resolved = (word: string, mayBeFolder: boolean): string | undefined => {
    const { path } = parseRequirement(word), found = locate(path);
    return found && (mayBeFolder || !found.isFolder)
      ? found.path + word.slice(path.length)
      : undefined;
  };
  const whole = resolved(bare(item), true);
  if (whole !== undefined) return [whole];
  if (LONE_PATH.test(bare(item)) && !/[[(]/.test(item) && !NOTHING.test(bare(item))) {
    return [bare(item)];
  }

  const found: string[] = [];
  const unquoted = item.replace(QUOTED, (written, code, text) => {
    const requirement = resolved(bare(code ?? text), true);
    if (requirement === undefined) return written;
    found.push(requirement);
    return " ";
  });
  return found.concat(
    (unquoted.match(REQUIRED_WORD) ?? []).map(bare).flatMap((word) =>
      resolved(word, word.includes("/")) ??
        (LOOKS_LIKE_PATH.test(word.replace(/:[^/]*$/, "")) ? word : [])
    ),
  );
}
