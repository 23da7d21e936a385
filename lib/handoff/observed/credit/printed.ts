// Credits the lines that a command's output shows, and doubts the inputs that it may show.

import type { Result } from "../../../agents/calls.ts";
import { basename } from "../../../core/paths.ts";
import { ALL_LINES, type LineRange } from "../../ranges.ts";
import { MIN_RUN, Output } from "../match/output.ts";
import type { RunIndex } from "../match/runs.ts";
import type { Flow, View } from "../shell/plan.ts";
import { selectLines } from "../shell/selection.ts";
import type { Catalogue } from "./catalogue.ts";
import { Leftover, scopeOf } from "./doubts.ts";
import type { Checked } from "./library.ts";
import { mentionedIn } from "./mentions.ts";
import type { Witness } from "./witness.ts";

/** Files named, times lines of output. Past it the output is only searched for runs. */
const MAX_COMPARISONS = 20_000_000;
/** Doubt about more inputs than this is logged once, as doubt about all. */
const MAX_DOUBTS = 100;
const FILE_ERROR = /^[\w./-]{1,40}: .{0,4200}(?:no such file|permission denied|is a directory)/i;

/** The result is absent where the host does not show what was delivered. */
export function creditOutput(
  witness: Witness,
  catalogue: Catalogue,
  flow: Flow,
  { result, inputsOnly = false }: { result?: Result; inputsOnly?: boolean },
): void {
  if (result) return new Reading(witness, catalogue, flow, result, inputsOnly).run();
  for (const view of flow.views) witness.doubt(view.path, scopeOf(witness, view));
  for (const [file, isQuoted] of mentionedIn(flow, witness, catalogue)) {
    if (!isQuoted) witness.touch("opaque", file);
  }
}

/** A message earns its runs. It leaves no doubt, since it was never meant to show a file. */
export function creditMessage(witness: Witness, catalogue: Catalogue, text: string): void {
  const output = new Output(text);
  if (output.leftover() < MIN_RUN) return;
  for (const numbered of output.forms()) {
    for (const { file, range } of catalogue.all().index.takeRuns(output, numbered)) {
      const checked = witness.check(file);
      if (checked?.isIntact) witness.read(file, [range], checked.version);
    }
  }
}

/** Takes the output's lines in order of certainty: whole ranges, their ends, then bare runs. */
class Reading {
  private readonly output: Output;

  constructor(
    private readonly witness: Witness,
    private readonly catalogue: Catalogue,
    private readonly flow: Flow,
    private readonly result: Result,
    private readonly inputsOnly: boolean,
  ) {
    this.output = new Output(result.text);
  }

  run(): void {
    const { witness, flow, output } = this;
    const views = flow.views.filter(({ path }) => !this.inputsOnly || witness.supplyOf(path));
    const isTooMuch = views.length * output.lines().length > MAX_COMPARISONS;
    const open = isTooMuch ? views : views.filter((view) => !this.takeWhole(view));
    const unopened = unopenedIn(output);
    const isCut = output.isCut();
    const shown = open.filter(({ path }) => !unopened.has(basename(path)));
    if (!isTooMuch) shown.forEach((view) => this.takePart(view));
    if (output.leftover() === 0) return;

    const hasUnknown = isTooMuch || flow.unknown.length > 0 ||
      shown.some(({ path }) => this.mayBeCopy(path));
    const mentioned = mentionedIn(flow, witness, this.catalogue);
    if (hasUnknown) this.takeRunsOfAll([...mentioned.keys()]);
    // An input may itself hold such messages, so they are set aside only after its lines were taken.
    for (const [at, line = ""] of output.lines().entries()) {
      if (FILE_ERROR.test(line)) output.take(at, 1);
    }
    if (output.leftover() === 0) return;
    const leftover = new Leftover(witness, output);
    for (const view of shown) this.accountFor(view, isCut, leftover);
    if (hasUnknown) this.doubtOthers(mentioned, leftover);
  }

  /** Judges a file that was to be printed, where some of the output matches nothing. */
  private accountFor(view: View, isCut: boolean, leftover: Leftover): void {
    const { witness } = this;
    const { path, chain } = view;
    const checked = witness.check(path);
    if (!checked) {
      if (witness.tree.kindOf(path) !== "file") this.doubtMissing(path, leftover);
      else if (this.result.status === "failed") witness.touch("opaque", path);
      else witness.read(path);
      return;
    }
    const scope = scopeOf(witness, view);
    if (!checked.isIntact) leftover.mayHoldOlder(path, scope);
    else if (this.inputsOnly) leftover.mayQuote(path);
    else if (this.result.status === "preview" || (isCut && chain)) {
      witness.read(path, [], checked.version);
    } else if (chain) leftover.mayRepeat(path, scope);
    else if (view.isEncoded) leftover.mayEncode(path, scope);
    else leftover.mayShow(path, scope);
  }

  /** What the agent wrote, or is not a file under the root, may be a copy of an input. */
  private mayBeCopy(path: string): boolean {
    const { tree } = this.witness;
    if (this.witness.supplyOf(path)) return false;
    if (this.witness.wasWritten(path)) return true;
    return tree.kindOf(path) !== "file" || tree.inside(path) === undefined;
  }

  /** A file that is not there now was read if it alone can have made the output. */
  private doubtMissing(path: string, leftover: Leftover): void {
    const { views, unknown, searches } = this.flow;
    const isSole = views.length === 1 && unknown.length + searches.length === 0;
    const namesakes = this.catalogue.named(basename(path));
    const isPlainName = !/[$`*?~]/.test(path);
    if (namesakes.length > 0) namesakes.forEach((file) => leftover.mayShow(file, ALL_LINES));
    else if (isSole && isPlainName && this.result.status !== "failed") this.witness.read(path);
  }

  private takeWhole({ path, chain, numbered }: View): boolean {
    const checked = this.witness.check(path);
    const text = checked?.text;
    if (!chain || !text || !checked.isIntact) return false;
    const selection = selectLines(chain, text.lines.length);
    if (!this.output.takeWhole(text, selection, numbered)) return false;
    this.earn(path, selection, checked);
    return true;
  }

  private takePart({ path, chain, numbered }: View): void {
    const checked = this.witness.check(path);
    const text = checked?.text;
    if (!text || !checked.isIntact) return;
    if (chain && (this.output.isCut() || !this.mayBeSearch(numbered))) {
      const ends = this.output.takeEnds(text, selectLines(chain, text.lines.length), numbered);
      if (ends.length > 0) this.earn(path, ends, checked);
    }
    this.takeRuns(this.catalogue.indexOf(this.witness.tree.fileOf(path), text));
  }

  private takeRuns(index: RunIndex): void {
    for (const numbered of this.output.forms()) {
      if (this.mayBeSearch(numbered)) continue;
      for (const { file, range } of index.takeRuns(this.output, numbered)) {
        this.earn(file, [range], this.witness.check(file));
      }
    }
  }

  /** Whether lines of this form could be the hits of a search, which never earn. */
  private mayBeSearch(numbered: boolean): boolean {
    return this.flow.searches.some(({ bare }) => bare || numbered);
  }

  private takeRunsOfAll(mentioned: readonly string[]): void {
    const { index, unsearched } = this.catalogue.all();
    for (const file of mentioned.filter((file) => unsearched.has(file))) {
      this.takePart({ path: file, numbered: false });
    }
    this.takeRuns(index);
  }

  /** Judges the inputs that an unknown program may have printed. */
  private doubtOthers(mentioned: ReadonlyMap<string, boolean>, leftover: Leftover): void {
    const { witness, output } = this;
    const { index, unsearched } = this.catalogue.all();
    for (const [file, isQuoted] of mentioned) {
      if (isQuoted || this.inputsOnly) leftover.mayQuote(file);
      else leftover.mayShow(file, ALL_LINES);
    }
    for (const file of index.suspects(output)) {
      if (!mentioned.has(file)) leftover.mayRepeat(file, ALL_LINES);
    }
    if (output.leftover() < MIN_RUN) return;
    const fitting = [...unsearched].filter((file) =>
      !mentioned.has(file) && (witness.supplyOf(file)?.size ?? 0) <= output.length
    );
    if (fitting.length > MAX_DOUBTS) witness.touch("opaque");
    else for (const file of fitting) witness.touch("opaque", file);
  }

  private earn(path: string, ranges: LineRange[], checked: Checked | undefined): void {
    const { witness, result: { status } } = this;
    const version = checked?.version;
    if (status === "preview") witness.glimpse(path, ranges, version);
    else if (checked?.isIntact && (status === "ok" || status === "assumed")) {
      witness.read(path, ranges, version, status === "assumed");
    } else if (ranges.length > 0) witness.doubt(path, ranges, version);
  }
}

/** The names in the lines that say that a file could not be opened. */
function unopenedIn(output: Output): Set<string> {
  const errors = output.lines().flatMap((line = "") => FILE_ERROR.test(line) ? line : []);
  const pieces = errors.flatMap((line) => line.split(/: |can't read |cannot open |['"‘’]/));
  return new Set(pieces.map((piece) => basename(piece)));
}
