// What the variables and arguments of shell code may hold, and so what its words may become.

import type { Assignment, Command, Part, Word } from "../../../core/shell/parse.ts";
import { HOLE, MAX_PART_LENGTH, MAX_VALUE_LENGTH, withHoles } from "../../details.ts";
import { Budget, MAX_VARIABLES } from "../budget.ts";
import { MAX_IMPORTED_CONSTANTS } from "../lookahead.ts";

/** As many values of one variable or word as are followed. */
const MAX_CHOICES = 16;
const MAX_ITEMS = 100;
/** About as many bytes as a value takes beside its text. */
const VALUE_SIZE = 48;

/** A hole stands for the values that do not fit. */
function distinct(values: readonly string[]): string[] {
  const all = [...new Set(values)];
  return all.length > MAX_CHOICES ? [...all.slice(0, MAX_CHOICES - 1), HOLE] : all;
}

export class Variables {
  /** How many known arguments the code's own functions were given. */
  learnt = 0;
  private readonly budget = new Budget();
  /** Nothing is deleted from these: adding one key of a large map over and over is quadratic. */
  private readonly values = new Map<string, string[] | undefined>([["HOME", ["~"]]]);
  private readonly arrays = new Map<string, string[] | undefined>();
  /** Whether a name was not read since it was assigned. Another assignment is then another branch's. */
  private readonly isUnread = new Map<string, boolean>();
  /** The arguments of each call of the code's own functions. */
  private readonly calls = new Map<string, (readonly string[])[]>();
  /** The function being read: its open braces or its body in parentheses, and the arguments of its callers. */
  private inside?: { braces: number; body?: Command; given: (readonly string[])[] };

  /** @param earlier What the last pass saw, which includes all that stands below each function. */
  constructor(private earlier?: Variables) {
    if (earlier) earlier.earlier = undefined;
  }

  /** Whether the code has given a variable a value, so that it is not the environment's. */
  has(name: string): boolean {
    return this.values.has(name);
  }

  /** Whether a word is `${NAME:-default}`, with a name that the environment may set. */
  isDefault({ parts: [part] }: Word): boolean {
    return part?.kind === "variable" && /^:?[-=]$/.test(part.operator ?? "") &&
      !this.has(part.name);
  }

  /** Takes over what a sourced script has set. */
  adopt(other: Variables): void {
    let count = 0;
    for (const [name, values] of other.values) {
      if (++count > MAX_IMPORTED_CONSTANTS) break;
      if (values?.some((value) => value !== HOLE)) this.values.set(name, values);
    }
  }

  /** Notes where functions start and end. It is to see each command before its words are used. */
  enter(command: Command): void {
    const { defines, keywords, words, operands, subshell } = command;
    if (defines) this.inside = { braces: 0, given: this.earlier?.calls.get(defines) ?? [] };
    const { inside } = this;
    if (!inside) return;
    if (subshell && inside.braces === 0 && !keywords.includes("{")) inside.body = command;
    // A loop over the arguments sees each of them as the first.
    const tested = keywords.includes("while") ? [...words, ...operands] : [];
    if (tested.some(({ text }) => /\$[#1]/.test(text))) {
      const each = inside.given.flat().map((arg) => arg.startsWith("-") ? HOLE : arg);
      inside.given = distinct(each).map((arg) => [arg]);
    }
    if (words[0]?.text === "shift") {
      inside.given = inside.given.map((args) => args.slice(Number(words[1]?.text) || 1));
    }
    for (const keyword of keywords) {
      if (keyword === "{") inside.braces++;
      else if (keyword === "}" && --inside.braces <= 0) this.inside = undefined;
    }
  }

  /** It is to see each command again once that is read. */
  leave(command: Command): void {
    if (this.inside?.body === command) this.inside = undefined;
  }

  called(name: string, all: readonly string[]): void {
    const calls = this.calls.get(name) ?? [],
      args = all.slice(0, MAX_ITEMS),
      key = args.join("\0");
    if (calls.length > MAX_CHOICES || calls.some((known) => known.join("\0") === key)) return;
    // One last call with nothing known stands for all the rest.
    this.calls.set(name, [...calls, calls.length < MAX_CHOICES ? args : [HOLE]]);
    this.learnt += args.filter((arg) => arg !== HOLE).length;
  }

  private hasRoomFor(name: string): boolean {
    return this.values.size < MAX_VARIABLES || this.values.has(name);
  }

  set(name: string, values: readonly string[]): void {
    if (!this.hasRoomFor(name)) return;
    const others = this.isUnread.get(name) ? this.values.get(name) ?? [] : [];
    this.values.set(
      name,
      distinct([...others.filter((value) => value && value !== HOLE), ...values]),
    );
    if (this.arrays.has(name)) this.arrays.set(name, undefined);
    this.isUnread.set(name, true);
  }

  assign({ name, value: word, appends }: Assignment): void {
    const [part, second] = word.parts;
    if (part?.kind !== "compound" || second || !part.text.startsWith("(")) {
      const [start = ""] = appends ? this.lookUp(name) : [];
      return this.set(name, this.choices(word).map((end) => start + end));
    }
    if (!this.hasRoomFor(name)) return;
    const items = part.words.map((item) => this.value(item));
    this.arrays.set(
      name,
      [...appends && this.arrays.get(name) || [], ...items].slice(0, MAX_ITEMS),
    );
    this.values.set(name, undefined);
  }

  /** The argument lists that words may become. Each value of each word is in one. */
  expand(words: readonly Word[]): string[][] {
    if (words.length > 0 && words.every(({ literal }) => literal)) {
      return [words.map(({ text }) => text)];
    }
    const lists = words.map((word) => this.listsOf(word));
    const count = lists.reduce((most, list) => Math.max(most, list.length), 0);
    const nth = (index: number): string[] => lists.flatMap((list) => list[index] ?? list[0] ?? []);
    return Array.from({ length: count }, (_, index) => nth(index));
  }

  private listsOf(word: Word): (readonly string[])[] {
    const [part, second] = word.parts;
    if (part?.kind === "variable" && !second) {
      const array = word.text.endsWith("[@]}") && this.arrays.get(part.name);
      if (array) return [this.affords(array) ? array : [HOLE]];
      if (part.name === "@" && this.inside?.given.length) {
        return this.affords(this.inside.given.flat()) ? this.inside.given : [[HOLE]];
      }
    }
    // An unquoted variable is split into words.
    const isWhole = word.quoted || word.literal;
    return this.choices(word).map((value) =>
      isWhole ? [value] : value.split(/\s+/).filter(Boolean)
    );
  }

  /** The one value of a word, with a hole for each part that may be several things. */
  value(word: Word): string {
    return word.parts.map((part) => {
      const [only = HOLE, second] = this.partChoices(part);
      return second === undefined ? only : HOLE;
    }).join("");
  }

  choices(word: Word): string[] {
    if (word.literal) return [word.text];
    const parts = word.parts.map((part) => this.partChoices(part));
    const count = parts.reduce((most, part) => Math.max(most, part.length), 1);
    return distinct(Array.from({ length: count }, (_, index) => {
      const text = parts.map((part) => part[index] ?? part[0]).join("");
      return text.length > MAX_VALUE_LENGTH + word.text.length ? HOLE : text;
    }));
  }

  private partChoices(part: Part): string[] {
    if (part.kind === "text") return [part.text];
    if (part.kind === "command") return [printed(part.commands[0]?.words ?? [])];
    if (part.kind !== "variable") return [HOLE];
    const known = this.lookUp(part.name), { operator = "", operand } = part;
    if (/^(?:|:?\?)$/.test(operator) || (operator === "%" && operand?.text === "/")) return known;
    if (!/^:?[-=]$/.test(operator)) return [HOLE];
    const fallbacks = operand ? this.choices(operand).map((text) => withHoles(text) || HOLE) : [];
    const values = distinct(known.flatMap((value) => value === HOLE ? fallbacks : value));
    if (operator.endsWith("=") && values.length > 0) this.values.set(part.name, values);
    return values.length > 0 ? values : [HOLE];
  }

  private affords(values: readonly string[]): boolean {
    return this.budget.allows(values.reduce((size, { length }) => size + VALUE_SIZE + length, 0));
  }

  private lookUp(name: string): string[] {
    const { inside } = this;
    if (this.isUnread.has(name)) this.isUnread.set(name, false);
    const values = /^[1-9]$/.test(name)
      ? inside?.given.map((args) => args[Number(name) - 1] ?? HOLE)
      : this.values.get(name) ?? (inside && this.earlier?.values.get(name));
    const usable = values?.map((value) => value && value.length <= MAX_PART_LENGTH ? value : HOLE);
    return usable?.length && this.affords(usable) ? distinct(usable) : [HOLE];
  }
}

/** What a command that only looks something up prints, such as `$(which sox)`. */
function printed(words: readonly Word[]): string {
  const [program = "", ...args] = words.map(({ text, literal }) => literal ? text : HOLE);
  const name = program === "find" ? args[args.indexOf("-name") + 1] : args.at(-1);
  if (!name || !/^\w[\w.+-]*$/.test(name)) return HOLE;
  if (program === "find" && args.includes("-name")) return `${HOLE}/${name}`;
  return program === "which" || (program === "command" && args[0] === "-v") ? name : HOLE;
}
