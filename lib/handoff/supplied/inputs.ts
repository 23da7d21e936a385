// Turns each `--input [REF=]PATH` and `--must-read PATH[:RANGE]` into the files that it supplies.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";
import { isWithin, join, relative, resolve } from "../../core/paths.ts";
import { isPlaneFile, openableName } from "../folder.ts";
import { addTo } from "../multimap.ts";
import { type LineRange, mergeRanges } from "../ranges.ts";
import type { Tree } from "../tree.ts";
import { measureFile } from "./measure.ts";
import { parseRequirement, requiredLines, type Requirement } from "./required.ts";

/** Files and folders together, so that links cannot multiply the walk without bound. */
const MAX_ENTRIES = 100_000;

/** One file of a handoff. */
export interface SuppliedInput {
  /** The name by which the worker attests it. */
  ref: string;
  /** Relative to the root. */
  path: string;
  /** `sha256:` and the digest of its bytes. */
  version: string;
  /** In bytes. */
  size: number;
  /** How many lines it has. */
  lines: number;
  /** The lines that the worker must read. Absent where it is free to choose. */
  required?: LineRange[];
}

/** Hashes the inputs. A folder supplies each file below it, but for `.git` and the three planes. */
export class InputList {
  private readonly byRef = new Map<string, SuppliedInput>();
  private readonly byFile = new Map<string, SuppliedInput[]>();
  private entries = 0;

  constructor(
    private readonly host: Host,
    private readonly tree: Tree,
    private readonly directory: string,
  ) {}

  get inputs(): SuppliedInput[] {
    return [...this.byRef.values()];
  }

  /** Takes `[REF=]PATH`. A path that exists is never split at its `=`. */
  supply(word: string): void {
    const equals = this.locate(word) === undefined ? word.indexOf("=") : -1;
    const path = this.locate(word.slice(equals + 1));
    if (path === undefined || equals === 0) throw this.notFound("input", word, "[REF=]PATH");
    const ref = equals > 0 ? word.slice(0, equals) : path;
    for (const below of this.filesOf(path)) this.add(join(ref, below), join(path, below));
  }

  /** Takes `PATH[:RANGE]`, and supplies the file unless it is supplied already under some ref. */
  require(word: string): void {
    const requirement = this.locate(word) === undefined ? parseRequirement(word) : { path: word };
    const path = this.locate(requirement.path) ?? this.byRef.get(requirement.path)?.path;
    if (path === undefined) throw this.notFound("required file", word, "PATH[:RANGE]");
    if (requirement.ranges && this.tree.kindOf(path) === "directory") {
      throw new WaybillError("usage", `${quote(word)} gives lines of a folder`, {
        remedy: "Name one of its files, or leave the lines out",
      });
    }
    for (const below of this.filesOf(path)) this.requireFile(join(path, below), requirement);
  }

  private requireFile(path: string, requirement: Requirement): void {
    for (const input of this.byFile.get(this.tree.fileOf(path)) ?? [this.add(path, path)]) {
      const lines = requiredLines(requirement, input.lines);
      input.required = mergeRanges([...input.required ?? [], ...lines]);
    }
  }

  private add(ref: string, path: string): SuppliedInput {
    const { host, tree, byRef, byFile } = this;
    const earlier = byRef.get(ref);
    if (earlier?.path === path) return earlier;
    if (earlier) {
      const message = `The ref ${quote(ref)} names both ${quote(earlier.path)} and ${quote(path)}`;
      throw new WaybillError("usage", message, { remedy: "Give each input a ref of its own" });
    }
    const input = { ref, path, ...measureFile(host, resolve(tree.root, path)) };
    const file = tree.fileOf(path);
    byRef.set(ref, input);
    addTo(byFile, file, input);
    host.progress(() => `Hashed ${formatCount(byRef.size)} inputs`);
    return input;
  }

  /** The files at or below `top`, relative to it. */
  private filesOf(top: string): string[] {
    const { host, tree } = this;
    const ownFolder = tree.fileOf(this.directory);
    const found: string[] = [];
    const ancestors = new Set<string>();
    const visit = (below: string): void => {
      if (++this.entries > MAX_ENTRIES) {
        const limit = `${formatCount(MAX_ENTRIES)} files and folders`;
        throw pastLimit("The number of inputs", limit, "Supply fewer, and --allow the rest");
      }
      const file = tree.fileOf(join(top, below));
      const isOwn = isWithin(ownFolder, file) && isPlaneFile(relative(ownFolder, file));
      if (ancestors.has(file) || (isOwn && below !== ".")) return;
      if (tree.kindOf(file) !== "directory") {
        found.push(below);
        return;
      }
      ancestors.add(file);
      for (const name of sortedUnique(host.list(file).map((entry) => openableName(file, entry)))) {
        if (name !== ".git") visit(join(below, name));
      }
      ancestors.delete(file);
    };
    visit(".");
    if (found.length > 0) return found;
    throw new WaybillError("usage", `The input ${quote(top)} is a folder without files`, {
      remedy: "Check the path, or leave this input out",
    });
  }

  /** Finds a path from the root or, failing that, from the current folder. */
  private locate(path: string): string | undefined {
    const { host, tree } = this;
    if (path === "") return undefined;
    const found = [tree.root, host.cwd()].map((base) => resolve(base, path)).find(host.lstat);
    return found && (tree.inside(found) ?? relative(tree.root, found));
  }

  private notFound(what: string, word: string, form: string): WaybillError {
    return new WaybillError("not-found", `The ${what} ${quote(word)} does not exist`, {
      remedy: `Give ${form}, with the path relative to the root, ${quote(this.tree.root)}`,
    });
  }
}
