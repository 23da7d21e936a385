import type { Host } from "../core/host.ts";
import { call } from "./errno.ts";
import { append, create, lstat, open, remove, stat, syncDirectory, withLock } from "./files.ts";
import { loadRuntime } from "./runtime.ts";
import { whenReady } from "./waiting.ts";

/** The Host of the running Deno. It needs read, write and env permission. */
export async function createHost(progress: Host["progress"] = () => {}): Promise<Host> {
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
    makeTemporaryDirectory: () =>
      call("create a folder in", "$TMPDIR", () => Deno.makeTempDirSync({ prefix: "waybill-" })),
    rename: (from, to) => call("write", to, () => Deno.renameSync(from, to)),
    remove,
    syncDirectory,
    withLock,

    sha256: runtime.sha256,
    hashQueue: async () => new (await import("./hash_queue.ts")).SharedHashQueue(host),
    codecs: runtime.codecs,
    progress,
  };
  return host;
}
