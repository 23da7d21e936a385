// A language's rules, indexed by the name of a call, and what is known of a call's result.

import { names } from "../../../core/names.ts";
import type { CallRule, ValueRules } from "./call_rules.ts";
import {
  type Call,
  choicesOf,
  combine,
  concatenate,
  elementsOf,
  fieldOf,
  filled,
  listValue,
  mapChoices,
  MAX_ITEMS,
  namedValue,
  oneOf,
  PATH,
  textValue,
  UNKNOWN,
  type Value,
} from "./value.ts";
import { moduleName } from "./imports.ts";
import { HOLE, isUrl } from "../../details.ts";

const NO_RULES: readonly CallRule[] = [];
export const HOME = textValue("~");

/** Expands `a.{b,c}` to `a.b` and `a.c`. */
function expand(pattern: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(",").flatMap((choice) => expand(`${before}${choice}${after}`)) ?? [pattern];
}

function expandAll(patterns: string): string[] {
  return [...names(patterns)].flatMap(expand);
}

/** Rows by the whole name of a call, or as `*.name` by its method alone. */
class ByCall<Row> {
  readonly whole = new Map<string, Row>();
  private readonly methods = new Map<string, Row>();

  update(pattern: string, change: (row?: Row) => Row): void {
    const isMethod = pattern.startsWith("*."), rows = isMethod ? this.methods : this.whole;
    const key = isMethod ? pattern.slice(2) : pattern;
    rows.set(key, change(rows.get(key)));
  }

  get(name: string): Row | undefined {
    const dot = name.lastIndexOf(".");
    return this.whole.get(name) ?? (dot < 0 ? undefined : this.methods.get(name.slice(dot + 1)));
  }
}

/** A dictionary's keys, values or pairs, as the method's name asks. */
function entriesOf(dictionary: Value, method: string): Value[] {
  if (method.endsWith("keys")) return elementsOf(dictionary);
  const entries = choicesOf(dictionary).slice(0, 4).flatMap(({ fields }) => [...fields ?? []]);
  return entries.slice(0, MAX_ITEMS).map(([text, value]) =>
    method.endsWith("values") ? value : listValue([textValue(text), value])
  );
}

export class CallTable {
  private readonly rules = new ByCall<CallRule[]>();
  private readonly kinds = new ByCall<keyof ValueRules>();

  constructor(calls: readonly CallRule[], values: ValueRules) {
    for (const rule of calls) {
      for (const name of expandAll(rule.calls)) {
        this.rules.update(name, (rows = []) => [...rows, rule]);
      }
    }
    for (const kind of Object.keys(values) as (keyof ValueRules)[]) {
      for (const name of expandAll(values[kind])) this.kinds.update(name, () => kind);
    }
  }

  rulesFor(name: string): readonly CallRule[] {
    return this.rules.get(name) ?? NO_RULES;
  }

  isEnvironment(name: string): boolean {
    return this.kinds.whole.get(name) === "environment";
  }

  resultOf({ name, receiver, args }: Call): Value | undefined {
    const items = args.items ?? [], first = items[0] ?? UNKNOWN, second = items[1];
    if (name === "require" || name === "import" || name === "__import__") {
      return namedValue(moduleName(first.text));
    }
    const kind = this.kinds.get(name);
    if (!kind) return undefined;
    const isMethod = !this.kinds.whole.has(name);
    switch (kind) {
      case "joins": {
        const [start = UNKNOWN, ...rest] = isMethod ? [receiver, ...items] : items;
        const path = rest.reduce((left, right) => combine(left, "/", right), start);
        return { ...textValue(path.text || HOLE), choices: path.choices, origin: PATH };
      }
      case "glues": {
        const [list, glue] = receiver.items ? [receiver, first] : [first, receiver];
        return list.items && concatenate(list.items.flatMap((item) => [glue, item]).slice(1));
      }
      case "renames":
        return combine(UNKNOWN, name.endsWith("suffix") ? "+" : "/", first);
      case "looksUp":
        return oneOf([fieldOf(receiver, first.text) ?? [], second ?? []].flat());
      case "lists":
        return listValue(entriesOf(isMethod ? receiver : first, name));
      case "keeps":
        if (isMethod) {
          return name.endsWith(".format")
            ? filled(receiver.text, /\{(\w*)(?:[!:.][^{}]{0,30})?\}/g, args)
            : receiver;
        }
        // Text has methods, such as `replace`, that a path has under the same name.
        if (name === "str") return { ...first, origin: undefined };
        return name === "URL" && second && !isUrl(first.text) ? textValue(second.text) : first;
      case "home":
        return HOME;
      case "getsEnvironment":
        if (first.text === "HOME") return HOME;
        return mapChoices(
          second ?? UNKNOWN,
          ({ text, digits }) => ({ ...textValue(text || HOLE), digits, isDefault: true }),
        );
      default:
        return undefined;
    }
  }
}
