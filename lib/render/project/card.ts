// A named run in the HTML report: its record's card, and what else there is to know.

import { evidenceCard } from "../evidence/card.ts";
import { type Child, list } from "../html/markup.ts";
import type { RunItem } from "../verdict.ts";
import { recordOf, runNotes } from "./run.ts";

export function runCard({ run }: RunItem): Child {
  const record = recordOf(run);
  return [list("ul.plain.notes", runNotes(run), (note) => note), record && evidenceCard(record)];
}
