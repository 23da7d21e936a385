// Where `--output` and `--report` write. A report may replace an earlier one, or any file that is
// nothing to waybill. It never replaces a file of a record, a delegation or a skill.

import { quote, WaybillError } from "./errors.ts";
import type { FileInfo } from "./files.ts";
import type { Host } from "./host.ts";
import { basename, dirname, join, resolve } from "./paths.ts";
import { type Content, replaceFile } from "./write.ts";

/** Each kind of file that is kept, by the end of its path, and a file that must lie beside it. */
const KEPT: readonly { path: RegExp; beside?: string }[] = [
  { path: /\/(?:waybill\.lock|waybill\.json|\.evolveguard-baseline\.json)$/ },
  { path: /\/(?:SKILL|MEMORY)\.md$/ },
  { path: /\/\.waybill\/(?:runs|delegations)\// },
  {
    path: /\/(?:manifest\.json|command(?:-\w+)?\.log|[\w-]+\.jsonl|COLCON_IGNORE)$/,
    beside: "COLCON_IGNORE",
  },
  { path: /\/observed_access\.jsonl$/ },
  { path: /\/handoffs\/\d+\.json$/ },
  { path: /[/-]response\.md$/i, beside: "handoffs" },
];

/** How a report starts, in each format. */
const REPORT_OPENINGS: readonly RegExp[] = [
  /^(?:PASS|REVIEW|DRIFT|INCOMPLETE) {2}|^(?:holds|differs|incomplete|Clean|Gaps|Incomplete|Unchecked): /,
  /^## waybill: /,
  /^<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="viewport"[^>]*><meta http-equiv/,
  /^\{\s+"\$schema": "[^"]*sarif/,
  /^\{\s+"(?:status|verdict|skills)": |^\{\s+"schemaVersion": \d[^]*"checkedAt": /,
];
const OPENING_SIZE = 8192;

export class ReportFile {
  /** The host to make the report with, which notices if the file is itself read. */
  readonly host: Host;
  /** Links resolved. */
  readonly #real: string;
  readonly #existing: FileInfo | undefined;
  #wasRead = false;

  /**
   * Refuses at once what can be known before the work.
   *
   * @param inputs The paths that the command was given.
   */
  constructor(host: Host, private readonly path: string, inputs: readonly string[]) {
    const absolute = resolve(host.cwd(), path), folder = dirname(absolute);
    this.#existing = host.stat(absolute);
    this.#real = this.#existing
      ? host.realPath(absolute)
      : join(host.stat(folder) ? host.realPath(folder) : folder, basename(absolute));
    this.host = {
      ...host,
      open: (other) => {
        const reader = host.open(other);
        this.#wasRead ||= this.#isSame(reader.info);
        return reader;
      },
    };
    const isKept = KEPT.some(({ path, beside }) =>
      path.test(this.#real) && (!beside || host.lstat(join(dirname(this.#real), beside)))
    );
    if (isKept || inputs.some((input) => this.#isSame(host.stat(input)))) throw this.#refusal();
  }

  write(content: Content): void {
    const holdsSomething = this.#existing?.kind === "file" && this.#existing.size > 0;
    if (holdsSomething && (this.#wasRead || this.#isInSkill()) && !this.#isReport()) {
      throw this.#refusal();
    }
    replaceFile(this.host, this.path, content);
  }

  #isSame(other: FileInfo | undefined): boolean {
    return other !== undefined && other.device === this.#existing?.device &&
      other.inode === this.#existing.inode;
  }

  #isInSkill(): boolean {
    if (/\/(?:agents|commands)\/[^/]*\.md$/.test(this.#real)) return true;
    for (let folder = dirname(this.#real); folder !== "/"; folder = dirname(folder)) {
      if (this.host.lstat(join(folder, "SKILL.md"))) return true;
    }
    return false;
  }

  #isReport(): boolean {
    using reader = this.host.open(this.#real);
    const start = new Uint8Array(OPENING_SIZE);
    const opening = new TextDecoder().decode(start.subarray(0, reader.read(start)));
    return REPORT_OPENINGS.some((pattern) => pattern.test(opening));
  }

  #refusal(): WaybillError {
    const message = `Cannot write the report to ${quote(this.path)}: waybill reads that file`;
    return new WaybillError("usage", message, {
      remedy: "Give the report another name; this file was left as it is",
    });
  }
}
