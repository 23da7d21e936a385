// Whether a file's content is what the index has, after the conversions that git would make.

import { hexOf } from "../../core/bytes.ts";
import { sha256Hex } from "../../core/digest.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { IndexEntry } from "../../core/git/index_file.ts";
import { MAX_OBJECT_SIZE } from "../../core/git/limits.ts";
import { objectId } from "../../core/git/object.ts";
import type { WorkTree } from "../../core/git/work_tree.ts";
import type { Host } from "../../core/host.ts";
import { join } from "../../core/paths.ts";
import { chunks, readBytes } from "../../core/read.ts";
import { utf8 } from "../../core/text.ts";
import { Attributes } from "./attributes.ts";

const CR = 0x0d, LF = 0x0a;

export class ContentCheck {
  #attributes?: Attributes;

  constructor(private readonly host: Host, private readonly tree: WorkTree) {}

  isSameLink(entry: IndexEntry): boolean {
    return this.#isBlob(entry, utf8(this.host.readLink(this.#pathOf(entry))));
  }

  /** @throws If only a conversion that waybill cannot make could tell. */
  isSameFile(entry: IndexEntry): boolean {
    const { host, tree: { settings, repository } } = this, path = this.#pathOf(entry);
    host.progress(() => `Comparing ${path} with git's index`);
    const attributes = (this.#attributes ??= new Attributes(host, this.tree)).of(entry.path);
    const text = attributes.get("text") ?? attributes.get("crlf") ??
      (attributes.get("eol") ? true : settings.flag("core.autocrlf") && "auto");
    const isAlwaysText = text !== false && text !== "auto";

    using reader = host.open(path);
    const { size } = reader.info;
    const isSameAsStored =
      objectId(repository.codecs, "blob", size, chunks(reader)) === hexOf(entry.id);
    // Only a file that is declared text loses the CRLFs that it was committed with.
    if (isSameAsStored && !isAlwaysText) return true;

    const filter = attributes.get("filter");
    const isFiltered = ["clean", "process"].some((key) => settings.get(`filter.${filter}.${key}`));
    if (filter === "lfs" && isFiltered && !isSameAsStored) {
      reader.seek(0);
      return this.#isBlob(entry, lfsPointer(sha256Hex(host, chunks(reader)), size));
    }
    const other = isFiltered
      ? `filter=${filter}`
      : ["ident", "working-tree-encoding"].find((name) => attributes.get(name));
    if (other && !isSameAsStored) {
      throw new WaybillError(
        "unsupported",
        `${quote(entry.path)} was touched, and git converts it by ${quote(other)}`,
        { remedy: "Run `git status` before `begin`, so that git notes it in the index" },
      );
    }
    if (text === false) return false;
    const content = readBytes(host, path, MAX_OBJECT_SIZE);
    return (isAlwaysText || !looksBinary(content)) &&
      this.#isBlob(entry, content.filter((byte, at) => byte !== CR || content[at + 1] !== LF));
  }

  #pathOf(entry: IndexEntry): string {
    return join(this.tree.repository.top, entry.path);
  }

  #isBlob(entry: IndexEntry, content: Uint8Array): boolean {
    return objectId(this.tree.repository.codecs, "blob", content.length, [content]) ===
      hexOf(entry.id);
  }
}

/** What Git LFS commits in place of a file. */
function lfsPointer(sha256: string, size: number): Uint8Array {
  return utf8(`version https://git-lfs.github.com/spec/v1\noid sha256:${sha256}\nsize ${size}\n`);
}

/** The control characters that text has: backspace, tab, form feed and escape. */
const TEXT_CONTROLS = [0x08, 0x09, 0x0c, 0x1b];

/** Git's guess: a zero byte, a CR on its own, or more than one control character in 128. */
function looksBinary(content: Uint8Array): boolean {
  let printable = 0, control = 0;
  for (const [at, byte] of content.entries()) {
    if (byte === 0 || (byte === CR && content[at + 1] !== LF)) return true;
    if (byte === CR || byte === LF) continue;
    if (byte === 0x7f || (byte < 0x20 && !TEXT_CONTROLS.includes(byte))) control++;
    else printable++;
  }
  return control > printable >> 7;
}
