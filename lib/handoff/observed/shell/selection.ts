// Which lines `cat`, `nl`, `head`, `tail`, `sed` and `awk` print, as far as their arguments say.

import {
  type Arguments,
  hasOption,
  splitArguments,
  valuesOf,
} from "../../../core/shell/arguments.ts";
import {
  clampRanges,
  countLines,
  type LineRange,
  sliceRanges,
  subtractRanges,
} from "../../ranges.ts";

/** The lines that a program prints of an input of `count` lines. */
export type Selector = (count: number) => LineRange[];

/** One run of a program that prints its files, or else its standard input. */
export interface Filter {
  files: string[];
  /** Absent where the arguments do not say, or where lines may be altered. */
  select?: Selector;
  /** It puts a number before each line. */
  numbers?: boolean;
  /** It leaves no word to recognise. */
  encodes?: boolean;
  /** It starts anew for each file. */
  perFile?: boolean;
  /** It rewrites its files, and prints nothing. */
  inPlace?: boolean;
}

export const EVERY_LINE: Selector = (count) => [[1, count]];
/** Longer programs are not ranges, and are left to be judged by their output. */
const MAX_PROGRAM_LENGTH = 2000;

/** The lines of a file that come out of a chain of selectors. */
export function selectLines(chain: readonly Selector[], count: number): LineRange[] {
  let lines = clampRanges([[1, count]]);
  for (const select of chain) {
    const size = countLines(lines);
    const wanted = clampRanges(select(size), size);
    lines = wanted.flatMap(([first, last]) => sliceRanges(lines, first - 1, last));
  }
  return lines;
}

/** `undefined` for a program that is none of these. */
export function filterOf(program: string, args: readonly string[]): Filter | undefined {
  const parsed = splitArguments(program, args);
  const files = parsed.operands;
  switch (program) {
    case "cat": {
      const numbers = hasOption(parsed, "-n -b --number --number-nonblank");
      return { files, select: EVERY_LINE, numbers, perFile: true };
    }
    case "nl":
      return { files, select: EVERY_LINE, numbers: true, perFile: true };
    case "less":
    case "more":
      return { files, select: EVERY_LINE, perFile: true };
    case "head":
    case "tail":
      return headOrTail(program, parsed);
    case "sed":
    case "gsed":
      return sed(parsed);
    case "awk":
    case "gawk":
    case "mawk":
      return awk(parsed);
  }
}

function headOrTail(program: "head" | "tail", parsed: Arguments): Filter {
  const short = parsed.options.find((option) => /^-\d+$/.test(option))?.slice(1);
  const given = valuesOf(parsed, "-n --lines").at(-1) ?? short ?? "10";
  const files = parsed.operands;
  const [, sign, digits] = /^([+-]?)(\d+)$/.exec(given) ?? [];
  const n = Number(digits);
  if (digits === undefined || hasOption(parsed, "-c --bytes")) return { files };
  const select: Selector = program === "head"
    ? (count) => [[1, sign === "-" ? count - n : n]]
    : (count) => [[sign === "+" ? n : count - n + 1, count]];
  return { files, select, perFile: true };
}

const SED_COMMAND = /^(?:(\d+|\$)(?:,(\+?\d+|\$))?)?(!?)(?:([pdq])|\{([pdq])\})$/;

function sed(parsed: Arguments): Filter {
  const scripts = valuesOf(parsed, "-e --expression");
  const fromFile = hasOption(parsed, "-f --file");
  const files = [...parsed.operands];
  if (scripts.length === 0 && !fromFile) scripts.push(files.shift() ?? "");
  if (hasOption(parsed, "-i --in-place")) return { files, inPlace: true };
  const script = scripts.join(";");
  const quiet = hasOption(parsed, "-n --quiet --silent");
  if (fromFile || script.length > MAX_PROGRAM_LENGTH) return { files };
  const commands = script.replace(/[ \t]|;(?=\s*\})/g, "").split(/[;\n]/).filter(Boolean)
    .map((command) => SED_COMMAND.exec(command));
  if (commands.includes(null)) return { files };

  const select: Selector = (count) => {
    const by: Record<string, LineRange[]> = { p: quiet ? [] : [[1, count]], d: [], q: [] };
    for (const [, from, to, not, verb, braced] of commands.filter((match) => match !== null)) {
      const line = (address: string): number => address === "$" ? count : Number(address);
      const first = from ? line(from) : 1;
      const last = !from ? count : to?.startsWith("+") ? first + Number(to) : line(to ?? from);
      const range: LineRange = [first, Math.max(first, last)];
      by[verb ?? braced ?? ""]?.push(...not ? subtractRanges([[1, count]], [range]) : [range]);
    }
    const end = clampRanges(by.q ?? [])[0]?.[0] ?? count;
    return subtractRanges(clampRanges(by.p ?? [], end), clampRanges(by.d ?? []));
  };
  return { files, select, perFile: hasOption(parsed, "-s --separate") };
}

function awk(parsed: Arguments): Filter {
  if (hasOption(parsed, "-f")) return { files: parsed.operands };
  const [program = "", ...files] = parsed.operands;
  if (program.length > MAX_PROGRAM_LENGTH) return { files };
  // A last rule that only stops early changes nothing that the output would not show.
  const rule = program.replace(/(?<=\})[ ;]*F?NR[ <>=\d]+\{ *exit[ ;]*\}/, "").trim();
  const [, pattern, action = "print"] = /^([^{}]*)(?:\{([^{}]*)\})?$/.exec(rule) ?? [];
  const numbers = /NR/.test(action) ||
    (pattern === undefined && /print[^;}]{0,80}NR/.test(program));
  const printsLine = /^\s*print\s*;?\s*$/.test(action) || /^\s*print.*\$0/s.test(action);
  const ranges = pattern?.replace(/[\s()]/g, "").split("||").map(awkRange);
  if (!printsLine || !ranges?.every((range) => range !== undefined)) return { files, numbers };
  return { files, numbers, select: () => ranges, perFile: !/\bNR/.test(pattern ?? "") };
}

/** `NR==3,NR==9`, or comparisons of `NR` joined by `&&`. */
function awkRange(pattern: string): LineRange | undefined {
  const range: LineRange = [1, Infinity];
  if (pattern === "" || pattern === "1") return range;
  const [, from, to] = /^F?NR==(\d+),F?NR==(\d+)$/.exec(pattern) ?? [];
  if (from && to) return [Number(from), Number(to)];
  for (const test of pattern.split("&&")) {
    const [, operator, digits] = /^F?NR([<>]=?|==)(\d+)$/.exec(test) ?? [];
    const n = Number(digits);
    if (!operator) return undefined;
    if (!operator.startsWith("<")) range[0] = Math.max(range[0], operator === ">" ? n + 1 : n);
    if (!operator.startsWith(">")) range[1] = Math.min(range[1], operator === "<" ? n - 1 : n);
  }
  return range;
}
