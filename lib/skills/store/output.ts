// Where baselines, locks and reports go.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { dirname, join, resolve } from "../../core/paths.ts";
import { replaceFile } from "../../core/write.ts";
import { BASELINE_NAME, LOCK_NAME } from "./stored.ts";

export function defaultBaseline(path: string, folder: boolean): string {
  return folder ? join(path, LOCK_NAME) : join(dirname(path), BASELINE_NAME);
}

/** Writes a file, with its folder, unless it is one of the operation's own inputs. */
export function writeOutput(host: Host, path: string, text: string, inputs: string[]): void {
  const real = host.stat(path) && host.realPath(path);
  if (real && inputs.some((input) => host.realPath(input) === real)) {
    throw new WaybillError("usage", `Cannot write ${quote(path)}: it is also an input`, {
      remedy: "Name another file; this one was left as it is",
    });
  }
  host.makeDirectory(dirname(resolve(host.cwd(), path)));
  replaceFile(host, path, text);
}
