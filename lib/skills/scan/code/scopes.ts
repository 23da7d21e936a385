// What each name of Python or JavaScript code holds, at one point of a pass over it.

import { isKnown, orElse, type Value } from "./value.ts";

export class Scopes {
  /** For each function being read, what the names that it has made its own held before. */
  private readonly hidden: Map<string, Value | undefined>[] = [];
  /** The names not read since they were assigned. Another assignment is then another branch's. */
  private readonly unread = new Set<string>();
  /** The names that some function has declared `global`. */
  private readonly shared = new Set<string>();

  /** @param values Ends as what the file's top level and its objects' members hold. */
  constructor(readonly values: Map<string, Value>) {}

  get depth(): number {
    return this.hidden.length;
  }

  get(name: string): Value | undefined {
    return this.values.get(name);
  }

  share(name: string): void {
    this.shared.add(name);
  }

  markRead(name: string): void {
    this.unread.delete(name);
  }

  /** Gives a name a value until the end of the function being read. */
  declare(name: string, value: Value): void {
    const hidden = this.hidden.at(-1);
    if (hidden && !hidden.has(name)) hidden.set(name, this.values.get(name));
    this.values.set(name, value);
    this.unread.delete(name);
  }

  /** A member, or a name that is not local, keeps its value after the function that sets it. */
  assign(name: string, value: Value, seemsLocal: boolean): void {
    const isLocal = seemsLocal && !this.shared.has(name);
    const isNew = isLocal && this.hidden.at(-1)?.has(name) === false;
    const other = !isNew && this.unread.has(name) ? this.values.get(name) : undefined;
    const either = other && isKnown(other) ? orElse(value, other) : value;
    if (isLocal) this.declare(name, either);
    else this.values.set(name, either);
    this.unread.add(name);
  }

  within(read: () => void): void {
    const hidden = new Map<string, Value | undefined>();
    this.hidden.push(hidden);
    read();
    this.hidden.pop();
    for (const [name, value] of hidden) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
      this.unread.delete(name);
    }
  }
}
