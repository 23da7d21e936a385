// Whether a shell call runs a run's command, judged by the parsed words of both.

import { basename } from "../../core/paths.ts";
import { skipsTheRun } from "./extra_arguments.ts";
import type { Step } from "./steps.ts";

/** Where a step runs, against where the run's command would. */
export type Place = "same" | "unsure" | "elsewhere";

/** How a call runs a run's command. */
export interface Match {
  /** The arguments and assignments that the call adds. */
  extra: string[];
  /** Whether an exit code of 0, and any other, is the command's own. */
  ownsSuccess: boolean;
  ownsFailure: boolean;
  inBackground: boolean;
  /** In seconds, if it runs under `timeout`. */
  timeLimit?: number;
  /** Other programs run both before and after it, and so could make an edit and undo it. */
  isEnclosed: boolean;
}

interface Surroundings {
  /** The project's folder, which a call may spell out before a path. */
  root: string;
  placeOf(actual: string | undefined, expected: string | undefined): Place;
}

/** A failure of the line is not theirs. */
const SUCCEEDING = new Set("echo printf true : pwd date sleep cat head tail tee".split(" "));
const PYTHON = /^python[\d.]*$/;

/** A run's very text, in its own folder, is that run whatever it holds. */
export const VERBATIM: Match = {
  extra: [],
  ownsSuccess: true,
  ownsFailure: true,
  inBackground: false,
  isEnclosed: false,
};

/** The last place in `call` where the steps of `run` follow each other. */
export function matchRun(
  call: readonly Step[],
  run: readonly Step[],
  surroundings: Surroundings,
): Match | undefined {
  for (let start = call.length - run.length; start >= 0 && run.length > 0; start--) {
    const match = matchAt(call, run, start, surroundings);
    if (match) return match;
  }
  return undefined;
}

function matchAt(
  call: readonly Step[],
  run: readonly Step[],
  start: number,
  { root, placeOf }: Surroundings,
): Match | undefined {
  const own = call.slice(start, start + run.length);
  let extra: string[] = [], ownsSuccess = true;
  for (const [index, expected] of run.entries()) {
    const step = own[index], added = step && additions(step, expected, root);
    if (!step || !added) return undefined;
    const place = placeOf(step.folder, expected.folder);
    if (place === "elsewhere") return undefined;
    extra = extra.concat(added);
    // A run whose own command has a pipe or a `;` has chosen which exit code counts.
    const isLast = index === run.length - 1;
    const decidesExit = step.sharesSuccess || (!isLast && !expected.sharesSuccess);
    const isKnown = step.variable.every((word) => isWritten(word, step, expected));
    ownsSuccess &&= place === "same" && isKnown && decidesExit;
  }
  const later = call.slice(start + run.length);
  return {
    extra,
    ownsSuccess,
    ownsFailure: ownsSuccess && later.every(({ words: [program = ""] }) => SUCCEEDING.has(program)),
    inBackground: own.some(({ inBackground }) => inBackground),
    timeLimit: own.find(({ timeLimit }) => timeLimit !== undefined)?.timeLimit,
    isEnclosed: start > 0 && later.length > 0,
  };
}

/** An argument of unknown value could be `--help`. A wrapper's, or one of the run's own, is fine. */
function isWritten(word: string, step: Step, expected: Step): boolean {
  const isValue = /^--?[\w-]+=|^-j/.test(word);
  return isValue || step.lead.includes(word) || expected.words.includes(word);
}

/** What `step` has beyond `expected`. `undefined` if it lacks something, or would do no work. */
function additions(step: Step, expected: Step, root: string): string[] | undefined {
  const wanted = plainWords(expected, root), added = wordsBeyond(plainWords(step, root), wanted);
  if (!added || !expected.lead.every((word) => step.lead.includes(word))) return undefined;
  const [program = ""] = wanted, lead = step.lead.filter((word) => !expected.lead.includes(word));
  if (skipsTheRun(program, added) || skipsTheRun("", lead)) return undefined;
  const assignments = lead.filter((word) => /^\w+=/.test(word));
  const overrides = (word: string): boolean =>
    expected.lead.some((own) => own.startsWith(word.slice(0, word.indexOf("=") + 1)));
  return assignments.some(overrides) ? undefined : [...assignments, ...added];
}

/** `words` must start with `wanted`, except that its closing long options may come anywhere. */
function wordsBeyond(words: readonly string[], wanted: readonly string[]): string[] | undefined {
  const fixed = wanted.findLastIndex((word) => !/^--./.test(word)) + 1;
  const isSame = (word: string, at: number): boolean =>
    word === words[at] || (at === 0 && word === basename(words[0] ?? ""));
  const rest = words.slice(fixed), options = wanted.slice(fixed);
  return wanted.slice(0, fixed).every(isSame) && options.every((option) => rest.includes(option))
    ? rest.filter((word) => !options.includes(word))
    : undefined;
}

/** Spells a path from the project's folder, and `python3 -m pytest` as `pytest`. */
function plainWords({ words }: Step, root: string): string[] {
  const isModule = PYTHON.test(basename(words[0] ?? "")) && words[1] === "-m";
  return words.slice(isModule ? 2 : 0).map((word, at) => {
    const path = word.startsWith(`${root}/`) ? `.${word.slice(root.length)}` : word;
    const isBare = at > 0 || path.lastIndexOf("/") > 1;
    return isBare ? path.replace(/^\.\//, "") : path;
  });
}

/** Text that every call which matches `run` must hold, but for quoting. */
export function telltales(run: readonly Step[], root: string): string[] {
  return run.flatMap((step) => plainWords(step, root)).flatMap((word) => word.match(/\w+/g) ?? []);
}
