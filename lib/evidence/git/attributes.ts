// A path's git attributes, which say how its content is converted on the way into a commit.

import {
  below,
  candidateOf,
  compilePattern,
  linesOf,
  type Matcher,
} from "../../core/git/patterns.ts";
import { readIfPermitted } from "../../core/git/settings.ts";
import type { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { dirname } from "../../core/paths.ts";

/** `text` sets true, `-text` false, `text=auto` a string, and `!text` takes a value back. */
type Value = string | boolean | undefined;
type Assignment = readonly [name: string, value: Value];

interface Rule {
  folder: string;
  matches: Matcher;
  assignments: Assignment[];
}

/** A pattern, which is in double quotes if it has a space, and the words after it. */
const LINE = /^[ \t]*(?:"((?:[^"\\]|\\.)*)"|([^\s#]\S*))(.*)$/;
/** Git passes over a longer line. */
const MAX_LINE_LENGTH = 2048;
const MACRO = "[attr]";

export class Attributes {
  readonly #macros = new Map([["binary", parseAssignments("-diff -merge -text")]]);
  /** The rules that reach a folder, the weakest first. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #overriding: Rule[];

  constructor(host: Host, private readonly tree: WorkTree) {
    const top = [
      readIfPermitted(host, "/etc/gitattributes"),
      tree.userRules("core.attributesfile", "attributes"),
      tree.folderRules(".", ".gitattributes"),
    ];
    this.#rules.set(".", top.flatMap((text) => this.#parse(text, ".")));
    this.#overriding = this.#parse(tree.infoRules("attributes"), ".");
  }

  /** The strongest assignment to a name stands. A macro that is set assigns in its own place. */
  of(path: string): ReadonlyMap<string, Value> {
    const values = new Map<string, Value>();
    const pending = [...this.#rulesIn(dirname(path)), ...this.#overriding]
      .flatMap(({ folder, matches, assignments }) =>
        matches(candidateOf(below(folder, path), false, this.tree.ignoreCase)) ? assignments : []
      );
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [name, value] = next;
      if (values.has(name)) continue;
      values.set(name, value);
      if (value === true) pending.push(...this.#macros.get(name) ?? []);
    }
    return values;
  }

  #rulesIn(folder: string): Rule[] {
    const rules = this.#rules.get(folder) ?? this.#rulesIn(dirname(folder))
      .concat(this.#parse(this.tree.folderRules(folder, ".gitattributes"), folder));
    this.#rules.set(folder, rules);
    return rules;
  }

  #parse(text: string, folder: string): Rule[] {
    return linesOf(text).filter((line) => line.length < MAX_LINE_LENGTH).flatMap((line) => {
      const [, quoted, bare, words = ""] = LINE.exec(line) ?? [];
      const pattern = quoted ?? bare, assignments = parseAssignments(words);
      if (!pattern || pattern.startsWith("!")) return [];
      if (!pattern.startsWith(MACRO)) {
        return [{ folder, assignments, matches: compilePattern(pattern, this.tree.ignoreCase) }];
      }
      if (folder === ".") this.#macros.set(pattern.slice(MACRO.length), assignments);
      return [];
    });
  }
}

function parseAssignments(words: string): Assignment[] {
  return Array.from(
    words.matchAll(/([-!]?)([^\s=]+)(?:=(\S*))?/g),
    (
      [, sign, name = "", value],
    ) => [name, sign === "!" ? undefined : sign === "-" ? false : value ?? true],
  );
}
