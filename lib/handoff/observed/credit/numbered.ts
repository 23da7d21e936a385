// Credits the lines of a host's own tool for reading, which says where its text stands.

import type { ShownLine } from "../../../agents/calls.ts";
import { type LineRange, rangesOf } from "../../ranges.ts";
import { trimmed } from "../match/input_text.ts";
import type { Witness } from "./witness.ts";

const CUT_SHORT = /(?:\.\.\.|…)? ?\[truncated\]$/;

/**
 * The host's numbers stand, and are checked against the supplied text wherever that is at hand.
 *
 * @param isAfterChange If the file has changed, it did so before this call.
 * @returns Whether some text is not that of the supplied line with its number.
 */
export function creditRead(
  witness: Witness,
  path: string,
  shown: readonly ShownLine[],
  isAfterChange: boolean,
): boolean {
  const checked = witness.check(path);
  const actual = checked?.text?.lines;
  const same = shown.filter(({ number, text }) => {
    const line = actual?.[number - 1];
    return line !== undefined &&
      (text === undefined || trimmed(text) === line || uncut(text) === line);
  });
  if (!checked?.isIntact || !actual) {
    // A file is often edited after it was read. Only the new text is known not to be the old.
    const isNewText = same.length === actual?.length && shown.length <= same.length + 1;
    const whole = numbersOf(shown.filter(({ text }) => !text?.endsWith("... [truncated]")));
    if (actual && (isAfterChange || isNewText)) witness.doubt(path, whole);
    else witness.read(path, whole);
    return false;
  }
  // A line that was cut short, or the empty one after the last, is known not to earn.
  const altered = shown.filter(({ number, text = "" }) =>
    trimmed(text) !== actual[number - 1] &&
    !(actual[number - 1] ?? "").startsWith(uncut(text))
  );
  if (altered.length > 0) witness.doubt(path, numbersOf(altered), checked.version);
  if (altered.length === 0 || same.some(({ text }) => text?.trim())) {
    witness.read(path, numbersOf(same), checked.version);
  }
  return altered.length > 0;
}

function uncut(text: string): string {
  return trimmed(text).replace(CUT_SHORT, "").trimEnd();
}

function numbersOf(lines: readonly ShownLine[]): LineRange[] {
  return rangesOf(lines.map(({ number }) => number));
}
