// A streaming XML reader that checks well-formedness. It reads no DTD, and expands no entity but
// XML's own five and character references.

import { quote, type WaybillError } from "../../core/errors.ts";
import { KIB } from "../../core/limits.ts";
import { Cursor, xmlError } from "./xml_input.ts";

const MAX_DEPTH = 200;
const MAX_ATTRIBUTES = 1000;
const MAX_NAME_LENGTH = 1000;
/** Of a longer text or value, only this much is passed on. */
const KEPT_LENGTH = 256 * KIB;

export type XmlEvent =
  | { type: "open"; name: string; attributes: ReadonlyMap<string, string> }
  | { type: "close"; name: string }
  | { type: "text"; text: string };

const SPACE = /[ \t\r\n]*/y, NAME = /[\w.:\-\u00b7-\uffff]*/y, TEXT = /[^<]*/y;
const DOCTYPE_PLAIN = /[^<>"'[\]]*/y;
const ENTITIES = new Map([["lt", "<"], ["gt", ">"], ["amp", "&"], ["quot", '"'], ["apos", "'"]]);

/** @throws At the first fault, a cut file included, so a reader must go on to the end. */
export function readXml(text: Iterable<string>): Generator<XmlEvent> {
  return new XmlReader(new Cursor(text[Symbol.iterator]())).events();
}

/** Reads no further than the root's name, so that a fault after it goes unseen. */
export function readRootName(text: Iterable<string>): string {
  return new XmlReader(new Cursor(text[Symbol.iterator]())).rootName();
}

class XmlReader {
  readonly #open: string[] = [];
  #sawDoctype = false;

  constructor(private readonly input: Cursor) {}

  rootName(): string {
    this.#skipMisc();
    if (this.input.take("<!DOCTYPE")) this.#skipDoctype();
    this.#skipMisc();
    if (!this.input.take("<")) throw this.#fault("there is text before the root element");
    const name = this.#name();
    if (this.input.peek() === "") throw this.#fault("the name does not end");
    return name;
  }

  *events(): Generator<XmlEvent> {
    const { input } = this;
    yield* this.#startTag(this.rootName());
    while (this.#open.length > 0) {
      const text = input.takeRun(TEXT, KEPT_LENGTH);
      if (text) yield { type: "text", text: this.#unescape(text, "text") };
      if (input.take("</")) yield this.#endTag();
      else if (input.take("<![CDATA[")) yield { type: "text", text: this.#through("]]>") };
      else if (this.#skipAside()) continue;
      else if (input.take("<")) yield* this.#startTag(this.#name());
      else throw this.#fault("an element does not end");
    }
    this.#skipMisc();
    if (input.peek() !== "") throw this.#fault("there is more after the root element");
  }

  /** Skips what may stand around the root: white space, comments and instructions. */
  #skipMisc(): void {
    do this.input.takeRun(SPACE, 0); while (this.#skipAside());
  }

  #skipAside(): boolean {
    const end = this.input.take("<!--") ? "-->" : this.input.take("<?") ? "?>" : undefined;
    if (end) this.#through(end);
    return end !== undefined;
  }

  #fault(problem: string): WaybillError {
    const cut = this.input.peek() === "";
    return xmlError(`line ${this.input.line}: ${cut ? "the file is cut short" : problem}`);
  }

  #through(end: string): string {
    const text = this.input.takeThrough(end, KEPT_LENGTH);
    if (text === undefined) throw xmlError(`line ${this.input.line}: the file is cut short`);
    return text;
  }

  #name(): string {
    const name = this.input.takeRun(NAME, MAX_NAME_LENGTH + 1);
    if (!name || /^[\d.-]/.test(name)) throw this.#fault("a name is missing");
    if (name.length > MAX_NAME_LENGTH) {
      throw this.#pastLimit(`${MAX_NAME_LENGTH} characters in a name`);
    }
    return name;
  }

  #pastLimit(limit: string): WaybillError {
    return xmlError(`line ${this.input.line}: it is past the limit of ${limit}`);
  }

  *#startTag(name: string): Generator<XmlEvent> {
    const { input } = this;
    const attributes = new Map<string, string>();
    for (input.takeRun(SPACE, 0); !"/>".includes(input.peek()); input.takeRun(SPACE, 0)) {
      const key = this.#name();
      if (attributes.has(key)) throw this.#fault(`the attribute ${quote(key)} is repeated`);
      if (attributes.size === MAX_ATTRIBUTES) throw this.#pastLimit(`${MAX_ATTRIBUTES} attributes`);
      attributes.set(key, this.#value());
    }
    const empty = input.take("/");
    if (!input.take(">")) throw this.#fault(`the tag ${quote(name)} does not end`);
    if (this.#open.length === MAX_DEPTH) throw this.#pastLimit(`${MAX_DEPTH} levels`);
    yield { type: "open", name, attributes };
    if (empty) yield { type: "close", name };
    else this.#open.push(name);
  }

  #value(): string {
    const { input } = this;
    input.takeRun(SPACE, 0);
    const assigned = input.take("=");
    input.takeRun(SPACE, 0);
    const mark = input.peek();
    if (!assigned || (mark !== '"' && mark !== "'")) throw this.#fault("a value has no quotes");
    input.take(mark);
    const value = this.#through(mark);
    if (value.includes("<")) throw this.#fault("a value holds a bare <");
    return this.#unescape(value, "value");
  }

  #endTag(): XmlEvent {
    const name = this.#name();
    this.input.takeRun(SPACE, 0);
    if (name !== this.#open.pop() || !this.input.take(">")) {
      throw this.#fault(`the end tag ${quote(name)} matches no open element`);
    }
    return { type: "close", name };
  }

  #skipDoctype(): void {
    const { input } = this;
    this.#sawDoctype = true;
    for (let inSubset = false;;) {
      input.takeRun(DOCTYPE_PLAIN, 0);
      const char = input.peek();
      if (char === "") throw this.#fault("the DOCTYPE does not end");
      input.take(char);
      if (char === ">" && !inSubset) return;
      if (char === "[" || char === "]") inSubset = char === "[";
      else if (char === '"' || char === "'") this.#through(char);
      else if (char === "<" && input.take("!--")) this.#through("-->");
    }
  }

  /** A DTD's entity stays as written in a value. In text it could stand for a failure element. */
  #unescape(raw: string, place: "text" | "value"): string {
    if (!raw.includes("&")) return raw;
    return raw.replace(/&(?:([#\w.:-]{1,64});)?/g, (whole, name: string = "", at: number) => {
      const digits = /^#(?:x([\da-fA-F]+)|(\d+))$/.exec(name);
      const point = digits ? digits[1] ? parseInt(digits[1], 16) : Number(digits[2]) : 0;
      if (point > 0 && point <= 0x10ffff) return String.fromCodePoint(point);
      const known = ENTITIES.get(name);
      if (known) return known;
      const cutByUs = raw.length === KEPT_LENGTH && at > KEPT_LENGTH - 66;
      if (cutByUs || (name && place === "value" && this.#sawDoctype)) return whole;
      throw this.#fault(name ? `the entity ${quote(whole)} is not XML's own` : "there is a bare &");
    });
  }
}
