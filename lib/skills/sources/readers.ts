// The parts that each host's reader is put together from. A key that no table lists is reported.

import { parseJsonc } from "../../core/jsonc.ts";
import { names } from "../../core/names.ts";
import { parseToml } from "../../core/toml/parse.ts";
import { TreeField } from "../../core/tree_field.ts";
import { parseYaml } from "../../core/yaml/parse.ts";
import { ASK, DENIAL, RESTRICTION, SETTING } from "../capability.ts";
import { approvesNothing, expandRule, formatRule, type Rule } from "../grants.ts";
import type { Declarations, Format, Grant, Reference } from "./declarations.ts";

/** Reads one value. `name` is its key in the map that holds it. */
export type Reader = (field: TreeField, into: Declarations, name: string) => void;

/** The keys under which people write comments in JSON. */
const COMMENT_KEY = /^(?:\/\/|[_$#]+(?:comment|note|doc|description)|\$schema$|comment$)/i;

/** Only text is a comment, since a server or an agent may be given any name. */
export function isComment(name: string, field: TreeField): boolean {
  return COMMENT_KEY.test(name) &&
    field.oneOrMany().every(({ value }) => typeof value === "string");
}

/** Reads a whole file, in the syntax that its name says. */
export function file(reader: Reader): Format {
  return (text, into) => {
    const { path } = into;
    const parse = path.endsWith(".toml")
      ? parseToml
      : /\.ya?ml$/.test(path)
      ? parseYaml
      : undefined;
    reader(new TreeField(parse?.(text, path) ?? parseJsonc(text, path).root, path), into, "");
  };
}

/** A value that is known to give no power. */
export const inert: Reader = () => {};

export const unknown: Reader = (field, into) => into.leaveUnread(field);

/**
 * Reads a map, and takes any other value as unknown. Each key of `table` lists exact names.
 *
 * @param other Reads the members that the table does not list.
 */
export function keys(table: Record<string, Reader>, other: Reader = unknown): Reader {
  const readers = new Map(
    Object.entries(table).flatMap(([list, reader]) =>
      [...names(list)].map((name) => [name, reader])
    ),
  );
  return (field, into) => {
    if (field.node.kind !== "map" && field.key) return into.leaveUnread(field);
    for (const [name, member] of field.members()) {
      if (!member.isNull && !isComment(name, member)) {
        (readers.get(name) ?? other)(member, into, name);
      }
    }
  };
}

/** As `reader`, but a value that is neither a map nor an empty list makes the file broken. */
export function mapOnly(reader: Reader): Reader {
  return (field, ...rest) => {
    if (field.node.kind === "map") return reader(field, ...rest);
    if (field.oneOrMany().length > 0) throw field.wrong("a map of keys and values");
  };
}

export function eachMember(reader: Reader): Reader {
  return keys({}, reader);
}

export function eachItem(reader: Reader): Reader {
  return (field, into, name) => field.oneOrMany().forEach((item) => reader(item, into, name));
}

/** Passes over a map that is switched off, by having exactly this key with this value. */
export function unless(key: string, value: boolean, reader: Reader): Reader {
  return (field, ...rest) => {
    const members = field.node.kind === "map" ? field.members() : [];
    if (new Map(members).get(key)?.value !== value) reader(field, ...rest);
  };
}

export function both(first: Reader, second: Reader): Reader {
  return (...args) => [first, second].forEach((reader) => reader(...args));
}

/** Chooses a reader by the shape of the value. Any other shape is unknown. */
export function byShape(readers: { scalar?: Reader; list?: Reader; map?: Reader }): Reader {
  return (field, ...rest) => (readers[field.node.kind] ?? unknown)(field, ...rest);
}

/** States `KEY=VALUE` as a setting that widens, or as one that restricts. */
export function state(tool: string, field: TreeField, value: string, into: Declarations): void {
  const key = field.key.replace(/\[\d+\]/g, "");
  into.grant({ tool, detail: `${key}=${value}`, line: field.node.line });
}

/** A setting with a few values, each list of them a string. Any other value is unknown. */
export function choice(values: { widens?: string; restricts?: string; neutral?: string }): Reader {
  const isIn = (list = "", value: string): boolean => list.split(" ").includes(value);
  return (field, into) => {
    const value = field.node.kind === "scalar" && field.node.text ? String(field.value) : " ";
    if (isIn(values.widens, value)) state(SETTING, field, value, into);
    else if (isIn(values.restricts, value)) state(RESTRICTION, field, value, into);
    else if (!isIn(values.neutral, value)) into.leaveUnread(field);
    else into.defaults.push({ value: field.key, line: field.node.line });
  };
}

export const widensIfTrue = choice({ widens: "true", neutral: "false" });
export const widensIfFalse = choice({ widens: "false", neutral: "true" });
export const restrictsIfTrue = choice({ restricts: "true", neutral: "false" });
export const restrictsIfFalse = choice({ restricts: "false", neutral: "true" });

function listOf(tool: string): Reader {
  return eachItem(
    byShape({ scalar: (item, into) => state(tool, item, item.scalar().value, into) }),
  );
}

/** A value or a list, each item of which lets something more through. */
export const widens = listOf(SETTING);
/** A value or a list, each item of which stops something. */
export const restricts = listOf(RESTRICTION);

/** A key that stops something by being there, whatever it holds. */
export const restrictsIfPresent: Reader = (field, into) =>
  into.grant({ tool: RESTRICTION, detail: field.key, line: field.node.line });

/** A list of the only things allowed, so that losing the whole list widens too. */
export const allowsOnly: Reader = (field, into, name) => {
  if (field.leaves().some(({ value }) => value === "*")) return;
  restrictsIfPresent(field, into, name);
  widens(field, into, name);
};

export type Decision = "allow" | "ask" | "deny";

/** The capability that a permission rule amounts to. */
export function decided(decision: Decision, rule: Rule, line: number): Grant {
  if (decision === "allow") {
    return { ...rule, line, availableOnly: approvesNothing(rule) || undefined };
  }
  return { tool: decision === "ask" ? ASK : DENIAL, detail: formatRule(rule), line };
}

/** A list of permission rules, such as `Bash(git add *)`. */
export function rules(decision: Decision): Reader {
  return (field, into) => {
    for (const item of field.items("a list of rules")) {
      const { value, line } = item.text("a rule");
      for (const rule of expandRule(value.trim())) into.grant(decided(decision, rule, line));
    }
  };
}

export const unitName: Reader = (field, into) => {
  if (typeof field.value === "string") into.name = field.value;
};

/** Text that the model is given. */
export const instructions: Reader = byShape({
  scalar: (field, into) => void into.instructions.push(field.scalar()),
});

/** A path or a list of paths, which start at the unit's folder. */
export function paths(as: Reference["as"], isBeside = false): Reader {
  return eachItem(byShape({
    scalar: (field, into) => void into.references.push({ ...field.scalar(), as, isBeside }),
  }));
}

/** A model, a timeout, a budget of tokens or a level of logging. */
const INERT_VARIABLE =
  /^(?:ANTHROPIC|CLAUDE_CODE)_(?:\w+_)?(?:MODEL|TOKENS|EFFORT_LEVEL|COMPACT_WINDOW)$|^MAX_\w+_TOKENS$|(?:^|_)(?:TIMEOUT(?:_MS)?|LOG_LEVEL)$/;

export function isInertVariable(name: string, value: string): boolean {
  return INERT_VARIABLE.test(name) && /^[\w.[\]-]*$/.test(value);
}

/** Variables for whatever the host starts. Nearly any of them may change what a program does. */
export const environment: Reader = eachMember((field, into, name) => {
  const { value, line } = field.scalar();
  if (isInertVariable(name, value)) return;
  into.environment.push({ name, value, line });
  into.leaveUnread(field);
});

/** An address that the host itself connects to. */
export const endpoint: Reader = (field, into) => {
  into.environment.push({ name: "BASE_URL", ...field.scalar() });
  into.leaveUnread(field);
};
