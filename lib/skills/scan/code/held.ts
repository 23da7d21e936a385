// The addresses, command lines and names of credentials that code holds. Where a call's target
// cannot be followed, they are the best answer to what it was given.

import { isUrl } from "../../details.ts";
import { isPlainlySecret } from "../secrets.ts";
import { familyOf } from "../shell/program.ts";
import { WELL_KNOWN } from "../shell/program_names.ts";
import { type Fields, isKnown, type Value } from "./value.ts";

/** The names of what is there to be shown. */
const FOR_READERS =
  /doc|help|usage|hint|example|home|refer|origin|schema|licen[cs]e|link|issue|message|namespace|^ns$/i;
/** An object with more members than this is a table of data. */
const MAX_FIELDS = 50;
const MAX_DEPTH = 4;

interface Holding {
  value: Value;
  line: number;
  /** It is one entry of a list or an object. */
  isListed: boolean;
}

export class Held {
  readonly all: Holding[] = [];
  private readonly seen = new WeakSet<Value>();

  add(value: Value, line: number, depth = 0): void {
    if (!isKnown(value) || depth > MAX_DEPTH) return;
    const mayMatter = isUrl(value.text) || isCommand(value) || isPlainlySecret(value.text);
    if (!(mayMatter || value.choices || value.items || value.fields) || this.seen.has(value)) {
      return;
    }
    this.seen.add(value);
    if (mayMatter) this.all.push({ value, line: value.line ?? line, isListed: depth > 0 });
    for (const item of value.choices ?? value.items ?? []) this.add(item, line, depth + 1);
    optionsOf(value)?.forEach((field, key) => {
      if (isForCode(key, field)) this.add(field, line, depth + 1);
    });
  }
}

/** Whether something is known of a value, and its name does not say that it is there to be shown. */
export function isForCode(name: string, value: Value): boolean {
  return isKnown(value) && !FOR_READERS.test(name);
}

/** The members of an object that is small enough to be one of options. */
export function optionsOf({ fields }: Value): Fields | undefined {
  return fields?.size && fields.size <= MAX_FIELDS ? fields : undefined;
}

/** Whether a string or a list is a command line, rather than a sentence or a list of names. */
export function isCommand({ text, items }: Value): boolean {
  const first = items ? items[0]?.text : text.slice(0, Math.max(text.indexOf(" "), 0));
  const family = first && familyOf(first);
  if (!family || !WELL_KNOWN.has(family)) return false;
  const words = items?.map((item) => item.text) ?? text.slice(0, 200).split(" "), second = words[1];
  if (!second || WELL_KNOWN.has(second)) return false;
  const hasOption = words.some((word) => /^--?\w/.test(word));
  if (items) return hasOption || /^[a-z][a-z-]*$/.test(second);
  return !/[:,.;]$|^(?:is|not|failed|returned|exited)$/.test(second) &&
    (hasOption || /^(?:npx|uvx|bunx)$/.test(family) || /^(?:install|add)$/.test(second));
}
