// Credits the calls whose result is text that must be searched for the inputs' lines.

import type { Action } from "../../../agents/calls.ts";
import { type Flow, planScripts } from "../shell/plan.ts";
import type { Disk } from "../shell/words.ts";
import { Catalogue } from "./catalogue.ts";
import { creditMessage, creditOutput } from "./printed.ts";
import type { Witness } from "./witness.ts";

type TextAction = Exclude<Action, { kind: "read" | "touch" }>;

interface Setting {
  cwd: string;
  disk: Disk;
  /** The host may yet record more about the call. */
  isOpen: boolean;
}

/** For the calls of one delegation, whose inputs it indexes once. */
export class TextCredit {
  private catalogue?: Catalogue;

  credit(witness: Witness, action: TextAction, { cwd, disk, isOpen }: Setting): void {
    const catalogue = this.catalogue ??= new Catalogue(witness.library);
    if (action.kind === "message") return creditMessage(witness, catalogue, action.text);
    const show = (shown: Partial<Flow>): void => {
      const flow = { views: [], unknown: [], searches: [], ...shown };
      creditOutput(witness, catalogue, flow, action);
      // With its result still to come, an unknown program may have printed any input.
      if (isOpen && !action.result && flow.unknown.length > 0) witness.touch("opaque");
    };
    if (action.kind === "unknown") return show({ unknown: [{ cwd, words: [action.arguments] }] });
    if (action.kind === "files") {
      const paths = action.paths.map((path) => disk.resolve(cwd, path));
      return show({ views: paths.map((path) => ({ path, chain: [], numbered: false })) });
    }
    const plan = planScripts(action.scripts, cwd, disk);
    // The order counts: only a file that was written before it was shown is the worker's own.
    const shownFirst = new Set(plan.views.flatMap((view) => view.wasWritten ? [] : view.path));
    for (const { access, path } of plan.touches) {
      if (!shownFirst.has(path)) witness.touch(access, path);
    }
    show(plan);
    for (const { access, path } of plan.touches) {
      if (shownFirst.has(path)) witness.touch(access, path);
    }
  }
}
