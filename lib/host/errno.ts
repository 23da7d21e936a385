// Turns the runtime's errors into ones that say what failed, why, and what to do.

import { HostError, quote, WaybillError } from "../core/errors.ts";

const CHECK_PATH = "Check the path";
const FREE_SPACE = "Free some space, then repeat the command";
const PERMISSION = "Change its permissions, or run as a user who has them";

const EXPLANATIONS: Readonly<Record<string, readonly [reason: string, remedy: string]>> = {
  ENOENT: ["no such file or folder", CHECK_PATH],
  EACCES: ["permission denied", PERMISSION],
  EPERM: ["operation not permitted", PERMISSION],
  EEXIST: ["it already exists", "Choose another name"],
  ENOTDIR: ["it, or a part of its path, is not a folder", CHECK_PATH],
  EISDIR: ["it is a folder", "Name a file"],
  ELOOP: ["its links form a loop", "Repair or remove the link"],
  ENAMETOOLONG: ["the path is too long", "Use a shorter path"],
  ENOSPC: ["no space left on the disk", FREE_SPACE],
  EDQUOT: ["the disk quota is used up", FREE_SPACE],
  EFBIG: ["the file would be too large", "Raise the limit on file size, or write elsewhere"],
  EROFS: ["the file system is read-only", "Write somewhere else"],
  EMFILE: ["too many open files", "Raise the limit with `ulimit -n`"],
  EIO: ["input/output error", "Check the disk, then repeat the command"],
  EILSEQ: ["it is not valid UTF-8", "Rename it, or set it, in UTF-8"],
  // waybill's own causes, which have no POSIX name.
  ESPECIAL: ["it is a FIFO, socket or device, not a regular file", "Name a regular file"],
  EUNSTABLE: ["it kept changing while it was read", "Stop what is writing to it, then repeat"],
  ESANDBOX: [
    "Deno did not permit it",
    "Run with --allow-read --allow-write --allow-env, and keep clear of /proc and /dev",
  ],
};

/** The error for a known cause. `action` completes "Cannot …". */
export function errnoError(
  action: string,
  path: string,
  errno: string,
  cause?: unknown,
): HostError {
  const said = cause instanceof Error ? cause.message.split(" (os error")[0] : undefined;
  const [reason, remedy] = EXPLANATIONS[errno] ??
    [said?.toLowerCase() ?? errno, "Remove the cause, then repeat the command"];
  return new HostError(`Cannot ${action} ${quote(path)}: ${reason}`, {
    errno,
    reason,
    remedy,
    cause,
  });
}

/** Translates what a `Deno.*` call threw. */
export function hostError(action: string, path: string, cause: unknown): WaybillError {
  return cause instanceof WaybillError ? cause : errnoError(action, path, errnoOf(cause), cause);
}

/** Error classes differ between runtimes, so the POSIX name decides wherever there is one. */
export function errnoOf(cause: unknown): string {
  if (!(cause instanceof Error)) return "EUNKNOWN";
  if ("code" in cause && typeof cause.code === "string") return cause.code;
  if (cause.name === "InvalidData") return "EILSEQ";
  if (cause.name === "BrokenPipe") return "EPIPE";
  return cause.name === "NotCapable" || cause.name === "PermissionDenied" ? "ESANDBOX" : "EUNKNOWN";
}

/** Runs one system call, and translates its failure. */
export function call<T>(action: string, path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw hostError(action, path, cause);
  }
}
