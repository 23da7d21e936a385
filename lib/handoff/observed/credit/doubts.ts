// Bounds the doubt that unexplained output leaves, to the lines of an input that it could hold.

import {
  ALL_LINES,
  clampRanges,
  intersectRanges,
  type LineRange,
  subtractRanges,
} from "../../ranges.ts";
import type { Output } from "../match/output.ts";
import { MIN_TELLING_LENGTH, Traces } from "../match/traces.ts";
import type { View } from "../shell/plan.ts";
import { selectLines } from "../shell/selection.ts";
import type { Witness } from "./witness.ts";

/** Too long for a word, as base64 is. */
const ENCODED = /\S{32,}/g;

/** What is left of a call's output once every line that earns has been taken from it. */
export class Leftover {
  private readonly text: string;
  private traces?: Traces;
  private encodedLength?: number;

  constructor(private readonly witness: Witness, private readonly output: Output) {
    this.text = output.leftoverText();
  }

  /** For a program that printed the input unaltered, if at all. */
  mayRepeat(path: string, scope: LineRange[]): void {
    this.doubt(path, intersectRanges(this.traced(path, 0), scope));
  }

  /** For a program that encodes its files, which takes at least as much room as their text. */
  mayEncode(path: string, scope: LineRange[], room = this.text.length): void {
    const { witness } = this;
    // The text of a PDF has nothing to do with its lines, so its extent is never known.
    if (witness.check(path)?.text?.isBinary) witness.read(path);
    else if (witness.earned(path).length === 0 && this.fits(path, scope, room)) {
      this.doubt(path, scope);
    } else this.mayRepeat(path, scope);
  }

  /** For any other program. Plain words that are not the input's are no form of it, however many. */
  mayShow(path: string, scope: LineRange[]): void {
    this.encodedLength ??= this.text.length - this.text.replace(ENCODED, "").length;
    this.mayEncode(path, scope, this.encodedLength);
  }

  /** For a program that reports on the input. What it quotes is plain to see, so nothing is opaque. */
  mayQuote(path: string): void {
    const lines = this.traced(path, MIN_TELLING_LENGTH);
    if (lines.length > 0) this.witness.glimpse(path, lines, this.witness.check(path)?.version);
  }

  /** For an input that has changed, whose lines can only be counted. */
  mayHoldOlder(path: string, scope: LineRange[]): void {
    this.doubt(path, this.output.roomFor(scope));
  }

  private fits(path: string, scope: LineRange[], room: number): boolean {
    const { text, isIntact } = this.witness.check(path) ?? {};
    if (!text || !isIntact) return this.output.length >= (this.witness.supplyOf(path)?.size ?? 0);
    for (const [first, last] of clampRanges(scope, text.lines.length)) {
      for (let at = first; at <= last && room >= 0; at++) room -= text.lines[at - 1]?.length ?? 0;
    }
    return room >= 0;
  }

  private traced(path: string, minLength: number): LineRange[] {
    const text = this.witness.check(path)?.text;
    return text ? (this.traces ??= new Traces(this.text)).linesOf(text, minLength) : [];
  }

  /** A call that earned lines of the input, and holds no trace of others, is explained. */
  private doubt(path: string, lines: LineRange[]): void {
    const { witness } = this;
    const earned = witness.earned(path);
    if (earned.length > 0 && subtractRanges(lines, earned).length === 0) return;
    witness.doubt(path, lines, witness.check(path)?.version);
  }
}

/** The lines of a supplied file that can come out of a view's pipeline. */
export function scopeOf(witness: Witness, { path, chain, within }: View): LineRange[] {
  const { text, isIntact } = witness.check(path) ?? {};
  const count = text && isIntact ? text.lines.length : witness.supplyOf(path)?.lines;
  return count === undefined ? ALL_LINES : selectLines(chain ?? within ?? [], count);
}
