import { shellWord } from "../core/errors.ts";
import { plural } from "../core/limits.ts";
import type { PackRunReport } from "../project/pack_run.ts";
import { capped, columns, indent, paragraphs, printable, type Style } from "./text.ts";

const MAX_LISTED = 20;

export function packText(
  { output, sha256, size, items, left_out, run }: PackRunReport,
  style: Style,
): string {
  const rows = columns(items.map(({ kind, path }) => [kind, printable(path)]));
  return paragraphs(
    [
      `${style.good("packed")}: ${printable(output)} has ${plural(items.length, "item")} in ${
        plural(size, "byte")
      }`,
      ...indent([...capped(rows, MAX_LISTED, String), style.dim(`sha256:${sha256}`)]),
    ],
    run && run.status !== "holds"
      ? [style.warn(printable(`The run ${run.name} does not hold: ${run.summary}.`))]
      : [],
    left_out.length === 0 ? [] : [
      "Left out, as baselines and locks travel with their skills:",
      ...indent(capped(left_out, MAX_LISTED, printable)),
    ],
    [
      "Next: sign it with",
      `  ssh-keygen -Y sign -n waybill -f KEY ${printable(shellWord(output))}`,
    ],
  );
}
