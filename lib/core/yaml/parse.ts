// The YAML that frontmatter holds: one document, whose keys are all scalars.

import { Cursor } from "../cursor.ts";
import { quote } from "../errors.ts";
import type { TreeNode, TreeScalar } from "../tree.ts";
import { Anchors, merged } from "./anchors.ts";
import { QUOTE_IT, readBlockScalar, readPlain, readQuoted, requirePlainStart } from "./scalars.ts";

const DASH = /-(?=\s|$)/y;
const PLAIN_KEY = /(?![[{"'#|>])(?:[^\n:#]|:(?![ \t\n]|$)|(?<![ \t])#){1,1024}(?=:(?:[ \t\n]|$))/y;
const QUOTED_KEY = /(?:"(?:[^"\\\n]|\\.){0,1024}"|'(?:[^'\n]|''){0,1024}')(?=[ \t]*:(?:\s|$))/y;
const LINE_END = /[ \t]*(?:(?<=[ \t])#[^\n]*)?(?=\n|$)/y;
const SPACE_OR_COMMENT = /[ \t\n]+|(?<![^ \t\n])#[^\n]*/y;

export interface YamlOptions {
  /** The number of the text's first line. */
  line?: number;
  /** Take the last value of a repeated key, which is otherwise refused. */
  lastKeyWins?: boolean;
}

export function parseYaml(text: string, path: string, options: YamlOptions = {}): TreeNode {
  return new Parser(new Cursor(text, path, options.line), options).readDocument();
}

function nothing(line: number): TreeScalar {
  return { kind: "scalar", text: "", plain: true, line };
}

class Parser {
  private readonly anchors: Anchors;

  constructor(private readonly cursor: Cursor, private readonly options: YamlOptions) {
    this.anchors = new Anchors(cursor);
  }

  readDocument(): TreeNode {
    const root = this.readBlock(-1);
    if (this.skipToContent()) throw this.misplaced();
    return root;
  }

  private misplaced(): Error {
    const remedy = "Write `key: value`, and indent the lines that continue a value";
    return this.cursor.invalid("this line is not a YAML key, or is wrongly indented", remedy);
  }

  /** Passes over white space, line ends and comments. False at the end of the text. */
  private skipToContent(): boolean {
    while (this.cursor.take(SPACE_OR_COMMENT));
    return this.cursor.char !== "";
  }

  private nextLine(): boolean {
    const more = this.skipToContent();
    if (more && /^ *\t[ \t]*$/.test(this.cursor.lineText())) {
      throw this.cursor.invalid("YAML cannot be indented with a tab", "Indent with spaces");
    }
    return more;
  }

  /** Reads the node that starts at the next content, if that is indented more than `indent`. */
  private readBlock(indent: number, isUnderKey = false): TreeNode {
    const { cursor } = this, { line } = cursor;
    if (!this.nextLine()) return nothing(line);
    // A list may stand at the indentation of its key.
    if (cursor.peek(DASH) && cursor.column >= indent + (isUnderKey ? 0 : 1)) {
      return cursor.nested(() => this.readList());
    }
    if (cursor.column <= indent) return nothing(line);
    const isMap = cursor.peek(PLAIN_KEY) || cursor.peek(QUOTED_KEY);
    return isMap ? cursor.nested(() => this.readMap()) : this.readInline(indent);
  }

  private readList(): TreeNode {
    const { cursor } = this, { column, line } = cursor, items: TreeNode[] = [];
    while (this.nextLine() && cursor.column === column && cursor.take(DASH)) {
      items.push(this.anchors.around(() => this.readBlock(column)));
    }
    return { kind: "list", items, line };
  }

  private readMap(): TreeNode {
    const { cursor } = this, { column, line } = cursor, entries = new Map<string, TreeNode>();
    const readValue = (): TreeNode =>
      cursor.take(LINE_END) === undefined ? this.readInline(column) : this.readBlock(column, true);
    while (this.nextLine() && cursor.column >= column) {
      if (cursor.column > column || cursor.peek(DASH)) throw this.misplaced();
      requirePlainStart(cursor);
      const key = cursor.peek(QUOTED_KEY)
        ? readQuoted(cursor, column).text
        : cursor.take(PLAIN_KEY)?.trimEnd();
      if (key === undefined) throw this.misplaced();
      this.requireNew(entries, key);
      cursor.take(/[ \t]*:/y);
      entries.set(key, this.anchors.around(readValue));
    }
    return { kind: "map", entries: merged(entries), line };
  }

  private requireNew(entries: ReadonlyMap<string, TreeNode>, key: string): void {
    if (!entries.has(key) || this.options.lastKeyWins) return;
    throw this.cursor.invalid(`duplicate key ${quote(key)}`, "Keep one of the two");
  }

  /** Reads a scalar, an alias or a flow collection, which must end its line. */
  private readInline(indent: number): TreeNode {
    const { cursor } = this;
    cursor.take(/[ \t]*/y);
    if (cursor.peek(/[|>]/y)) return readBlockScalar(cursor, indent);
    if (!cursor.peek(/[[{"'*]/y)) return readPlain(cursor, indent, "block");
    const node = this.readFlow(indent);
    if (cursor.take(LINE_END) !== undefined) return node;
    throw cursor.invalid("text follows a closing quote or bracket", QUOTE_IT);
  }

  private readFlow(indent: number): TreeNode {
    const { cursor } = this;
    return this.anchors.around(() => {
      if (cursor.char === "*") return this.anchors.readAlias();
      if (cursor.peek(/["']/y)) return readQuoted(cursor, indent);
      if (cursor.peek(/[[{]/y)) return cursor.nested(() => this.readCollection(indent));
      return readPlain(cursor, indent, "flow");
    });
  }

  private readCollection(indent: number): TreeNode {
    const { cursor } = this, { line } = cursor, opener = cursor.take(/[[{]/y) ?? "";
    const closer = opener === "[" ? "]" : "}";
    const unclosed = (): Error =>
      cursor.invalid(
        `${quote(opener)} is never closed`,
        `Add the missing "," or "${closer}"`,
        line,
      );
    const next = (): string => {
      if (!this.skipToContent()) throw unclosed();
      // Items may be unindented, as most readers allow, but a key there is the next of the map.
      if (cursor.column <= indent && cursor.peek(PLAIN_KEY)) throw unclosed();
      return cursor.char;
    };
    const items: TreeNode[] = [], entries = new Map<string, TreeNode>();
    while (next() !== closer) {
      const item = this.readFlow(indent), paired = next() === ":" && cursor.take(/:/y);
      if (paired || opener === "{") {
        if (item.kind !== "scalar") throw cursor.invalid("a key is a list or a map", QUOTE_IT);
        this.requireNew(entries, item.text);
        const value = /[,\]}]/.test(next()) ? nothing(cursor.line) : this.readFlow(indent);
        if (opener === "{") entries.set(item.text, value);
        else items.push({ kind: "map", entries: new Map([[item.text, value]]), line: item.line });
      } else items.push(item);
      if (next() !== closer && !cursor.take(/,/y)) throw unclosed();
    }
    cursor.take(/[\]}]/y);
    if (opener === "[") return { kind: "list", items, line };
    return { kind: "map", entries: merged(entries), line };
  }
}
