// The YAML that frontmatter holds. Anchors, aliases, tags and complex keys are refused by name.

import { quote } from "../errors.ts";
import { pastLimit } from "../limits.ts";
import type { TreeNode, TreeScalar } from "../tree.ts";
import { Cursor } from "./cursor.ts";
import { QUOTE_IT, readBlockScalar, readPlain, readQuoted, requirePlainStart } from "./scalars.ts";

const MAX_YAML_NESTING = 64;

const DASH = /-(?=\s|$)/y;
const PLAIN_KEY = /(?![[{"'#|>])(?:[^\n:#]|:(?!\s|$)|(?<![ \t])#){1,1024}(?=:(?:\s|$))/y;
const QUOTED_KEY = /(?:"(?:[^"\\\n]|\\.){0,1024}"|'(?:[^'\n]|''){0,1024}')(?=[ \t]*:(?:\s|$))/y;
const LINE_END = /[ \t]*(?:(?<=[ \t])#[^\n]*)?(?=\n|$)/y;
/** `[file] [mode]`: the hosts' own way to write a hint, which is not YAML. */
const BRACKETED_HINT = /[ \t]+\[[^\]\n]*\]+[ \t]*[^\s#,\]][^\n]*/y;
const SWALLOWED_KEY =
  /^\s*(?:(?:(?:dis)?allowed-?)?tools|network|filesystem|scope|hooks|mcpServers|permissionMode):/;

/**
 * Parses one YAML document.
 *
 * @returns Its root, and a note for each mistake that was read as its author meant it.
 */
export function parseYaml(
  text: string,
  path: string,
  firstLine = 1,
): { root: TreeNode; notes: string[] } {
  const cursor = new Cursor(text, path, firstLine), parser = new Parser(cursor);
  const root = parser.readBlock(-1);
  if (cursor.skipToContent()) throw parser.misplaced();
  return { root, notes: [...parser.notes] };
}

function nothing(line: number): TreeScalar {
  return { kind: "scalar", text: "", plain: true, line };
}

class Parser {
  readonly notes = new Set<string>();
  private depth = 0;

  constructor(private readonly cursor: Cursor) {}

  misplaced(): Error {
    const remedy = "Write `key: value`, and indent the lines that continue a value";
    return this.cursor.invalid("this line is not a YAML key, or is wrongly indented", remedy);
  }

  /** Reads the node that starts at the next content, if that is indented more than `indent`. */
  readBlock(indent: number, key?: string): TreeNode {
    const { cursor } = this, { line } = cursor;
    if (!this.nextLine()) return nothing(line);
    // A list may stand at the indentation of its key.
    if (cursor.peek(DASH) && cursor.column >= indent + (key === undefined ? 1 : 0)) {
      return this.nested(() => this.readList());
    }
    if (cursor.column <= indent) return nothing(line);
    const opensWithProse = this.isTopLevel(key, "description") && !cursor.peek(/[\w-]+:\s/y);
    if (!opensWithProse && (cursor.peek(PLAIN_KEY) || cursor.peek(QUOTED_KEY))) {
      return this.nested(() => this.readMap());
    }
    return this.readInline(indent, key);
  }

  private isTopLevel(key: string | undefined, name: string): boolean {
    return this.depth === 1 && key?.toLowerCase() === name;
  }

  private nextLine(): boolean {
    const more = this.cursor.skipToContent();
    if (more && /^ *\t[ \t]*$/.test(this.cursor.lineText())) {
      throw this.cursor.invalid("YAML cannot be indented with a tab", "Indent with spaces");
    }
    return more;
  }

  private nested(read: () => TreeNode): TreeNode {
    if (++this.depth > MAX_YAML_NESTING) {
      const subject = `The YAML nesting in ${quote(this.cursor.path)}, line ${this.cursor.line},`;
      throw pastLimit(subject, `${MAX_YAML_NESTING} levels`, "Nest less deeply");
    }
    const node = read();
    this.depth--;
    return node;
  }

  private readList(): TreeNode {
    const { cursor } = this, { column, line } = cursor, items: TreeNode[] = [];
    while (this.nextLine() && cursor.column === column && cursor.take(DASH)) {
      items.push(this.readBlock(column));
    }
    return { kind: "list", items, line };
  }

  private readMap(): TreeNode {
    const { cursor } = this, { column, line } = cursor, entries = new Map<string, TreeNode>();
    while (this.nextLine() && cursor.column >= column) {
      if (cursor.column > column || cursor.peek(DASH)) throw this.misplaced();
      requirePlainStart(cursor);
      const key = cursor.peek(QUOTED_KEY)
        ? readQuoted(cursor, column).text
        : cursor.take(PLAIN_KEY)?.trimEnd();
      if (key === undefined) throw this.misplaced();
      if (key === "<<") throw cursor.unsupported("merge keys");
      this.requireNew(entries, key);
      cursor.take(/[ \t]*:/y);
      const below = cursor.take(LINE_END) !== undefined;
      entries.set(key, below ? this.readBlock(column, key) : this.readInline(column, key));
    }
    return { kind: "map", entries, line };
  }

  private requireNew(entries: ReadonlyMap<string, TreeNode>, key: string): void {
    if (!entries.has(key)) return;
    throw this.cursor.invalid(`duplicate key ${quote(key)}`, "Keep one of the two");
  }

  /** Reads a scalar or a flow collection, which must end its line. */
  private readInline(indent: number, key?: string): TreeNode {
    const { cursor } = this, { line } = cursor;
    const recover = (mistake: string): void =>
      void this.notes.add(`line ${line}: ${mistake} is not valid YAML; it was read as text`);
    const hint = this.isTopLevel(key, "argument-hint") && cursor.take(BRACKETED_HINT);
    if (hint) {
      recover("an unquoted argument-hint with text after its first bracket");
      return { kind: "scalar", text: hint.trim(), plain: false, line };
    }
    cursor.take(/[ \t]*/y);
    if (cursor.peek(/[|>]/y)) return readBlockScalar(cursor, indent);
    if (cursor.peek(/[[{"']/y)) {
      const node = this.readFlow(indent);
      if (cursor.take(LINE_END) !== undefined) return node;
      throw cursor.invalid("text follows a closing quote or bracket", QUOTE_IT);
    }
    requirePlainStart(cursor);
    return readPlain(cursor, indent, () => {
      if (!this.isTopLevel(key, "description")) {
        const remedy = `${QUOTE_IT}, or check the indentation`;
        throw cursor.invalid('an unquoted YAML value holds ": "', remedy);
      }
      // An indented line that looks like a grant must not vanish into the description.
      if (cursor.line > line && SWALLOWED_KEY.test(cursor.lineText())) throw this.misplaced();
      recover('an unquoted ": " in description');
    });
  }

  private readFlow(indent: number): TreeNode {
    const { cursor } = this;
    if (cursor.peek(/["']/y)) return readQuoted(cursor, indent);
    if (cursor.peek(/[[{]/y)) return this.nested(() => this.readCollection(indent));
    requirePlainStart(cursor);
    return readPlain(cursor, indent);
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
      if (!cursor.skipToContent()) throw unclosed();
      // Items may be unindented, as most readers allow, but a key there is the next of the map.
      if (cursor.column <= indent && cursor.peek(PLAIN_KEY)) throw unclosed();
      return cursor.char;
    };
    const items: TreeNode[] = [], entries = new Map<string, TreeNode>();
    while (next() !== closer) {
      const item = this.readFlow(indent), paired = next() === ":" && cursor.take(/:/y);
      if (paired || opener === "{") {
        if (item.kind !== "scalar") throw cursor.unsupported("complex keys");
        this.requireNew(entries, item.text);
        const value = /[,\]}]/.test(next()) ? nothing(cursor.line) : this.readFlow(indent);
        if (opener === "{") entries.set(item.text, value);
        else items.push({ kind: "map", entries: new Map([[item.text, value]]), line: item.line });
      } else items.push(item);
      if (next() !== closer && !cursor.take(/,/y)) throw unclosed();
    }
    cursor.take(/[\]}]/y);
    return opener === "[" ? { kind: "list", items, line } : { kind: "map", entries, line };
  }
}
