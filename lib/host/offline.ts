// All that exists only for the offline build, which runs on Deno 1.41 and Linux.
//
// That Deno leaves names that are not UTF-8 out of a listing, panics on such a variable, gives no
// ctime, opens files slowly, and hashes at a quarter of the CPU's speed. The system's own libraries
// stand in, through FFI. It also inflates without bound, and can only wait for a lock.

import type { Codecs } from "../core/codecs.ts";
import { WaybillError } from "../core/errors.ts";
import type { DirectoryEntry, FileKind } from "../core/files.ts";
import type { FileStamp, Hasher } from "../core/host.ts";
import type { Abilities, BareFile } from "./abilities.ts";
import { call, errnoError } from "./errno.ts";
import { lstat, openBare } from "./files.ts";
import { nodeSha256 } from "./node_sha256.ts";

const LIBC = {
  flock: { parameters: ["i32", "i32"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  read: { parameters: ["i32", "buffer", "u32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  // Through `syscall`, because glibc has had a wrapper only since 2.30.
  getdents64: { name: "syscall", parameters: ["i32", "i32", "buffer", "u32"], result: "i32" },
  statx: {
    name: "syscall",
    parameters: ["i32", "i32", "buffer", "i32", "u32", "buffer"],
    result: "i32",
  },
  environ: { type: "pointer" },
} as const;

type Libc = Deno.DynamicLibrary<typeof LIBC>["symbols"];

/** The plain SHA-256 calls need no set-up, unlike OpenSSL's EVP layer, and run the same code. */
const LIBCRYPTO = {
  SHA256_Init: { parameters: ["buffer"], result: "i32" },
  SHA256_Update: { parameters: ["buffer", "buffer", "usize"], result: "i32" },
  SHA256_Final: { parameters: ["buffer", "buffer"], result: "i32" },
} as const;

/** Each library is opened at its first use, as a hook needs neither. */
export async function loadOfflineRuntime(): Promise<Abilities> {
  const fallback = await nodeSha256();
  let libc: Libc | undefined, sha256: (() => Hasher) | undefined;
  return {
    list: (path) => list(libc ??= openLibc(), path),
    stamp: (path) => stamp(libc ??= openLibc(), path),
    isLocked: (path) => isLocked(libc ??= openLibc(), path),
    openBare: (path) => openWithLibc(libc ??= openLibc(), path) ?? openBare(path),
    codecs: loadCodecs,
    envNames: () => envNames(libc ??= openLibc()),
    sha256: () => (sha256 ??= libcryptoSha256() ?? fallback)(),
  };
}

function openLibc(): Libc {
  try {
    return Deno.dlopen("libc.so.6", LIBC).symbols;
  } catch (cause) {
    throw new WaybillError(
      "unsupported",
      `Cannot run on Deno ${Deno.version.deno} without glibc and FFI: it would overlook some files`,
      {
        cause,
        remedy: "Use Deno 2.8.3 or later, or the executable from `tools/task compile --offline`",
      },
    );
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const pathBuffer = new Uint8Array(4096);

/** Puts a path into `pathBuffer` as C takes it, if that can be done. */
function setPath(path: string): boolean {
  return !path.includes("\0") && encoder.encodeInto(`${path}\0`, pathBuffer).read > path.length;
}

const O_RDONLY = 0, O_DIRECTORY = Deno.build.arch === "x86_64" ? 0x10000 : 0x4000;

/** A descriptor, or -1. */
function open(libc: Libc, path: string, flags: number): number {
  return setPath(path) ? libc.open(pathBuffer, flags) : -1;
}

const SYS_GETDENTS64 = Deno.build.arch === "x86_64" ? 217 : 61;
/** Offsets into `struct linux_dirent64`. */
const D_RECLEN = 16, D_TYPE = 18, D_NAME = 19;
const KINDS: Readonly<Record<number, FileKind>> = { 4: "directory", 8: "file", 10: "symlink" };

const listing = new Uint8Array(32 * 1024);
const listingView = new DataView(listing.buffer);

function list(libc: Libc, path: string): DirectoryEntry[] {
  const folder = open(libc, path, O_DIRECTORY);
  if (folder < 0) throw listingError(path);
  try {
    const entries: DirectoryEntry[] = [];
    while (true) {
      const size = libc.getdents64(SYS_GETDENTS64, folder, listing, listing.length);
      if (size === 0) return entries;
      if (size < 0) throw listingError(path);
      for (let at = 0; at < size; at += listingView.getUint16(at + D_RECLEN, true)) {
        const bytes = listing.subarray(at + D_NAME, listing.indexOf(0, at + D_NAME));
        const name = decoder.decode(bytes);
        if (name === "." || name === "..") continue;
        const kind = KINDS[listingView.getUint8(at + D_TYPE)];
        if (name.includes("\ufffd") && encoder.encode(name).join() !== bytes.join()) {
          entries.push({ name, kind: kind ?? "other", undecodable: true });
        } else {
          // Some file systems give no type in a listing.
          entries.push({ name, kind: kind ?? lstat(`${path}/${name}`)?.kind ?? "other" });
        }
      }
    }
  } finally {
    libc.close(folder);
  }
}

/** `errno` does not survive the way back from FFI, so Deno repeats the call to learn the cause. */
function listingError(path: string): WaybillError {
  call("list", path, () => [...Deno.readDirSync(path)]);
  return errnoError("list", path, "EIO");
}

const SYS_STATX = Deno.build.arch === "x86_64" ? 332 : 291;
const AT_FDCWD = -100, AT_SYMLINK_NOFOLLOW = 0x100, AT_EMPTY_PATH = 0x1000;
const STATX_BASIC_STATS = 0x7ff;
/** Offsets into `struct statx`. */
const STX_MODE = 28, STX_INO = 32, STX_SIZE = 40, STX_CTIME = 96, STX_MTIME = 112;

const NO_PATH = new Uint8Array(1), status = new Uint8Array(256);
const statusView = new DataView(status.buffer);
const word = (at: number): number => statusView.getUint32(at, true);
const long = (at: number): number => word(at) + statusView.getInt32(at + 4, true) * 2 ** 32;

function statx(
  libc: Libc,
  at: number,
  path: Uint8Array<ArrayBuffer>,
  flags: number,
): FileStamp | undefined {
  if (libc.statx(SYS_STATX, at, path, flags, STATX_BASIC_STATS, status) < 0) return undefined;
  const mode = statusView.getUint16(STX_MODE, true);
  return {
    kind: KINDS[mode >> 12] ?? "other",
    size: long(STX_SIZE),
    mode: mode & 0o7777,
    mtime: long(STX_MTIME) * 1000 + Math.floor(word(STX_MTIME + 8) / 1e6),
    ctime: long(STX_CTIME),
    inode: long(STX_INO),
  };
}

function stamp(libc: Libc, path: string): FileStamp | undefined {
  const found = setPath(path) && statx(libc, AT_FDCWD, pathBuffer, AT_SYMLINK_NOFOLLOW);
  if (found) return found;
  // Deno learns the cause. On a kernel without `statx`, every file then looks touched.
  const info = lstat(path);
  return info && { ...info, ctime: NaN };
}

/** `undefined` where that fails, so that Deno tries it and learns the cause. */
function openWithLibc(libc: Libc, path: string): BareFile | undefined {
  const descriptor = hasStatx(libc) ? open(libc, path, O_RDONLY) : -1;
  if (descriptor < 0) return undefined;
  const fail = (): never => {
    throw errnoError("read", path, "EIO");
  };
  return {
    stat: () => statx(libc, descriptor, NO_PATH, AT_EMPTY_PATH) ?? fail(),
    read(buffer) {
      const count = libc.read(descriptor, buffer as BufferSource, buffer.length);
      return count < 0 ? fail() : count;
    },
    close: () => void libc.close(descriptor),
  };
}

let statxWorks: boolean | undefined;

/** Kernels before 4.11 lack it, and old container engines forbid it. */
function hasStatx(libc: Libc): boolean {
  return statxWorks ??= setPath("/") && statx(libc, AT_FDCWD, pathBuffer, 0) !== undefined;
}

/** What lies under a stream of `node:zlib`. It is no public interface, but this Deno is pinned. */
interface ZlibHandle {
  /** Takes a flush mode, then the input and the output, each with its start and length. */
  writeSync(...args: (number | Uint8Array)[]): [inputLeft: number, outputLeft: number] | undefined;
  close(): void;
}

/** `maxOutputLength` is ignored here, so zlib gets one buffer of the greatest size allowed. */
async function loadCodecs(): Promise<Codecs> {
  const zlib = await import("node:zlib"), { NODE_CODECS } = await import("./codecs.ts");
  return {
    sha1: NODE_CODECS.sha1,
    inflate(bytes, limit, format) {
      const stream = (format === "raw" ? zlib.createInflateRaw : zlib.createInflate)({
        chunkSize: 64,
      });
      const handle: ZlibHandle = Reflect.get(stream.on("error", () => {}), "_handle");
      const output = new Uint8Array(limit + 1), { Z_SYNC_FLUSH } = zlib.constants;
      const left = handle.writeSync(Z_SYNC_FLUSH, bytes, 0, bytes.length, output, 0, output.length);
      // A failure closes the handle.
      if (!left) return undefined;
      handle.close();
      return left[1] > 0 ? output.subarray(0, output.length - left[1]) : undefined;
    },
  };
}

const LOCK_EX = 2, LOCK_NB = 4;

function isLocked(libc: Libc, path: string): boolean {
  const folder = open(libc, path, O_DIRECTORY);
  if (folder < 0) return false;
  const isTaken = libc.flock(folder, LOCK_EX | LOCK_NB) !== 0;
  libc.close(folder);
  return isTaken;
}

function envNames(libc: Libc): string[] {
  const names: string[] = [];
  if (libc.environ === null) return names;
  const table = new Deno.UnsafePointerView(libc.environ).getPointer();
  if (table === null) return names;
  for (let offset = 0;; offset += 8) {
    const variable = new Deno.UnsafePointerView(table).getPointer(offset);
    if (variable === null) return names;
    const view = new Deno.UnsafePointerView(variable), bytes: number[] = [];
    for (let byte; (byte = view.getUint8(bytes.length)) !== 0 && byte !== 0x3d;) bytes.push(byte);
    if (bytes.length > 0) names.push(decoder.decode(new Uint8Array(bytes)));
  }
}

/** `undefined` where the system has no libcrypto, or `WAYBILL_LIBCRYPTO` is `off`. */
function libcryptoSha256(): (() => Hasher) | undefined {
  const chosen = call("read", "WAYBILL_LIBCRYPTO", () => Deno.env.get("WAYBILL_LIBCRYPTO"));
  if (chosen === "off") return undefined;
  for (const name of ["libcrypto.so.3", "libcrypto.so.1.1"]) {
    try {
      return hasherFactory(Deno.dlopen(name, LIBCRYPTO).symbols);
    } catch {
      // Not installed, or built without these calls.
    }
  }
  return undefined;
}

function hasherFactory(ssl: Deno.DynamicLibrary<typeof LIBCRYPTO>["symbols"]): () => Hasher {
  const spareStates: Uint8Array[] = [];
  const output = new Uint8Array(32);
  const hex = new Array<number>(64).fill(0);
  const digit = (value: number): number => value + (value < 10 ? 48 : 87);
  const check = (status: number): void => {
    if (status !== 1) throw new Error("libcrypto failed to hash");
  };
  return () => {
    // `SHA256_CTX` takes 112 bytes.
    const state = spareStates.pop() ?? new Uint8Array(128);
    check(ssl.SHA256_Init(state));
    return {
      update: (bytes) =>
        check(ssl.SHA256_Update(state, bytes as BufferSource, BigInt(bytes.length))),
      digest() {
        check(ssl.SHA256_Final(output, state));
        spareStates.push(state);
        for (let at = 0; at < 32; at++) {
          const byte = output[at] ?? 0;
          hex[2 * at] = digit(byte >> 4);
          hex[2 * at + 1] = digit(byte & 15);
        }
        return String.fromCharCode(...hex);
      },
    };
  };
}
