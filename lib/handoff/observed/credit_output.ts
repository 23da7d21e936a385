// Credits the lines that a command's output shows, and doubts the inputs that it may show.

import type { Result } from "../../agents/calls.ts";
import { basename, resolve } from "../../core/paths.ts";
import type { LineRange } from "../ranges.ts";
import type { Flow, View } from "../shell/plan.ts";
import { selectLines } from "../shell/selection.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Checked } from "./library.ts";
import { MIN_RUN, Output } from "./output.ts";
import type { RunIndex } from "./runs.ts";
import type { Witness } from "./witness.ts";

/** Files named, times lines of output. Past it the output is only searched for runs. */
const MAX_COMPARISONS = 20_000_000;
/** Doubt about more inputs than this is logged once, as doubt about all. */
const MAX_DOUBTS = 100;
const FILE_ERROR = /^[\w./-]{1,40}: .{0,4200}(?:no such file|permission denied|is a directory)/i;

/** @param result Absent where the host does not show what was delivered. */
export function creditOutput(
  witness: Witness,
  catalogue: Catalogue,
  flow: Flow,
  result: Result | undefined,
): void {
  if (result) return new Reading(witness, catalogue, flow, result).run();
  for (const { path } of flow.views) witness.touch("opaque", path);
  for (const file of mentionedIn(flow, witness, catalogue)) witness.touch("opaque", file);
}

/** Takes the output's lines in order of certainty: whole ranges, their ends, then bare runs. */
class Reading {
  private readonly output: Output;
  /** Inputs that the output shows, or may show, without a line being earned. */
  private readonly doubted = new Set<string>();
  private doubtsAll = false;

  constructor(
    private readonly witness: Witness,
    private readonly catalogue: Catalogue,
    private readonly flow: Flow,
    private readonly result: Result,
  ) {
    this.output = new Output(result.text);
  }

  run(): void {
    const { witness, flow, output, result } = this;
    const isTooMuch = flow.views.length * output.lines().length > MAX_COMPARISONS;
    const open = isTooMuch ? flow.views : flow.views.filter((view) => !this.takeWhole(view));
    const errors = this.takeErrors(), isCut = output.isCut();
    const shown = open.filter(({ path }) => !errors.has(basename(path)));
    if (!isTooMuch) shown.forEach((view) => this.takePart(view));

    if (output.leftover() > 0) {
      for (const view of shown) this.accountFor(view, isCut);
      const hasUnknown = isTooMuch || flow.unknown.length > 0 ||
        shown.some(({ path }) => this.mayBeCopy(path));
      if (hasUnknown) this.searchAllInputs();
    }
    if (result.status === "preview") return;
    const doubted = [...this.doubted].filter((path) => !witness.hasEarned(path));
    if (this.doubtsAll || doubted.length > MAX_DOUBTS) witness.touch("opaque");
    else for (const path of doubted) witness.touch("opaque", path);
  }

  /** Judges a file that was to be printed, where some of the output matches nothing. */
  private accountFor({ path, chain }: View, isCut: boolean): void {
    const { witness } = this, checked = witness.check(path);
    if (checked) {
      if (!checked.isIntact) witness.touch("opaque", path);
      else if (isCut && chain) witness.read(path, [], checked.version);
      else this.doubted.add(path);
    } else if (witness.tree.kindOf(path) !== "file") this.doubtMissing(path);
    else if (this.result.status === "failed") witness.touch("opaque", path);
    else witness.read(path);
  }

  /** What is not a file under the root may be a copy of an input, or one under another name. */
  private mayBeCopy(path: string): boolean {
    const { library, tree } = this.witness;
    if (library.supplyOf(tree.fileOf(path))) return false;
    return tree.kindOf(path) !== "file" || tree.inside(path) === undefined;
  }

  /** A file that is not there now was read if it alone can have made the output. */
  private doubtMissing(path: string): void {
    const { views, unknown, searches } = this.flow;
    const isSole = views.length === 1 && unknown.length + searches.length === 0;
    const namesakes = this.catalogue.named(basename(path));
    const isPlainName = !/[$`*?~]/.test(path);
    if (namesakes.length > 0) namesakes.forEach((file) => this.doubted.add(file));
    else if (isSole && isPlainName && this.result.status === "ok") this.witness.read(path);
  }

  private takeWhole({ path, chain, numbered }: View): boolean {
    const checked = this.witness.check(path), text = checked?.text;
    if (!chain || !text || !checked.isIntact) return false;
    const selection = selectLines(chain, text.lines.length);
    if (!this.output.takeWhole(text, selection, numbered)) return false;
    this.earn(path, selection, checked);
    return true;
  }

  private takePart({ path, chain, numbered }: View): void {
    const checked = this.witness.check(path), text = checked?.text;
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

  private searchAllInputs(): void {
    const { index, unsearched } = this.catalogue.all();
    const mentioned = mentionedIn(this.flow, this.witness, this.catalogue);
    for (const file of mentioned.filter((file) => unsearched.has(file))) {
      this.takePart({ path: file, numbered: false });
    }
    this.takeRuns(index);
    const left = this.output.leftover();
    if (left === 0) return;
    if (left >= MIN_RUN && unsearched.size > MAX_DOUBTS) this.doubtsAll = true;
    else if (left >= MIN_RUN) unsearched.forEach((file) => this.doubted.add(file));
    for (const file of [...mentioned, ...index.suspects(this.output)]) this.doubted.add(file);
  }

  private earn(path: string, ranges: LineRange[], checked: Checked | undefined): void {
    const { status } = this.result;
    if (status === "preview") this.witness.read(path, [], checked?.version);
    else if (status === "ok" && checked?.isIntact) this.witness.read(path, ranges, checked.version);
    else if (ranges.length > 0) this.doubted.add(path);
  }

  /** Takes the lines that say a file could not be opened, and returns the names in them. */
  private takeErrors(): Set<string> {
    const names = new Set<string>();
    this.output.lines().forEach((line, at) => {
      if (!line || !FILE_ERROR.test(line)) return;
      this.output.take(at, 1);
      for (const piece of line.split(/: |can't read |cannot open |['"‘’]/)) {
        names.add(basename(piece));
      }
    });
    return names;
  }
}

/** The inputs that unknown programs name, even inside a longer argument such as a script. */
function mentionedIn(
  { unknown }: Flow,
  { library, tree }: Witness,
  catalogue: Catalogue,
): string[] {
  const files = new Set<string>();
  for (const { cwd, words } of unknown) {
    for (const token of new Set(words.flatMap(possiblePaths))) {
      const namesakes = catalogue.named(basename(token));
      if (namesakes.length === 0) continue;
      const path = resolve(cwd, token), file = tree.fileOf(path);
      if (library.supplyOf(file)) files.add(file);
      else if (!tree.kindOf(path)) namesakes.forEach((namesake) => files.add(namesake));
    }
  }
  return [...files];
}

/** The whole word, what stands between its quotes, and its bare pieces. */
function possiblePaths(word: string): string[] {
  return [word].concat(word.split(/["'`\n]/), word.split(/[\s"'`=,:;()<>|&\\]/));
}
