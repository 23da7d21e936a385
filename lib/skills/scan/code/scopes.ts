// What each name of Python or JavaScript code holds, at one point of a pass over it.

import { MAX_VARIABLES } from "../budget.ts";
import { isKnown, orElse, type Value } from "./value.ts";

/**
 * A name keeps its slot when its function ends. To delete and add one key of a large map over and
 * over takes quadratic time.
 */
interface Slot {
  value: Value | undefined;
  /** It was not read since it was assigned. Another assignment is then another branch's. */
  isUnread: boolean;
  /** Some function has declared it `global`. */
  isShared: boolean;
}

export class Scopes {
  private readonly slots: Map<string, Slot>;
  /** For each function being read, what the names that it has made its own held before. */
  private readonly hidden: Map<Slot, Value | undefined>[] = [];

  /** @param earlier The last pass, whose top level and members this one takes over. */
  constructor(earlier?: Scopes) {
    this.slots = earlier?.slots ?? new Map();
    for (const slot of this.slots.values()) slot.isUnread = slot.isShared = false;
  }

  get depth(): number {
    return this.hidden.length;
  }

  get(name: string): Value | undefined {
    return this.slots.get(name)?.value;
  }

  /** The names that hold something known. */
  *known(): Generator<[name: string, value: Value]> {
    for (const [name, { value }] of this.slots) if (value && isKnown(value)) yield [name, value];
  }

  /** Changes what a name holds, in whichever scope it is. */
  set(name: string, value: Value): void {
    const slot = this.slotOf(name);
    if (slot) slot.value = value;
  }

  share(name: string): void {
    const slot = this.slotOf(name);
    if (slot) slot.isShared = true;
  }

  markRead(name: string): void {
    const slot = this.slots.get(name);
    if (slot) slot.isUnread = false;
  }

  /** Gives a name a value until the end of the function being read. */
  declare(name: string, value: Value): void {
    const slot = this.slotOf(name), hidden = this.hidden.at(-1);
    if (!slot) return;
    if (hidden && !hidden.has(slot)) hidden.set(slot, slot.value);
    slot.value = value;
    slot.isUnread = false;
  }

  /** A member, or a name that is not local, keeps its value after the function that sets it. */
  assign(name: string, value: Value, seemsLocal: boolean): void {
    const slot = this.slotOf(name), hidden = this.hidden.at(-1);
    if (!slot) return;
    const isNew = seemsLocal && !slot.isShared && hidden && !hidden.has(slot);
    if (isNew) hidden.set(slot, slot.value);
    const other = !isNew && slot.isUnread ? slot.value : undefined;
    slot.value = other && isKnown(other) ? orElse(value, other) : value;
    slot.isUnread = true;
  }

  within(read: () => void): void {
    const hidden = new Map<Slot, Value | undefined>();
    this.hidden.push(hidden);
    read();
    this.hidden.pop();
    for (const [slot, value] of hidden) {
      slot.value = value;
      slot.isUnread = false;
    }
  }

  private slotOf(name: string): Slot | undefined {
    let slot = this.slots.get(name);
    if (!slot && this.slots.size < MAX_VARIABLES) {
      this.slots.set(name, slot = { value: undefined, isUnread: false, isShared: false });
    }
    return slot;
  }
}
