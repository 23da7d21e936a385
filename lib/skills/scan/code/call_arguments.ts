// Finds, among a call's arguments, what its rule asks for.

import { HOLE } from "../../details.ts";
import { SENDING_METHOD } from "../report.ts";
import type { CallRule } from "./call_rules.ts";
import { type Call, choicesOf, listValue, textValue, type Value } from "./value.ts";

const WRITING_MODE = /^(?:[wax][bt+]{0,2}|r[bt]?\+b?)(?:$|[:|])/;
const LISTENS_AT = ["host", "hostname", "server_name", "port", "server_port"];
const LOCAL_ADDRESS = /^(?:|localhost|\d+(?:\.\d+){3})$/;

/** Whether a call has the mode, the body or the keyword without which its rule does not apply. */
export function fits({ tool, mode, carrying, keywords }: CallRule, args: Value): boolean {
  if (mode !== undefined) {
    const given = args.fields?.get("mode") ?? args.items?.[mode];
    return !!given && choicesOf(given).some(({ text }) => WRITING_MODE.test(text));
  }
  if (carrying) return withItems(args).some((given) => sends(given, carrying));
  return tool !== "network.listen" || !keywords ||
    withItems(args).some((given) => hasAny(given, keywords));
}

/** Keywords stand among the arguments themselves, or in an object of options. */
function withItems(args: Value): Value[] {
  return [args, ...args.items ?? []];
}

function hasAny({ fields }: Value, keywords: string): boolean {
  return keywords.split(" ").some((key) => fields?.has(key));
}

/** Whether it names a method that sends, or has a body and leaves the method open. */
function sends(given: Value, bodies: string): boolean {
  return choicesOf(given.fields?.get("method") ?? given).some(({ text }) =>
    SENDING_METHOD.test(text) || (text === HOLE && hasAny(given, bodies))
  );
}

export function targetOf(
  { takes, keywords, assumes }: CallRule,
  { receiver, args }: Call,
): Value | undefined {
  for (const key of keywords?.split(" ") ?? []) {
    const named = args.fields?.get(key) ?? args.items?.[0]?.fields?.get(key);
    if (named) return named;
  }
  if (assumes) return textValue(assumes);
  if (takes === "argv") return flatten(args);
  if (takes === "receiver") return receiver;
  return typeof takes === "number" ? args.items?.[takes] : undefined;
}

/** `spawn("git", ["log"])` and `Command("git", { args: ["log"] })` as one list. */
function flatten({ items = [] }: Value): Value {
  return listValue(items.flatMap((item) => {
    const listed = item.fields?.get("args") ?? item.fields?.get("cmd");
    return listed?.items ?? (item.fields?.size ? [] : item.items ?? [item]);
  }));
}

/** An address and a port stand in a pair, in options or in any place among the arguments. */
export function listenerOf(args: Value): { address?: string; port?: string } {
  const given = withItems(args);
  const values = [
    ...given.flatMap(({ fields }) => LISTENS_AT.flatMap((key) => fields?.get(key) ?? [])),
    ...given.flatMap(({ items = [] }) => items),
  ];
  const address = values.find(({ text }) => LOCAL_ADDRESS.test(text))?.text;
  const port = values.map(({ digits, text }) => digits ?? text).find((text) => /^\d+$/.test(text));
  return { address: address === "" ? "0.0.0.0" : address, port };
}

/** The commands that a list may be: one for each thing that some word of it may be. */
export function commandsOf(command: Value): Value[] {
  const { items } = command;
  const count = Math.max(0, ...items?.map(({ choices }) => choices?.length ?? 0) ?? []);
  if (!items || count === 0) return [command];
  return Array.from(
    { length: count },
    (_, index) =>
      listValue(items.map((item) => item.choices?.[index] ?? item.choices?.[0] ?? item)),
  );
}
