// Delegations that a hook makes for a subagent which knows nothing of waybill.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatSize, MIB, pastLimit } from "../core/limits.ts";
import { dirname, join, resolve } from "../core/paths.ts";
import { chunks } from "../core/read.ts";
import { utf8 } from "../core/text.ts";
import { replaceFile } from "../core/write.ts";
import { type HandoffRecord, writeRecord } from "./dispatch.ts";
import { copyPath, existingFolder, RESPONSE_SUFFIX, responseNames } from "./folder.ts";
import { MAX_RESPONSE_SIZE } from "./reported/response.ts";
import type { SuppliedInput } from "./supplied/inputs.ts";
import type { Tree } from "./tree.ts";

/** Of one handoff. Without a copy, a file is still checked for as long as it is not edited. */
const MAX_COPIES = 200, MAX_COPIED_SIZE = 64 * MIB;
const OWNER_READS = 0o400;

export interface AutomaticDispatch {
  dir: string;
  root: string;
  task: string;
  from?: string;
  to?: string;
  /** `undefined` where the host hides it. */
  prompt: string | undefined;
  /** The files that the prompt names. One that cannot be read is left out. */
  input: readonly string[];
  /** Each as `PATH[:RANGE]`. One that cannot be recorded makes the audit incomplete. */
  mustRead: readonly string[];
}

/** Writes the next record. It may come after the work, since no claim or read can predate it. */
export function dispatchAutomatic(host: Host, options: AutomaticDispatch): HandoffRecord {
  const { prompt } = options;
  return writeRecord(host, options, (list, tree) => {
    for (const word of options.input) attempt(() => list.supply(word));
    const problems = options.mustRead.map((word) => attempt(() => list.require(word)))
      .flatMap((outcome) => outcome instanceof WaybillError ? outcome.message : []);
    keepCopies(host, tree, resolve(host.cwd(), options.dir), list.inputs);
    return {
      instructions: prompt ?? "(The host hides this prompt.)",
      inputs: list.inputs,
      notes: {
        automatic: true,
        ...prompt === undefined && { prompt_hidden: true },
        ...problems.length > 0 && { unrecorded_requirements: problems },
      },
    };
  });
}

/** A worker often edits what it had to read, and its transcript is only imported afterwards. */
function keepCopies(host: Host, tree: Tree, directory: string, inputs: SuppliedInput[]): void {
  const required = inputs.filter(({ required }) => required).slice(0, MAX_COPIES);
  let room = MAX_COPIED_SIZE;
  for (const { path, version, size } of required) {
    const copy = copyPath(directory, version);
    if (size > room || host.lstat(copy)) continue;
    room -= size;
    using original = host.open(resolve(tree.root, path));
    host.makeDirectory(dirname(copy));
    replaceFile(host, copy, chunks(original), OWNER_READS);
  }
}

/** Stores a subagent's last message as written, as the folder's next response. */
export function storeLastMessage(host: Host, dir: string, message: string): void {
  const directory = existingFolder(host, dir);
  const content = utf8(message);
  if (content.length > MAX_RESPONSE_SIZE) {
    const remedy = "Have the subagent write long results to a file";
    throw pastLimit("The size of the last message", formatSize(MAX_RESPONSE_SIZE), remedy);
  }
  const pathOf = (number: number): string =>
    join(directory, String(number).padStart(3, "0") + RESPONSE_SUFFIX);
  host.withLock(directory, () => {
    let number = responseNames(host, directory).length + 1;
    while (host.lstat(pathOf(number))) number++;
    replaceFile(host, pathOf(number), content);
  });
}
