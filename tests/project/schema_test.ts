// The shipped JSON Schema, the command table and the loader describe one format.

import { RUN_KEYS } from "../../lib/project/run_settings.ts";
import { parseProject } from "../../lib/project/settings.ts";
import { projectSchema, SCHEMA_PATH } from "../../tools/schema.ts";
import { deepEqual, throws } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";

const SCHEMA = JSON.parse(Deno.readTextFileSync(SCHEMA_PATH));
const { runs: { additionalProperties: run }, skills, gate } = SCHEMA.properties;

/** Every choice that the schema offers, or else one value of its type. */
function samples({ type, items, enum: choices, maximum }) {
  if (type === "array") return samples(items).map((item) => [item]);
  return choices ?? [{ string: "build", boolean: true, integer: maximum }[type]];
}

Deno.test("the schema is current", () => {
  deepEqual(SCHEMA, projectSchema(), "Run `tools/task schema`");
});

Deno.test("every flag of a run is a key, and every key a flag", () => {
  deepEqual(Object.keys(run.properties).sort(), RUN_KEYS.toSorted());
});

Deno.test("the loader takes what the schema allows, and no other type", async () => {
  const build = { command: "c" };
  const sections = [
    [run, (keys) => ({ runs: { build, test: { ...build, ...keys } } })],
    [skills, (keys) => ({ skills: keys })],
    [gate, (keys) => ({ runs: { build }, gate: keys })],
  ];
  const rows = sections.flatMap(([{ properties }, place]) =>
    Object.entries(properties).map(([key, schema]) => ({ key, schema, place }))
  );
  await eachRow(rows, ({ key, schema, place }) => {
    const load = (value) =>
      parseProject(JSON.stringify({ version: 1, ...place({ [key]: value }) }), "/waybill.json");
    samples(schema).forEach(load);
    throws(() => load(0.5), new RegExp(`${key} must be`));
  });
});
