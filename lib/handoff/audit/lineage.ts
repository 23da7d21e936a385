import { HANDOFFS } from "../folder.ts";
import { type Handoff, numberOf } from "../supplied/records.ts";
import { finding, type HandoffFinding } from "./report.ts";

/** Checks the numbers, the digest chain and finality of records that are in order. */
export function judgeLineage(handoffs: readonly Handoff[]): HandoffFinding[] {
  const final = handoffs.findIndex((handoff) => handoff.final);
  return handoffs.flatMap((handoff, index) => {
    const closedBy = index > final ? handoffs[final] : undefined;
    return breaks(handoff, handoffs[index - 1], closedBy).map((problem) =>
      finding("broken-lineage", undefined, `${HANDOFFS}/${handoff.name} ${problem}`)
    );
  });
}

function breaks(handoff: Handoff, previous?: Handoff, closedBy?: Handoff): string[] {
  const { sequence, notes } = handoff;
  const expected = (previous?.sequence ?? 0) + 1;
  const problems: string[] = [];
  if (sequence === previous?.sequence) {
    problems.push(`repeats the number ${sequence} of ${previous.name}`);
  } else if (sequence !== expected) {
    problems.push(`has the number ${sequence}, and no record has the number ${expected}`);
  } else if (notes && notes.previous_digest !== (previous?.digest() ?? null)) {
    problems.push(
      previous
        ? `does not hold the digest of ${previous.name}: one of them was rewritten`
        : "follows a record that is gone",
    );
  }
  if ((numberOf(handoff.name) ?? sequence) !== sequence) {
    problems.push(`is named for another number than its sequence, ${sequence}`);
  }
  if (closedBy) problems.push(`follows ${closedBy.name}, which permits no follow-up`);
  return problems;
}
