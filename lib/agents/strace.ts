// strace logs. They show that a file was accessed, and never which of its lines anyone saw.

import { resolve } from "../core/paths.ts";
import { concatBytes } from "../core/read.ts";
import { utf8 } from "../core/text.ts";
import type { Action, Adapter, Call, TranscriptReader, TranscriptRecord } from "./calls.ts";
import { Window } from "./window.ts";

/** Linux's PATH_MAX. It stops a chain of relative `chdir` calls from growing without end. */
const MAX_FOLDER_LENGTH = 4096;

/** The process, then the time of day or since the epoch. All are optional. */
const PREFIX =
  /^(?:\[pid +(\d+)(?:<[^>]*>)?\] |(\d+)(?:<[^>]*>)? +)? *(?:(\d{9,11}\.\d+) |[\d:.]{5,20} )?/;
const SYSCALL = /^([a-z_]\w{1,30})\(/;
const COMMON_CALL =
  /^(?:execve|open|openat2?|creat|p?read(?:64)?|mmap|chdir|clone3?|brk|write|close)\(/;
const RESUMED = /^<\.\.\. \w+ resumed> ?/;
const UNFINISHED = " <unfinished ...>";
/** A descriptor, with the path that `-y` adds. */
const DESCRIPTOR = /^(AT_FDCWD|\d+)(?:<([^<>]*)[<>])?/;
const ESCAPE = /(\\[0-7]{1,3}|\\x[0-9a-f]{2}|\\.)/i;
const ESCAPED = new Map([["n", "\n"], ["t", "\t"], ["r", "\r"], ["f", "\f"], ["v", "\v"]]);

/** Which argument is the descriptor that a call reads from. */
const SOURCE_ARGUMENT = new Map([
  ...["read", "pread64", "readv", "preadv", "preadv2", "copy_file_range", "splice"]
    .map((name): [string, number] => [name, 0]),
  ["sendfile", 1],
  ["sendfile64", 1],
  ["mmap", 4],
  ["mmap2", 4],
]);
const FORKS = /^(?:clone3?|v?fork)\(/;

export const STRACE: Adapter = {
  recognises({ text }) {
    const rest = text.trim().replace(PREFIX, "");
    return COMMON_CALL.test(rest) && (/\) += (?:-?\d|\?)/.test(rest) || rest.endsWith(UNFINISHED));
  },
  open: () => new Trace(),
};

class Trace implements TranscriptReader {
  private readonly halves = new Window<string>();
  /** Each process's folder, which is relative to where strace ran until one is known. */
  private readonly folders = new Window<string>();
  /** Open descriptors, for logs without `-y`. */
  private readonly descriptors = new Window<string>();
  /** One event for each file is enough, however often it is read. */
  private readonly reported = new Window<true>();
  /** A child's lines can come before its parent's `clone` returns. */
  private forking?: string;

  read({ text }: TranscriptRecord): Call[] {
    // Without `-o`, the command's own output may come first on the line.
    const line = text.slice(Math.max(text.search(/\[pid +\d+\] /), 0)).trim();
    const [prefix = "", bracketed, plain, seconds] = PREFIX.exec(line) ?? [];
    const pid = bracketed ?? plain ?? "";
    const whole = this.joined(pid, line.slice(prefix.length));
    const name = SYSCALL.exec(whole)?.[1];
    const parsed = name && splitCall(whole.slice(name.length + 1));
    if (!parsed || !/^\d/.test(parsed.result)) return [];
    const action = this.interpret(pid, name, parsed.args, parsed.result);
    const key = JSON.stringify(action);
    if (!action || this.reported.get(key)) return [];
    this.reported.put(key, true);
    const timestamp = seconds && new Date(Number(seconds) * 1000).toISOString();
    return [{ tool: name, id: { source: prefix + whole }, timestamp, actions: [action] }];
  }

  end(): Call[] {
    return [];
  }

  /** The whole call, once both of its halves have come. */
  private joined(pid: string, rest: string): string {
    if (FORKS.test(rest)) this.forking = pid;
    const cut = rest.endsWith(UNFINISHED) ? -UNFINISHED.length : rest.indexOf("strace: Process ");
    if (cut !== -1 && SYSCALL.test(rest)) {
      this.halves.put(pid, rest.slice(0, cut), rest.length);
      return "";
    }
    const resumed = RESUMED.exec(rest)?.[0];
    if (resumed === undefined) return rest;
    // Without `-o`, a process has no prefix for as long as it is the only one.
    return (this.halves.take(pid) ?? this.halves.take("") ?? "") + rest.slice(resumed.length);
  }

  private interpret(pid: string, name: string, args: string[], result: string): Action | undefined {
    const source = args[SOURCE_ARGUMENT.get(name) ?? -1];
    const path = source && annotation(source);
    if (path) return { kind: "read", path };
    if (/^(?:open|openat2?|creat)$/.test(name)) return this.opened(pid, name, args, result);
    if (name === "chdir" || name === "fchdir") {
      const target = name === "chdir" ? unquote(args[0]) : this.pathOf(pid, args[0] ?? "");
      const folder = resolve(this.folderOf(pid), target ?? ".");
      if (folder.length <= MAX_FOLDER_LENGTH) this.folders.put(pid, folder, folder.length);
    } else if (FORKS.test(`${name}(`)) {
      const child = String(parseInt(result));
      if (!this.folders.get(child)) this.folders.put(child, this.folderOf(pid));
    }
    return undefined;
  }

  private opened(pid: string, name: string, args: string[], result: string): Action | undefined {
    const [base = "", given, flags = "O_WRONLY"] = name.startsWith("openat")
      ? args
      : ["AT_FDCWD", ...args];
    const written = unquote(given);
    const folder = written?.startsWith("/") ? "/" : this.pathOf(pid, base);
    const isKnown = written !== undefined && folder !== undefined;
    const path = annotation(result) ?? (isKnown ? resolve(folder, written) : undefined);
    if (path && !annotation(result)) {
      this.descriptors.put(`${pid} ${parseInt(result)}`, path, path.length);
    }
    if (/O_DIRECTORY|O_PATH|O_TMPFILE/.test(flags)) return undefined;
    if (name === "creat" || /O_WRONLY|O_TRUNC|O_EXCL/.test(flags)) {
      // Only an open that starts the file afresh makes its content the worker's own.
      const isFresh = name === "creat" || /O_TRUNC|O_EXCL/.test(flags);
      return path && isFresh ? { kind: "touch", access: "write", path } : undefined;
    }
    return path ? { kind: "read", path } : { kind: "touch", access: "opaque" };
  }

  private pathOf(pid: string, descriptor: string): string | undefined {
    const number = DESCRIPTOR.exec(descriptor)?.[1];
    return annotation(descriptor) ??
      (number === "AT_FDCWD" ? this.folderOf(pid) : this.descriptors.get(`${pid} ${number}`));
  }

  private folderOf(pid: string): string {
    const { folders } = this;
    const folder = folders.get(pid) ?? folders.get(this.forking ?? "") ?? folders.get("") ?? ".";
    folders.put(pid, folder, folder.length);
    return folder;
  }
}

/** Splits what follows `name(` at the commas outside strings, paths and brackets. */
function splitCall(text: string): { args: string[]; result: string } | undefined {
  const args: string[] = [];
  for (let at = 0, start = 0, depth = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
    } else if (char === "<" && /[\dD]/.test(text.charAt(at - 1)) && text[at + 1] !== "<") {
      if ((at = text.indexOf(">", at)) < 0) return undefined;
    } else if ("([{".includes(char)) depth++;
    else if (depth > 0 && ")]}".includes(char)) depth--;
    else if (depth === 0 && (char === "," || char === ")")) {
      args.push(text.slice(start, at).trim());
      start = at + 1;
      if (char === ")") return { args, result: text.slice(start).replace(/^ *= /, "") };
    }
  }
  return undefined;
}

/** The path after a descriptor, unless it is a pipe, a socket or the like. */
function annotation(descriptor: string): string | undefined {
  const path = unescape(DESCRIPTOR.exec(descriptor)?.[2] ?? "");
  return path.startsWith("/") ? path.replace(/ \(deleted\)$/, "") : undefined;
}

function unquote(argument = ""): string | undefined {
  return /^".*"$/s.test(argument) ? unescape(argument.slice(1, -1)) : undefined;
}

/** Escapes stand for bytes, which together are UTF-8. */
function unescape(text: string): string {
  if (!text.includes("\\")) return text;
  const bytes = text.split(ESCAPE).map((piece, index) => {
    if (index % 2 === 0) return utf8(piece);
    const code = piece.slice(1);
    if (/^x../i.test(code)) return Uint8Array.of(parseInt(code.slice(1), 16));
    return /^[0-7]/.test(code) ? Uint8Array.of(parseInt(code, 8)) : utf8(ESCAPED.get(code) ?? code);
  });
  return new TextDecoder().decode(concatBytes(bytes));
}
