import { WaybillError } from "../errors.ts";
import { malformed } from "../json.ts";

/** A position in YAML text, which knows its line and column. */
export class Cursor {
  at = 0;
  private lineStart = 0;

  constructor(readonly text: string, readonly path: string, public line: number) {}

  get column(): number {
    return this.at - this.lineStart;
  }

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
    for (const char of found ?? "") {
      this.at += char.length;
      if (char !== "\n") continue;
      this.line++;
      this.lineStart = this.at;
    }
    return found;
  }

  /** Passes over white space, line ends and comments. False at the end of the text. */
  skipToContent(): boolean {
    while (this.take(/[ \t\n]+|(?<![^ \t\n])#[^\n]*/y));
    return this.at < this.text.length;
  }

  /** This line, up to the cursor. */
  lineText(): string {
    return this.text.slice(this.lineStart, this.at);
  }

  invalid(problem: string, remedy: string, line = this.line): WaybillError {
    return malformed({ path: this.path, line, remedy }, problem);
  }

  unsupported(feature: string): WaybillError {
    const remedy = "Write the value out in full, in quotes if it is text";
    const { message } = this.invalid(`YAML ${feature} are not supported`, remedy);
    return new WaybillError("unsupported", message, { remedy });
  }
}
