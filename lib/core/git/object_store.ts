// Finds objects by their ids: in packs and loose files, in a repository and in its alternates.

import { textOf } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import type { Files } from "../files.ts";
import { join } from "../paths.ts";
import { inflateStart, inflateWhole } from "./deflated.ts";
import { damagedGit } from "./errors.ts";
import { readGitText } from "./folders.ts";
import { MAX_INDIRECTION } from "./limits.ts";
import { type GitObject, OBJECT_TYPES, objectId, requireObjectSize } from "./object.ts";
import { BaseCache, Pack } from "./pack.ts";

/** An object that was found, and is not yet read. */
export interface StoredObject {
  size(): number;
  /** Checks the content against the id. */
  read(): GitObject;
}

export class ObjectStore {
  /** The repository's `objects` folder, then those that it borrows from. */
  readonly #folders = new Set<string>();
  readonly #packs: Pack[];

  constructor(private readonly files: Files, private readonly codecs: Codecs, folder: string) {
    this.#addFolder(folder, 0);
    const cache = new BaseCache();
    this.#packs = [...this.#folders].flatMap((folder) => {
      const names = new Set(this.#namesIn(join(folder, "pack")));
      return [...names]
        .filter((name) => name.endsWith(".pack") && !name.startsWith("."))
        .map((name) => name.slice(0, -".pack".length))
        .filter((stem) => names.has(`${stem}.idx`))
        .map((stem) => new Pack(files, codecs, cache, join(folder, `pack/${stem}`)));
    });
  }

  find(id: string): StoredObject | undefined {
    const stored = this.#findPacked(id) ?? this.#findLoose(id);
    return stored && { size: stored.size, read: () => this.#checked(id, stored.read()) };
  }

  /** The ids that start with two or more lower-case hex digits. */
  idsFrom(prefix: string): string[] {
    const first = prefix.slice(0, 2);
    const loose = [...this.#folders]
      .flatMap((folder) => this.#namesIn(join(folder, first)).map((name) => first + name))
      .filter((id) => id.startsWith(prefix) && /^[0-9a-f]{40}$/.test(id));
    return [
      ...new Set(loose.concat(this.#packs.flatMap((pack) => [...pack.index.idsFrom(prefix)]))),
    ];
  }

  /** Like git, it passes over an alternate that is gone. Its objects are then missing. */
  #addFolder(path: string, depth: number): void {
    if (depth > MAX_INDIRECTION || this.files.stat(path)?.kind !== "directory") return;
    const folder = this.files.realPath(path);
    if (this.#folders.has(folder)) return;
    this.#folders.add(folder);
    for (
      const line of readGitText(this.files, join(folder, "info/alternates"))?.split("\n") ?? []
    ) {
      if (!line || line.startsWith("#")) continue;
      this.#addFolder(line.startsWith("/") ? line : `${folder}/${line}`, depth + 1);
    }
  }

  #namesIn(folder: string): string[] {
    return this.files.stat(folder) ? this.files.list(folder).map(({ name }) => name) : [];
  }

  #checked(id: string, object: GitObject): GitObject {
    const { type, content } = object;
    if (objectId(this.codecs, type, content.length, [content]) === id) return object;
    throw damagedGit(`object ${id}`)("its content does not have that id");
  }

  #findPacked(id: string): StoredObject | undefined {
    for (const pack of this.#packs) {
      const position = pack.index.offsetOf(id);
      if (position === undefined) continue;
      return { size: () => pack.sizeAt(position), read: () => pack.objectAt(position, id) };
    }
    return undefined;
  }

  /** A loose object is one zlib stream of `TYPE SIZE`, a zero byte and the content. */
  #findLoose(id: string): StoredObject | undefined {
    const path = [...this.#folders]
      .map((folder) => join(folder, `${id.slice(0, 2)}/${id.slice(2)}`))
      .find((path) => this.files.stat(path));
    if (!path) return undefined;
    const { files, codecs } = this, damaged = damagedGit(path);
    using reader = files.open(path);
    const start = textOf(inflateStart(codecs, reader, 0, damaged).subarray(0, 32));
    const [header = ""] = start.split("\0"), [, word, digits] = /^(\w+) (\d+)$/.exec(header) ?? [];
    const type = OBJECT_TYPES.find((type) => type === word), size = Number(digits);
    if (!type) throw damaged("it has no object's header");
    return {
      size: () => size,
      read() {
        requireObjectSize(id, size);
        using reader = files.open(path);
        const whole = inflateWhole(
          codecs,
          reader,
          { offset: 0, size: header.length + 1 + size },
          damaged,
        );
        return { type, content: whole.subarray(header.length + 1) };
      },
    };
  }
}
