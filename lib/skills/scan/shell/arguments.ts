// Splits a program's arguments into options and operands.

import { VALUE_OPTIONS } from "./option_rules.ts";

export interface Arguments {
  /** Each option as given, and each letter of a cluster as `-x`. */
  options: string[];
  values: { option: string; value: string }[];
  /** Each option that is not known to take a value, with the operand that comes next. */
  following: { option: string; value: string }[];
  operands: string[];
  /** Where each operand stands among the arguments. */
  positions: number[];
}

export function parseArguments(program: string, args: readonly string[]): Arguments {
  const parsed: Arguments = { options: [], values: [], following: [], operands: [], positions: [] };
  const takesValue = VALUE_OPTIONS.get(program);
  for (let at = 0; at < args.length; at++) {
    const arg = spelledAsOption(program, args[at] ?? "", at);
    if (!/^-./s.test(arg)) {
      parsed.operands.push(arg);
      parsed.positions.push(at);
      const option = args[at - 1];
      if (option?.startsWith("-")) parsed.following.push({ option, value: arg });
      continue;
    }
    const [, name = arg, attached] = /^(--?[\w-]{2,})=(.*)/s.exec(arg) ?? [];
    parsed.options.push(name);
    if (attached !== undefined) parsed.values.push({ option: name, value: attached });
    else if (takesValue?.has(name)) parsed.values.push({ option: name, value: args[++at] ?? "" });
    else if (!name.startsWith("--")) {
      for (let index = 1; /[A-Za-z\d]/.test(name.charAt(index)); index++) {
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

export function valuesOf({ values }: Arguments, options: string): string[] {
  const wanted = options.split(" ");
  return values.filter(({ option }) => wanted.includes(option)).map(({ value }) => value);
}

/** How many operands one of the subcommands takes up, or `undefined` if none comes first. */
export function subcommandLength({ operands }: Arguments, after?: string): number | undefined {
  if (after === undefined) return 0;
  return after.split("|").map((subcommand) => subcommand.split(" "))
    .find((words) => words.every((word, index) => operands[index] === word))?.length;
}
