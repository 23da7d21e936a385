// The ways in which a constant reaches a call other than by its name: as an argument of the code's
// own function, as an item of a list, or as the default of an option or a ROS parameter.

import { type Call, MOST_CHOICES, oneOf, UNKNOWN, type Value } from "./expression.ts";

export class Flow {
  /** The arguments of each call, by the last part of the function's name. */
  private readonly calls = new Map<string, Value[]>();
  private readonly defaults = new Map<string, Value>();

  /** Remembers a call to a name as it was written. Returns the default that it reads, if any. */
  see(written: string, { args }: Call): Value | undefined {
    const name = written.slice(written.lastIndexOf(".") + 1), items = args.items ?? [];
    if (/^(?:(?:self|this|cls)\.)?[^.]+$/.test(written)) {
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
