// One named run of `waybill.json`: the flags that it saves typing.

import type { Field } from "../core/json.ts";

/** A run's name is part of its records' folder names, and of the commands that `status` offers. */
export const RUN_NAME = /^[A-Za-z0-9_][\w.-]{0,63}$/;

function statement(field: Field): string {
  if (!field.string().trim()) throw field.invalid("is blank");
  return field.string();
}

function path(field: Field): string {
  if (!field.string() || field.string().includes("\0")) throw field.invalid("must be a path");
  return field.string();
}

const listOf = <T>(decode: (field: Field) => T) => (field: Field): T[] => field.items().map(decode);
const oneOf = <const T extends string>(...choices: T[]) => (field: Field): T =>
  field.oneOf(choices);
const text = (field: Field): string => field.string();
const flag = (field: Field): boolean => field.boolean();

/** The keys that decide what a record observes. When one changes, older records stop counting. */
const RECORDING = {
  command: statement,
  workspace: path,
  watch: listOf(path),
  preset: oneOf("ros"),
  exclude: listOf(text),
  links: oneOf("record"),
  portable: flag,
  env: listOf(text),
  gitignore: flag,
  produced: listOf(path),
  testResults: listOf(path),
  follows: path,
};

const DECODERS = {
  ...RECORDING,
  scope: statement,
  git: flag,
  log: path,
  logTail: flag,
  only: listOf(oneOf("files", "environment", "produced")),
  map: listOf(text),
  packages: listOf(text),
  allPackages: flag,
};

export const RUN_KEYS: readonly string[] = Object.keys(DECODERS);

/** Flags that tell of one record, and so cannot stand in the file. */
export const ONE_OFF_FLAGS: readonly string[] = [
  "output",
  "run",
  "record",
  "exitCode",
  "outcome",
  "expect",
];

type Settings = { [Key in keyof typeof DECODERS]?: ReturnType<typeof DECODERS[Key]> };

/** `follows` names a run. Paths are as the file has them. */
export interface Run extends Settings {
  name: string;
  command: string;
}

export function decodeRun(name: string, field: Field): Run {
  if (!RUN_NAME.test(name)) {
    throw field.invalid(
      "cannot be the name of a run",
      "Use at most 64 letters, digits, underscores, dots and dashes, and start with no dot or dash",
    );
  }
  const oneOff = ONE_OFF_FLAGS.map((key) => field.get(key)).find((member) => member.optional());
  if (oneOff) throw oneOff.invalid("differs from record to record", "Give it as a flag instead");
  field.onlyKeys(RUN_KEYS);
  const given = Object.entries(DECODERS).filter(([key]) => field.get(key).optional());
  const settings: Settings = Object.fromEntries(
    given.map(([key, decode]) => [key, decode(field.get(key))]),
  );
  return { ...settings, name, command: statement(field.get("command")) };
}

/** The part of a run that decides what its records observe. A key that says nothing is left out. */
export function recordingSettings(run: Run): Record<string, unknown> {
  const saysSomething = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : Boolean(value);
  return Object.fromEntries(
    Object.entries(run).filter(([key, value]) => key in RECORDING && saysSomething(value)),
  );
}

/**
 * The command line that makes a record of a run, when typed in its workspace.
 *
 * Should `begin` fail, `&&` keeps the command's success from closing some abandoned record.
 *
 * @param isAnotherOpen Whether `finish` must be told which run has ended.
 */
export function cycleOf({ name, command }: Run, isAnotherOpen = false): string {
  const needsSubshell = /[;\n]|\|\||\bcd\s/.test(command);
  const work = needsSubshell ? `(${command})` : command;
  const finish = isAnotherOpen ? `finish --run ${name}` : "finish";
  return `waybill evidence begin ${name} && ${work}; waybill evidence ${finish} --exit-code $?`;
}
