// `--output FILE`: a report may replace an older report, but never what it was made from.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { basename } from "../core/paths.ts";
import { type Content, replaceFile } from "../core/write.ts";
import { RECORD_FILES } from "../evidence/record/model.ts";
import { LOG } from "../handoff/folder.ts";
import { BASELINE_NAME, LOCK_NAME } from "../skills/store/files.ts";

const STORED_NAMES = [...RECORD_FILES, LOG, BASELINE_NAME, LOCK_NAME];

/** @param inputs The paths that the command was given. */
export function writeReport(host: Host, path: string, content: Content, inputs: string[]): void {
  const real = host.stat(path) && host.realPath(path);
  const isInput = (input: string): boolean =>
    host.stat(input) !== undefined && host.realPath(input) === real;
  if (real && (STORED_NAMES.includes(basename(real)) || inputs.some(isInput))) {
    throw new WaybillError(
      "usage",
      `Cannot write the report to ${quote(path)}: waybill reads that file`,
      {
        remedy: "Give --output another name; this file was left as it is",
      },
    );
  }
  replaceFile(host, path, content);
}
