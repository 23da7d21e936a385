// The files that come with a skill: which can be scanned, and which can only be hashed.

import { sha256Hex } from "../../core/digest.ts";
import { quote, type WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { malformed } from "../../core/json.ts";
import { formatSize, pastLimit } from "../../core/limits.ts";
import { isWithin, join, normalize, relative, resolve } from "../../core/paths.ts";
import { chunks, readBytes } from "../../core/read.ts";
import { decodeAny } from "../../core/text.ts";
import type { Placed } from "../../core/tree.ts";
import type { SkillFinding } from "../types.ts";
import { MAX_SKILL_TEXT_SIZE, MAX_TEXT_SIZE } from "../limits.ts";
import { classifyFile, type FileClass, mayMatter } from "../scan/file_classes.ts";
import type { Language } from "../scan/scan.ts";
import { walk } from "./walk.ts";

const HEAD_SIZE = 256;

/** Where skills are read from, which need not be the disk. */
export type Source = Files & Pick<Host, "sha256" | "progress">;

export interface BundledFile {
  /** Relative to the skill's folder. */
  file: string;
  /** `opaque` is code that waybill cannot read. */
  language: Language | "opaque";
  /** Empty for a binary. */
  text: string;
  /** Of text, after its encoding and line ends are normalised. A document has none. */
  sha256?: string;
}

/** Whether a bundled file is there to be read or copied, rather than run. */
export function isDocument(language: BundledFile["language"]): boolean {
  return language === "markdown" || language === "yaml";
}

export class Bundle {
  readonly files = new Map<string, BundledFile>();
  readonly findings: SkillFinding[] = [];
  private size = 0;

  /** @param main The name of the skill's own file, which is not part of its bundle. */
  constructor(
    private readonly source: Source,
    private readonly folder: string,
    private readonly main: string,
  ) {}

  /** Adds every file of the folder. One that cannot be read makes the whole skill unreadable. */
  addFolder(): void {
    walk(this.source, this.folder, undefined, {
      folder: (_, entries) => {
        for (const { path, kind } of entries) {
          if (kind === "directory" || path === this.main) continue;
          if (kind === "file" || mayMatter(path)) this.add(path);
          else this.unread(`${path} is a broken link or a special file, and was not read`);
        }
      },
      skipped: (path) => {
        if (!/(?:^|\/)\.git$/.test(path)) this.unread(`${path}/ was not scanned`);
      },
      failed: (_, error) => {
        throw error;
      },
    });
  }

  /** Adds a script that `hooks` lists, which must be a file inside the folder, links resolved. */
  addHook({ value, line }: Placed): { file: string; text: string } {
    const { source, folder } = this, path = resolve(folder, value);
    const refuse = (problem: string): WaybillError => {
      const remedy = "List only scripts that are in the skill's own folder";
      const place = { path: join(folder, this.main), line, remedy };
      return malformed(place, `the hook ${quote(value)} ${problem}`);
    };
    const home = resolve(source.cwd(), folder), file = relative(home, resolve(source.cwd(), path));
    if (!isWithin(".", normalize(file))) throw refuse("is outside the skill's folder");
    const kind = value.includes("\0") ? undefined : source.stat(path)?.kind;
    if (kind !== "file") throw refuse(kind ? "is not a file" : "is missing");
    if (!isWithin(source.realPath(folder), source.realPath(path))) {
      throw refuse("is a link to a file outside the skill's folder");
    }
    return { file: value, text: this.add(file, true)?.text ?? "" };
  }

  private unread(message: string): void {
    this.findings.push({ code: "not-read", message });
  }

  private add(file: string, isHook = false): BundledFile | undefined {
    if (this.files.has(file)) return this.files.get(file);
    const path = join(this.folder, file), named = this.classify(file);
    // A hook is run, whatever its name says.
    const found = !isHook ? named : named === "unread" ? "opaque" : named ?? "shell";
    if (found === "unread") {
      this.unread(`${file} is an archive or source code, and was not read`);
    }
    if (found === undefined || found === "unread") return undefined;
    const bundled = found === "binary" ? this.readBinary(file) : this.readText(file, found);
    this.files.set(file, bundled);
    if ((this.size += bundled.text.length) <= MAX_SKILL_TEXT_SIZE) return bundled;
    const subject = `The text of the skill, on reaching ${quote(path)},`;
    throw pastLimit(subject, formatSize(MAX_SKILL_TEXT_SIZE), "Move the skill into its own folder");
  }

  private classify(file: string): FileClass | undefined {
    using reader = this.source.open(join(this.folder, file));
    const head = new Uint8Array(HEAD_SIZE);
    const isExecutable = (reader.info.mode & 0o111) !== 0;
    return classifyFile(file, head.subarray(0, reader.read(head)), isExecutable);
  }

  private readBinary(file: string): BundledFile {
    using reader = this.source.open(join(this.folder, file));
    return { file, language: "opaque", text: "", sha256: sha256Hex(this.source, chunks(reader)) };
  }

  private readText(file: string, language: BundledFile["language"]): BundledFile {
    const path = join(this.folder, file), bytes = readBytes(this.source, path, MAX_TEXT_SIZE);
    // Commands are ASCII in every legacy encoding, so a stray accent need not stop the scan.
    const text = decodeAny(bytes), isGarbled = text.includes("\ufffd");
    if (text.includes("\0") || (isGarbled && language === "opaque")) return this.readBinary(file);
    if (isGarbled) {
      this.unread(`${file} is not valid UTF-8; only its valid characters were read`);
    }
    const sha256 = isDocument(language) ? undefined : sha256Hex(this.source, text);
    return { file, language, text, sha256 };
  }
}
