// Turns a command's words into checked values.

import { quote, WaybillError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";
import {
  type Command,
  commandLineOptions,
  flagOf,
  labelOf,
  type Option,
  type Values,
} from "./command.ts";
import { checkValues } from "./values.ts";

/** Parses the words after a command's name. `--flag=value` and `--` work. */
export function parseArguments(command: Command, args: readonly string[]): Values {
  const options = commandLineOptions(command);
  const remedy = `See \`waybill ${command.name} --help\``;
  const refuse = (message: string, hint = ""): WaybillError =>
    new WaybillError("usage", message, { remedy: hint + remedy });

  const values: Record<string, unknown> = {};
  const store = (key: string, option: Option, word: string): void => {
    const value = convert(option, word);
    if (option.many) ((values[key] ??= []) as unknown[]).push(value);
    else if (values[key] === undefined || values[key] === value) values[key] = value;
    else throw refuse(`${flagOf(key)} is given twice, with different values`, "Give it once. ");
  };

  const entries = Object.entries(options);
  const flags = new Map(entries.filter(([, o]) => !o.positional).map((e) => [flagOf(e[0]), e]));
  const places = entries.filter(([, option]) => option.positional);
  let greedy: [string, Option] | undefined;
  let onlyWords = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (onlyWords || !looksLikeFlag(word)) {
      const place = greedy ?? (places[0]?.[1].many ? places[0] : places.shift());
      if (!place) {
        throw refuse(
          `Unexpected argument ${quote(word)}`,
          "Quote text with spaces, and repeat a flag for each value. ",
        );
      }
      store(...place, word);
      continue;
    }
    greedy = undefined;
    if (word === "--") {
      onlyWords = true;
      continue;
    }
    const equals = word.indexOf("=");
    const name = equals < 0 ? word : word.slice(0, equals);
    const flag = flags.get(name === "-h" ? "--help" : name);
    if (!flag) throw refuse(`Unknown flag ${quote(name)}`, didYouMean(name, [...flags.keys()]));
    if (flag[0] === "help") return { help: true };
    if (equals >= 0) store(...flag, word.slice(equals + 1));
    else if (flag[1].type === "switch") store(...flag, "true");
    else {
      const value = args[++at];
      if (value === undefined || (value.startsWith("--") && looksLikeFlag(value))) {
        throw refuse(`${name} needs a value`, `Write ${name}=VALUE if it starts with dashes. `);
      }
      store(...flag, value);
      if (flag[1].greedy) greedy = flag;
    }
  }
  if (values.json === true) store("format", { type: "text", help: "" }, "json");
  return checkValues(options, values, {
    name: (key, option) => option.positional ? labelOf(key, option) : flagOf(key),
    remedy,
  });
}

/** A lone dash is a word, and so is text such as `- first, read this`. */
function looksLikeFlag(word: string): boolean {
  return word !== "-" && /^-[^\s=]*(=|$)/.test(word);
}

/** A word that does not convert stays text, and the check of values then names it. */
function convert(option: Option, word: string): unknown {
  if (option.type === "integer") return /^-?\d+$/.test(word) ? Number(word) : word;
  if (option.type !== "boolean" && option.type !== "switch") return word;
  return /^(true|false)$/i.test(word) ? word.toLowerCase() === "true" : word;
}
