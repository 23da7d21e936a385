// `handoff dispatch`: records what a worker is given, before it is given.

import { sha256Hex } from "../core/digest.ts";
import { quote, WaybillError } from "../core/errors.ts";
import { compileGlob } from "../core/glob.ts";
import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { formatSize, MIB, pastLimit } from "../core/limits.ts";
import { basename, join, relative, resolve } from "../core/paths.ts";
import { readText } from "../core/read.ts";
import { utf8 } from "../core/text.ts";
import { createFolder, replaceFiles } from "../core/write.ts";
import { HANDOFFS, layoutOf, recordName } from "./folder.ts";
import { alreadyUsed, readHistory } from "./supplied/history.ts";
import { InputList, type SuppliedInput } from "./supplied/inputs.ts";
import {
  formatFor,
  type Handoff,
  type HandoffNotes,
  isAutomatic,
  MAX_RECORD_SIZE,
  numberOf,
  readHandoffs,
} from "./supplied/records.ts";
import { openTree, recordedRoot, type Tree } from "./tree.ts";

const MAX_INSTRUCTIONS_SIZE = 16 * MIB;
const READ_ONLY = 0o444;

/** What to hand over. Give `instructions` or `instructionsFile`. */
export interface DispatchOptions {
  /** The delegation folder, which is created if need be. */
  dir: string;
  /** Names the task. */
  task: string;
  /** What the worker is asked to do. */
  instructions?: string;
  /** A file that holds the instructions. */
  instructionsFile?: string;
  /** Files or folders, each as `PATH` or `REF=PATH`. */
  input?: readonly string[];
  /** Files that the worker must read, each as `PATH` or `PATH:FIRST-LAST`. They are supplied too. */
  mustRead?: readonly string[];
  /** Who delegates. Defaults from `dir`. */
  from?: string;
  /** Who works. Defaults from `dir`. */
  to?: string;
  /** The folder that paths are relative to. */
  root?: string;
  /** Globs that the worker may read and cite without their being supplied. */
  allow?: readonly string[];
  /** Permits no follow-up. */
  final?: boolean;
}

/** A handoff, as it is stored. */
export interface HandoffRecord {
  /** What a `reused_prior` claim names. */
  handoff_id: string;
  /** Counted from 1. */
  sequence: number;
  /** Who delegates. */
  parent_node: string;
  /** Who works. */
  target_delegate: string;
  /** When it was written. */
  dispatched_at: string;
  /** The task. */
  task_identity: string;
  /** What the worker is asked to do. */
  instructions: string;
  /** What the worker is given. */
  supplied_inputs: SuppliedInput[];
  /** False in a final record. */
  permitted_followup: boolean;
  /** What waybill adds to the profile. */
  waybill: HandoffNotes;
}

/** What a record holds besides its place in the folder. */
interface Contents {
  instructions: string;
  inputs: SuppliedInput[];
  notes?: Pick<HandoffNotes, "automatic" | "prompt_hidden" | "unrecorded_requirements">;
}

/** Writes the next record, and returns it. */
export function dispatch(host: Host, options: DispatchOptions): HandoffRecord {
  return writeRecord(host, options, (list) => {
    const instructions = readInstructions(host, options);
    for (const word of options.input ?? []) list.supply(word);
    for (const word of options.mustRead ?? []) list.require(word);
    return { instructions, inputs: list.inputs };
  });
}

/** @param gather Does the slow work, before the lock for which a live hook would have to wait. */
export function writeRecord(
  host: Host,
  options: Pick<DispatchOptions, "dir" | "task" | "from" | "to" | "root" | "allow" | "final">,
  gather: (list: InputList, tree: Tree) => Contents,
): HandoffRecord {
  const directory = resolve(host.cwd(), options.dir);
  const exists = host.lstat(directory) !== undefined;
  const allow = [...new Set(options.allow)];
  allow.forEach((glob) => compileGlob(glob));
  if (!options.task.trim()) throw usage("--task is empty", "Name the task");

  const known = exists ? readHandoffs(host, directory) : [];
  const tree = openTree(host, directory, known, options.root);
  if (options.root !== undefined) requireSameRoot(host, directory, known, tree);
  const { instructions, inputs, notes } = gather(new InputList(host, tree, directory), tree);
  host.makeDirectory(directory);
  const history = readHistory(host, directory, tree, notes?.automatic ?? isAutomatic(known));

  return host.withLock(directory, () => {
    const earlier = readHandoffs(host, directory);
    const previous = earlier.at(-1);
    requireOpen(earlier);
    const numbers = earlier.map(({ sequence, name }) => Math.max(sequence, numberOf(name) ?? 0));
    const sequence = numbers.reduce((a, b) => Math.max(a, b), 0) + 1;
    const name = recordName(sequence);
    const layout = layoutOf(directory);
    const folder = tree.fileOf(directory);
    const body: Omit<HandoffRecord, "handoff_id"> = {
      sequence,
      parent_node: options.from ?? previous?.node ?? layout?.node ?? "coordinator",
      target_delegate: options.to ?? previous?.delegate ?? basename(directory),
      dispatched_at: host.now().toISOString(),
      task_identity: options.task,
      instructions,
      supplied_inputs: inputs,
      permitted_followup: !options.final,
      waybill: {
        format: formatFor(inputs, notes?.automatic),
        root: relative(folder, tree.root),
        folder: tree.inside(directory) ?? relative(tree.root, folder),
        allow,
        previous_digest: previous?.digest() ?? null,
        ...alreadyUsed(inputs, earlier, history, tree),
        ...history.marks,
        ...notes,
      },
    };
    const suffix = sha256Hex(host, JSON.stringify(body)).slice(0, 8);
    const record = { handoff_id: `hnd-${name.replace(".json", "")}-${suffix}`, ...body };
    store(host, join(directory, HANDOFFS), name, record);
    return record;
  });
}

function usage(message: string, remedy: string): WaybillError {
  return new WaybillError("usage", message, { remedy });
}

function readInstructions(
  host: Host,
  { instructions, instructionsFile }: DispatchOptions,
): string {
  if (instructions !== undefined && instructionsFile === undefined) return instructions;
  if (instructions !== undefined || instructionsFile === undefined) {
    const problem = instructions === undefined ? "are missing" : "are given twice";
    throw usage(`The instructions ${problem}`, "Give either --instructions or --instructions-file");
  }
  return readText(host, resolve(host.cwd(), instructionsFile), MAX_INSTRUCTIONS_SIZE);
}

/** A new root is fine for a tree that has moved, but must not lose the earlier inputs. */
function requireSameRoot(host: Host, directory: string, earlier: Handoff[], tree: Tree): void {
  const root = recordedRoot(host, directory, earlier);
  if (root === undefined) return;
  const isLost = (path: string): boolean =>
    !tree.kindOf(path) && !!tree.kindOf(resolve(root, path));
  if (!earlier.some(({ inputs }) => inputs.some(({ ref, path }) => isLost(path ?? ref)))) return;
  throw new WaybillError("conflict", `The earlier handoffs are relative to ${quote(root)}`, {
    remedy: "Leave --root out: a delegation has one root",
  });
}

function requireOpen(earlier: readonly Handoff[]): void {
  const final = earlier.find((handoff) => handoff.final);
  if (!final) return;
  const message = `${HANDOFFS}/${final.name} is final, and permits no follow-up`;
  throw new WaybillError("conflict", message, {
    remedy: "Delegate further work in another folder",
  });
}

function store(host: Host, folder: string, name: string, record: HandoffRecord): void {
  const content = utf8(formatJson(record));
  if (content.length > MAX_RECORD_SIZE) {
    const remedy = "Split the inputs over several handoffs";
    throw pastLimit("The size of the record", formatSize(MAX_RECORD_SIZE), remedy);
  }
  const files = [{ name, content, mode: READ_ONLY }];
  if (host.lstat(folder)) replaceFiles(host, folder, files);
  else createFolder(host, folder, files);
}
