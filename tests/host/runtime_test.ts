import { requireSoundDeno } from "../../lib/host/runtime.ts";
import { throws } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";

Deno.test("a Deno that hides names which are not UTF-8 is refused by its version", async () => {
  await eachRow(["1.46.3", "2.0.0", "2.7.14", "2.8.0"], (version) => {
    throws(() => requireSoundDeno(version), new RegExp(`Cannot run on Deno ${version}`));
  });
  await eachRow(["2.8.3", "2.9.6+abc", "2.10.0", "3.0.0"], requireSoundDeno);
});
