// Turns each `--input [REF=]PATH` into the files that it supplies.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { sortedUnique } from "../../core/order.ts";
import { join, relative, resolve } from "../../core/paths.ts";
import { isPlaneFile, openableName } from "../folder.ts";
import type { Tree } from "../tree.ts";
import { measureFile } from "./measure.ts";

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
}

/** Hashes the inputs. A folder supplies each file below it, but for `.git` and the three planes. */
export function gatherInputs(
  host: Host,
  tree: Tree,
  directory: string,
  given: readonly string[],
): SuppliedInput[] {
  const inputs = new Map<string, SuppliedInput>(), ownFolder = tree.fileOf(directory);
  let entries = 0, files = 0;

  const add = (ref: string, path: string, ancestors: readonly string[]): void => {
    if (++entries > MAX_ENTRIES) {
      const limit = `${formatCount(MAX_ENTRIES)} files and folders`;
      throw pastLimit("The number of inputs", limit, "Supply fewer, and --allow the rest");
    }
    const file = tree.fileOf(path);
    if (ancestors.length > 0 && isPlaneFile(relative(ownFolder, file))) return;
    if (tree.kindOf(path) !== "directory") {
      const earlier = inputs.get(ref)?.path;
      if (earlier !== undefined && earlier !== path) throw refTaken(ref, earlier, path);
      files++;
      inputs.set(ref, { ref, path, ...measureFile(host, resolve(tree.root, path)) });
      host.progress(() => `Hashed ${formatCount(inputs.size)} inputs`);
    } else if (!ancestors.includes(file)) {
      const names = host.list(file).map((entry) => openableName(file, entry));
      for (const name of sortedUnique(names)) {
        if (name !== ".git") add(join(ref, name), join(path, name), [...ancestors, file]);
      }
    }
  };

  for (const word of given) {
    const { ref, path } = parseInput(host, tree, word), before = files;
    add(ref ?? path, path, []);
    if (files === before) {
      throw new WaybillError("usage", `The input ${quote(word)} is a folder without files`, {
        remedy: "Check the path, or leave this input out",
      });
    }
  }
  return [...inputs.values()];
}

/** A path that exists is never split at its `=`. */
function parseInput(host: Host, tree: Tree, word: string): { ref?: string; path: string } {
  const whole = locate(host, tree, word), equals = word.indexOf("=");
  if (whole !== undefined) return { path: whole };
  const path = equals > 0 ? locate(host, tree, word.slice(equals + 1)) : undefined;
  if (path !== undefined) return { ref: word.slice(0, equals), path };
  throw new WaybillError("not-found", `The input ${quote(word)} does not exist`, {
    remedy: `Give [REF=]PATH, with the path relative to the root, ${quote(tree.root)}`,
  });
}

/** Finds a path from the root or, failing that, from the current folder. */
function locate(host: Host, tree: Tree, path: string): string | undefined {
  if (path === "") return undefined;
  const found = [tree.root, host.cwd()].map((base) => resolve(base, path)).find(host.lstat);
  return found && (tree.inside(found) ?? relative(tree.root, found));
}

function refTaken(ref: string, first: string, second: string): WaybillError {
  const message = `The ref ${quote(ref)} names both ${quote(first)} and ${quote(second)}`;
  return new WaybillError("usage", message, { remedy: "Give each input a ref of its own" });
}
