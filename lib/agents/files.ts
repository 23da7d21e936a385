// The files that a host keeps beside a transcript. They may be gone, which is no error.

import { attempt } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { MIB } from "../core/limits.ts";
import { sortedUnique } from "../core/order.ts";
import { join } from "../core/paths.ts";
import { readText } from "../core/read.ts";
import { type Json, parseObject } from "./fields.ts";

const MAX_NOTE_SIZE = MIB;

/** The paths in a folder whose names match, in order. */
export function pathsIn(host: Host, folder: string, name: RegExp): string[] {
  if (host.stat(folder)?.kind !== "directory") return [];
  const names = host.list(folder).map((entry) => entry.name).filter((found) => name.test(found));
  return sortedUnique(names).map((found) => join(folder, found));
}

/** A small JSON object, or an empty one if it cannot be read. */
export function readNote(host: Host, path: string): Json {
  const text = attempt(() => readText(host, path, MAX_NOTE_SIZE));
  return typeof text === "string" ? parseObject(text) ?? {} : {};
}
