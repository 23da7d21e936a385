// Credits the lines of a host's own tool for reading, which says where its text stands.

import type { ShownLine } from "../../agents/calls.ts";
import { type LineRange, rangesOf } from "../ranges.ts";
import type { Witness } from "./witness.ts";

const CUT_SHORT = /(?:\.\.\.|…)? ?\[truncated\]$/;

/**
 * The host's numbers stand, and are checked against the supplied text wherever that is at hand.
 *
 * @param isAfterChange If the file has changed, it did so before this call.
 */
export function creditRead(
  witness: Witness,
  path: string,
  shown: readonly ShownLine[],
  isAfterChange: boolean,
): void {
  const checked = witness.check(path), actual = checked?.text?.lines;
  const isWhole = ({ text }: ShownLine): boolean => !text?.endsWith("... [truncated]");
  if (!checked || !actual) return witness.read(path, numbersOf(shown.filter(isWhole)));

  const same = shown.filter(({ number, text }) =>
    number <= actual.length && (text === undefined || text.trim() === actual[number - 1])
  );
  if (!checked.isIntact) {
    // A file is often edited after it was read. Only the new text is known not to be the old.
    const isNewText = same.length === actual.length && shown.length <= same.length + 1;
    if (isAfterChange || isNewText) witness.touch("opaque", path);
    else witness.read(path, numbersOf(shown.filter(isWhole)));
    return;
  }
  const isOtherText = shown.some(({ number, text = "" }) =>
    text.trim() !== actual[number - 1] &&
    !(actual[number - 1] ?? "").startsWith(text.trim().replace(CUT_SHORT, ""))
  );
  if (isOtherText) witness.touch("opaque", path);
  if (!isOtherText || same.some(({ text }) => text?.trim())) {
    witness.read(path, numbersOf(same), checked.version);
  }
}

function numbersOf(lines: readonly ShownLine[]): LineRange[] {
  return rangesOf(lines.map(({ number }) => number));
}
