// `.waybill/conversations/HOST-SESSION`: what one hook must remember for the next.

import type { AgentHost } from "../agents/registry.ts";
import type { Host } from "../core/host.ts";
import { type Field, parseJson } from "../core/json.ts";
import { MIB } from "../core/limits.ts";
import { dirname, join } from "../core/paths.ts";
import { readText } from "../core/read.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import { replaceFile } from "../core/write.ts";
import { touch } from "./health.ts";

const NOTES_VERSION = 1;
const MAX_NOTES_SIZE = 64 * MIB;
const MAX_NAME_LENGTH = 120;

/**
 * A fact of this turn that costs only an empty file: an agent has made a call that could change a
 * file, or the main agent has stopped.
 */
type Mark = "acted" | "stopped";

/** One file of a conversation's notes. */
export interface Notes<T> {
  file: string;
  /** `undefined` stands for a file that has not been written yet. */
  decode(field: Field | undefined): T;
}

export function notesText(notes: unknown): string {
  return JSON.stringify({ version: NOTES_VERSION, notes });
}

/** For each run, the words without which a command line cannot be making it. */
export const TELLTALES: Notes<string[][]> = {
  file: "telltales.json",
  decode: (field) => field?.items().map((words) => words.strings()) ?? [],
};

export class Conversation {
  readonly folder: string;

  /** @param root The project's folder. */
  constructor(private readonly host: Host, readonly root: string, readonly name: string) {
    this.folder = join(root, `${STATE_FOLDER}/conversations/${name}`);
  }

  static nameOf(agent: AgentHost, session: string): string {
    return `${agent}-${session.slice(0, MAX_NAME_LENGTH).replace(/[^\w-]/g, "_")}`;
  }

  /** Searches each folder and its parents, so it is found even when `waybill.json` has gone. */
  static find(host: Host, starts: readonly string[], name: string): Conversation | undefined {
    for (const start of starts) {
      for (let at = start, below = ""; at !== below; below = at, at = dirname(at)) {
        const conversation = new Conversation(host, at, name);
        if (conversation.exists) return conversation;
      }
    }
    return undefined;
  }

  get exists(): boolean {
    return this.host.lstat(this.folder) !== undefined;
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read<T>({ file, decode }: Notes<T>): T {
    const path = this.path(file);
    if (!this.host.lstat(path)) return decode(undefined);
    const source = { path, remedy: "Start a new conversation" };
    const root = parseJson(readText(this.host, path, MAX_NOTES_SIZE), source);
    root.get("version").version("conversation notes", NOTES_VERSION);
    return decode(root.get("notes"));
  }

  write<T>({ file }: Notes<T>, value: T): void {
    replaceFile(this.host, this.path(file), notesText(value));
  }

  /** Lets `change` alter the notes in place, while no other hook can. */
  update<T, Result>(notes: Notes<T>, change: (value: T) => Result): Result {
    return this.host.withLock(this.folder, () => {
      const value = this.read(notes), before = notesText(value), result = change(value);
      if (notesText(value) !== before) this.write(notes, value);
      return result;
    });
  }

  mark(mark: Mark): void {
    touch(this.host, this.path(mark));
  }

  unmark(mark: Mark): void {
    this.host.remove(this.path(mark));
  }

  /** When it was last set, if it is. */
  timeOf(mark: Mark): number | undefined {
    return this.host.lstat(this.path(mark))?.mtime;
  }

  /** Every other conversation in the project, of any host. */
  others(): Conversation[] {
    return this.host.list(dirname(this.folder)).filter(({ name }) => name !== this.name)
      .map(({ name }) => new Conversation(this.host, this.root, name));
  }
}
