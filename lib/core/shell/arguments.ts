// Splits a program's arguments into options and operands, as `getopt` does.

import { VALUE_OPTIONS } from "./value_options.ts";

/** As many letters of a cluster such as `-xzf` as are taken for options. */
const MAX_CLUSTER = 12;

export interface Arguments {
  all: readonly string[];
  /** Each as given, with its dashes. A cluster such as `-bn` is followed by `-b` and `-n`. */
  options: string[];
  values: { option: string; value: string }[];
  /** Each option that is not known to take a value, with the operand that comes next. */
  following: { option: string; value: string }[];
  operands: string[];
  /** Where each operand stands among the arguments. */
  positions: number[];
}

/** @param pastDashes Finds options after `--` too, as those that `npm run a --` hands on. */
export function splitArguments(
  program: string,
  args: readonly string[],
  { pastDashes = false } = {},
): Arguments {
  const parsed: Arguments = {
    all: args,
    options: [],
    values: [],
    following: [],
    operands: [],
    positions: [],
  };
  const takesValue = VALUE_OPTIONS.get(program);
  for (let at = 0, hasEnded = false; at < args.length; at++) {
    const arg = spelledAsOption(program, args[at] ?? "", at);
    if (hasEnded || !/^-./s.test(arg)) {
      parsed.operands.push(arg);
      parsed.positions.push(at);
      const option = args[at - 1];
      if (option?.startsWith("-")) parsed.following.push({ option, value: arg });
      continue;
    }
    hasEnded = arg === "--" && !pastDashes;
    const [, name = arg, attached] = /^(--?[\w.-]{2,})=(.*)/s.exec(arg) ?? [];
    parsed.options.push(name);
    if (attached !== undefined) parsed.values.push({ option: name, value: attached });
    else if (takesValue?.has(name)) parsed.values.push({ option: name, value: args[++at] ?? "" });
    else if (!name.startsWith("--")) {
      for (let index = 1; index <= MAX_CLUSTER && /[A-Za-z\d]/.test(name.charAt(index)); index++) {
        const option = `-${name[index]}`;
        parsed.options.push(option);
        if (!takesValue?.has(option)) continue;
        parsed.values.push({ option, value: name.slice(index + 1) || (args[++at] ?? "") });
        break;
      }
    }
  }
  return parsed;
}

/** `tar xf` and `dd of=a` take options without a dash. */
function spelledAsOption(program: string, arg: string, position: number): string {
  const isOption = program === "dd" ||
    (program === "tar" && position === 0 && /^[a-zA-Z]+$/.test(arg));
  return isOption ? `-${arg}` : arg;
}

/** @param options Alternatives, such as `-n --lines`. */
export function valuesOf({ values }: Arguments, options: string): string[] {
  const wanted = options.split(" ");
  return values.filter(({ option }) => wanted.includes(option)).map(({ value }) => value);
}

export function hasOption(parsed: Arguments, options: string): boolean {
  return options.split(" ").some((option) => parsed.options.includes(option));
}

/** How many operands one of the subcommands takes up, or `undefined` if none comes first. */
export function subcommandLength({ operands }: Arguments, after?: string): number | undefined {
  if (after === undefined) return 0;
  return after.split("|").map((subcommand) => subcommand.split(" "))
    .find((words) => words.every((word, index) => operands[index] === word))?.length;
}
