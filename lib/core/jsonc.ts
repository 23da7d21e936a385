// JSON as settings files hold it: with comments and trailing commas.

import { Cursor } from "./cursor.ts";
import type { TreeNode } from "./tree.ts";

const REMEDY = "Correct the JSON";
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
// deno-lint-ignore no-control-regex
const UNESCAPED = /[^"\\\x00-\x1f]*/y;

export interface JsoncDocument {
  root: TreeNode;
  /** The first line with a comment or a trailing comma, at which a strict reader gives up. */
  lenientLine?: number;
  /** The first key that an object has twice. */
  repeated?: { key: string; line: number };
}

/** Parses one value. Of a repeated key the last counts, as it does for `JSON.parse`. */
export function parseJsonc(text: string, path: string): JsoncDocument {
  return new Parser(new Cursor(text, path)).readDocument();
}

class Parser {
  private lenientLine: number | undefined;
  private repeated: JsoncDocument["repeated"];

  constructor(private readonly cursor: Cursor) {}

  readDocument(): JsoncDocument {
    const root = this.readValue();
    if (this.next()) throw this.cursor.expected("nothing after the value", REMEDY);
    return { root, lenientLine: this.lenientLine, repeated: this.repeated };
  }

  /** Passes over white space and comments, and returns the character after them. */
  private next(): string {
    const { cursor } = this;
    for (cursor.take(/[ \t\r\n]+/y); cursor.char === "/"; cursor.take(/[ \t\r\n]+/y)) {
      this.lenientLine ??= cursor.line;
      if (cursor.take(/\/\/[^\n]*|\/\*[^]*?\*\//y)) continue;
      throw cursor.invalid("a comment is never closed, or a slash is astray", REMEDY);
    }
    return cursor.char;
  }

  private readValue(): TreeNode {
    const char = this.next(), { cursor } = this, { line } = cursor;
    if (char === "{") return cursor.nested(() => this.readObject());
    if (char === "[") return cursor.nested(() => this.readArray());
    if (char === '"') return { kind: "scalar", text: this.readString(), plain: false, line };
    const text = cursor.take(LITERAL);
    if (text === undefined) throw cursor.expected("a value", REMEDY);
    return { kind: "scalar", text, plain: true, line };
  }

  private readObject(): TreeNode {
    const { cursor } = this, { line } = cursor, entries = new Map<string, TreeNode>();
    this.readMembers("}", () => {
      if (cursor.char !== '"') throw cursor.expected('a key in double quotes, or "}"', REMEDY);
      const key = this.readString();
      if (entries.has(key)) this.repeated ??= { key, line: cursor.line };
      if (this.next() !== ":") throw cursor.expected('":"', REMEDY);
      cursor.at++;
      entries.set(key, this.readValue());
    });
    return { kind: "map", entries, line };
  }

  private readArray(): TreeNode {
    const { line } = this.cursor, items: TreeNode[] = [];
    this.readMembers("]", () => items.push(this.readValue()));
    return { kind: "list", items, line };
  }

  /** Reads from an opening bracket to past its `closer`. */
  private readMembers(closer: string, readMember: () => void): void {
    const { cursor } = this;
    cursor.at++;
    while (this.next() !== closer) {
      readMember();
      if (this.next() === closer) break;
      if (cursor.char !== ",") throw cursor.expected(`"," or "${closer}"`, REMEDY);
      const commaLine = cursor.line;
      cursor.at++;
      if (this.next() === closer) this.lenientLine ??= commaLine;
    }
    cursor.at++;
  }

  private readString(): string {
    const { cursor } = this, start = cursor.at++;
    do cursor.take(UNESCAPED); while (cursor.take(ESCAPE));
    if (cursor.char === "\\") throw cursor.invalid("unknown escape", "Double the backslash");
    if (cursor.char !== '"') throw cursor.expected("a closing quote", REMEDY);
    return String(JSON.parse(cursor.text.slice(start, ++cursor.at)));
  }
}
