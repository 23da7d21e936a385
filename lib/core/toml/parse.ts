// TOML 1.1, which includes all of 1.0. Line ends must be normalised already.

import { Cursor } from "../cursor.ts";
import { quote } from "../errors.ts";
import type { TreeNode } from "../tree.ts";
import { readBareValue, readString, REMEDY } from "./scalars.ts";

type Table = Extract<TreeNode, { kind: "map" }>;

/**
 * How a table or a list of tables came to be, which decides what may still add to it. `implied` is
 * a table that a header only passed through. A value written after `=` has no origin, and is closed.
 */
type Origin = "header" | "implied" | "dotted key";

// deno-lint-ignore no-control-regex
const COMMENT = /#[^\x00-\x08\n-\x1f\x7f]*/y;
const SPACE = /[ \t]*/y;

export function parseToml(text: string, path: string): TreeNode {
  return new Parser(new Cursor(text, path)).readDocument();
}

class Parser {
  private readonly origins = new Map<TreeNode, Origin>();

  constructor(private readonly cursor: Cursor) {}

  readDocument(): Table {
    const { cursor } = this, root = this.newTable();
    let section = { table: root, depth: 0 };
    while (this.next()) {
      if (cursor.char === "[") section = this.readHeader(root);
      else cursor.nested(() => this.readPair(section.table), section.depth);
      cursor.take(SPACE);
      cursor.take(COMMENT);
      if (cursor.char && !cursor.take(/\n/y)) throw cursor.expected("the line's end", REMEDY);
    }
    return root;
  }

  /** Passes over white space, line ends and comments, and returns the character after them. */
  private next(): string {
    while (this.cursor.take(/[ \t\n]+/y) || this.cursor.take(COMMENT));
    return this.cursor.char;
  }

  private newTable(origin?: Origin): Table {
    const table: Table = { kind: "map", entries: new Map(), line: this.cursor.line };
    if (origin) this.origins.set(table, origin);
    return table;
  }

  private duplicate(key: string): Error {
    return this.cursor.invalid(`duplicate key ${quote(key)}`, "Keep one of the two");
  }

  /** Reads `a.b.c` as its last name and those before it. */
  private readKey(): { parents: string[]; name: string } {
    const { cursor } = this, parents: string[] = [];
    for (;;) {
      cursor.take(SPACE);
      const isQuoted = cursor.peek(/"(?!"")|'(?!'')/y) !== undefined;
      const name = isQuoted ? readString(cursor).text : cursor.take(/[\w-]+/y);
      if (name === undefined) throw cursor.expected("a key", REMEDY);
      cursor.take(SPACE);
      if (!cursor.take(/\./y)) return { parents, name };
      parents.push(name);
    }
  }

  /** Follows a key's leading names down from `table`, and makes the tables that are missing. */
  private descend(table: Table, names: readonly string[], origin: Origin): Table {
    for (const name of names) {
      const found = table.entries.get(name) ?? this.newTable(origin);
      table.entries.set(name, found);
      const was = this.origins.get(found);
      const inner = found.kind === "list" ? found.items.at(-1) : found;
      const isClosed = was === undefined || (origin === "dotted key" && was === "header");
      if (isClosed || inner?.kind !== "map") throw this.duplicate(name);
      if (origin === "dotted key") this.origins.set(found, origin);
      table = inner;
    }
    return table;
  }

  /** Reads `[a.b]` or `[[a.b]]`, and returns the table that the next pairs go into. */
  private readHeader(root: Table): { table: Table; depth: number } {
    const { cursor } = this, isList = cursor.take(/\[\[?/y) === "[[";
    const { parents, name } = this.readKey(), depth = parents.length + 1;
    if (!cursor.take(isList ? /\]\]/y : /\]/y)) {
      throw cursor.expected(isList ? '"]]"' : '"]"', REMEDY);
    }
    const parent = cursor.nested(() => this.descend(root, parents, "implied"), depth);
    return { table: isList ? this.appendTable(parent, name) : this.openTable(parent, name), depth };
  }

  private openTable(parent: Table, name: string): Table {
    const table = parent.entries.get(name) ?? this.newTable("implied");
    if (table.kind !== "map" || this.origins.get(table) !== "implied") throw this.duplicate(name);
    this.origins.set(table, "header");
    parent.entries.set(name, table);
    return table;
  }

  private appendTable(parent: Table, name: string): Table {
    const table = this.newTable("header"), list = parent.entries.get(name);
    if (!list) {
      const started: TreeNode = { kind: "list", items: [table], line: table.line };
      this.origins.set(started, "header");
      parent.entries.set(name, started);
    } else if (list.kind === "list" && this.origins.has(list)) list.items.push(table);
    else throw this.duplicate(name);
    return table;
  }

  private readPair(table: Table): void {
    const { cursor } = this, { parents, name } = this.readKey();
    if (!cursor.take(/=[ \t]*/y)) throw cursor.expected('"="', REMEDY);
    cursor.nested(() => {
      const { entries } = this.descend(table, parents, "dotted key");
      if (entries.has(name)) throw this.duplicate(name);
      entries.set(name, this.readValue());
    }, parents.length);
  }

  private readValue(): TreeNode {
    const { cursor } = this, { char, line } = cursor;
    if (char === "[") {
      const items: TreeNode[] = [];
      cursor.nested(() => this.readMembers("]", () => items.push(this.readValue())));
      return { kind: "list", items, line };
    }
    if (char === "{") {
      const table = this.newTable();
      cursor.nested(() => this.readMembers("}", () => this.readPair(table)));
      return table;
    }
    return char === '"' || char === "'" ? readString(cursor) : readBareValue(cursor);
  }

  /** Reads from an opening bracket to past its `closer`. */
  private readMembers(closer: string, readMember: () => void): void {
    const { cursor } = this;
    cursor.at++;
    while (this.next() !== closer) {
      readMember();
      if (this.next() !== closer && !cursor.take(/,/y)) {
        throw cursor.expected(`"," or "${closer}"`, REMEDY);
      }
    }
    cursor.at++;
  }
}
