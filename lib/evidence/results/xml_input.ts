// The characters of an XML file, a chunk at a time.

import { WaybillError } from "../../core/errors.ts";
import { decodeChunks } from "../../core/read.ts";
import { encodingOf } from "../../core/text.ts";

/** gtest declares UTF-8, and yet copies the bytes of a test's message as they are. */
const GTEST_ROOT = /<testsuites [^>]*name="AllTests"/;

export function xmlError(problem: string): WaybillError {
  return new WaybillError("malformed", problem, {
    remedy: "Find out what cut or damaged the file, such as a crashed test",
  });
}

/**
 * Decodes as the BOM or the XML declaration says.
 *
 * @param strict Refuses bytes that the encoding or XML does not allow.
 */
export function* decodeXml(bytes: Iterable<Uint8Array>, strict: boolean): Generator<string> {
  const choose = (start: Uint8Array): TextDecoder => {
    // XML itself allows UTF-16 without a BOM, which its opening `<` gives away.
    const sniffed = start[1] === 0 ? "utf-16le" : start[0] === 0 ? "utf-16be" : encodingOf(start);
    const head = new TextDecoder("latin1").decode(start.subarray(0, 400));
    const declared = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)/.exec(head)?.[1] ?? "utf-8";
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    const label = sniffed !== "utf-8" || /^utf-?16/i.test(declared) ? sniffed : declared;
    const fatal = strict && !GTEST_ROOT.test(head);
    try {
      return new TextDecoder(label.replace(/^latin[-_]1$/i, "latin1"), { fatal });
    } catch {
      if (strict) throw xmlError(`its encoding ${label} is not known`);
      return new TextDecoder();
    }
  };
  try {
    for (const text of decodeChunks(bytes, choose)) {
      // deno-lint-ignore no-control-regex
      if (strict && /[\x00-\x08\x0b\x0c\x0e-\x1f]/.test(text)) {
        throw xmlError("it holds a control character, which XML does not allow");
      }
      yield text;
    }
  } catch (error) {
    throw error instanceof TypeError ? xmlError("its bytes do not fit its encoding") : error;
  }
}

/** Reads ahead by one chunk at most, however long a text or a value is. */
export class Cursor {
  #text = "";
  #at = 0;
  #linesDropped = 0;

  constructor(private readonly chunks: Iterator<string>) {}

  /** Appends a chunk to what is unread. False at the end of the file. */
  #refill(): boolean {
    const next = this.chunks.next();
    if (next.done) return false;
    this.#linesDropped = this.line - 1;
    this.#text = this.#text.slice(this.#at) + next.value;
    this.#at = 0;
    return true;
  }

  get line(): number {
    return this.#linesDropped + this.#text.slice(0, this.#at).split("\n").length;
  }

  /** The next character, or the empty string at the end. */
  peek(): string {
    while (this.#at >= this.#text.length) if (!this.#refill()) return "";
    return this.#text.charAt(this.#at);
  }

  /** Moves past `expected` if it comes next. */
  take(expected: string): boolean {
    while (this.#text.length - this.#at < expected.length) if (!this.#refill()) return false;
    if (!this.#text.startsWith(expected, this.#at)) return false;
    this.#at += expected.length;
    return true;
  }

  /** Moves past the run that a sticky pattern matches, and returns up to `most` characters of it. */
  takeRun(run: RegExp, most: number): string {
    let kept = "";
    do {
      run.lastIndex = this.#at;
      const found = run.exec(this.#text)?.[0] ?? "";
      kept += found.slice(0, most - kept.length);
      this.#at += found.length;
    } while (this.#at >= this.#text.length && this.#refill());
    return kept;
  }

  /** Moves past the next `end`, and returns up to `most` characters before it; if there is one. */
  takeThrough(end: string, most: number): string | undefined {
    let kept = "";
    do {
      const found = this.#text.indexOf(end, this.#at);
      // The last few characters may be the start of `end`.
      const stop = found >= 0 ? found : Math.max(this.#at, this.#text.length - end.length + 1);
      kept += this.#text.slice(this.#at, Math.min(stop, this.#at + most - kept.length));
      this.#at = found >= 0 ? found + end.length : stop;
      if (found >= 0) return kept;
    } while (this.#refill());
    return undefined;
  }
}
