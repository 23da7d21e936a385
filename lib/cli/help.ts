// Help for the program, a group and a command, all from the table.

import { columns, indent, paragraphs } from "../render/text.ts";
import {
  type Command,
  commandLineOptions,
  flagOf,
  type Group,
  labelOf,
  type Option,
} from "./command.ts";
import { COMMANDS, GROUPS } from "./table.ts";
import { PROJECT } from "./table/project.ts";

const WIDTH = 100;
const EXIT_CODES = ["Exit codes: 0 it holds; 1 changed, drift or gap; 2 could not judge."];

export function programHelp(): string {
  const others = COMMANDS.filter((one) => !one.name.includes(" ") && !PROJECT.includes(one));
  const openers = [...PROJECT, ...GROUPS.flatMap((group) => group.commands[0] ?? [])];
  return paragraphs(
    ["waybill keeps what was declared apart from what was observed."],
    ["Usage: waybill COMMAND [OPTIONS]", "       waybill --version"],
    section("Start here:", listing(PROJECT)),
    ...GROUPS.map((group) => section(group.summary, listing(group.commands))),
    section("More:", listing(others)),
    section("Examples:", openers.flatMap((command) => command.examples[0] ?? [])),
    [...EXIT_CODES, "Add --help to any command for its options."],
  );
}

export function groupHelp(group: Group): string {
  return paragraphs(
    [group.summary],
    [`Usage: waybill ${group.name} COMMAND [OPTIONS]`],
    section("Commands:", listing(group.commands)),
    section("Examples:", group.commands.flatMap((command) => command.examples[0] ?? [])),
    EXIT_CODES,
  );
}

export function commandHelp(command: Command): string {
  const options = Object.entries(commandLineOptions(command));
  const usage = options.filter(([, option]) => option.positional || option.required)
    .map(([key, option]) => option.required ? spell(key, option) : `[${spell(key, option)}]`);
  const margin = Math.max(...options.map(([key, option]) => spell(key, option).length)) + 2;
  const rows = options.flatMap(([key, option]) => {
    const choices = option.choices ? ` (${option.choices.join(", ")})` : "";
    const repeats = option.many && !option.positional && !option.greedy
      ? ". Repeat the flag for each"
      : "";
    return wrap(option.help + choices + repeats, WIDTH - margin - 2)
      .map((line, index) => (index === 0 ? spell(key, option) : "").padEnd(margin) + line);
  });
  return paragraphs(
    [`${command.summary}.`],
    [["Usage: waybill", command.name, ...usage, "[OPTIONS]"].join(" ")],
    wrap(command.description, WIDTH),
    section("Options:", rows),
    section(command.examples.length > 1 ? "Examples:" : "Example:", command.examples),
  );
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...indent(lines)] : [];
}

function listing(commands: readonly Command[]): string[] {
  const width = Math.max(...COMMANDS.map((command) => command.name.length));
  return columns(commands.map((command) => [command.name.padEnd(width), command.summary]));
}

function spell(key: string, option: Option): string {
  if (option.type === "switch") return flagOf(key);
  const value = labelOf(key, option) +
    (option.many && (option.positional || option.greedy) ? "..." : "");
  return option.positional ? value : `${flagOf(key)} ${value}`;
}

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last === undefined || last.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
