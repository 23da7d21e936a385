// The ways in which a constant reaches a call other than by its name: as an argument or the result
// of the code's own function, or as the default of an option or a ROS parameter.

import {
  type Call,
  choicesOf,
  isKnown,
  MOST_CHOICES,
  oneOf,
  UNKNOWN,
  type Value,
} from "./expression.ts";

/** The function's name in `name(…)` and `self.name(…)`. */
export function ownName(written: string): string | undefined {
  return /^(?:(?:self|this|cls)\.)?([^.]+)$/.exec(written)?.[1];
}

export class Flow {
  /** How many values the code's own functions take and give. It grows while passes still learn. */
  learnt = 0;
  private readonly results = new Map<string, Value>();
  /** The arguments of each call, by the last part of the function's name. */
  private readonly calls = new Map<string, Value[]>();
  private readonly defaults = new Map<string, Value>();

  /** Remembers a call to a name as it was written. Returns the default that it reads, if any. */
  see(written: string, { args }: Call): Value | undefined {
    const name = written.slice(written.lastIndexOf(".") + 1), items = args.items ?? [];
    if (ownName(written)) {
      const calls = this.calls.get(name) ?? [];
      if (calls.length < MOST_CHOICES) this.calls.set(name, [...calls, args]);
    }
    const fallback = name === "add_argument"
      ? args.fields?.get("default")
      : name === "declare_parameter" && items[1];
    if (fallback) {
      const option = items.find(({ text }) => text.startsWith("--")) ?? items[0];
      this.defaults.set(option?.text.replace(/^-+/, "").replaceAll("-", "_") ?? "", fallback);
    }
    const value = name === "get_parameter" && this.defaults.get(items[0]?.text ?? "");
    return value ? { ...value, fields: new Map([["value", value]]) } : undefined;
  }

  /** Counts a value that crossed into or out of a function. */
  count(value: Value): void {
    for (const choice of choicesOf(value)) if (isKnown(choice)) this.learnt++;
  }

  returns(callee: string, value: Value): void {
    if (!callee || !isKnown(value)) return;
    this.results.set(callee, oneOf([this.results.get(callee) ?? value, value]) ?? value);
    this.count(value);
  }

  /** What a function was seen to return. */
  result(callee: string): Value | undefined {
    return this.results.get(callee);
  }

  /** What the calls seen gave a function's parameter. */
  argument(callee: string, position: number, keyword: string, fallback?: Value): Value | undefined {
    const given = this.calls.get(callee)?.map((args) =>
      args.fields?.get(keyword) ?? args.items?.[position] ?? fallback ?? UNKNOWN
    );
    return given && oneOf(given);
  }

  /** The default of a command-line option, read as in `args.topic`. */
  option(path: string): Value | undefined {
    return path.startsWith("args.") ? this.defaults.get(path.slice("args.".length)) : undefined;
  }
}
