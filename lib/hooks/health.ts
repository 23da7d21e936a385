// `.waybill/hooks`: when each host's hook last fired, and how it has failed.
//
// A hook never fails its agent, so this is where a failure shows. Each fact is a file's existence or
// its time, since an empty file can still be made on a full disk.

import type { AgentHost } from "../agents/registry.ts";
import { attempt, explain, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { KIB } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { readBytes } from "../core/read.ts";
import { prepareStateFolder, STATE_FOLDER } from "../core/state_folder.ts";
import { utf8 } from "../core/text.ts";

const MAX_NOTE_LENGTH = 2 * KIB;

/** Creates an empty file, or moves its time to now. */
export function touch(host: Host, path: string): void {
  using file = host.append(path);
  file.truncate(0);
}

export class Health {
  private readonly folder: string;

  constructor(
    private readonly host: Host,
    private readonly root: string,
    private readonly agent: AgentHost,
  ) {
    this.folder = join(root, `${STATE_FOLDER}/hooks`);
  }

  private path(name: string): string {
    return join(this.folder, `${this.agent}.${name}`);
  }

  /** False in a new clone, and after the state folder has been removed. */
  get isPrepared(): boolean {
    return this.host.lstat(this.folder) !== undefined;
  }

  prepare(): void {
    prepareStateFolder(this.host, this.root);
    this.host.makeDirectory(this.folder);
  }

  noteFiring(): void {
    if (!this.isPrepared) this.prepare();
    touch(this.host, this.path("fired"));
  }

  lastFired(): Date | undefined {
    const info = this.host.lstat(this.path("fired"));
    return info && new Date(info.mtime);
  }

  /** Leaves a mark while `work` runs, which stays if the hook is killed. */
  async whileBusy<T>(event: string, work: () => Promise<T>): Promise<T> {
    const mark = this.path(`${event}.${crypto.randomUUID()}.busy`);
    touch(this.host, mark);
    try {
      return await work();
    } finally {
      this.host.remove(mark);
    }
  }

  /**
   * Keeps the latest failure of each kind of event, as far as it can. Never throws.
   *
   * @returns Whether it differs from the one before.
   */
  noteFailure(event: string, error: WaybillError): boolean {
    const path = this.path(`${event}.failed`), text = explain(error).slice(0, MAX_NOTE_LENGTH);
    const isNew = attempt(() => this.readNote(path)) !== text;
    attempt(() => this.prepare());
    attempt(() => {
      this.host.makeDirectory(this.folder);
      using file = this.host.append(path);
      file.truncate(0);
      file.write(utf8(text));
    });
    // Where not even an empty file can be made, one that exists can still be renamed.
    attempt(() => this.host.lstat(path) ?? this.host.rename(this.path("fired"), path));
    return isNew;
  }

  hasFailedSince(time: number, events: readonly string[]): boolean {
    return events.some((event) =>
      (this.host.lstat(this.path(`${event}.failed`))?.mtime ?? 0) >= time
    );
  }

  /** Those since the host's latest conversation began. */
  failures(): string[] {
    return [...new Set(this.failureFiles().map((name) => this.causeIn(name)))];
  }

  private causeIn(name: string): string {
    const [, event] = name.split(".");
    if (name.endsWith(".busy")) return `It was killed at a "${event}" event, or is still at work.`;
    const note = attempt(() => this.readNote(join(this.folder, name)));
    if (note instanceof WaybillError) return explain(note);
    return note || "It could not store why. Check the disk.";
  }

  forgetFailures(): void {
    for (const name of this.failureFiles()) this.host.remove(join(this.folder, name));
  }

  private failureFiles(): string[] {
    const names = this.isPrepared ? this.host.list(this.folder).map(({ name }) => name) : [];
    const own = names.filter((name) => name.startsWith(`${this.agent}.`));
    return own.filter((name) => /\.(?:failed|busy)$/.test(name)).sort();
  }

  private readNote(path: string): string {
    return new TextDecoder().decode(readBytes(this.host, path, 4 * MAX_NOTE_LENGTH));
  }
}
