// The ways in which a constant reaches a call other than by its name: as an argument or the result
// of the code's own function, or as the default of an option or a ROS parameter.

import { names } from "../../../core/names.ts";
import {
  type Call,
  choicesOf,
  isKnown,
  listValue,
  MAX_ITEMS,
  oneOf,
  UNKNOWN,
  type Value,
} from "./value.ts";

/** As many calls and results of one file as are followed into and out of its functions. */
const MAX_CALLS = 20_000;

const SETTING_METHODS = names(
  "add_argument declare_parameter declare_parameters get_parameter get_parameter_value",
);

/** One parameter of the code's own function. */
interface Parameter {
  position: number;
  keyword: string;
  takesRest: boolean;
  fallback?: Value;
}

/** How much is known of a value and of its items, in characters. A later pass may add to that. */
function knownIn(value: Value): number {
  let count = 0;
  for (const choice of choicesOf(value)) {
    for (const one of [choice, ...choice.items ?? []]) count += isKnown(one) ? one.text.length : 0;
  }
  return count;
}

export class Flow {
  readonly classes: Set<string>;
  private readonly results = new Map<string, Value>();
  /** The arguments of each call, by the function's name. */
  private readonly calls = new Map<string, Value[]>();
  private remembered = 0;
  /** The functions that have parameters, and how many known values all functions have returned. */
  private readonly takers = new Set<string>();
  private returned = 0;
  private readonly defaults: Map<string, Value>;

  /** @param earlier What the last pass saw, which includes the calls below each function. */
  constructor(private earlier?: Flow) {
    if (earlier) earlier.earlier = undefined;
    this.classes = earlier?.classes ?? new Set();
    this.defaults = earlier?.defaults ?? new Map();
  }

  /** Whether a value is one of the code's own classes, or an object of one. */
  isOwn(origin: string): boolean {
    return origin === "self" || origin === "this" || origin === "cls" ||
      (this.classes.size > 0 &&
        this.classes.has(origin.endsWith("()") ? origin.slice(0, -2) : origin));
  }

  /**
   * Remembers a call, and returns what it is known to give.
   *
   * @param name The function's or the method's name, as it was written.
   * @param isBare It is called by that name alone, and not as a member.
   */
  see(name: string, isBare: boolean, call: Call): Value | undefined {
    const { receiver, args } = call;
    if (!isBare && !this.isOwn(receiver.origin ?? "")) return this.setting(name, call);
    this.remember(name, args);
    return this.setting(name, call) ?? this.results.get(name) ?? this.earlier?.results.get(name);
  }

  /** One last call with nothing known stands for all that do not fit. */
  private remember(name: string, args: Value): void {
    const calls = this.calls.get(name);
    if (calls?.at(-1) === UNKNOWN) return;
    const fits = this.remembered < MAX_CALLS && (calls?.length ?? 0) < MAX_ITEMS;
    if (calls) calls.push(fits ? args : UNKNOWN);
    else if (fits) this.calls.set(name, [args]);
    if (fits) this.remembered++;
  }

  /** Follows the default of an option or of a ROS parameter, from where it is declared. */
  private setting(method: string, { receiver, args }: Call): Value | undefined {
    if (!SETTING_METHODS.has(method)) return undefined;
    const items = args.items ?? [], [first = UNKNOWN, second] = items;
    if (method === "add_argument") {
      const option = items.find(({ text }) => text.startsWith("--")) ?? first;
      const fallback = args.fields?.get("default");
      if (fallback) {
        this.defaults.set(option.text.replace(/^-+/, "").replaceAll("-", "_"), fallback);
      }
    } else if (method === "declare_parameters") {
      for (const pair of (args.fields?.get("parameters") ?? second)?.items ?? []) {
        const [name, fallback] = pair.items ?? [];
        if (name && fallback) this.defaults.set(name.text, fallback);
      }
    } else if (method === "declare_parameter" && second) this.defaults.set(first.text, second);
    else if (method === "get_parameter_value") return receiver;
    const value = /^(?:get|declare)_parameter$/.test(method) && this.defaults.get(first.text);
    if (!value) return undefined;
    return { ...value, fields: new Map([["value", value], ["string_value", value]]) };
  }

  returns(callee: string, value: Value): void {
    if (!callee || !isKnown(value)) return;
    if (this.results.size >= MAX_CALLS && !this.results.has(callee)) return;
    this.results.set(callee, oneOf([this.results.get(callee) ?? value, value]) ?? value);
    this.returned += knownIn(value);
  }

  /** What the last pass saw a function's callers give one parameter. */
  argument(
    callee: string,
    { position, keyword, takesRest, fallback }: Parameter,
  ): Value | undefined {
    this.takers.add(callee);
    const given = this.earlier?.calls.get(callee)?.map(({ items = [], fields }) =>
      takesRest
        ? listValue(items.slice(position))
        : fields?.get(keyword) ?? items[position] ?? fallback ?? UNKNOWN
    );
    return given && oneOf(given);
  }

  /** How much the code's own functions are known to take and give. It grows while passes learn. */
  get learnt(): number {
    let count = this.returned;
    for (const name of this.takers) {
      for (const { items = [], fields } of this.calls.get(name) ?? []) {
        for (const value of [...items, ...fields?.values() ?? []]) count += knownIn(value);
      }
    }
    return count;
  }

  /** The default of a command-line option, read as in `args.topic`. */
  option(path: string): Value | undefined {
    return path.startsWith("args.") ? this.defaults.get(path.slice("args.".length)) : undefined;
  }
}
