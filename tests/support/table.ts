// Table tests that report every failing row, not only the first.

import { ok } from "./assert.ts";

/** Runs `check` on each row in turn, then fails once with all that went wrong. */
export async function eachRow<Row>(rows: Iterable<Row>, check: (row: Row) => unknown) {
  const failures = [];
  let count = 0;
  for (const row of rows) {
    count++;
    try {
      await check(row);
    } catch (error) {
      const shown = Deno.inspect(row, { breakLength: Infinity }).slice(0, 300);
      failures.push(`Row ${count}: ${shown}\n${error.message}`);
    }
  }
  ok(count > 0, "The table has no rows");
  ok(
    failures.length === 0,
    `${failures.length} of ${count} rows failed\n\n${failures.join("\n\n")}`,
  );
}
