// The syntax of git's configuration files, which `.gitmodules` shares.

import { quote, WaybillError } from "../errors.ts";
import { lineAt } from "../text.ts";

/** The key is `section.name` or `section.subsection.name`. Only the subsection keeps its case. */
export type ConfigEntry = readonly [key: string, value: string];

const BLANK_OR_COMMENT = /\s+|[#;][^\n]*/y;
/** `[core]`, `[remote "origin"]`, or the older `[remote.origin]`. */
const SECTION = /\[([A-Za-z0-9.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.){0,4096})")?\]/y;
const NAME = /([A-Za-z][A-Za-z0-9-]*)[ \t]*(=|(?=\n|$))/y;
const ESCAPES = new Map([["\n", ""], ["n", "\n"], ["t", "\t"], ["b", "\b"], ["\\", "\\"], [
  '"',
  '"',
]]);

/** A name without a value is `true`. Includes are not followed. */
export function parseConfig(source: string, path: string): ConfigEntry[] {
  const text = source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const entries: ConfigEntry[] = [];
  let at = 0, section = "";

  const accept = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  // The line is not shown, as it may hold a credential.
  const malformed = (): WaybillError =>
    new WaybillError(
      "malformed",
      `Cannot read ${quote(path)}, line ${lineAt(text, at)}: it is not git's configuration syntax`,
      { remedy: "Correct that line" },
    );

  function readValue(): string {
    let value = "", spaces = "", quoted = false;
    for (; at < text.length && text[at] !== "\n"; at++) {
      const char = text.charAt(at);
      if (!quoted && (char === "#" || char === ";")) break;
      if (!quoted && " \t\r".includes(char)) {
        if (value) spaces += " ";
        continue;
      }
      const meant = char === "\\" ? ESCAPES.get(text[++at] ?? "\n") : char === '"' ? "" : char;
      if (meant === undefined) throw malformed();
      if (char === '"') quoted = !quoted;
      [value, spaces] = [value + spaces + meant, ""];
    }
    if (quoted) throw malformed();
    return value;
  }

  while (at < text.length) {
    if (accept(BLANK_OR_COMMENT)) continue;
    const [, title, subsection] = accept(SECTION) ?? [];
    if (title) {
      section = title.toLowerCase();
      if (subsection !== undefined) section += `.${subsection.replace(/\\(.)/g, "$1")}`;
      continue;
    }
    const [, name, equals] = accept(NAME) ?? [];
    if (!name) throw malformed();
    entries.push([`${section}.${name.toLowerCase()}`, equals ? readValue() : "true"]);
  }
  return entries;
}

/** Settings by key. The last value of a key counts. */
export class Config {
  readonly #values: ReadonlyMap<string, string>;

  constructor(readonly entries: readonly ConfigEntry[]) {
    this.#values = new Map(entries);
  }

  get(key: string): string | undefined {
    return this.#values.get(key);
  }

  flag(key: string, unset = false): boolean {
    const value = this.get(key);
    return value === undefined ? unset : !/^(false|no|off|0|)$/i.test(value);
  }

  /** All values of `section.*.name`, by subsection, in the order of the file. */
  each(section: string, name: string): [subsection: string, value: string][] {
    return this.entries
      .filter(([key]) => key.startsWith(`${section}.`) && key.endsWith(`.${name}`))
      .map(([key, value]) => [key.slice(section.length + 1, -name.length - 1), value]);
  }
}
