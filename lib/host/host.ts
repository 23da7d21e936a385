import type { Host } from "../core/host.ts";
import { call } from "./errno.ts";
import { append, create, lstat, open, remove, stat, syncDirectory, withLock } from "./files.ts";
import { loadRuntime } from "./runtime.ts";
import { createScratchFile } from "./scratch_file.ts";
import { lasts, whenReady } from "./waiting.ts";

/** Whoever watches the work. The library has nobody. */
export interface Watcher {
  progress: Host["progress"];
  /** Another process has held this folder's lock for a while, and the wait goes on. */
  waitsFor(folder: string): void;
}

const PATIENCE_MS = 1000;

/** The Host of the running Deno. It needs read, write and env permission. */
export async function createHost(watcher?: Watcher): Promise<Host> {
  const runtime = await loadRuntime();
  const host: Host = {
    cwd: () => call("find the current folder", ".", () => Deno.cwd()),
    now: () => new Date(),
    env: (name) => call("read the environment variable", name, () => Deno.env.get(name)),
    envNames: runtime.envNames,
    parentProcessId: () => Deno.ppid,

    lstat,
    stat,
    stamp: runtime.stamp,
    list: runtime.list,
    readLink: (path) => call("read the link", path, () => Deno.readLinkSync(path)),
    realPath: (path) => call("resolve", path, () => Deno.realPathSync(path)),
    open,
    stdin: {
      read: (buffer) =>
        call("read", "standard input", () => whenReady(() => Deno.stdin.readSync(buffer)) ?? 0),
    },

    create,
    append,
    makeDirectory: (path) => call("create", path, () => Deno.mkdirSync(path, { recursive: true })),
    createScratchFile,
    rename: (from, to) => call("write", to, () => Deno.renameSync(from, to)),
    remove,
    syncDirectory,
    withLock: (folder, work) =>
      withLock(folder, work, () => {
        if (watcher && lasts(() => runtime.isLocked(folder), PATIENCE_MS)) watcher.waitsFor(folder);
      }),

    sha256: runtime.sha256,
    hashQueue: async () =>
      new (await import("./hash_queue.ts")).SharedHashQueue({ ...runtime, ...host }),
    codecs: runtime.codecs,
    progress: watcher?.progress ?? (() => {}),
  };
  return host;
}
