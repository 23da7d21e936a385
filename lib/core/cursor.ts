// What the parsers of configuration files share: a position, errors that name it, and a depth.

import { quote, type WaybillError } from "./errors.ts";
import { malformed } from "./json.ts";
import { pastLimit } from "./limits.ts";

/** Lists and maps inside each other. Whatever walks a tree may therefore recurse. */
export const MAX_TREE_DEPTH = 64;

/** A position in text, which knows its line and column. */
export class Cursor {
  at = 0;
  /** How many lists and maps are open here. */
  depth = 0;
  private lineStart = 0;

  /** @param path Names the file in errors. */
  constructor(readonly text: string, readonly path: string, public line = 1) {}

  get column(): number {
    return this.at - this.lineStart;
  }

  /** Empty at the end of the text. */
  get char(): string {
    return this.text.charAt(this.at);
  }

  /** The match of a sticky pattern here, which is not consumed. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text)?.[0];
  }

  take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern);
    if (!found) return found;
    for (let end = found.indexOf("\n"); end >= 0; end = found.indexOf("\n", end + 1)) {
      this.line++;
      this.lineStart = this.at + end + 1;
    }
    this.at += found.length;
    return found;
  }

  /** This line, up to the cursor. */
  lineText(): string {
    return this.text.slice(this.lineStart, this.at);
  }

  /** Runs `read` some levels deeper, and refuses to go past {@linkcode MAX_TREE_DEPTH}. */
  nested<T>(read: () => T, levels = 1): T {
    if ((this.depth += levels) > MAX_TREE_DEPTH) {
      const subject = `The nesting in ${quote(this.path)}, line ${this.line},`;
      throw pastLimit(subject, `${MAX_TREE_DEPTH} levels`, "Nest less deeply");
    }
    const result = read();
    this.depth -= levels;
    return result;
  }

  invalid(problem: string, remedy: string, line = this.line): WaybillError {
    return malformed({ path: this.path, line, remedy }, problem);
  }

  /** The error for text that is not what the syntax allows here. */
  expected(what: string, remedy: string): WaybillError {
    const next = this.peek(/[^]/uy);
    const found = !next ? "the end of the file" : next === "\n" ? "the line's end" : quote(next);
    return this.invalid(`expected ${what}, and found ${found}`, remedy);
  }
}
