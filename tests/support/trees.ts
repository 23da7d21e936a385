import { sha256Hex } from "../../lib/core/digest.ts";
import { chunks } from "../../lib/core/read.ts";
import { REAL_HOST } from "./in_process.ts";

/** All that a `Files` says of a folder, by path, in a form that compares across its kinds. */
export function describeTree(files, top: string, folder = "") {
  const described = {};
  for (const { name, kind } of files.list(`${top}/${folder}`)) {
    const path = folder + name, absolute = `${top}/${path}`;
    if (kind === "directory") Object.assign(described, describeTree(files, top, `${path}/`));
    else if (kind === "symlink") {
      described[path] = [files.readLink(absolute), files.stat(absolute)?.kind];
    } else {
      using reader = files.open(absolute);
      const { size, mode } = reader.info;
      described[path] = [size, mode & 0o100, sha256Hex(REAL_HOST, chunks(reader))];
    }
  }
  return described;
}
