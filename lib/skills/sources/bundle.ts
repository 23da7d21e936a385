// The files that come with a skill or a unit: which can be scanned, and which can only be hashed.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { malformed } from "../../core/json.ts";
import { formatSize, pastLimit } from "../../core/limits.ts";
import { names } from "../../core/names.ts";
import { byCodePoint } from "../../core/order.ts";
import { basename, isWithin, join, normalize, relative, resolve } from "../../core/paths.ts";
import { chunks, readBytes, readText } from "../../core/read.ts";
import { decodeAny } from "../../core/text.ts";
import type { Placed } from "../../core/tree.ts";
import { isStaging } from "../../core/write.ts";
import type { RulesVersion } from "../capability.ts";
import type { SkillFinding } from "../types.ts";
import { MAX_DATA_SIZE, MAX_SKILL_TEXT_SIZE, MAX_TEXT_SIZE } from "../limits.ts";
import { classifyFile, type FileClass, mayMatter } from "../scan/file_classes.ts";
import type { Language } from "../scan/scan.ts";
import { isAppleDouble, walk } from "./walk.ts";

const HEAD_SIZE = 256;
const NO_SCRIPT = names("markdown yaml json toml html");
/** Data that may hold an address or a command. A lock file and waybill's own files do not count. */
const DATA =
  /(?<!lock|evolveguard-\w+|waybill)\.(?:txt|json|toml|ini|cfg|conf|rst|j2|launch|launch\.xml)$/;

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
  /** The host starts it unasked, itself or through another script. */
  isAuto?: boolean;
  since?: RulesVersion;
}

/** Whether a bundled file is there to be read or copied, rather than run. */
export function isDocument(language: BundledFile["language"]): boolean {
  return language === "markdown" || language === "yaml";
}

export class Bundle {
  readonly files = new Map<string, BundledFile>();
  /** The SHA-256 of each piece of code that is not read, such as bytecode. */
  readonly unread = new Map<string, string>();
  /** Each small file of data. It is not scanned, but a comparison reads its new lines. */
  readonly data = new Map<string, string>();
  readonly findings: SkillFinding[] = [];
  /** By name, the digest of what a command or a rule leads to and nothing here scans. */
  readonly qualifiers = new Map<string, { file: string; digest: string }>();
  private readonly watched = new Map<string, string>();
  private size = 0;

  /** @param main The name of the skill's own file, which is not part of its bundle. */
  constructor(
    readonly source: Source,
    readonly folder: string,
    private readonly main = "",
  ) {}

  /** Adds every file of the folder. One that cannot be read makes the whole skill unreadable. */
  addFolder(): void {
    walk(this.source, this.folder, undefined, {
      folder: (_, entries) => {
        for (const { path, kind } of entries) {
          if (kind === "directory" || path === this.main) continue;
          if (isAppleDouble(this.source, join(this.folder, path))) {
            this.note(`${path} holds macOS's file attributes, and was not read`);
          } else if (kind === "file" || mayMatter(path)) this.add(path);
          else this.note(`${path} is a broken link or a special file, and was not read`);
        }
      },
      skipped: (path) => {
        if (basename(path) !== ".git") this.note(`${path}/ was not scanned`);
        if (basename(path) === "node_modules") this.unread.set(path, this.digestOfListing(path));
        if (basename(path) !== "__pycache__") return;
        for (const { name, kind } of this.source.list(join(this.folder, path))) {
          if (kind === "file") this.unread.set(join(path, name), this.digestOf(join(path, name)));
        }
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

  /**
   * Adds a script that something names.
   *
   * @returns The script, unless it was here already or is none.
   */
  addNamed(file: string, isRun: boolean, isAuto: boolean): BundledFile | undefined {
    if (this.files.has(file) || file === this.main) return undefined;
    const named = this.classify(file),
      isCode = named && named !== "unread" && !NO_SCRIPT.has(named);
    if (!isCode && !isRun) return undefined;
    // A built server may be larger than any text that is scanned.
    const isHuge = (this.source.stat(this.pathOf(file))?.size ?? 0) > MAX_TEXT_SIZE;
    const found = this.read(file, isHuge ? "binary" : isCode ? named : named ? "opaque" : "shell");
    return Object.assign(found, { isAuto, since: 2 });
  }

  /** A page's text. A zero byte is dropped, which also leaves UTF-16 without its BOM legible. */
  readPage(file: string): string {
    const text = decodeAny(readBytes(this.source, this.pathOf(file), MAX_TEXT_SIZE));
    if (text.includes("\ufffd") || text.includes("\0")) this.noteGarbled(file);
    return this.counted(file, text.replaceAll("\0", ""));
  }

  /** Keeps only the digest of a file's text, so that a change to it needs a reader. */
  watch(file: string): void {
    if (this.watched.has(file) || this.files.has(file) || file === this.main) return;
    this.watched.set(file, this.digestOfText(file));
  }

  /** Keeps the digest of what a name stands for, so that a change to that needs a reader. */
  qualify(name: string, file: string, text: string): void {
    this.qualifiers.set(name, { file, digest: sha256Hex(this.source, text) });
  }

  /** As `qualify`, for a name that stands for some files. */
  qualifyByFiles(name: string, file: string, files: readonly string[]): void {
    if (this.qualifiers.has(name)) return;
    const digests = files.toSorted(byCodePoint).map((each) => [each, this.digestOfText(each)]);
    this.qualify(name, file, JSON.stringify(digests));
  }

  /** Keeps where a link that leads nowhere points. */
  watchLink(file: string): void {
    this.note(`${file} is a link that leads nowhere, and was not read`);
    this.watched.set(file, sha256Hex(this.source, this.source.readLink(this.pathOf(file))));
  }

  /** The digest of each file that is watched, and was not read here or among `texts`. */
  onlyWatched(texts: ReadonlyMap<string, string>): [file: string, digest: string][] {
    return [...this.watched].filter(([file]) => !this.files.has(file) && !texts.has(file));
  }

  /** It shows that a package came or went, and not that one changed. */
  private digestOfListing(folder: string): string {
    const entries = this.source.list(this.pathOf(folder)).map(({ name }) => name);
    return sha256Hex(this.source, JSON.stringify(entries.sort(byCodePoint)));
  }

  /** It does not depend on a text's encoding or line ends. */
  private digestOfText(file: string): string {
    const text = attempt(() => readText(this.source, this.pathOf(file), MAX_TEXT_SIZE));
    return text instanceof WaybillError ? this.digestOf(file) : sha256Hex(this.source, text);
  }

  private digestOf(file: string): string {
    using reader = this.source.open(this.pathOf(file));
    return sha256Hex(this.source, chunks(reader));
  }

  note(message: string): void {
    this.findings.push({ code: "not-read", message });
  }

  /** `file` may lead upwards, and is never meant to go back through a link. */
  pathOf(file: string): string {
    return resolve(this.folder, file);
  }

  private noteGarbled(file: string): void {
    this.note(`${file} is not valid UTF-8 text; only its valid characters were read`);
  }

  private add(file: string, isHook = false): BundledFile | undefined {
    if (this.files.has(file)) return this.files.get(file);
    const named = this.classify(file);
    // A hook is run, whatever its name says.
    const found = !isHook ? named : named === "unread" ? "opaque" : named ?? "shell";
    if (found === "unread") {
      this.note(`${file} is an archive or source code, and was not read`);
      this.unread.set(file, this.digestOf(file));
    }
    if (found === undefined && DATA.test(file)) this.addData(file);
    if (found === undefined || found === "unread") return undefined;
    return Object.assign(this.read(file, found), isStaging(file) ? { since: 2 } : {});
  }

  private addData(file: string): void {
    const bytes = attempt(() => readBytes(this.source, this.pathOf(file), MAX_DATA_SIZE));
    if (!(bytes instanceof WaybillError)) this.data.set(file, this.counted(file, decodeAny(bytes)));
  }

  private classify(file: string): FileClass | undefined {
    using reader = this.source.open(this.pathOf(file));
    const head = new Uint8Array(HEAD_SIZE);
    const isExecutable = (reader.info.mode & 0o111) !== 0;
    return classifyFile(file, head.subarray(0, reader.read(head)), isExecutable);
  }

  private read(file: string, language: Exclude<FileClass, "unread">): BundledFile {
    const found = language === "binary"
      ? this.readBinary(file)
      : isDocument(language)
      ? { file, language, text: this.readPage(file) }
      : this.readScript(file, language);
    this.files.set(file, found);
    return found;
  }

  private readBinary(file: string): BundledFile {
    return { file, language: "opaque", text: "", sha256: this.digestOf(file) };
  }

  private readScript(file: string, language: BundledFile["language"]): BundledFile {
    // Commands are ASCII in every legacy encoding, so a stray accent need not stop the scan.
    const text = decodeAny(readBytes(this.source, this.pathOf(file), MAX_TEXT_SIZE));
    const isGarbled = text.includes("\ufffd");
    if (text.includes("\0") || (isGarbled && language === "opaque")) return this.readBinary(file);
    if (isGarbled) this.noteGarbled(file);
    return { file, language, text: this.counted(file, text), sha256: sha256Hex(this.source, text) };
  }

  private counted(file: string, text: string): string {
    if ((this.size += text.length) <= MAX_SKILL_TEXT_SIZE) return text;
    const subject = `The text that belongs together, on reaching ${quote(this.pathOf(file))},`;
    const remedy = "Move the skill into its own folder, or leave files out with --exclude";
    throw pastLimit(subject, formatSize(MAX_SKILL_TEXT_SIZE), remedy);
  }
}
