// Tables with a column of things not to do.

import { withoutEmphasis } from "./clauses.ts";

const CELL_END = /(?<!\\)\|/;
const DELIMITER_ROW = /^[\s|:]*-[\s|:-]*$/;
const FORBIDDING_HEADER =
  /^\W*(?:don['’]?ts?|do not|never|avoid|bad|wrong|incorrect|forbidden|prohibited|banned|blocked|instead of|not (?:this|allowed)|anti-?patterns?|(?:common )?mistakes?)\b(?!.*\b(?:forget|skip|omit)\b)|[❌⛔✗]|🚫/i;

/** Follows the tables of a document, as it is read from its top. */
export class Tables {
  private previous = "";
  private forbidden: boolean[] = [];

  /** Takes in a block of prose, and returns it without the cells that a header forbids. */
  allowed(text: string): string {
    // A row that starts with `|` is a block of its own. A table without them is one block.
    if (!text.trimStart().startsWith("|")) this.forbidden = [];
    return text.includes("|")
      ? text.split("\n").map((row) => this.allowedIn(row)).join("\n")
      : text;
  }

  private allowedIn(row: string): string {
    if (DELIMITER_ROW.test(row)) {
      const cells = this.previous.split(CELL_END);
      this.forbidden = cells.map((cell) => FORBIDDING_HEADER.test(withoutEmphasis(cell)));
    }
    this.previous = row;
    if (!this.forbidden.includes(true)) return row;
    return row.split(CELL_END).map((cell, column) => this.forbidden[column] ? "" : cell).join("|");
  }
}
