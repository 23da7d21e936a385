// Shell completions, from the command table.

import { shellWord } from "../core/errors.ts";
import { type Command, commandLineOptions, flagOf, labelOf, type Option } from "./command.ts";
import { COMMANDS, GROUPS } from "./table.ts";

export type Shell = "bash" | "zsh" | "fish";

/** The words that may follow `waybill` or a group's name. */
interface Menu {
  /** Empty at the top. */
  after: string;
  words: { word: string; summary: string }[];
}

const MENUS: readonly Menu[] = [
  {
    after: "",
    words: [...GROUPS, ...COMMANDS.filter(({ name }) => !name.includes(" "))]
      .map(({ name, summary }) => ({ word: name, summary })),
  },
  ...GROUPS.map((group) => ({
    after: group.name,
    words: group.commands
      .map(({ name, summary }) => ({ word: name.slice(group.name.length + 1), summary })),
  })),
];

function optionsOf(command: Command, positional: boolean): [string, Option][] {
  return Object.entries(commandLineOptions(command))
    .filter(([, option]) => (option.positional ?? false) === positional);
}

function choicesOf(option: Option): readonly string[] | undefined {
  return option.type === "boolean" ? ["true", "false"] : option.choices;
}

export function completionScript(shell: Shell): string {
  return `${{ bash, zsh, fish }[shell]().join("\n")}\n`;
}

function bash(): string[] {
  const reply = (option: Option | undefined): string => {
    const choices = option && choicesOf(option);
    if (choices) return `words=${shellWord(choices.join(" "))}`;
    return option?.type === "path" ? "files=1" : ":";
  };
  const commandCase = (command: Command): string[] => {
    const flags = optionsOf(command, false);
    return [
      `  ${shellWord(`${command.name} `)}*)`,
      "    case $previous in",
      ...flags.filter(([, option]) => option.type !== "switch")
        .map(([key, option]) => `    ${flagOf(key)}) ${reply(option)} ;;`),
      `    *) if [[ $current == -* ]]; then words='${
        flags.map(([key]) => flagOf(key)).join(" ")
      }'; ` +
      `else ${reply(optionsOf(command, true)[0]?.[1])}; fi ;;`,
      "    esac ;;",
    ];
  };
  const menuCase = ({ after, words }: Menu): string =>
    `  '${after} ') words='${words.map(({ word }) => word).join(" ")} --help' ;;`;
  return [
    "_waybill() {",
    "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words= files=",
    "  # Bash splits --flag=value at the equals sign.",
    "  if [[ $current == = ]]; then current=; fi",
    "  if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi",
    '  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in',
    ...MENUS.map(menuCase),
    ...COMMANDS.flatMap(commandCase),
    "  esac",
    '  COMPREPLY=($(compgen -W "$words" -- "$current"))',
    "  if [[ $files ]]; then compopt -o default 2>/dev/null || :; fi",
    "}",
    "complete -F _waybill waybill",
  ];
}

function zsh(): string[] {
  const action = (key: string, option: Option): string => {
    const choices = choicesOf(option);
    return `:${labelOf(key, option).replace(/\W/g, "")}:` +
      (choices ? `(${choices.join(" ")})` : option.type === "path" ? "_files" : " ");
  };
  const flag = ([key, option]: [string, Option]): string => {
    const help = `[${option.help.replace(/[[\]:\\]/g, "\\$&")}]`;
    const rest = option.type === "switch" ? help : `=${help}${action(key, option)}`;
    return (option.many ? "*" : "") + flagOf(key) + rest;
  };
  const commandCase = (command: Command): string[] => {
    const depth = command.name.split(" ").length;
    const places = optionsOf(command, true)
      .map(([key, option]) => (option.many ? "*" : "") + action(key, option));
    return [
      `  ${shellWord(`${command.name} `)}*)`,
      `    shift ${depth} words; (( CURRENT -= ${depth} ))`,
      "    _arguments -S \\",
      ...[...optionsOf(command, false).map(flag), ...places].map((spec) =>
        `      ${shellWord(spec)} \\`
      ),
      "    ;;",
    ];
  };
  const menuCase = ({ after, words }: Menu): string =>
    `  '${after} ') menu=(${words.map((w) => shellWord(`${w.word}:${w.summary}`)).join(" ")})\n` +
    "    _describe command menu ;;";
  return [
    "#compdef waybill",
    "_waybill() {",
    "  local -a menu",
    '  case "${words[2,CURRENT-1]} " in',
    ...MENUS.map(menuCase),
    ...COMMANDS.flatMap(commandCase),
    "  esac",
    "}",
    "# It works both from $fpath and when sourced.",
    'if [[ $funcstack[1] == _waybill ]]; then _waybill "$@"; else compdef _waybill waybill; fi',
  ];
}

function fish(): string[] {
  const word = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const when = (pattern: string): string =>
    `complete -c waybill -n ${word(`__waybill_at "${pattern}"`)}`;
  const values = (option: Option): string => {
    const choices = choicesOf(option);
    return choices ? `-f -a ${word(choices.join(" "))}` : option.type === "path" ? "-F" : "-f";
  };
  const commandLines = (command: Command): string[] => [
    ...optionsOf(command, true).map(([, option]) =>
      `${when(`${command.name} *`)} ${values(option)}`
    ),
    ...optionsOf(command, false).map(([key, option]) =>
      `${when(`${command.name} *`)} -l ${flagOf(key).slice(2)} -d ${word(option.help)}` +
      (option.type === "switch" ? "" : ` -r ${values(option)}`)
    ),
  ];
  return [
    "function __waybill_at",
    "    set -l typed (commandline -opc)",
    '    string match -q -- $argv[1] "$typed[2..-1] "',
    "end",
    "complete -c waybill -f",
    ...MENUS.flatMap(({ after, words }) =>
      words.map((entry) => `${when(`${after} `)} -a ${entry.word} -d ${word(entry.summary)}`)
    ),
    ...COMMANDS.flatMap(commandLines),
  ];
}
