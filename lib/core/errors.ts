/** Why an operation could not proceed. Codes are stable; wording is not. */
export type ErrorCode =
  /** An option is missing, unknown or of the wrong type. */
  | "usage"
  /** A file or folder that the operation needs does not exist. */
  | "not-found"
  /** The system refused a read or a write. */
  | "io"
  /** An input cannot be parsed, or holds a wrong value. */
  | "malformed"
  /** An input is valid, but of a kind that waybill does not handle. */
  | "unsupported"
  /** A stored file was written by a later waybill. */
  | "format-too-new"
  /** An input is past one of the documented limits. */
  | "limit-exceeded"
  /** The stored state forbids the operation, as a finished record forbids `finish`. */
  | "conflict"
  /** A digest or a signature does not hold. */
  | "untrusted"
  /** A fault in waybill itself. */
  | "internal";

/** A {@linkcode WaybillError} as `--json` prints it. */
export interface ErrorReport {
  code: ErrorCode;
  /** What went wrong, and why. */
  message: string;
  /** What to do about it. */
  remedy: string;
}

/** A failure that stops an operation. Findings are returned, never thrown. */
export class WaybillError extends Error {
  override readonly name: string = "WaybillError";
  /** Match on this, never on wording. */
  readonly code: ErrorCode;
  /** What to do about it. Never advises recording again, which would approve unreviewed changes. */
  readonly remedy: string;

  constructor(code: ErrorCode, message: string, options: ErrorOptions & { remedy: string }) {
    super(message, options);
    this.code = code;
    this.remedy = options.remedy;
  }

  /** The error as plain data. */
  toJSON(): ErrorReport {
    return { code: this.code, message: this.message, remedy: this.remedy };
  }
}

/** A failed system call. `errno` is its POSIX name, such as `ENOENT`. */
export class HostError extends WaybillError {
  readonly errno: string;
  /** The cause alone, without the action and the path. */
  readonly reason: string;

  constructor(
    message: string,
    options: ErrorOptions & { errno: string; reason: string; remedy: string },
  ) {
    super(options.errno === "ENOENT" ? "not-found" : "io", message, options);
    this.errno = options.errno;
    this.reason = options.reason;
  }
}

/** Runs `work` and returns a {@linkcode WaybillError} as a value. Any other error is a bug. */
export function attempt<T>(work: () => T): T | WaybillError {
  try {
    return work();
  } catch (error) {
    if (error instanceof WaybillError) return error;
    throw error;
  }
}

/** Turns anything thrown into a typed error, so that a bug is never mistaken for a verdict. */
export function asWaybillError(error: unknown): WaybillError {
  if (error instanceof WaybillError) return error;
  return new WaybillError("internal", `Internal error: ${String(error)}`, {
    cause: error,
    remedy: "This is a bug in waybill, and nothing was judged. Please report the command you ran",
  });
}

/** Cause and remedy as one string, for the `reasons` of a report. */
export function explain(error: Pick<ErrorReport, "message" | "remedy">): string {
  return `${error.message}. ${error.remedy}.`;
}

/** Sets users' text apart inside a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 4096 ? `${text.slice(0, 4096)}…` : text);
}

/** Users' text as one word of a shell command that a remedy offers. */
export function shellWord(text: string): string {
  return /^[\w./+=:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
