// Decoding of a tree from outside, with errors that name the file, the line and the key.

import { quote, type WaybillError } from "./errors.ts";
import { malformed } from "./json.ts";
import { type Placed, scalarValue, type TreeNode } from "./tree.ts";

/** A node, with the name that errors give it. Each accessor returns what it names, or throws. */
export class TreeField {
  constructor(readonly node: TreeNode, readonly path: string, readonly key = "") {}

  /** What a scalar stands for. A list or a map has none. */
  get value(): string | number | boolean | null | undefined {
    return this.node.kind === "scalar" ? scalarValue(this.node) : undefined;
  }

  get isNull(): boolean {
    return this.value === null;
  }

  renamed(key: string): TreeField {
    return new TreeField(this.node, this.path, key);
  }

  wrong(expected: string): WaybillError {
    const { node, path, key } = this;
    const given = node.kind === "scalar" ? quote(node.text.slice(0, 60)) : `a ${node.kind}`;
    const source = { path, line: node.line, remedy: "Correct the value" };
    return malformed(source, `${key || "the top level"} must be ${expected}, not ${given}`);
  }

  members(): [name: string, member: TreeField][] {
    if (this.node.kind !== "map") throw this.wrong("a map of keys and values");
    return Array.from(this.node.entries, ([name, node]) => [name, this.member(name, node)]);
  }

  private member(name: string, node: TreeNode): TreeField {
    return new TreeField(node, this.path, this.key ? `${this.key}.${name}` : name);
  }

  /** The members that are not null, whatever the case and separators of their key. */
  all(key: string): TreeField[] {
    const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
    return [...this.node.kind === "map" ? this.node.entries : []]
      .filter(([name]) => fold(name) === fold(key))
      .map(([, node]) => this.member(key, node)).filter(({ isNull }) => !isNull);
  }

  get(key: string): TreeField | undefined {
    const [first, second] = this.all(key);
    if (!second) return first;
    const source = { path: this.path, line: second.node.line, remedy: "Keep one of the two" };
    throw malformed(source, `duplicate key ${quote(key)}`);
  }

  items(expected = "a list"): TreeField[] {
    if (this.node.kind !== "list") throw this.wrong(expected);
    return this.node.items.map((node, at) => new TreeField(node, this.path, `${this.key}[${at}]`));
  }

  /** A list's items, or else the one value that stands in its place. */
  oneOrMany(): TreeField[] {
    return this.node.kind === "list" ? this.items() : [this];
  }

  /** Every single value at any depth, as it is written. */
  leaves(): Placed[] {
    if (this.node.kind === "scalar") return [this.scalar()];
    const inner = this.node.kind === "list"
      ? this.items()
      : this.members().map(([, member]) => member);
    return inner.flatMap((field) => field.leaves());
  }

  /** Any single value, as it is written. */
  scalar(): Placed {
    if (this.node.kind !== "scalar") throw this.wrong("text");
    return { value: this.node.text, line: this.node.line };
  }

  text(expected = "text"): Placed {
    if (typeof this.value !== "string") throw this.wrong(expected);
    return this.scalar();
  }

  boolean(): Placed<boolean> {
    const { value } = this;
    if (typeof value !== "boolean") throw this.wrong("true or false, without quotes");
    return { value, line: this.node.line };
  }

  /** One of `choices`, in any case. */
  choice(choices: readonly string[]): Placed {
    const given = this.node.kind === "scalar" ? this.node.text.toLowerCase() : "";
    const value = choices.find((choice) => choice.toLowerCase() === given);
    if (!value) throw this.wrong(`one of ${choices.join(", ")}`);
    return { value, line: this.node.line };
  }
}
