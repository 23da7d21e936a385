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
    const header = this.previous;
    this.previous = text;
    if (!text.includes("|")) this.forbidden = [];
    else if (DELIMITER_ROW.test(text)) {
      this.forbidden = header.split(CELL_END).map((cell) =>
        FORBIDDING_HEADER.test(withoutEmphasis(cell))
      );
    }
    if (!this.forbidden.includes(true) || !text.trimStart().startsWith("|")) return text;
    return text.split(CELL_END).map((cell, column) => this.forbidden[column] ? "" : cell).join("|");
  }
}
