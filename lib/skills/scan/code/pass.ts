// One pass over Python or JavaScript: what it keeps, and whom it tells of what it sees.

import type { Budget } from "../budget.ts";
import type { Flow } from "./flow.ts";
import type { Scopes } from "./scopes.ts";
import type { Siblings } from "./siblings.ts";
import type { Dialect, Token } from "./tokens.ts";
import type { Call, Value } from "./value.ts";

export interface Observer {
  readonly siblings?: Siblings;
  /** Returns what is known of the call's result. */
  call(call: Call): Value | undefined;
  /** A member is read, as in `process.env.TOKEN` or `os.environ["TOKEN"]`. */
  member?(origin: string, name: string, line: number): Value | undefined;
  bind?(name: string, value: Value, line: number): void;
  /** A string or a template takes in a name that the code never defines. */
  free?(name: string, line: number): void;
}

/** What one pass learnt that holds wherever in the file it is used. */
export interface Definitions {
  readonly scopes: Scopes;
  readonly flow: Flow;
}

export interface Pass extends Definitions {
  readonly dialect: Dialect;
  readonly observer: Observer;
  readonly budget: Budget;
  /** What a function without a name is called with, as the one in `list.map((a) => …)` is. */
  element: Value | undefined;
  /** Evaluates statements, or what stands between brackets. In a call, `a=b` binds nothing. */
  run(tokens: readonly Token[], isCall?: boolean): Value;
}
