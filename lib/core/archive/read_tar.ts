// Reads tar archives in the ustar, GNU and pax formats, as a stream.

import { type Damaged, nameOf, textOf } from "../bytes.ts";
import { quote } from "../errors.ts";
import { KIB } from "../limits.ts";
import { concatBytes } from "../read.ts";
import { utf8 } from "../text.ts";
import {
  BLOCK,
  CHECKSUM,
  checksum,
  LINK,
  MAGIC,
  MODE,
  NAME,
  paddingSize,
  PREFIX,
  SIZE,
  type Span,
  TYPE_AT,
} from "./tar_header.ts";

const MAX_EXTENSION_SIZE = 64 * KIB;

interface TarEntry {
  /** As stored, so it may lead anywhere. */
  name: string;
  undecodable?: true;
  kind: "file" | "directory" | "symlink" | "hardlink" | "other";
  mode: number;
  /** A symbolic link's text, or the name of the member that a hard link repeats. */
  target: string;
  size: number;
  /** Must be read to its end before the next entry. */
  content: AsyncIterable<Uint8Array>;
}

const KINDS: Readonly<Record<string, TarEntry["kind"]>> = {
  0: "file",
  1: "hardlink",
  2: "symlink",
  5: "directory",
};

/** What the headers before a member put in place of its own fields. */
interface Overrides {
  path?: Uint8Array;
  linkpath?: Uint8Array;
}

/** Refuses what two programs might unpack differently, and anything after the archive's end. */
export async function* readTar(
  source: AsyncIterable<Uint8Array>,
  damaged: Damaged,
): AsyncGenerator<TarEntry> {
  const input = new Input(source[Symbol.asyncIterator](), damaged);
  const extensions = new Set<string>();
  let overrides: Overrides = {};
  while (true) {
    const block = await input.take(BLOCK);
    if (block.every((byte) => byte === 0)) return await input.requireOnlyZeros();
    if (octal(block, CHECKSUM, damaged) !== checksum(block)) {
      throw damaged("a tar header has a wrong checksum");
    }
    const type = String.fromCharCode(block[TYPE_AT] || 48), size = octal(block, SIZE, damaged);
    if ("gxLK".includes(type)) {
      if (size > MAX_EXTENSION_SIZE || extensions.has(type)) {
        throw damaged("a tar header is too long");
      }
      extensions.add(type);
      const more = readExtension(type, await input.take(size), damaged);
      if (Object.keys(more).some((key) => type === "g" || key in overrides)) {
        throw damaged("a member has two names");
      }
      overrides = { ...overrides, ...more };
    } else {
      const named = nameOf(overrides.path ?? nameIn(block)), kind = KINDS[type] ?? "other";
      if (kind !== "file" && size > 0) {
        const what = kind.endsWith("link") ? "a link" : "no plain file";
        throw damaged(`the member ${quote(named.name)} is ${what}, yet has content`);
      }
      const target = textOf(overrides.linkpath ?? field(block, LINK));
      const mode = octal(block, MODE, damaged) & 0o777;
      overrides = {};
      extensions.clear();
      yield { ...named, kind, mode, target, size, content: input.stream(size) };
    }
    await input.take(paddingSize(size));
  }
}

/** The bytes up to the first zero. */
function field(bytes: Uint8Array, [start, end]: Span = [0, bytes.length]): Uint8Array {
  const whole = bytes.subarray(start, end), zero = whole.indexOf(0);
  return zero < 0 ? whole : whole.subarray(0, zero);
}

function octal(block: Uint8Array, span: Span, damaged: Damaged): number {
  const digits = textOf(field(block, span)).trim();
  if (!/^[0-7]+$/.test(digits)) throw damaged("it is no tar archive, or a header is garbled");
  return parseInt(digits, 8);
}

/** GNU's own format keeps other things where ustar has the start of a name. */
function nameIn(block: Uint8Array): Uint8Array {
  const prefix = field(block, PREFIX), name = field(block, NAME);
  const hasPrefix = prefix.length > 0 && textOf(field(block, MAGIC)) === "ustar";
  return hasPrefix ? concatBytes([prefix, utf8("/"), name]) : name;
}

/** GNU's headers hold one long name. Those of pax hold records of `LENGTH KEY=VALUE\n`. */
function readExtension(type: string, data: Uint8Array, damaged: Damaged): Overrides {
  if (type === "L") return { path: field(data) };
  if (type === "K") return { linkpath: field(data) };
  const overrides: Overrides = {};
  for (let at = 0; at < data.length;) {
    const equals = data.indexOf(0x3d, at);
    const [, length, key = ""] = /^(\d+) (.+)$/.exec(textOf(data.subarray(at, equals))) ?? [];
    at += Number(length);
    if (!(equals > 0 && equals < at && data[at - 1] === 0x0a)) {
      throw damaged("a pax header is garbled");
    }
    // These make `tar` unpack other bytes than the ones that follow.
    if (key === "size" || key.startsWith("GNU.")) {
      throw damaged(`it uses the pax key ${quote(key)}`);
    }
    if (key === "path" || key === "linkpath") overrides[key] = field(data, [equals + 1, at - 1]);
  }
  return overrides;
}

class Input {
  #unread: Uint8Array = new Uint8Array();

  constructor(
    private readonly chunks: AsyncIterator<Uint8Array>,
    private readonly damaged: Damaged,
  ) {}

  async *stream(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      if (this.#unread.length === 0 && !await this.#refill()) throw this.damaged("it is cut short");
      const piece = this.#unread.subarray(0, left);
      this.#unread = this.#unread.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }

  async take(size: number): Promise<Uint8Array> {
    return concatBytes(await Array.fromAsync(this.stream(size)));
  }

  async requireOnlyZeros(): Promise<void> {
    do {
      if (this.#unread.some((byte) => byte !== 0)) {
        throw this.damaged("there is data after its end");
      }
    } while (await this.#refill());
  }

  async #refill(): Promise<boolean> {
    const next = await this.chunks.next();
    if (!next.done) this.#unread = next.value;
    return !next.done;
  }
}
