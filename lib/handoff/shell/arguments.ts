// Splits a program's arguments into flags and operands, as `getopt` does.

export interface Arguments {
  /** Each with its value, if it takes one. Short flags are split: `-bn` is `-b` and `-n`. */
  flags: [name: string, value: string][];
  operands: string[];
}

/** @param valued The letters and the long names of the flags that take a value. */
export function splitArguments(args: readonly string[], valued: readonly string[] = []): Arguments {
  const flags: Arguments["flags"] = [], operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (word === "--") return { flags, operands: operands.concat(args.slice(at + 1)) };
    if (word === "-" || !word.startsWith("-")) operands.push(word);
    else if (/^-\d+$/.test(word)) flags.push(["n", word.slice(1)]);
    else if (word.startsWith("--")) {
      const [name = "", value] = word.slice(2).split("=", 2);
      flags.push([name, value ?? (valued.includes(name) ? args[++at] ?? "" : "")]);
    } else {
      for (let index = 1; index < word.length; index++) {
        const letter = word.charAt(index), takesValue = valued.includes(letter);
        flags.push([letter, takesValue ? word.slice(index + 1) || (args[++at] ?? "") : ""]);
        if (takesValue) break;
      }
    }
  }
  return { flags, operands };
}

export function valuesOf({ flags }: Arguments, ...names: string[]): string[] {
  return flags.filter(([name]) => names.includes(name)).map(([, value]) => value);
}

export function hasFlag(parsed: Arguments, ...names: string[]): boolean {
  return valuesOf(parsed, ...names).length > 0;
}
